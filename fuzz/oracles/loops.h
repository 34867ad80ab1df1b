/* A loop forest that is marked valid is that of the function's present graph. */
#pragma once

#include "ir/ir.h"

/* Returns false if the function is too large to check. Fails with a rule named "loops/...". */
bool gn_check_loops(const gn_function *function, gn_context *scratch);
