#include "passes/leaps.h"

uint32_t *gn_leaps_create(void *owner, const gn_dominance *dominance, uint32_t block_count)
{
   uint32_t *leaps = gn_array(owner, uint32_t, block_count);
   uint32_t *depth = gn_array(leaps, uint32_t, block_count);
   for (uint32_t i = 1; i < block_count; i++) {
      uint32_t block = dominance->order[i], near = dominance->parent[block];
      uint32_t middle = leaps[near], far = leaps[middle];
      depth[block] = depth[near] + 1;
      leaps[block] = depth[near] - depth[middle] == depth[middle] - depth[far] ? far : near;
   }
   gn_free(depth);
   return leaps;
}
