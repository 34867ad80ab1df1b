/* Runs a failing case again, to see what the run that failed did not keep. */
#pragma once

#include "cli/workers/protocol.h"

/* Prints the sections of protocol.h to stdout. It outlives any crash of the case. */
void hold_inquest(gn_context *scratch, const gn_case *fuzz_case, const gn_target *target,
                  const errand *task);
