/* The bits of one instruction. Masks and scalar positions count halves, in steps of 16 bits. */
#include "backend/compile/encode.h"

enum {
   HALVES_PER_LANE = 2,
   LANES_PER_HALF_REGISTER = GN_LANES / 2,
   FIRST_PAIR_TWICE = 0x44, /* swizzles of 64-bit mode */
   SECOND_PAIR_TWICE = 0xEE,
};

static unsigned first_lane(const mir_operand *operand)
{
   return mir_selector(operand->lanes, 0);
}

uint64_t gn_mir_register_word(const mir_instr *instr)
{
   const mir_operand *first = &instr->sources[0], *second = &instr->sources[1];
   uint64_t word =
      mir_pack(GN_REGISTERS_SRC1, first->kind == MIR_NOTHING ? GN_REG_UNUSED : first->reg) |
      mir_pack(GN_REGISTERS_DEST, instr->dest.reg);

   if (second->kind == MIR_INLINE)
      return word | mir_pack(GN_REGISTERS_INLINE, 1) |
             mir_pack(GN_REGISTERS_SRC2, second->number >> GN_INLINE_TOP.shift);
   return word | mir_pack(GN_REGISTERS_SRC2, second->reg);
}

static uint64_t scatter(uint32_t constant, const gn_inline_piece *pieces, unsigned count)
{
   uint64_t bits = 0;

   for (unsigned i = 0; i < count; i++)
      bits |= mir_pack(pieces[i].source, constant >> pieces[i].constant.shift);
   return bits;
}

static bool keeps_high_word(const mir_instr *instr)
{
   return instr->form == MIR_SIGNED_HIGH || instr->form == MIR_UNSIGNED_HIGH;
}

static unsigned output_modifier(const mir_instr *instr)
{
   if (gn_alu_ops[instr->opcode].float_output)
      return instr->saturates ? GN_OUTMOD_UNIT : GN_OUTMOD_FLOAT_NONE;
   return keeps_high_word(instr) ? GN_OUTMOD_KEEP_HIGH : GN_OUTMOD_KEEP_LOW;
}

static uint64_t scalar_source(const mir_instr *instr, const mir_operand *source)
{
   if (source->kind == MIR_INLINE)
      return scatter(source->number, gn_scalar_inline_pieces, GN_COUNT_OF(gn_scalar_inline_pieces));
   return mir_pack(GN_SCALAR_SOURCE_MOD, source->modifier) |
          mir_pack(GN_SCALAR_SOURCE_FULL, instr->form != MIR_FROM_HALF) |
          mir_pack(GN_SCALAR_SOURCE_COMP, first_lane(source) * HALVES_PER_LANE);
}

uint64_t gn_mir_scalar_body(const mir_instr *instr)
{
   bool narrows = instr->form == MIR_TO_HALF;

   return mir_pack(GN_SCALAR_OP, instr->opcode) |
          mir_pack(GN_SCALAR_SRC1, scalar_source(instr, &instr->sources[0])) |
          mir_pack(GN_SCALAR_SRC2, scalar_source(instr, &instr->sources[1])) |
          mir_pack(GN_SCALAR_OUTMOD, output_modifier(instr)) |
          mir_pack(GN_SCALAR_DEST_FULL, !narrows) |
          mir_pack(GN_SCALAR_DEST_COMP, first_lane(&instr->dest) * HALVES_PER_LANE + narrows);
}

/* The hardware's selectors go by the lane that is written. */
static unsigned by_written_lane(const mir_operand *dest, uint8_t swizzle)
{
   unsigned selectors = 0;

   for (unsigned word = 0; word < dest->count; word++)
      selectors |= mir_selector(swizzle, word)
                   << mir_selector(dest->lanes, word) * MIR_SELECTOR_BITS;
   return selectors;
}

static uint64_t source_fields(unsigned modifier, unsigned expand, unsigned swizzle)
{
   return mir_pack(GN_VECTOR_SOURCE_MOD, modifier) | mir_pack(GN_VECTOR_SOURCE_EXPAND, expand) |
          mir_pack(GN_VECTOR_SOURCE_SWIZZLE, swizzle);
}

static uint64_t vector_source(const mir_instr *instr, const mir_operand *source)
{
   /* In another width, a lane is reached by choosing a half of the register first. */
   unsigned upper = first_lane(source) / LANES_PER_HALF_REGISTER;
   unsigned within = first_lane(source) % LANES_PER_HALF_REGISTER;
   unsigned low_half = within * HALVES_PER_LANE * MIR_EACH_SELECTOR;

   if (source->kind == MIR_INLINE)
      return scatter(source->number, gn_vector_inline_pieces, GN_COUNT_OF(gn_vector_inline_pieces));
   switch (instr->form) {
   case MIR_WORDS:
      return source_fields(source->modifier, GN_EXPAND_NONE,
                           gn_alu_ops[instr->opcode].shape == GN_SHAPE_REDUCTION
                              ? source->lanes
                              : by_written_lane(&instr->dest, source->lanes));
   case MIR_TO_HALF:
      return source_fields(source->modifier, GN_EXPAND_NONE,
                           first_lane(source) * MIR_EACH_SELECTOR);
   case MIR_FROM_HALF: return source_fields(0, GN_EXPAND_WIDEN_LOW + upper, low_half);
   default:
      return source_fields(instr->form == MIR_SIGNED_HIGH ? GN_MOD_SIGN_EXTEND : GN_MOD_ZERO_EXTEND,
                           GN_EXPAND_WIDEN_LOW + upper,
                           within ? SECOND_PAIR_TWICE : FIRST_PAIR_TWICE);
   }
}

