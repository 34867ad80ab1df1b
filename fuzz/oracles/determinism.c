/* A step's result depends on the program alone: not on addresses or unset memory, and not on what
 * a copy leaves behind, such as garbage, cached analyses, indices and the order of uses. */
#include "fuzz/oracles/oracle.h"
#include "ir/memory/heap.h"

typedef struct {
   gn_subject *twin;
   gn_step step;
   gn_portrait program;
   gn_span output;
} second_run;

#define FOR_A_FRESH_COPY "for a fresh copy, with other addresses and other bytes in unset memory"

static void repeat_and_compare(gn_context *scratch, void *data)
{
   const second_run *run = data;
   gn_product product = gn_take_step(run->twin, run->step, scratch);
   size_t place = gn_first_difference(run->output, product.output);

   if (place != GN_NO_DIFFERENCE)
      gn_fail_rule(scratch, "determinism/output",
                   "what the step writes differs from byte %zu on " FOR_A_FRESH_COPY, place);
   const char *part = gn_differing_part(run->program, gn_portray(run->twin->shader, scratch));
   if (part)
      gn_fail_rule(scratch, "determinism/program", "the program's %s differ " FOR_A_FRESH_COPY,
                   part);
}

static void *make_twin(const gn_turn *turn)
{
   /* Nothing else would see what a writer adds that the reader skips. */
   if (!turn->thorough && turn->step.number != GN_STEP_BINARY)
      return NULL;

   gn_subject *twin = gn_new(turn->scratch, gn_subject);
   *twin = gn_subject_create(turn->scratch, turn->subject->shader);
   twin->proves_edges = turn->subject->proves_edges;
   return twin;
}

/* The twin takes the step with another fill in unset memory, and addresses in the opposite order.
 */
static void check(const gn_turn *turn, void *twin)
{
   second_run run = {twin, turn->step, turn->after, turn->product.output};
   gn_context *scratch = turn->scratch;
   gn_heap_probe *probe = gn_heap_probe_of(scratch);
   uint8_t usual_fill = probe->fill;
   gn_error error;

   /* Only zero is sure to be false where the usual fill is true. */
   probe->fill = 0;
   probe->descends = probe->cramped = true;
   bool same = gn_try(scratch, repeat_and_compare, &run, &error);
   probe->fill = usual_fill;
   probe->descends = probe->cramped = false;
   if (!same)
      gn_raise(scratch, &error);
}

const gn_oracle gn_oracle_determinism = {make_twin, check};
