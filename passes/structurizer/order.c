/* Puts the placed forks in order, and numbers the routes to them.
 *
 * Sequences are in reverse postorder, so all jumps but a loop's repeats go forward in the text.
 * Routes are numbered in the order in which they end, so every test on `next` is one comparison.
 * A fork's range therefore holds its arms' routes, its merges', its own, and those behind its loop.
 */
#include "passes/structurizer/plan.h"

/* The parts of a fork's range: first their sizes, then the first number that each has free. */
typedef struct {
   uint32_t arms, merges, behind;
} parts;

static uint32_t own_routes(const gn_fork *forks, uint32_t fork)
{
   if (forks[fork].hub != fork)
      return 1;
   while (forks[forks[fork].ways[1].to].hub == forks[fork].hub)
      fork = forks[fork].ways[1].to;
   return forks[fork].bound + 1;
}

static uint32_t *part_holding(parts *ranges, const gn_place *place)
{
   parts *parent = &ranges[place->parent];
   return place->moved ? &parent->behind : place->nested ? &parent->arms : &parent->merges;
}

static void prepend_to_sequence(gn_place *places, uint32_t fork)
{
   gn_place *parent = &places[places[fork].parent];
   uint32_t *first = places[fork].moved ? &parent->first_behind : &parent->first_merge;
   places[fork].following = *first;
   *first = fork;
}

void gn_order_forks(gn_place *places, const gn_forks *forks)
{
   const uint32_t *order = forks->dominance->order;
   uint32_t reachable = forks->dominance->reachable_count;
   parts *ranges = gn_array(places, parts, forks->forks.count);

   for (uint32_t rank = reachable; --rank > 0;) {
      uint32_t fork = order[rank];
      parts sizes = ranges[fork];
      *part_holding(ranges, &places[fork]) +=
         sizes.arms + sizes.merges + own_routes(forks->forks.items, fork) + sizes.behind;
      if (!places[fork].nested)
         prepend_to_sequence(places, fork);
   }
   for (uint32_t rank = 0; rank < reachable; rank++) {
      gn_place *place = &places[order[rank]];
      parts sizes = ranges[order[rank]];
      uint32_t start = rank > 0 ? *part_holding(ranges, place) : 0;
      place->first_route = start + sizes.arms + sizes.merges;
      place->end_route = place->first_route + own_routes(forks->forks.items, order[rank]);
      ranges[order[rank]] = (parts){start, start + sizes.arms, place->end_route};
      if (rank > 0)
         *part_holding(ranges, place) = place->end_route + sizes.behind;
   }
   gn_free(ranges);
}
