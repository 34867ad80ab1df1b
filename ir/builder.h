/* Makes instructions at a cursor. Each function returns the new instruction. */
#pragma once

#include "ir/ir.h"

typedef struct {
   gn_function *function;
   gn_block *block;
   gn_instr *before; /* NULL at the very end of the block */
} gn_builder;

/* After the phis. */
gn_builder gn_at_start(gn_function *function, gn_block *block);
/* Ahead of the branch or switch, if there is one. */
gn_builder gn_at_end(gn_function *function, gn_block *block);
gn_builder gn_before(gn_function *function, gn_instr *instr);

gn_instr *gn_build_const(gn_builder *builder, gn_type type, uint64_t value);
gn_instr *gn_build_lanes(gn_builder *builder, gn_type type, const gn_lanes *value);
gn_instr *gn_build_undef(gn_builder *builder, gn_type type);

/* An operation with operands, whose result's type follows from its operands, which it reads whole.
 * Operands beyond its arity are NULL. A select may have one condition for all lanes. */
gn_instr *gn_build(gn_builder *builder, gn_op op, gn_instr *a, gn_instr *b, gn_instr *c);
/* Any operation but a constant or a phi. The caller sets swizzles and the variant. */
gn_instr *gn_build_instr(gn_builder *builder, gn_op op, gn_type type, uint32_t immediate,
                         gn_instr *const *operands, uint32_t count);
gn_instr *gn_build_conversion(gn_builder *builder, gn_op op, unsigned bits, gn_instr *value);
/* A `mov` of `lanes` lanes. */
gn_instr *gn_build_swizzle(gn_builder *builder, gn_instr *value, const uint8_t *swizzle,
                           unsigned lanes);

/* One word. */
gn_instr *gn_build_load(gn_builder *builder, uint32_t buffer, gn_instr *index);
gn_instr *gn_build_store(gn_builder *builder, uint32_t buffer, gn_instr *index, gn_instr *value);
gn_instr *gn_build_read(gn_builder *builder, uint32_t reg);
gn_instr *gn_build_write(gn_builder *builder, uint32_t reg, gn_instr *value);

/* A phi at the top of `block`, with an unset operand for each predecessor. */
gn_instr *gn_build_phi(gn_function *function, gn_block *block, gn_type type);

static inline gn_instr *gn_build_word(gn_builder *builder, uint32_t value)
{
   return gn_build_const(builder, GN_WORD, value);
}
