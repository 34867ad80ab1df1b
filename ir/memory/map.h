/* A hash table from 64-bit keys to indices. It cannot be walked, so no result can depend on its
 * order. */
#pragma once

#include "ir/memory/vector.h"

typedef struct gn_map gn_map;

gn_map *gn_map_create(void *owner);
/* GN_NONE if the key is absent. */
uint32_t gn_map_get(const gn_map *map, uint64_t key);
/* The key's value, which is GN_NONE if the key is new. The next call may move it. */
uint32_t *gn_map_slot(gn_map *map, uint64_t key);

static inline uint64_t gn_pair_key(uint32_t high, uint32_t low)
{
   return (uint64_t)high << 32 | low;
}
