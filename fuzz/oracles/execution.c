#include "fuzz/oracles/execution.h"

#include <inttypes.h>

static gn_store_log log_of(const gn_execution *run)
{
   return (gn_store_log){run->stores.items, run->stores.count, run->outcome == GN_FINISHED};
}

static uint64_t scale_fuel(uint64_t fuel, uint32_t scale)
{
   uint64_t product;
   return __builtin_mul_overflow(fuel, (uint64_t)scale + 1, &product) ? UINT64_MAX : product;
}

gn_reference gn_reference_run(void *owner, const gn_shader *shader, const gn_memory *input,
                              uint32_t number, uint64_t fuel)
{
   gn_execution *run = gn_interpret(owner, shader, input, fuel);
   return (gn_reference){shader, input, number, run->outcome, log_of(run), run->fuel_used};
}

uint64_t gn_scaled_fuel(const gn_reference *reference, uint32_t scale)
{
   return reference->outcome == GN_FINISHED ? scale_fuel(reference->fuel_used, scale)
                                            : reference->fuel_used;
}

/* How the original ends if it may go as far as any later form can on the same fuel. At the most, a
 * step of such a form does the work of every block of the original. */
static gn_outcome outcome_further_on(const gn_reference *reference, gn_context *scratch)
{
   if (reference->outcome == GN_FINISHED)
      return GN_FINISHED;

   uint64_t fuel = scale_fuel(reference->fuel_used, reference->shader->main->graph->block_count);
   return gn_interpret(scratch, reference->shader, reference->input, fuel)->outcome;
}

bool gn_original_strays_later(const gn_reference *reference, gn_context *scratch)
{
   gn_outcome outcome = outcome_further_on(reference, scratch);
   return outcome == GN_OUT_OF_BOUNDS || outcome == GN_USED_UNDEFINED;
}

bool gn_original_runs_on(const gn_reference *reference, gn_context *scratch)
{
   return outcome_further_on(reference, scratch) == GN_OUT_OF_FUEL;
}

void gn_check_execution(gn_reference *reference, const gn_shader *shader, gn_context *scratch)
{
   uint64_t fuel = gn_scaled_fuel(reference, shader->main->graph->block_count);
   gn_execution *run = gn_interpret(scratch, shader, reference->input, fuel);
   uint32_t input = reference->number;

   gn_compare_stores(reference->stores, log_of(run), "execution/stores", input, scratch);
   if (run->outcome == GN_OUT_OF_BOUNDS && !gn_original_strays_later(reference, scratch))
      gn_fail_rule(scratch, "execution/out-of-bounds",
                   "input %u: the program leaves a buffer, and the original does not", input);
   if (run->outcome == GN_USED_UNDEFINED && !gn_original_strays_later(reference, scratch))
      gn_fail_rule(scratch, "execution/undefined",
                   "input %u: the program uses an undefined value, and the original does not",
                   input);
   if (run->outcome == GN_FINISHED && gn_original_runs_on(reference, scratch))
      gn_fail_rule(scratch, "execution/ends-early",
                   "input %u: the program ends, and the original runs on", input);
   if (reference->outcome == GN_FINISHED) {
      if (run->outcome == GN_OUT_OF_FUEL)
         gn_fail_rule(scratch, "execution/endless",
                      "input %u: still running after %" PRIu64
                      " blocks; it used to end after %" PRIu64,
                      input, fuel, reference->fuel_used);
      reference->fuel_used = run->fuel_used;
   }
   gn_free(run);
}
