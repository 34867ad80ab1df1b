/* A swept shader owns what a fresh copy of it does: no more, and no less. */
#pragma once

#include "fuzz/oracles/inventory.h"
#include "ir/ir.h"

/* `inventory` is that of the shader, which must be valid. Fails with a rule named "census/...". */
void gn_check_census(const gn_shader *shader, const gn_inventory *inventory, gn_context *scratch);
