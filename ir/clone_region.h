/* Copies sets of blocks into a draft of control flow, from its own function or from another. */
#pragma once

#include "ir/rewire.h"

typedef struct {
   const gn_function *source;
   uint32_t *block_copies;  /* by block; GN_NONE outside the region in hand */
   gn_instr **instr_copies; /* by index: the latest */
} gn_cloner;

/* Serves for any number of regions, each at the cost of its own size, until `source` gets a new
 * graph. It can copy only instructions that exist by now. */
gn_cloner gn_cloner_create(void *owner, const gn_function *source);

/* Appends a copy of each of the source's `blocks`, in that order, and returns the first's number.
 * Edges, as the source's graph has them, and operands lead to the copies if they stay in the
 * region, and to the originals if they leave it, which they must not from another function.
 * Immediates are copied as they are. */
uint32_t gn_clone_region(gn_rewiring *draft, const gn_cloner *cloner, const uint32_t *blocks,
                         uint32_t count);
