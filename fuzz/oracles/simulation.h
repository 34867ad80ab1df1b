/* The machine code does what the original program did. */
#pragma once

#include "backend/machine/decode.h"
#include "fuzz/oracles/execution.h"

/* Simulates code that gn_check_code accepts. Fails as the simulator does, or with a rule named
 * "simulation/...". */
void gn_check_simulation(const gn_reference *reference, const gn_code *code, gn_context *scratch);
