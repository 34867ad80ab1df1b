/* A copy of a shader shares no node with its source. */
#pragma once

#include "ir/ir.h"

/* Call while both are allocated. Fails with a rule named "independence/...". */
void gn_check_independence(const gn_shader *source, const gn_shader *copy, gn_context *scratch);
