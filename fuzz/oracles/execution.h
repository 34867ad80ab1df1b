/* Every later form of a program does what the original did. */
#pragma once

#include "fuzz/oracles/stores.h"

/* What the original did on one input. It borrows the shader and the input. */
typedef struct {
   void *owner; /* of the stores */
   const gn_shader *shader;
   const gn_memory *input;
   uint32_t number; /* of the input, for messages */
   gn_outcome outcome;
   gn_store_log stores;
   uint64_t fuel_used; /* if it finished: by the latest form that was checked */
} gn_reference;

/* `owner` owns the stores. */
gn_reference gn_reference_run(void *owner, const gn_shader *shader, const gn_memory *input,
                              uint32_t number, uint64_t fuel);

/* The functions below need a reference for which this holds. */
static inline bool gn_gives_verdict(const gn_reference *reference)
{
   return reference->outcome == GN_FINISHED || reference->outcome == GN_OUT_OF_FUEL;
}

/* The fuel for a form that may take up to `scale` steps for each of the form before it. Where the
 * original did not finish, more fuel would not settle anything, and it gets as much as that had. */
uint64_t gn_scaled_fuel(const gn_reference *reference, uint64_t scale);
/* Of all functions. A call resets its callee's arrays within one step; later forms take a loop. */
uint64_t gn_array_elements(const gn_shader *shader);

/* Whether the original, given more fuel, is seen to leave a buffer, use an undefined value or
 * diverge. A form that gets further on its fuel is not to blame for doing so. */
bool gn_original_strays_later(const gn_reference *reference, gn_context *scratch);
/* Whether the original is proven never to end. That it runs long proves nothing, since a pass may
 * remove a finite loop of any length. */
bool gn_original_runs_on(const gn_reference *reference, gn_context *scratch);

/* Interprets a valid later form. If that comes to an end which the original had no fuel to reach,
 * the reference takes on its outcome, and so may cease to give a verdict. Fails with a rule named
 * "execution/...". */
void gn_check_execution(gn_reference *reference, const gn_shader *shader, gn_context *scratch);
