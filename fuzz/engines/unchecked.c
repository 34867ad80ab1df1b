#include "fuzz/engines/unchecked.h"

#include "fuzz/enlarge.h"
#include "fuzz/step.h"

typedef struct {
   const gn_case *fuzz_case;
   const gn_target *target;
   gn_shape shape;
} unchecked_run;

static void take_steps(gn_context *scratch, void *data)
{
   unchecked_run *run = data;
   const gn_schedule *schedule = &run->fuzz_case->schedule;
   gn_subject subject =
      gn_subject_create(scratch, gn_enlarge(scratch, run->fuzz_case->shader, schedule));
   gn_schedule steps = {0};

   run->shape = gn_measure_shape(subject.shader, scratch);
   gn_foreach(step, schedule) {
      /* The steps between these two are settings, or an oracle. */
      if (step->number <= GN_STEP_BORROW_INFO || step->number >= GN_FIRST_PASS_STEP)
         gn_push(scratch, &steps, *step);
   }
   run->target->plan(scratch, &steps);
   gn_foreach(step, &steps) {
      gn_product product = gn_take_step(&subject, *step, scratch);
      if (product.program)
         run->shape.spills = GN_MAX(run->shape.spills, product.program->spill_count);
      gn_free(product.source);
   }
}

gn_verdict gn_run_unchecked(void *owner, const gn_case *fuzz_case, const gn_target *target)
{
   unchecked_run run = {.fuzz_case = fuzz_case, .target = target};
   gn_error ignored;

   gn_try(owner, take_steps, &run, &ignored);
   return (gn_verdict){.result = GN_PASSED, .shape = run.shape};
}
