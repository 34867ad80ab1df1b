/* Follows the definition for each block in turn, and uses no dominator tree: a block dominates
 * those that the entry no longer leads to once it is barred.
 */
#include "fuzz/oracles/loops.h"

#include "fuzz/oracles/flood.h"
#include "ir/analysis/loops.h"

typedef struct {
   const gn_function *function;
   const gn_loops *loops;
   gn_flood reachable, around, body;
} survey;

static void require(const survey *s, bool holds, const char *rule, const char *what, uint32_t block)
{
   if (!holds)
      gn_fail_rule(s->function, rule, "the cached loop forest is wrong about %s block %u", what,
                   block);
}

/* The forest of a smaller graph is too short to be read. */
static bool fits(const gn_loops *loops, const uint32_t *array, size_t count)
{
   return (uintptr_t)array + count * sizeof(uint32_t) <= (uintptr_t)loops + gn_size_of(loops);
}

/* Leaves `body` dry if the block is no header. */
static void find_body(survey *s, uint32_t header)
{
   bool is_header = false;

   gn_flood_dry(&s->around);
   gn_flood_dry(&s->body);
   gn_flood_from_entry(&s->around, header);
   gn_foreach_predecessor(latch, s->function->graph, header) {
      if (!s->reachable.wet[latch] || s->around.wet[latch])
         continue;
      is_header = true;
      if (latch != header)
         gn_flood_wet(&s->body, latch);
   }
   gn_flood_backwards(&s->body, &s->reachable, header);
   if (is_header)
      gn_flood_wet(&s->body, header);
}

static void check_loop(survey *s, uint32_t header)
{
   const gn_loops *loops = s->loops;
   uint32_t number = loops->loop_of[header];

   require(s, number != GN_NONE && loops->items[number].header == header, "loops/header",
           "the loop headed by", header);
   for (uint32_t block = 0; block < s->function->graph->block_count; block++)
      require(s, gn_loop_holds(loops, number, block) == s->body.wet[block], "loops/members",
              "the loops that hold", block);

   uint32_t parent = number - 1;
   while (parent != GN_NONE && !gn_loop_holds(loops, parent, header))
      parent--;
   const gn_loop *loop = &loops->items[number];
   require(s, loop->parent == parent, "loops/parent", "what is around the loop of", header);

   require(s,
           loop->block_count == s->body.count &&
              fits(loops, loops->blocks, (size_t)loop->first_block + loop->block_count),
           "loops/list", "the size of the loop of", header);
   gn_foreach_loop_block(block, loops, number) {
      require(s, block < s->function->graph->block_count && s->body.wet[block], "loops/list",
              "the list that has", block);
      s->body.wet[block] = false;
   }
}

bool gn_check_loops(const gn_function *function, gn_context *scratch)
{
   const gn_graph *graph = function->graph;
   const gn_loops *loops = function->loops;
   uint32_t count = 0;

   if (!(function->valid_analyses & GN_ANALYSIS_LOOPS))
      return true;
   if (!loops || !fits(loops, loops->loop_of, graph->block_count))
      gn_fail_rule(function, "loops/stale", "the loop forest is missing, or of a smaller graph");
   if (graph->block_count > GN_MAX_NAIVE_BLOCKS)
      return false;

   survey s = {function, loops, gn_flood_create(scratch, graph), gn_flood_create(scratch, graph),
               gn_flood_create(scratch, graph)};
   gn_flood_from_entry(&s.reachable, GN_NONE);
   for (uint32_t block = 0; block < graph->block_count; block++)
      require(&s, loops->loop_of[block] == GN_NONE || loops->loop_of[block] < loops->count,
              "loops/members", "the loops that hold", block);
   for (uint32_t block = 0; block < graph->block_count; block++) {
      /* A block that is entered from one place cannot be entered from outside and from inside. */
      if (gn_predecessor_count(graph, block) < 2)
         continue;
      find_body(&s, block);
      count += s.body.count > 0;
      if (s.body.count > 0)
         check_loop(&s, block);
   }
   if (count != loops->count)
      gn_fail_rule(function, "loops/count", "the cached loop forest has %u loops, and the graph %u",
                   loops->count, count);
   return true;
}
