/* Where each value may still be needed.
 *
 * A value is live at a point if a path leads from there to a use without passing its definition.
 * A phi uses its operand just after the end of the predecessor, and is defined just after the start
 * of its block. So no value is live into its own block. Unreachable blocks do not count: nothing is
 * live in them, and a use in one keeps nothing alive.
 */
#pragma once

#include "ir/ir.h"

/* One node. Computed on demand, and kept while the graph, the operands and the indices stay. */
const gn_liveness *gn_liveness_of(gn_function *function);

/* `value` is an instruction's index. Both take logarithmic time, and are false for an instruction
 * that is newer than the analysis. */
bool gn_is_live_in(const gn_liveness *liveness, uint32_t value, uint32_t block);
bool gn_is_live_out(const gn_liveness *liveness, uint32_t value, uint32_t block);
