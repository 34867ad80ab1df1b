/* The target `formats`: raw bytes for every parser. */
#pragma once

#include "fuzz/run.h"

/* Reads the bytes as text or .cfg cases, as test vectors and as a binary case. A parser may reject
 * them, naming a line; what it accepts must be valid, and print the same after being printed and
 * parsed; and nothing may stay allocated. `accepted` gets the number of cases and vectors that
 * were read from text. Never fails, and of the verdict sets only the result and the finding. */
gn_verdict gn_run_formats(void *owner, const uint8_t *bytes, size_t size, uint32_t *accepted);
