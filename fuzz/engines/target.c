/* Compiled once for each program. */
#include "fuzz/engines/harness.h"

const gn_target *const gn_harness_target = GN_HARNESS_TARGET;
