/* A step whose allocation fails returns an error, leaks nothing, and harms nothing that it was only
 * meant to read. */
#pragma once

#include "fuzz/step.h"

/* Takes `step` on copies of a valid shader, with allocations failing as `failure` says, a fail-once
 * or a fail-from. `allocations` is about how many the step makes. Fails with a rule named
 * "allocation-failure/...", or as the validator does. */
void gn_check_starvation(const gn_shader *shader, gn_step step, gn_step failure,
                         uint64_t allocations, gn_context *scratch);
