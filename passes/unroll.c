/* Replaces a loop with a constant trip count by one copy for each trip.
 *
 * Whatever crosses the edge of a trip is first demoted (repair_ssa.h), so that the copies are plain
 * and only their jumps differ. Loops that are unrolled together are apart from each other; the
 * loops around and within them have their turn in the next round.
 */

#include "ir/clone_region.h"
#include "passes/pass.h"
#include "passes/repair_ssa.h"
#include "passes/reshape.h"
#include "passes/trip_count.h"

/* Growth is counted in instructions and blocks. */
enum {
   MAX_GROWTH = 256,
   MAX_HINTED_GROWTH = 4096,
   FUNCTION_GROWTH = 8192, /* beyond doubling */
   MAX_ROUNDS = 4,
};

typedef struct {
   uint32_t size;
   bool may_wait; /* threads must meet at one barrier, not at copies of it; a call may hold one */
   bool holds_chosen;
} summary;

typedef struct {
   const gn_loops *loops;
   uint32_t loop;
   gn_trips trips;
} choice;

typedef GN_VECTOR(choice) choices;

static void summarize(summary *sum, const gn_block *block)
{
   sum->size++;
   gn_foreach_instr(instr, block) {
      sum->size++;
      sum->may_wait |= instr->op == GN_OP_BARRIER || instr->op == GN_OP_CALL;
   }
}

static gn_trips affordable_trips(gn_function *function, uint32_t loop, const summary *sum,
                                 uint32_t budget)
{
   gn_hint hint = function->blocks[function->loops->items[loop].header]->hint;
   if (hint == GN_HINT_KEEP || sum->holds_chosen)
      return (gn_trips){0};
   uint32_t growth = sum->may_wait ? 0 : hint == GN_HINT_FLATTEN ? MAX_HINTED_GROWTH : MAX_GROWTH;
   return gn_count_trips(function, loop, 1 + GN_MIN(growth, budget) / sum->size);
}

static choices choose_loops(gn_function *function, uint32_t *budget, gn_context *scratch)
{
   const gn_loops *loops = gn_loops_of(function);
   summary *sums = gn_array(scratch, summary, loops->count);
   gn_foreach_block(block, function) {
      if (loops->loop_of[block->index] != GN_NONE)
         summarize(&sums[loops->loop_of[block->index]], block);
   }
   choices chosen = {0};
   for (uint32_t loop = loops->count; loop-- > 0;) {
      const summary *sum = &sums[loop];
      gn_trips trips = affordable_trips(function, loop, sum, *budget);
      if (trips.count) {
         *budget -= (trips.count - 1) * sum->size;
         gn_push(scratch, &chosen, (choice){loops, loop, trips});
      }
      if (loops->items[loop].parent != GN_NONE) {
         summary *outer = &sums[loops->items[loop].parent];
         outer->size += sum->size;
         outer->may_wait |= sum->may_wait;
         outer->holds_chosen |= sum->holds_chosen || trips.count;
      }
   }
   return chosen;
}

static void demote_phis_at_edges(gn_function *function, const choice *c)
{
   gn_demote_phis(function, function->blocks[c->loops->items[c->loop].header]);
   gn_foreach_loop_block(block, c->loops, c->loop) {
      gn_foreach_successor(target, function->graph, block) {
         if (!gn_loop_holds(c->loops, c->loop, target))
            gn_demote_phis(function, function->blocks[target]);
      }
   }
}

static bool is_outside(const gn_function *function, const gn_use *use, const void *data)
{
   const choice *c = data;
   return !gn_loop_holds(c->loops, c->loop, gn_use_block(function, use));
}

/* The loop itself is trip 0, and the copies begin at block `first_copy`. */
static uint32_t block_in_trip(const choice *c, uint32_t first_copy, uint32_t trip, uint32_t place)
{
   const gn_loop *loop = &c->loops->items[c->loop];
   return trip == 0 ? c->loops->blocks[loop->first_block + place]
                    : first_copy + (trip - 1) * loop->block_count + place;
}

static void connect_trip(gn_rewiring *draft, const choice *c, uint32_t first_copy, uint32_t trip)
{
   bool is_last = trip + 1 == c->trips.count;
   uint32_t header = block_in_trip(c, first_copy, trip, 0);
   uint32_t side = is_last ? c->trips.exit_side : !c->trips.exit_side;
   draft->blocks.items[header].block->hint = GN_HINT_NONE;
   for (uint32_t place = 0; place < c->loops->items[c->loop].block_count; place++) {
      uint32_t block = block_in_trip(c, first_copy, trip, place);
      if (block_in_trip(c, first_copy, 0, place) == c->trips.block)
         gn_rewire_jump(draft, block, gn_links(draft, block)[side]);
      for (uint32_t i = 0; !is_last && i < gn_link_count(draft, block); i++) {
         if (gn_links(draft, block)[i].target == header)
            gn_links(draft, block)[i].target = block_in_trip(c, first_copy, trip + 1, 0);
      }
   }
}

static void unroll_chosen(gn_function *function, const choices *chosen, gn_context *scratch)
{
   gn_reshaping reshaping = gn_reshape_begin(function, scratch);
   gn_foreach(c, chosen)
      demote_phis_at_edges(function, c);
   gn_foreach(c, chosen) {
      gn_foreach_loop_block(block, c->loops, c->loop)
         gn_demote_uses(function, function->blocks[block], is_outside, c);
   }

   gn_cloner cloner = gn_cloner_create(scratch, function);
   gn_foreach(c, chosen) {
      const gn_loop *loop = &c->loops->items[c->loop];
      uint32_t first_copy = reshaping.draft.blocks.count;
      for (uint32_t trip = 1; trip < c->trips.count; trip++)
         gn_clone_region(&reshaping.draft, &cloner, &c->loops->blocks[loop->first_block],
                         loop->block_count);
      for (uint32_t trip = 0; trip < c->trips.count; trip++)
         connect_trip(&reshaping.draft, c, first_copy, trip);
   }
   gn_reshape_finish(&reshaping);
}

static bool unroll_loops(gn_function *function, gn_context *scratch)
{
   summary whole = {0};
   gn_foreach_block(block, function)
      summarize(&whole, block);
   uint32_t budget = whole.size + FUNCTION_GROWTH, round = 0;
   for (; round < MAX_ROUNDS; round++) {
      gn_context *working = gn_context_create(scratch);
      choices chosen = choose_loops(function, &budget, working);
      if (chosen.count == 0)
         break;
      unroll_chosen(function, &chosen, working);
      gn_free(working);
   }
   return round > 0;
}

const gn_pass gn_pass_unroll = {
   .name = "unroll",
   .summary = "Replace loops with a constant trip count by copies",
   .run = unroll_loops,
};
