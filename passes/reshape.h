/* How a pass changes control flow: a draft (ir/rewire.h) that comes out in the function's form. */
#pragma once

#include "ir/rewire.h"

typedef struct {
   gn_rewiring draft;
   gn_context *scratch;
   uint32_t first_temporary;
} gn_reshaping;

/* Registers made from here on are temporary: see repair_ssa.h. */
gn_reshaping gn_reshape_begin(gn_function *function, gn_context *scratch);

/* Finishes the draft, turns the temporary registers into values, and structures the function
 * again if it was structured. */
void gn_reshape_finish(gn_reshaping *reshaping);
