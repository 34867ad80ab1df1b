/* The decoder's inverse, which shows that decoding loses nothing. */
#pragma once

#include "backend/machine/decode.h"

/* Encodes each bundle that has no flaw from its decoded fields alone. Fails with "reencode/differs"
 * unless that gives the program's bytes. */
void gn_check_reencoding(const gn_code *code);
