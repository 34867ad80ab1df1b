/* Nothing that a step needed only for its own work outlives it. */
#pragma once

#include "fuzz/oracles/inventory.h"
#include "ir/ir.h"

/* `inventory` is the shader's, and the shader is meant to be all that its owner has. Fails with a
 * rule named "scratch/...". */
void gn_check_scratch(const gn_shader *shader, const gn_inventory *inventory);
