/* Sets of travellers in order of key, which split and merge in amortised polylogarithmic time.
 * A set is the root of a splay tree, or NULL. */
#pragma once

#include <stdint.h>

/* All the ways of leaving one original block with a condition or selector in [low, high]. */
typedef struct gn_traveller {
   struct gn_traveller *left, *right;
   uint32_t key; /* the routing value */
   uint32_t source, low, high;
} gn_traveller;

/* Takes those whose key is below `threshold` out of `set`, and returns them. */
gn_traveller *gn_travellers_split(gn_traveller **set, uint64_t threshold);
gn_traveller *gn_travellers_merge(gn_traveller *a, gn_traveller *b);
/* Takes one out, as a set of its own. NULL if there is none. */
gn_traveller *gn_travellers_take(gn_traveller **set);
