/* Skips the stretches of a graph that cannot change a variable.
 *
 * A block's place is its position in the preorder of the dominator tree. */
#pragma once

#include "ir/analysis/dominance.h"

typedef struct gn_bypass gn_bypass;

/* The same tree in a preorder that shows more: what follows a cycle comes after all of it, where
 * reverse postorder may put it in the middle. The result borrows from `dominance`. */
const gn_dominance *gn_bypass_order(void *owner, const gn_graph *graph,
                                    const gn_dominance *dominance);

gn_bypass *gn_bypass_create(void *owner, const gn_graph *graph, const gn_dominance *dominance);

/* For a variable that no block strictly between the places `before` and `after` writes, and a
 * reachable `place` with before < place <= after: the place of a dominator, no lower than `before`,
 * at whose end the variable is as at the start of `place`. It is as high in the tree as the two
 * bounds can show, and `place` itself if they show nothing. Takes logarithmic time. */
uint32_t gn_bypass_climb(const gn_bypass *bypass, uint32_t place, uint32_t before, uint32_t after);
