/* Reduces every choice to two-way tests: one test fewer than it has runs of equal targets. */
#include "passes/structurizer/plan.h"

void gn_forks_analyse(gn_forks *forks)
{
   uint32_t count = forks->forks.count, edge = 0;
   uint32_t *first_edge = gn_array_unset(forks, uint32_t, 3 * (size_t)count + 1);
   uint32_t *targets = first_edge + count + 1;
   for (uint32_t i = 0; i < count; i++) {
      const gn_fork *fork = &forks->forks.items[i];
      first_edge[i] = edge;
      for (uint32_t side = 0; side < fork->way_count; side++)
         targets[edge++] = fork->ways[side].to;
   }
   first_edge[count] = edge;

   gn_free(forks->graph);
   gn_free(forks->dominance);
   forks->graph = gn_graph_create(forks, count, first_edge, targets);
   gn_free(first_edge);
   forks->dominance = gn_dominance_create(forks, forks->graph);
}

/* Recurses, but only as deep as the logarithm of `count`. */
/* NOLINTNEXTLINE(misc-no-recursion) */
void gn_forks_divide(gn_forks *forks, uint32_t root, const gn_range *ranges, uint32_t count)
{
   gn_fork fork = forks->forks.items[root];
   uint32_t half = (count + 1) / 2;
   fork.way_count = GN_MIN(count, 2);
   fork.bound = count > 1 ? ranges[half].first : 0;
   for (uint32_t side = 0; side < fork.way_count; side++) {
      const gn_range *part = side == 0 ? ranges : ranges + half;
      uint32_t size = side == 0 ? half : count - half;
      fork.ways[side] = size == 1 ? part->way : (gn_way){forks->forks.count, GN_NONE, 0};
      if (size > 1) {
         gn_push(forks, &forks->forks, fork);
         gn_forks_divide(forks, fork.ways[side].to, part, size);
      }
   }
   forks->forks.items[root] = fork;
}

gn_forks *gn_lower_switches(void *owner, const gn_graph *graph)
{
   uint32_t count = graph->block_count;
   gn_forks *forks = gn_new(owner, gn_forks);
   forks->forks.items = gn_array_unset(forks, gn_fork, count);
   forks->block_count = forks->forks.count = forks->forks.capacity = count;

   GN_VECTOR(gn_range) runs = {0};
   for (uint32_t block = 0; block < count; block++) {
      const uint32_t *successors = gn_successors(graph, block);
      runs.count = 0;
      for (uint32_t i = 0; i < gn_successor_count(graph, block); i++) {
         if (i == 0 || successors[i] != successors[i - 1])
            gn_push(forks, &runs, (gn_range){i, {successors[i], i, 0}});
      }
      forks->forks.items[block] = (gn_fork){.block = block, .hub = GN_NONE};
      gn_forks_divide(forks, block, runs.items, runs.count);
   }
   gn_forks_analyse(forks);
   return forks;
}
