/* Each graph has one numbering in which blocks count up in the order that the successor lists,
 * read from block 0 on, first mention them. So choosing each successor among the blocks mentioned
 * so far and one more gives every graph once, and no two that differ only in names. */

#include "tests/support/enumerate.h"

#include "fuzz/oracles/edge_proof.h"
#include "ir/formats/cfg.h"
#include "ir/validate.h"

enum {
   MAX_SUCCESSORS = 2
};

/* A graph as a string of choices: 0 ends a block's list, and n + 1 adds block n to it. */
typedef struct {
   uint32_t choice;
   uint32_t block, edge, mentioned; /* before the choice */
} position;

static void visit_graph(void *owner, uint32_t block_count, const uint32_t *first_edge,
                        const uint32_t *targets, graph_visitor *visit, void *data)
{
   gn_context *scratch = gn_context_create(owner);
   visit(scratch, gn_graph_create(scratch, block_count, first_edge, targets), data);
   gn_free(scratch);
}

uint64_t enumerate_graphs(void *owner, uint32_t block_count, graph_visitor *visit, void *data)
{
   uint32_t first_edge[MAX_ENUMERATED_BLOCKS + 1] = {0};
   uint32_t targets[MAX_ENUMERATED_BLOCKS * MAX_SUCCESSORS] = {0};
   position path[MAX_ENUMERATED_BLOCKS * (MAX_SUCCESSORS + 1)] = {{.mentioned = 1}};
   uint64_t count = 0;
   if (block_count > MAX_ENUMERATED_BLOCKS)
      gn_fail(owner, GN_OVER_LIMIT, "enumeration is limited to %d blocks", MAX_ENUMERATED_BLOCKS);

   for (uint32_t depth = 1; depth;) {
      position *at = &path[depth - 1];
      bool is_full = at->edge - first_edge[at->block] == MAX_SUCCESSORS;
      uint32_t choice = at->choice++;
      if (choice > (is_full ? 0 : GN_MIN(at->mentioned + 1, block_count))) {
         depth--;
      } else if (choice > 0) {
         targets[at->edge] = choice - 1;
         path[depth++] = (position){0, at->block, at->edge + 1, GN_MAX(at->mentioned, choice)};
      } else if (at->block + 1 < at->mentioned) {
         first_edge[at->block + 1] = at->edge;
         path[depth++] = (position){0, at->block + 1, at->edge, at->mentioned};
      } else if (at->mentioned == block_count) {
         first_edge[block_count] = at->edge;
         visit_graph(owner, block_count, first_edge, targets, visit, data);
         count++;
      }
   }
   return count;
}

gn_shader *shader_of_graph(gn_context *scratch, gn_graph *graph)
{
   uint32_t *numbers = gn_array_unset(scratch, uint32_t, graph->block_count);
   for (uint32_t i = 0; i < graph->block_count; i++)
      numbers[i] = i;
   return gn_cfg_shader(scratch, &(gn_cfg){"graph", graph, numbers});
}

void prove_structurizer(gn_context *scratch, gn_shader *shader, const gn_pass *pass)
{
   gn_edge_proof *proof = gn_edge_proof_begin(scratch, shader->main);
   gn_run_pass(pass, shader, scratch);
   gn_validate(shader, scratch, NULL);
   gn_edge_proof_finish(proof);
}

typedef struct {
   gn_graph *graph;
   const gn_pass *pass;
} attempt;

static void prove_attempt(gn_context *scratch, void *data)
{
   const attempt *on = data;
   prove_structurizer(scratch, shader_of_graph(scratch, on->graph), on->pass);
}

bool prove_both_structurizers(gn_context *scratch, gn_graph *graph)
{
   const gn_pass *passes[] = {&gn_pass_structurize, &gn_pass_structurize_dispatch};
   for (size_t i = 0; i < GN_COUNT_OF(passes); i++) {
      gn_error error;
      if (gn_try(scratch, prove_attempt, &(attempt){graph, passes[i]}, &error))
         continue;
      fprintf(stderr, "# %s: %s\ncfg failed\n", passes[i]->name, error.message);
      for (uint32_t block = 0; block < graph->block_count; block++) {
         fprintf(stderr, "%u:", block);
         gn_foreach_successor(successor, graph, block)
            fprintf(stderr, " %u", successor);
         fputc('\n', stderr);
      }
      return false;
   }
   return true;
}

uint32_t nesting_depth(const gn_function *function)
{
   uint32_t depth = 0, deepest = 0;
   for (uint32_t i = 0; i < function->outline->count; i++) {
      gn_mark mark = function->outline->marks[i];
      depth += mark == GN_MARK_IF || mark == GN_MARK_IF_NOT || mark == GN_MARK_LOOP;
      depth -= mark == GN_MARK_END_IF || mark == GN_MARK_END_LOOP;
      deepest = GN_MAX(deepest, depth);
   }
   return deepest;
}
