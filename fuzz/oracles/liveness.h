/* Liveness that is marked valid is that of the function's present code. */
#pragma once

#include "ir/ir.h"

/* The function must be valid. Returns false if it is too large to check. Fails with a rule named
 * "liveness/...". */
bool gn_check_liveness(const gn_function *function, gn_context *scratch);
