/* Fills a bare graph with code that hashes the path spelled by `in`. */
#include "ir/builder.h"
#include "ir/formats/cfg.h"

enum {
   HASH_FACTOR = 31
};

typedef struct {
   gn_instr *hash, *cursor;
} state;

typedef struct {
   gn_function *function;
   gn_instr *zero, *one, *factor;
   state *at_end; /* by block */
} filler;

static gn_graph *copy_with_added_entry(void *owner, const gn_graph *graph, uint32_t added)
{
   uint32_t *first_edge = gn_array(owner, uint32_t, graph->block_count + 2);
   uint32_t *targets = gn_array_unset(owner, uint32_t, graph->edge_count + 1);
   targets[0] = 1;
   for (uint32_t block = 0; block <= graph->block_count; block++)
      first_edge[block + added] = graph->first_edge[block] + added;
   for (uint32_t edge = 0; edge < graph->edge_count; edge++)
      targets[edge + added] = graph->target[edge] + added;
   return gn_graph_create(owner, graph->block_count + added, first_edge, targets);
}

static gn_instr *named_phi(gn_function *function, gn_block *block, const char *name)
{
   gn_instr *phi = gn_build_phi(function, block, GN_WORD);
   gn_instr_set_name(phi, name);
   return phi;
}

static state state_at_start(const filler *f, gn_block *block)
{
   const gn_graph *graph = f->function->graph;
   if (block->index == 0 || !gn_is_reachable(gn_dominance_of(f->function), block->index))
      return (state){f->zero, f->zero};
   if (gn_predecessor_count(graph, block->index) == 1)
      return f->at_end[gn_predecessors(graph, block->index)[0]];
   gn_instr *cursor = named_phi(f->function, block, "k");
   return (state){named_phi(f->function, block, "h"), cursor};
}

static void fill_block(filler *f, gn_block *block, uint32_t number)
{
   state now = state_at_start(f, block);
   gn_builder b = gn_at_end(f->function, block);
   now.hash = gn_build(&b, GN_OP_IMUL, now.hash, f->factor, NULL);
   now.hash = gn_build(&b, GN_OP_IADD, now.hash, gn_build_word(&b, number + 1), NULL);

   uint32_t successors = gn_successor_count(f->function->graph, block->index);
   if (successors == 0)
      gn_build_store(&b, GN_CFG_OUT, f->zero, now.hash);
   if (successors >= 2) {
      gn_instr *choice = gn_build_load(&b, GN_CFG_IN, now.cursor);
      now.cursor = gn_build(&b, GN_OP_IADD, now.cursor, f->one, NULL);
      if (successors == 2)
         gn_build(&b, GN_OP_BRANCH, gn_build(&b, GN_OP_IEQ, choice, f->zero, NULL), NULL, NULL);
      else
         gn_build(&b, GN_OP_SWITCH, choice, NULL, NULL);
   }
   f->at_end[block->index] = now;
}

static void connect_phis(const filler *f, gn_block *block)
{
   gn_instr *hash = block->first;
   if (!hash || hash->op != GN_OP_PHI)
      return;
   const uint32_t *predecessors = gn_predecessors(f->function->graph, block->index);
   for (uint32_t i = 0; i < hash->operand_count; i++) {
      gn_use_set(&hash->operands[i], f->at_end[predecessors[i]].hash);
      gn_use_set(&hash->next->operands[i], f->at_end[predecessors[i]].cursor);
   }
}

gn_shader *gn_cfg_shader(void *owner, const gn_cfg *cfg)
{
   gn_shader *shader = gn_shader_create(owner, cfg->name, GN_CFG_BUFFER_COUNT);
   gn_function *function = shader->main;
   gn_context *scratch = gn_context_create(shader);
   uint32_t added = gn_predecessor_count(cfg->graph, 0) > 0;
   gn_function_set_flow(function, copy_with_added_entry(scratch, cfg->graph, added), NULL, NULL);

   uint32_t count = function->graph->block_count;
   gn_builder entry = gn_at_end(function, function->blocks[0]);
   filler f = {.function = function, .at_end = gn_array_unset(scratch, state, count)};
   f.zero = gn_build_word(&entry, 0);
   f.one = gn_build_word(&entry, 1);
   f.factor = gn_build_word(&entry, HASH_FACTOR);
   f.at_end[0] = (state){f.zero, f.zero};

   const uint32_t *order = gn_dominance_of(function)->order;
   for (uint32_t i = added; i < count; i++)
      fill_block(&f, function->blocks[order[i]], cfg->numbers[order[i] - added]);
   gn_foreach_block(block, function)
      connect_phis(&f, block);
   gn_free(scratch);
   return shader;
}
