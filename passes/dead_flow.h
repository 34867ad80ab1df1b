#pragma once

#include "ir/ir.h"

/* The pass dead-flow, except that it leaves a function alone unless an edge or a block can go. */
bool gn_remove_dead_branches(gn_function *function, gn_context *scratch);
