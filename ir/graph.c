#include "ir/graph.h"

#include <string.h>

#include "ir/memory/error.h"

/* Leaves in first_predecessor[b + 1] where block b's list begins; filling moves it to the end.
 * `last_source` is working space. */
static void place_predecessor_lists(gn_graph *graph, uint32_t *last_source)
{
   uint32_t *counts = graph->first_predecessor + 1;
   memset(graph->first_predecessor, 0, (graph->block_count + 1) * sizeof(uint32_t));
   for (uint32_t block = 0; block < graph->block_count; block++) {
      gn_foreach_successor(successor, graph, block) {
         counts[successor] += last_source[successor] != block;
         last_source[successor] = block;
      }
   }
   for (uint32_t block = 0, total = 0; block < graph->block_count; block++) {
      uint32_t count = counts[block];
      counts[block] = total;
      total += count;
   }
}

static void fill_predecessor_lists(gn_graph *graph, uint32_t *filled)
{
   uint32_t *ends = graph->first_predecessor + 1;
   memset(filled, 0, graph->block_count * sizeof(uint32_t));
   for (uint32_t block = 0; block < graph->block_count; block++) {
      gn_foreach_edge(edge, graph, block) {
         uint32_t target = graph->target[edge];
         if (filled[target] == 0 || graph->predecessors[ends[target] - 1] != block) {
            graph->predecessors[ends[target]++] = block;
            filled[target]++;
         }
         graph->phi_slot[edge] = filled[target] - 1;
      }
   }
}

gn_graph *gn_graph_create(void *owner, uint32_t block_count, const uint32_t *first_edge,
                          const uint32_t *targets)
{
   if (block_count > GN_MAX_BLOCKS)
      gn_fail(owner, GN_OVER_LIMIT, "a function is limited to %u blocks", GN_MAX_BLOCKS);
   uint32_t edge_count = first_edge[block_count];
   if (edge_count > GN_MAX_EDGES)
      gn_fail(owner, GN_OVER_LIMIT, "a function is limited to %u edges", GN_MAX_EDGES);

   size_t words = 2 * ((size_t)block_count + 1) + 3 * (size_t)edge_count;
   gn_graph *graph = gn_alloc(owner, GN_KIND_GRAPH, sizeof(gn_graph) + words * sizeof(uint32_t));
   graph->block_count = block_count;
   graph->edge_count = edge_count;
   graph->target = (uint32_t *)(graph + 1);
   graph->phi_slot = graph->target + edge_count;
   graph->predecessors = graph->phi_slot + edge_count;
   graph->first_edge = graph->predecessors + edge_count;
   graph->first_predecessor = graph->first_edge + block_count + 1;
   memcpy(graph->first_edge, first_edge, (block_count + 1) * sizeof(uint32_t));
   if (edge_count)
      memcpy(graph->target, targets, edge_count * sizeof(uint32_t));

   uint32_t *by_block = gn_array_of_none(graph, block_count);
   place_predecessor_lists(graph, by_block);
   fill_predecessor_lists(graph, by_block);
   gn_free(by_block);
   return graph;
}