static uint64_t result_fields(gn_lane_mode mode, unsigned shrink, unsigned mask)
{
   return mir_pack(GN_VECTOR_MODE, mode) | mir_pack(GN_VECTOR_SHRINK, shrink) |
          mir_pack(GN_VECTOR_MASK, mask);
}

/* What shrinks is computed over the whole register, and then packed into one half of it. */
static uint64_t vector_result(const mir_instr *instr)
{
   unsigned lane = first_lane(&instr->dest), mask = 0;
   unsigned shrink = GN_SHRINK_LOW + lane / LANES_PER_HALF_REGISTER;
   unsigned stretched = lane % LANES_PER_HALF_REGISTER * 2 * HALVES_PER_LANE;

   if (keeps_high_word(instr))
      return result_fields(GN_MODE_64, shrink, 0xFu << stretched);
   if (instr->form == MIR_TO_HALF)
      return result_fields(GN_MODE_32, shrink, 0xCu << stretched);
   for (unsigned word = 0; word < instr->dest.count; word++)
      mask |= 3u << mir_selector(instr->dest.lanes, word) * HALVES_PER_LANE;
   return result_fields(GN_MODE_32, GN_SHRINK_NONE, mask);
}

uint64_t gn_mir_vector_body(const mir_instr *instr)
{
   return mir_pack(GN_VECTOR_OP, instr->opcode) | vector_result(instr) |
          mir_pack(GN_VECTOR_SRC1, vector_source(instr, &instr->sources[0])) |
          mir_pack(GN_VECTOR_SRC2, vector_source(instr, &instr->sources[1])) |
          mir_pack(GN_VECTOR_OUTMOD, output_modifier(instr));
}

static gn_argument argument_of(const mir_operand *operand)
{
   return operand->kind == MIR_LANES      ? GN_ARGUMENT_A0 + operand->reg - GN_REG_A0
          : operand->kind == MIR_ARGUMENT ? operand->reg
                                          : GN_ARGUMENT_ZERO;
}

static uint64_t address_fields(const mir_instr *instr)
{
   const mir_operand *base = &instr->sources[MIR_BASE], *index = &instr->sources[MIR_INDEX];
   uint32_t offset = instr->offset << instr->shift;

   if (instr->opcode == GN_LDST_MOV)
      return mir_pack(GN_LDST_BASE_REG, argument_of(base));
   uint64_t fields = mir_pack(GN_LDST_INDEX_REG, argument_of(index)) |
                     mir_pack(GN_LDST_INDEX_COMP, first_lane(index)) |
                     mir_pack(GN_LDST_INDEX_SHIFT, instr->shift);
   if (base->kind == MIR_INLINE)
      return fields | mir_pack(GN_UBO_NUMBER, base->number) | mir_pack(GN_UBO_OFFSET, offset);
   return fields | mir_pack(GN_LDST_BASE_REG, argument_of(base)) |
          mir_pack(GN_LDST_BASE_COMP, first_lane(base)) | mir_pack(GN_LDST_BASE_64, 1) |
          mir_pack(GN_LDST_INDEX_TYPE, GN_INDEX_SIGNED) | mir_pack(GN_LDST_OFFSET, offset);
}

/* A bit of a store's mask covers a quarter of its size, but at least a byte. */
static unsigned store_mask(const mir_instr *store)
{
   unsigned bytes = gn_ldst_ops[store->opcode].bytes;
   return (1u << (bytes == GN_QUADWORD ? store->sources[MIR_DATA].count : GN_MIN(bytes, 4u))) - 1;
}

uint64_t gn_mir_access_word(const mir_instr *instr)
{
   const mir_operand *data = &instr->sources[MIR_DATA];
   gn_access_kind kind = gn_ldst_ops[instr->opcode].kind;
   uint64_t word = mir_pack(GN_LDST_FIELD_OP, instr->opcode) | address_fields(instr);

   if (kind == GN_ACCESS_STORE)
      return word | mir_pack(GN_LDST_REG, argument_of(data)) |
             mir_pack(GN_LDST_MASK, store_mask(instr)) | mir_pack(GN_LDST_SWIZZLE, data->lanes);
   uint64_t swizzle = kind == GN_ACCESS_ATOMIC ? mir_pack(GN_ATOMIC_VALUE_REG, argument_of(data)) |
                                                    mir_pack(GN_ATOMIC_VALUE_COMP, first_lane(data))
                                               : by_written_lane(&instr->dest, data->parts);
   return word | mir_pack(GN_LDST_REG, instr->dest.reg) | mir_pack(GN_LDST_MASK, instr->dest.mask) |
          mir_pack(GN_LDST_SWIZZLE, swizzle);
}
