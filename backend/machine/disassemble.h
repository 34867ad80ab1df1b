/* Midgard code as text for people. docs/machine.md gives the syntax. */
#pragma once

#include <stdio.h>

#include "backend/machine/decode.h"

/* Lists any code, with `prefix` before each line. A flawed bundle is shown as bytes. */
void gn_disassemble(FILE *out, const gn_code *code, const char *prefix);
