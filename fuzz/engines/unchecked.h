/* What fuzzing would be with sanitizers alone, to measure what the oracles add. */
#pragma once

#include "fuzz/run.h"

/* Takes the steps that gn_run_case would, and calls no oracle. The case always passes. */
gn_verdict gn_run_unchecked(void *owner, const gn_case *fuzz_case, const gn_target *target);
