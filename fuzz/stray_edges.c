#include "fuzz/stray_edges.h"

#include "fuzz/generator/random.h"
#include "ir/builder.h"
#include "ir/rewire.h"

enum {
   MAX_STRAY_EDGES = 3
};

/* Puts a test on an edge that always lets control pass, and could lead where `other` does. */
static void add_test(gn_rewiring *draft, uint32_t edge, gn_link other, bool passes_if)
{
   gn_link onward = draft->links.items[edge];
   if (onward.target == other.target)
      return;
   gn_block *test = gn_rewire_add_block(draft, 2);
   gn_builder builder = gn_at_end(draft->function, test);
   gn_build(&builder, GN_OP_BRANCH, gn_build_const(&builder, GN_BOOL, passes_if), NULL, NULL);
   gn_links(draft, test->index)[!passes_if] = onward;
   gn_links(draft, test->index)[passes_if] = other;
   draft->links.items[edge] = (gn_link){test->index, 0};
}

/* Nothing needs the copy, so it does not matter what it gets. */
static void add_early_use(gn_function *function, gn_block *block)
{
   gn_instr *value = block->last;
   while (value && !gn_has_result(value))
      value = value->previous;
   if (value && value->op != GN_OP_PHI) {
      gn_builder builder = gn_before(function, value);
      gn_build(&builder, GN_OP_MOV, value, NULL, NULL);
   }
}

void gn_add_stray_edges(gn_function *function, uint32_t seed, gn_context *scratch)
{
   const gn_graph *graph = function->graph;
   const gn_dominance *dominance = gn_dominance_of(function);
   gn_indices edges = {0};
   for (uint32_t rank = 0; rank < dominance->reachable_count; rank++) {
      gn_foreach_edge(edge, graph, dominance->order[rank])
         gn_push(scratch, &edges, edge);
   }
   if (edges.count == 0)
      return;

   gn_random random = {seed};
   gn_rewiring draft = gn_rewire_begin(function, scratch);
   for (uint32_t left = gn_between(&random, 1, MAX_STRAY_EDGES); left; left--) {
      uint32_t edge = gn_any_item(&random, &edges), other = gn_any_item(&random, &edges);
      add_test(&draft, edge, gn_link_of(graph, other), gn_chance(&random, 50));
   }
   gn_rewire_finish(&draft, NULL);
   add_early_use(function, function->blocks[gn_below(&random, function->graph->block_count)]);
}
