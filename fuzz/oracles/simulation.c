#include "fuzz/oracles/simulation.h"

#include <inttypes.h>

#include "backend/machine/launch.h"

enum {
   /* Far more than a loop that loads and stores one element needs, even if it spills. */
   BUNDLES_PER_ROUND = 64
};

typedef struct {
   const gn_reference *reference;
   const gn_code *code;
} trial;

static gn_store_log log_of(const gn_simulation *run, gn_context *scratch)
{
   gn_store *stores = gn_array_unset(scratch, gn_store, run->stores.count);

   for (uint32_t i = 0; i < run->stores.count; i++)
      stores[i] = gn_store_to_buffer(&run->stores.items[i]);
   return (gn_store_log){stores, run->stores.count, run->finished};
}

/* The bundles that all threads together may spend on initializing variables. */
static uint64_t setup_fuel(const gn_program *program)
{
   uint64_t threads = gn_workgroup_threads(program);

   for (unsigned axis = 0; axis < GN_AXES; axis++)
      threads *= program->groups[axis];
   return threads * program->setup_rounds * BUNDLES_PER_ROUND;
}

static void simulate_and_compare(gn_context *scratch, void *data)
{
   const trial *t = data;
   const gn_reference *reference = t->reference;
   gn_launch *launch = gn_prepare_launch(scratch, t->code->program, reference->input);

   launch->fuel = gn_scaled_fuel(
      reference, t->code->bundle_count + gn_array_elements(reference->shader) * BUNDLES_PER_ROUND);
   launch->fuel += GN_MIN(setup_fuel(t->code->program), UINT64_MAX - launch->fuel);
   launch->junk_seed = reference->number;
   launch->log_stores = true;

   gn_simulation *run = gn_simulate(scratch, t->code, launch);
   gn_compare_stores(reference->stores, log_of(run, scratch), "simulation/stores",
                     reference->number, scratch);
   if (run->finished && gn_original_runs_on(reference, scratch))
      gn_fail_rule(scratch, "simulation/ends-early",
                   "input %u: the code ends, and the original runs on", reference->number);
   if (reference->outcome == GN_FINISHED && !run->finished)
      gn_fail_rule(scratch, "simulation/endless",
                   "input %u: still running after %" PRIu64 " bundles; the IR ends after %" PRIu64
                   " blocks",
                   reference->number, launch->fuel, reference->fuel_used);
}

void gn_check_simulation(const gn_reference *reference, const gn_code *code, gn_context *scratch)
{
   gn_error error;

   if (gn_try(scratch, simulate_and_compare, &(trial){reference, code}, &error))
      return;
   /* Compiled code has no bounds checks, so once the original strays it may do anything. */
   if (error.failure != GN_BROKEN_RULE || !gn_original_strays_later(reference, scratch))
      gn_raise(scratch, &error);
}
