/* Random cases. docs/generator.md says what they hold. */
#pragma once

#include "ir/formats/bytes.h"

typedef struct {
   uint32_t least, most; /* 1 <= least <= most <= GN_MAX_BLOCKS */
} gn_block_range;

#define GN_USUAL_BLOCKS ((gn_block_range){4, 9})

/* The bytes of a case, for gn_case_decode. They depend on the arguments alone, and neighbouring
 * seeds give unrelated cases. `owner` owns the items. */
gn_bytes gn_generate(void *owner, uint64_t seed, gn_block_range blocks);
