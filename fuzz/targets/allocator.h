/* The target `allocator` for a case's step of that name. */
#pragma once

#include "ir/memory/tree.h"

/* Makes a few calls that follow from `seed`, on a heap of their own, and compares them with the
 * model. Fails with a rule named "allocator/...". */
void gn_exercise_allocator(uint32_t seed, gn_context *scratch);
