/* A specimen is a user's own program in a corpus. The mutator lets it keep its size. */
#pragma once

#include "fuzz/case.h"
#include "ir/formats/bytes.h"

/* What tells it, and its descendants, from a generated program. */
#define GN_SPECIMEN_LABEL "specimen"

/* The case as an engine's input, with few and short enough inputs to be mutated within `max_size`
 * bytes. It changes the case, which must have an input. Fails with GN_OVER_LIMIT if the program
 * alone leaves no room. */
gn_bytes gn_make_specimen(void *owner, gn_case *fuzz_case, size_t max_size);
