/* What gather-info recorded is true of the code. */
#pragma once

#include "ir/ir.h"

/* Fails with a rule named "usage/...". */
void gn_check_usage(const gn_shader *shader);
