/* The rules that Midgard code must obey, whatever its input. */
#pragma once

#include "backend/machine/decode.h"

/* Fails with the first rule that the code breaks, such as "bundle/next-tag". */
void gn_check_code(const gn_code *code);
