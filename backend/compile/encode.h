/* Between encode.c, which writes bundles, and encode_instr.c, which makes their parts. */
#pragma once

#include "backend/compile/bundle.h"

static inline uint64_t mir_pack(gn_field field, uint64_t value)
{
   return (value & (((uint64_t)1 << field.width) - 1)) << field.shift;
}

/* For an instruction of a finished bundle. */
uint64_t gn_mir_register_word(const mir_instr *instr);
uint64_t gn_mir_scalar_body(const mir_instr *instr);
uint64_t gn_mir_vector_body(const mir_instr *instr);
uint64_t gn_mir_access_word(const mir_instr *instr);
