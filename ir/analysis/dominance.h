/* The dominator tree of a graph, and its reverse postorder.
 *
 * An unreachable block counts as a leaf under the entry: it sees the entry's values and its own.
 */
#pragma once

#include <stdbool.h>

#include "ir/graph.h"

typedef struct {
   uint32_t *parent;       /* by block: the immediate dominator; GN_NONE for the entry */
   uint32_t *order;        /* the reachable blocks in reverse postorder, then the others */
   uint32_t *rank;         /* by block: its place in `order` */
   uint32_t *preorder;     /* all blocks in preorder of the tree; siblings as in `order` */
   uint32_t *tree_index;   /* by block: its place in `preorder` */
   uint32_t *subtree_size; /* by block: how many it dominates, itself included */
   uint32_t reachable_count;
} gn_dominance;

/* The result is one node. */
gn_dominance *gn_dominance_create(void *owner, const gn_graph *graph);

static inline bool gn_is_reachable(const gn_dominance *dominance, uint32_t block)
{
   return dominance->rank[block] < dominance->reachable_count;
}

/* A block dominates itself. */
static inline bool gn_dominates(const gn_dominance *dominance, uint32_t above, uint32_t below)
{
   return dominance->tree_index[below] - dominance->tree_index[above] <
          dominance->subtree_size[above];
}

/* Whether some reachable cycle can be entered at more than one block. */
bool gn_is_irreducible(const gn_graph *graph, const gn_dominance *dominance);
