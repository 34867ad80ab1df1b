/* The forest of natural loops.
 *
 * A back edge leads from a reachable block to one that dominates it, a header. A header's one loop
 * holds it and each reachable block that can get to one of its back edges without passing it.
 * A cycle with several entries has no back edge, and so is no loop, though it may lie in one.
 */
#pragma once

#include "ir/ir.h"

typedef struct {
   uint32_t header;
   uint32_t parent;                   /* the loop around it, or GN_NONE */
   uint32_t inner_count;              /* the loops in it, at any depth; they directly follow it */
   uint32_t first_block, block_count; /* its part of `blocks`, inner loops included */
} gn_loop;

/* One node. */
struct gn_loops {
   gn_loop *items;    /* in preorder of the forest */
   uint32_t *loop_of; /* by block: the innermost loop that holds it, or GN_NONE */
   uint32_t *blocks;  /* a loop's own blocks in reverse postorder, then those of its inner loops */
   uint32_t count;
};

/* Computed on demand, and kept while the graph stays. */
const gn_loops *gn_loops_of(gn_function *function);

static inline bool gn_loop_holds(const gn_loops *loops, uint32_t loop, uint32_t block)
{
   return loops->loop_of[block] - loop <= loops->items[loop].inner_count;
}

#define gn_foreach_loop_block(block, loops, loop)                                \
   GN_FOREACH_IN_SPAN(block, &(loops)->blocks[(loops)->items[loop].first_block], \
                      (loops)->items[loop].block_count)
