#include "fuzz/shape.h"

/* A loop is a block with an edge to it from no earlier in reverse postorder, and the later blocks
 * that lead to such an edge. Loops are found from the inside out and merged into their headers, so
 * each edge is followed once. */
typedef struct {
   gn_context *scratch;
   const gn_graph *graph;
   const gn_dominance *dominance;
   uint32_t *merged_into; /* by block, or GN_NONE */
   uint32_t *depth;       /* by header: of the deepest nest that it heads */
   gn_indices pending;
} loop_finder;

static uint32_t outermost(loop_finder *finder, uint32_t block)
{
   uint32_t root = block;

   while (finder->merged_into[root] != GN_NONE)
      root = finder->merged_into[root];
   while (block != root) {
      uint32_t next = finder->merged_into[block];
      finder->merged_into[block] = root;
      block = next;
   }
   return root;
}

static uint32_t merge_loop(loop_finder *finder, uint32_t header)
{
   const gn_dominance *dominance = finder->dominance;
   uint32_t depth = 0;

   gn_push(finder->scratch, &finder->pending, header);
   while (finder->pending.count > 0) {
      uint32_t block = gn_pop(&finder->pending);
      gn_foreach_predecessor(predecessor, finder->graph, block) {
         if (!gn_is_reachable(dominance, predecessor) ||
             dominance->rank[predecessor] < dominance->rank[header])
            continue;
         uint32_t member = outermost(finder, predecessor);
         depth = GN_MAX(depth, finder->depth[member] + 1);
         if (member != header) {
            finder->merged_into[member] = header;
            gn_push(finder->scratch, &finder->pending, member);
         }
      }
   }
   return finder->depth[header] = depth;
}

static void add_function(gn_shape *shape, gn_function *function, gn_context *scratch)
{
   const gn_graph *graph = function->graph;
   const gn_dominance *dominance = gn_dominance_of(function);
   loop_finder finder = {
      .scratch = scratch,
      .graph = graph,
      .dominance = dominance,
      .merged_into = gn_array_of_none(scratch, graph->block_count),
      .depth = gn_array(scratch, uint32_t, graph->block_count),
   };

   shape->blocks += graph->block_count;
   shape->irreducible |= gn_is_irreducible(graph, dominance);
   for (uint32_t rank = dominance->reachable_count; rank-- > 0;) {
      uint32_t depth = merge_loop(&finder, dominance->order[rank]);
      shape->loop_depth = GN_MAX(shape->loop_depth, depth);
   }
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block)
         shape->instructions++;
   }
}

gn_shape gn_measure_shape(gn_shader *shader, gn_context *scratch)
{
   gn_shape shape = {0};

   gn_foreach_function(function, shader)
      add_function(&shape, function, scratch);
   return shape;
}
