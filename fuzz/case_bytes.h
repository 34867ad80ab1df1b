/* A case as the bytes that the engines store. docs/generator.md gives the layout. */
#pragma once

#include "fuzz/case.h"
#include "ir/formats/bytes.h"

/* Any bytes give a valid case, of a size proportional to theirs, that stays inside its buffers:
 * an index that is not plainly in range is masked. The result owns its parts. */
gn_case *gn_case_decode(void *owner, const uint8_t *bytes, size_t size);

/* Leaves out the record. Encoding a decoded case and decoding it again changes nothing. `owner`
 * owns the items. */
gn_bytes gn_case_encode(void *owner, const gn_case *fuzz_case);
