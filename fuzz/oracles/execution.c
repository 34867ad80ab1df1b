#include "fuzz/oracles/execution.h"

#include <inttypes.h>

enum {
   FURTHER = 16 /* times its fuel, to see what becomes of an original that ran out */
};

static gn_store_log log_of(const gn_execution *run)
{
   return (gn_store_log){run->stores.items, run->stores.count, run->outcome == GN_FINISHED};
}

static uint64_t scale_fuel(uint64_t fuel, uint64_t scale)
{
   uint64_t product;
   return __builtin_mul_overflow(fuel, scale + 1, &product) ? UINT64_MAX : product;
}

gn_reference gn_reference_run(void *owner, const gn_shader *shader, const gn_memory *input,
                              uint32_t number, uint64_t fuel)
{
   gn_execution *run = gn_interpret(owner, shader, input, fuel);
   return (gn_reference){owner, shader, input, number, run->outcome, log_of(run), run->fuel_used};
}

uint64_t gn_scaled_fuel(const gn_reference *reference, uint64_t scale)
{
   return reference->outcome == GN_FINISHED ? scale_fuel(reference->fuel_used, scale)
                                            : reference->fuel_used;
}

static gn_execution *run_further(const gn_reference *reference, gn_context *scratch)
{
   return gn_interpret_as(scratch, reference->shader, reference->input,
                          scale_fuel(reference->fuel_used, FURTHER), GN_NOTICE_CYCLES);
}

static bool strays(gn_outcome outcome)
{
   return outcome != GN_FINISHED && outcome != GN_OUT_OF_FUEL;
}

bool gn_original_strays_later(const gn_reference *reference, gn_context *scratch)
{
   return reference->outcome == GN_OUT_OF_FUEL && strays(run_further(reference, scratch)->outcome);
}

bool gn_original_runs_on(const gn_reference *reference, gn_context *scratch)
{
   return reference->outcome == GN_OUT_OF_FUEL && run_further(reference, scratch)->repeats;
}

static void require_no_straying(const gn_execution *run, uint32_t input)
{
   static const char *const faults[][2] = {
      [GN_OUT_OF_BOUNDS] = {"execution/out-of-bounds", "leaves a buffer or an array"},
      [GN_USED_UNDEFINED] = {"execution/undefined", "uses an undefined value"},
      [GN_DIVERGED] = {"execution/diverged", "diverges at a barrier"},
   };

   if (strays(run->outcome))
      gn_fail_rule(run, faults[run->outcome][0],
                   "input %u: the program %s, and the original does not", input,
                   faults[run->outcome][1]);
}

/* The later form has stopped, and the original had not. */
static void check_ending(const gn_reference *reference, const gn_execution *run,
                         gn_context *scratch)
{
   gn_execution *further = run_further(reference, scratch);
   bool stores_on = further->outcome == GN_OUT_OF_FUEL && further->stores.count > run->stores.count;

   if (further->outcome == GN_FINISHED || further->repeats || stores_on)
      require_no_straying(run, reference->number);
   if (further->repeats)
      gn_fail_rule(scratch, "execution/ends-early",
                   "input %u: the program ends, and the original never does", reference->number);
   gn_compare_stores(log_of(further), log_of(run), "execution/stores", reference->number, scratch);
}

uint64_t gn_array_elements(const gn_shader *shader)
{
   uint64_t count = 0;

   gn_foreach_function(function, shader) {
      gn_foreach(local, &function->locals)
         count += gn_element_count(*local);
      for (uint32_t i = 0; i < function->register_count; i++)
         count += function->registers[i].length - 1u;
   }
   return count;
}

/* The most blocks that a pass has reason to enter for one: all, and a loop over each array. */
static uint64_t most_blocks_for_one(const gn_shader *shader)
{
   uint64_t count = gn_array_elements(shader);

   gn_foreach_function(function, shader)
      count += function->graph->block_count;
   return count;
}

void gn_check_execution(gn_reference *reference, const gn_shader *shader, gn_context *scratch)
{
   uint64_t fuel = gn_scaled_fuel(reference, most_blocks_for_one(shader));
   gn_execution *run = gn_interpret(scratch, shader, reference->input, fuel);

   if (reference->outcome == GN_FINISHED)
      require_no_straying(run, reference->number);
   gn_compare_stores(reference->stores, log_of(run), "execution/stores", reference->number,
                     scratch);
   if (reference->outcome == GN_FINISHED) {
      if (run->outcome == GN_OUT_OF_FUEL)
         gn_fail_rule(scratch, "execution/endless",
                      "input %u: still running after %" PRIu64
                      " blocks; it used to end after %" PRIu64,
                      reference->number, fuel, reference->fuel_used);
   } else if (run->outcome != GN_OUT_OF_FUEL) {
      check_ending(reference, run, scratch);
      reference->outcome = run->outcome;
      reference->stores = log_of(run);
      gn_give(reference->owner, run->stores.items);
   }
   reference->fuel_used = run->fuel_used;
   gn_free(run);
}
