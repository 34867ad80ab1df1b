#include "fuzz/oracles/simulation.h"

#include <inttypes.h>
#include <string.h>

#include "backend/machine/simulate.h"

enum {
   BUFFER_SPACING_BITS = 40,
   /* A buffer begins this far below a multiple of 4 GiB, so that most of its addresses need the
    * carry into the upper half. */
   BYTES_BEFORE_CARRY = 16,
};

typedef struct {
   const gn_reference *reference;
   const gn_code *code;
} trial;

static uint64_t address_of(uint32_t buffer)
{
   return ((uint64_t)(buffer + 1) << BUFFER_SPACING_BITS) - BYTES_BEFORE_CARRY;
}

/* Maps a copy of each buffer, and passes its address as backend/program.h says. */
static void bind_buffers(gn_launch *launch, const gn_memory *input, gn_context *scratch)
{
   gn_region *regions = gn_array_unset(scratch, gn_region, GN_MAX_BUFFERS);

   launch->memory.regions = regions;
   for (uint32_t buffer = 0; buffer < GN_MAX_BUFFERS; buffer++) {
      uint64_t address = address_of(buffer);
      size_t size = input->buffers[buffer].count * sizeof(uint32_t);
      char *uniform = (char *)&launch->uniforms[buffer / GN_BUFFERS_PER_UNIFORM];

      memcpy(uniform + buffer % GN_BUFFERS_PER_UNIFORM * sizeof(address), &address,
             sizeof(address));
      if (size > 0)
         regions[launch->memory.count++] = (gn_region){
            address, size, gn_copy(scratch, GN_KIND_DATA, input->buffers[buffer].words, size)};
   }
}

static gn_store_log log_of(const gn_simulation *run, uint32_t input, gn_context *scratch)
{
   gn_store *stores = gn_array_unset(scratch, gn_store, run->stores.count);

   for (uint32_t i = 0; i < run->stores.count; i++) {
      const gn_machine_store *store = &run->stores.items[i];
      uint32_t buffer =
         (uint32_t)((store->address + BYTES_BEFORE_CARRY) >> BUFFER_SPACING_BITS) - 1;
      uint64_t offset = store->address - address_of(buffer);

      if (store->size != sizeof(uint32_t) || offset % sizeof(uint32_t) != 0)
         gn_fail_rule(scratch, "simulation/partial-store",
                      "input %u: a store of %u bytes at byte %" PRIu64
                      " of buffer %u is not of a word",
                      input, store->size, offset, buffer);
      stores[i] =
         (gn_store){buffer, (uint32_t)(offset / sizeof(uint32_t)), store->value, UINT32_MAX};
   }
   return (gn_store_log){stores, run->stores.count, run->finished};
}

static void simulate_and_compare(gn_context *scratch, void *data)
{
   const trial *t = data;
   const gn_reference *reference = t->reference;
   gn_launch launch = {
      .groups = {1, 1, 1},
      .fuel = gn_scaled_fuel(reference, t->code->bundle_count),
      .junk_seed = reference->number,
      .log_stores = true,
   };

   bind_buffers(&launch, reference->input, scratch);
   gn_simulation *run = gn_simulate(scratch, t->code, &launch);
   gn_compare_stores(reference->stores, log_of(run, reference->number, scratch),
                     "simulation/stores", reference->number, scratch);
   if (run->finished && gn_original_runs_on(reference, scratch))
      gn_fail_rule(scratch, "simulation/ends-early",
                   "input %u: the code ends, and the original runs on", reference->number);
   if (reference->outcome == GN_FINISHED && !run->finished)
      gn_fail_rule(scratch, "simulation/endless",
                   "input %u: still running after %" PRIu64 " bundles; the IR ends after %" PRIu64
                   " blocks",
                   reference->number, launch.fuel, reference->fuel_used);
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
