/* Turns any graph into ifs and loops, copying no code. See docs/structurizer.md. */
#include "passes/pass.h"
#include "passes/structurizer/apply.h"
#include "passes/structurizer/plan.h"

/* How many phis a value may cost, on average, before ifs are spent to save them. */
enum {
   PHI_BUDGET = 32
};

/* The sum, over values, of the dominators between each and its farthest use. Any of those could
 * come behind a guard, and need a phi. Nothing cuts off the values of the entry. */
static uint64_t total_reach(const gn_function *function, gn_context *scratch)
{
   gn_dominance *dominance = gn_dominance_create(scratch, function->graph);
   uint32_t *depth = gn_array(dominance, uint32_t, function->graph->block_count);
   for (uint32_t rank = 1; rank < dominance->reachable_count; rank++)
      depth[dominance->order[rank]] = depth[dominance->parent[dominance->order[rank]]] + 1;

   uint64_t total = 0;
   for (uint32_t block = 1; block < function->graph->block_count; block++) {
      gn_foreach_instr(value, function->blocks[block]) {
         uint32_t farthest = depth[block];
         gn_foreach_use(use, value)
            farthest = GN_MAX(farthest, depth[gn_use_block(function, use)]);
         total += farthest - depth[block];
      }
   }
   gn_free(dominance);
   return total;
}

/* Each level of a nest that could exceed the budget takes two blocks or more. */
static uint32_t max_guards(const gn_function *function, gn_context *scratch)
{
   bool over_budget = function->graph->block_count > 2 * PHI_BUDGET &&
                      total_reach(function, scratch) > (uint64_t)PHI_BUDGET * function->index_count;
   return over_budget ? PHI_BUDGET : GN_NONE;
}

static bool structurize(gn_function *function, gn_context *scratch)
{
   gn_structure structure =
      gn_plan_structure(scratch, function->graph, gn_add_hubs, max_guards(function, scratch));
   if (gn_apply_structure(function, structure, scratch))
      gn_repair_dominance(function, scratch);
   return true;
}

const gn_pass gn_pass_structurize = {
   .name = "structurize",
   .summary = "Turn any graph into ifs and loops, with few added tests",
   .run = structurize,
   .keeps = GN_ANALYSIS_DOMINANCE,
};
