#include "fuzz/oracles/flood.h"

gn_flood gn_flood_create(void *owner, const gn_graph *graph)
{
   return (gn_flood){graph, gn_array(owner, bool, graph->block_count),
                     gn_array_unset(owner, uint32_t, graph->block_count), 0};
}

void gn_flood_dry(gn_flood *flood)
{
   while (flood->count > 0)
      flood->wet[flood->blocks[--flood->count]] = false;
}

void gn_flood_wet(gn_flood *flood, uint32_t block)
{
   if (!flood->wet[block])
      flood->blocks[flood->count++] = block;
   flood->wet[block] = true;
}

void gn_flood_from_entry(gn_flood *flood, uint32_t barred)
{
   if (barred != 0)
      gn_flood_wet(flood, 0);
   for (uint32_t i = 0; i < flood->count; i++) {
      gn_foreach_successor(successor, flood->graph, flood->blocks[i]) {
         if (successor != barred)
            gn_flood_wet(flood, successor);
      }
   }
}

void gn_flood_backwards(gn_flood *flood, const gn_flood *within, uint32_t barred)
{
   for (uint32_t i = 0; i < flood->count; i++) {
      gn_foreach_predecessor(predecessor, flood->graph, flood->blocks[i]) {
         if (predecessor != barred && within->wet[predecessor])
            gn_flood_wet(flood, predecessor);
      }
   }
}
