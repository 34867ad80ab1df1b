/* A dominator tree that is marked valid is that of the function's present graph. */
#pragma once

#include "ir/ir.h"

/* Returns false if the function is too large, so that only the tree's numbering could be
 * checked. Fails with a rule named "dominance/...". */
bool gn_check_dominance(const gn_function *function, gn_context *scratch);
