#include "fuzz/oracles/public_structurizer.h"

#include "passes/structurizer/plan.h"

static bool same_items(const gn_structure *a, const gn_structure *b)
{
   bool same = a->count == b->count;

   for (uint32_t i = 0; same && i < a->count; i++) {
      gn_item x = a->items[i], y = b->items[i];
      same = x.kind == y.kind && x.negated == y.negated && x.block == y.block &&
             x.number == y.number && x.route == y.route;
   }
   return same;
}

/* With `*word`, which is a part of the graph, set to `wrong` for the moment. */
static void require_refusal(const gn_graph *graph, uint32_t *word, uint32_t wrong,
                            gn_context *scratch)
{
   const char *cause = NULL;
   uint32_t right = *word;

   *word = wrong;
   gn_structure *given =
      gn_structurize(graph->block_count, graph->first_edge, graph->target, &cause);
   *word = right;
   bool is_refused = !given && cause;
   gn_structure_free(given);
   if (!is_refused)
      gn_fail_rule(scratch, "public-structurizer/accepted",
                   "a malformed graph is not refused with a cause");
}

void gn_check_public_structurizer(const gn_graph *graph, gn_context *scratch)
{
   gn_structure due = gn_plan_structure(scratch, graph, gn_add_hubs, GN_NONE);
   uint32_t blocks = graph->block_count, edges = graph->edge_count;
   gn_graph *copy = gn_graph_create(scratch, blocks, graph->first_edge, graph->target);
   gn_structure *given = gn_structurize(blocks, graph->first_edge, graph->target, NULL);
   bool same = given && same_items(given, &due);

   gn_structure_free(given);
   if (!same)
      gn_fail_rule(scratch, "public-structurizer/differs", "its result is not the pass's plan");
   require_refusal(copy, &copy->block_count, 0, scratch);
   require_refusal(copy, &copy->first_edge[0], 1, scratch);
   require_refusal(copy, &copy->first_edge[blocks - 1], edges + 1, scratch);
   if (edges > 0)
      require_refusal(copy, &copy->target[edges - 1], blocks, scratch);
}
