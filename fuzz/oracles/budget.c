/* Sizes are in units of about one instruction. The input's is that of the bytes that the shader
 * owns, plus what takes few bytes to ask for and many to do: each element of an array, and a
 * function again for each call. The output's is that of the bytes that the step leaves allocated.
 */
#include "fuzz/oracles/budget.h"

#include <inttypes.h>

#include "ir/memory/heap.h"

enum {
   BYTES_PER_UNIT = 64,
   FREE_UNITS = 128,
   /* About ten times the most that generated cases need, which is in the backend. */
   ALLOCATIONS_PER_UNIT = 16,
   PEAK_BYTES_PER_UNIT = 2048,
};

static uint64_t elements_of(const gn_variables *variables)
{
   uint64_t count = 0;

   gn_foreach(variable, variables)
      count += gn_element_count(*variable);
   return count;
}

/* `sizes` has those of the functions that it calls. */
static uint64_t size_with_calls(const gn_function *function, const uint64_t *sizes)
{
   uint64_t size = elements_of(&function->locals) + function->graph->edge_count;

   for (uint32_t i = 0; i < function->register_count; i++)
      size += function->registers[i].length;
   if (function->shader->function_count == 1)
      return size;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block)
         size += 1 + (instr->op == GN_OP_CALL ? sizes[instr->immediate] : instr->operand_count);
   }
   return GN_MIN(size + function->graph->block_count, UINT32_MAX);
}

gn_budget gn_open_budget(const gn_shader *shader, size_t owned_bytes, gn_context *scratch)
{
   gn_heap_probe *probe = gn_heap_probe_of(shader);
   uint64_t *sizes = gn_array(scratch, uint64_t, shader->function_count);
   uint64_t size = owned_bytes / BYTES_PER_UNIT + elements_of(&shader->globals);

   for (uint32_t i = shader->function_count; i-- > 0;)
      size += sizes[i] = size_with_calls(shader->functions[i], sizes);
   probe->peak_bytes = probe->live_bytes;
   return (gn_budget){probe->allocations, probe->live_bytes, size};
}

gn_cost gn_close_budget(const gn_budget *budget, gn_context *scratch)
{
   const gn_heap_probe *probe = gn_heap_probe_of(scratch);
   size_t left = probe->live_bytes - GN_MIN(budget->bytes_before, probe->live_bytes);
   uint64_t size = budget->input_size + left / BYTES_PER_UNIT;
   uint64_t allocations = probe->allocations - budget->first_allocation;
   size_t peak = probe->peak_bytes - budget->bytes_before;

   if (allocations > (FREE_UNITS + size) * ALLOCATIONS_PER_UNIT)
      gn_fail_rule(scratch, "budget/allocations",
                   "%" PRIu64 " allocations, for an input and an output of size %" PRIu64,
                   allocations, size);
   if (peak > (FREE_UNITS + size) * PEAK_BYTES_PER_UNIT)
      gn_fail_rule(scratch, "budget/peak",
                   "%zu bytes at once, for an input and an output of size %" PRIu64, peak, size);
   return (gn_cost){allocations, peak, size};
}
