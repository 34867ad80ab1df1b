#include "fuzz/oracles/scaling.h"

#include <inttypes.h>

#include "fuzz/enlarge.h"

enum {
   /* With two, whatever happens only where copies meet has happened. */
   SMALL_COPIES = 2,
   FEWEST_COPIES = 16,
   /* A table that has just doubled holds three times what one does that is about to. */
   TOLERANCE = 4,
   /* Two copies may fold away where many do not. The backend takes the most for what is left. */
   SPARE_BYTES_PER_UNIT = 256,
   BACKEND_SPARE_BYTES_PER_UNIT = 1024,
   SPARE_ALLOCATIONS_PER_UNIT = 2,
};

struct gn_miniature {
   gn_subject subject;
   uint32_t factor; /* how many times as many copies the case has */
};

gn_miniature *gn_miniature_create(void *owner, const gn_case *fuzz_case, bool proves_edges)
{
   uint32_t enlargements = 0, copies = 0;

   gn_foreach(step, &fuzz_case->schedule) {
      enlargements += gn_step_enlarges(step->number);
      copies = step->number == GN_STEP_REPEAT ? step->option : copies;
   }
   if (enlargements != 1 || copies < FEWEST_COPIES)
      return NULL;

   gn_miniature *miniature = gn_new(owner, gn_miniature);
   gn_schedule twice = {.items = &(gn_step){GN_STEP_REPEAT, SMALL_COPIES}, .count = 1};
   miniature->subject =
      gn_subject_create(miniature, gn_enlarge(miniature, fuzz_case->shader, &twice));
   miniature->subject.proves_edges = proves_edges;
   miniature->factor = copies / SMALL_COPIES;
   return miniature;
}

static gn_cost cost_of(gn_subject *subject, gn_step step, gn_context *scratch)
{
   size_t bytes = gn_take_inventory(scratch, subject->shader)->bytes;
   gn_budget budget = gn_open_budget(subject->shader, bytes, scratch);
   gn_product product = gn_take_step(subject, step, scratch);
   gn_cost cost = gn_close_budget(&budget, scratch);

   gn_free(product.source);
   return cost;
}

static void *find_miniature(const gn_turn *turn)
{
   return turn->miniature;
}

static void check(const gn_turn *turn, void *prepared)
{
   gn_miniature *miniature = prepared;
   gn_context *scratch = turn->scratch;
   gn_cost large = turn->cost, small = cost_of(&miniature->subject, turn->step, scratch);
   /* Earlier steps may have left more of the one than of the other. */
   uint64_t factor = GN_MAX(miniature->factor, large.size / small.size);
   uint64_t spare =
      turn->step.number == GN_STEP_MIDGARD ? BACKEND_SPARE_BYTES_PER_UNIT : SPARE_BYTES_PER_UNIT;

   if (large.peak > TOLERANCE * factor * small.peak + spare * large.size)
      gn_fail_rule(scratch, "scaling/peak",
                   "%zu bytes at once, but %zu for a program %" PRIu64 " times smaller", large.peak,
                   small.peak, factor);
   if (large.allocations >
       TOLERANCE * factor * small.allocations + SPARE_ALLOCATIONS_PER_UNIT * large.size)
      gn_fail_rule(scratch, "scaling/allocations",
                   "%" PRIu64 " allocations, but %" PRIu64 " for a program %" PRIu64
                   " times smaller",
                   large.allocations, small.allocations, factor);
}

const gn_oracle gn_oracle_scaling = {find_miniature, check};
