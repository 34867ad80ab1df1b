/* Operations that can be written with others. The backend and each export take an operation that
 * they lack from here, so a new one needs no code of theirs. */
#pragma once

#include "ir/ir.h"

/* Whether the caller handles an instruction as it is. It is asked only about those that have an
 * expansion. */
typedef bool gn_native_test(const gn_instr *instr);

/* Whether gn_expand_operations would change any of its functions. */
bool gn_needs_expansion(const gn_shader *shader, gn_native_test *is_native);

/* Replaces each instruction that has an expansion and is not native, also in what replaces it.
 * The graph stays. */
void gn_expand_operations(gn_function *function, gn_native_test *is_native);
