/* What a step allocates is in proportion to what it is given and what it leaves. No clock is read,
 * so the verdict is the same on every machine. */
#pragma once

#include "ir/ir.h"

typedef struct {
   uint64_t first_allocation;
   size_t bytes_before; /* live in the heap */
   uint64_t input_size;
} gn_budget;

typedef struct {
   uint64_t allocations;
   size_t peak;   /* bytes, beyond those that were live before */
   uint64_t size; /* of the input and the output together; never 0 */
} gn_cost;

/* Call just before the step. The shader is valid, in a checked heap, and owns `owned_bytes`. */
gn_budget gn_open_budget(const gn_shader *shader, size_t owned_bytes, gn_context *scratch);

/* Call just after it, while what it made is still allocated. Fails with a rule named
 * "budget/...". */
gn_cost gn_close_budget(const gn_budget *budget, gn_context *scratch);
