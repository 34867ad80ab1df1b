/* What was allocated has been freed, and nothing else has. */
#pragma once

#include "ir/memory/tree.h"

/* `expected` and `found` are counts of nodes in the heap that are no part of a shader. `place` is a
 * context that should hold at most the shader, where a stray is looked for. Fails with a rule
 * named "balance/...". */
void gn_check_balance(const gn_context *place, size_t expected, size_t found);
