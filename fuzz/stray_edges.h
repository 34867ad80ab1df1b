/* Gives repair-ssa something to repair, in a program whose behaviour is known. */
#pragma once

#include "ir/ir.h"

/* Adds a few edges that are never taken, and an idle use ahead of its value, where `seed` says. The
 * function then does what it did, if each use gets its value as last computed, but that value may
 * no longer dominate the use. */
void gn_add_stray_edges(gn_function *function, uint32_t seed, gn_context *scratch);
