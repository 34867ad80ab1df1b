/* Searches up the dominator tree in logarithmic time. */
#pragma once

#include "ir/analysis/dominance.h"

/* By block: an ancestor. The leaps have the lengths of a skew-binary number. */
uint32_t *gn_leaps_create(void *owner, const gn_dominance *dominance, uint32_t block_count);

typedef bool gn_block_test(uint32_t block, const void *data);

/* The highest dominator of `block` that is not too high. `block` must not be, and the entry must,
 * as must every dominator of a block that is. */
static inline uint32_t gn_climb(const gn_dominance *dominance, const uint32_t *leaps,
                                uint32_t block, gn_block_test *is_too_high, const void *data)
{
   while (!is_too_high(dominance->parent[block], data))
      block = is_too_high(leaps[block], data) ? dominance->parent[block] : leaps[block];
   return block;
}
