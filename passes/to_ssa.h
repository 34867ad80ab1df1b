/* SSA construction, for passes that make registers as a first step. */
#pragma once

#include "ir/ir.h"

/* Turns the registers from number `first` on into values, except arrays and those that are indexed.
 * A phi is named after a read that needs it. Returns whether there were any. */
bool gn_promote_registers(gn_function *function, uint32_t first, gn_context *scratch);
