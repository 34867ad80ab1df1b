/* What gather-info recorded is true of the code. */
#pragma once

#include "ir/ir.h"

/* `info` is the record that the front end reads. Fails with a rule named "usage/...". */
void gn_check_usage(const gn_shader *shader, const gn_info *info);
