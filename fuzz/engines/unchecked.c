#include "fuzz/engines/unchecked.h"

#include "fuzz/step.h"

typedef struct {
   const gn_case *fuzz_case;
   const gn_target *target;
   gn_shape shape;
} unchecked_run;

static void take_steps(gn_context *scratch, void *data)
{
   unchecked_run *run = data;
   gn_subject subject = gn_subject_create(scratch, run->fuzz_case->shader);
   gn_schedule steps = {0};

   run->shape = gn_measure_shape(subject.shader, scratch);
   gn_foreach(step, &run->fuzz_case->schedule) {
      if (step->number != GN_STEP_THOROUGH && !gn_step_fails_allocation(step->number))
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
