/* What is left of an outline when some of its ifs are decided. */
#pragma once

#include <stdbool.h>

#include "ir/outline.h"

typedef struct {
   gn_outline *outline;
   bool *has_mark; /* by old block; the others are unreachable, or joined to the one ahead */
} gn_pruned_outline;

/* `only_edge` is by block of the outline's graph: the one edge that its if takes, or GN_NONE.
 * Also drops what is unreachable and loops that do nothing but end, and joins neighbouring blocks.
 * Every change makes the outline shorter. */
gn_pruned_outline gn_prune_outline(void *owner, const gn_outline *outline, const gn_graph *graph,
                                   const uint32_t *only_edge);
