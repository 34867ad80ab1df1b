/* A control-flow graph over block numbers. Block 0 is the entry.
 *
 * A graph is one node and never changes; a pass that alters control flow makes a new one.
 * Successors are ordered and may repeat. Predecessors ascend and do not repeat.
 */
#pragma once

#include "ir/memory/vector.h"

#define GN_MAX_BLOCKS (1u << 24)
#define GN_MAX_EDGES (1u << 26)

typedef struct {
   uint32_t *first_edge;        /* by block, and one more: its edges end where the next's begin */
   uint32_t *target;            /* by edge */
   uint32_t *phi_slot;          /* by edge: the source's place among the target's predecessors */
   uint32_t *first_predecessor; /* by block, and one more */
   uint32_t *predecessors;
   uint32_t block_count, edge_count;
} gn_graph;

/* Copies the successor lists: block b leads to targets[first_edge[b] .. first_edge[b + 1]).
 * Every target must be a block. Fails with GN_OVER_LIMIT above the limits. */
gn_graph *gn_graph_create(void *owner, uint32_t block_count, const uint32_t *first_edge,
                          const uint32_t *targets);

static inline uint32_t gn_successor_count(const gn_graph *graph, uint32_t block)
{
   return graph->first_edge[block + 1] - graph->first_edge[block];
}

static inline const uint32_t *gn_successors(const gn_graph *graph, uint32_t block)
{
   return &graph->target[graph->first_edge[block]];
}

static inline uint32_t gn_predecessor_count(const gn_graph *graph, uint32_t block)
{
   return graph->first_predecessor[block + 1] - graph->first_predecessor[block];
}

static inline const uint32_t *gn_predecessors(const gn_graph *graph, uint32_t block)
{
   return &graph->predecessors[graph->first_predecessor[block]];
}

#define gn_foreach_edge(edge, graph, block)                                                        \
   for (uint32_t edge = (graph)->first_edge[block], edge##_end = (graph)->first_edge[(block) + 1]; \
        edge < edge##_end; edge++)

#define GN_FOREACH_IN_SPAN(item, start, count)                                              \
   for (uint32_t item, *item##_at = (uint32_t *)(start), *item##_end = item##_at + (count); \
        item##_at < item##_end && (item = *item##_at, 1); item##_at++)

#define gn_foreach_successor(successor, graph, block) \
   GN_FOREACH_IN_SPAN(successor, gn_successors(graph, block), gn_successor_count(graph, block))

#define gn_foreach_predecessor(predecessor, graph, block)         \
   GN_FOREACH_IN_SPAN(predecessor, gn_predecessors(graph, block), \
                      gn_predecessor_count(graph, block))
