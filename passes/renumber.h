/* Removes some of the things that instructions name by number, and closes the gaps. */
#pragma once

#include "ir/ir.h"

/* Drops the items that are not `kept` from a table of `*count`, in place. Returns each item's new
 * number, or GN_NONE. */
uint32_t *gn_compact(void *owner, void *items, size_t item_size, uint32_t *count, const bool *kept);

/* Gives the instructions that name something in `space` its new number. Those that name what has
 * none are removed, and must have no uses. */
void gn_renumber(gn_function *function, gn_space space, const uint32_t *numbers);

/* Both, for a function's registers. Returns whether any was dropped. */
bool gn_keep_registers(gn_function *function, const bool *kept, gn_context *scratch);
