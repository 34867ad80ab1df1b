/* Seeded random numbers (SplitMix64).
 *
 * C leaves the order of a call's arguments open. Draw in separate statements, or a seed would
 * give one case under gcc and another under clang.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ir/memory/vector.h"

typedef struct {
   uint64_t state;
} gn_random;

static inline uint64_t gn_random_bits(gn_random *random)
{
   uint64_t bits = random->state += 0x9e3779b97f4a7c15;
   bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
   bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
   return bits ^ bits >> 31;
}

/* 0 if `limit` is. */
static inline uint32_t gn_below(gn_random *random, uint32_t limit)
{
   return (gn_random_bits(random) >> 32) * limit >> 32;
}

/* Both ends included. */
static inline uint32_t gn_between(gn_random *random, uint32_t least, uint32_t most)
{
   return least + gn_below(random, most - least + 1);
}

static inline bool gn_chance(gn_random *random, unsigned percent)
{
   return gn_below(random, 100) < percent;
}

/* 0 half of the time, 1 a quarter, and so on. */
static inline uint32_t gn_few(gn_random *random)
{
   return (uint32_t)__builtin_ctzll(gn_random_bits(random) | 1 << 8);
}

#define gn_one_of(random, array) ((array)[gn_below(random, GN_COUNT_OF(array))])
/* The vector may not be empty. */
#define gn_any_item(random, vector) ((vector)->items[gn_below(random, (vector)->count)])
