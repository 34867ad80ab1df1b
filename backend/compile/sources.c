/* Values, and the operands that read them: swizzles, modifiers, constants and uniform registers. */
#include "backend/compile/select.h"
#include "ir/evaluate.h"

#define SIGN_BIT 0x80000000u

/* An operand sees through what is of a higher rank than its instruction, so never very far. */
typedef enum {
   RANK_OPAQUE,
   RANK_NEGATE,
   RANK_ABS,
   RANK_MOVE,
} rank;

uint32_t gn_mir_new_value(mir_code *code, unsigned size)
{
   gn_push(code, &code->values, (mir_value){.root = code->values.count, .size = size});
   return code->values.count - 1;
}

static bool is_literal(const gn_instr *value)
{
   return mir_is_constant(value) || value->op == GN_OP_UNDEF;
}

void gn_mir_number_values(mir_code *code, const gn_block *block)
{
   gn_foreach_instr(instr, block) {
      if (gn_has_result(instr) && !is_literal(instr))
         instr->index = gn_mir_new_value(code, instr->type.lanes);
   }
}

/* Counted from lane x of uniform 0. */
static uint64_t uniform_word(const mir_code *code, const gn_instr *load)
{
   return gn_const_value(gn_operand(load, 0)) +
          MIR_LANE_NUMBER((uint64_t)gn_first_uniform_register(code->buffer_count), 0);
}

bool gn_mir_is_in_register(const mir_code *code, const gn_instr *load)
{
   if (load->immediate != MIR_FIRST_UNIFORM_BUFFER + GN_UBO_UNIFORMS ||
       !mir_is_constant(gn_operand(load, 0)))
      return false;
   uint64_t word = uniform_word(code, load);
   return word / GN_LANES < GN_BOUND_REGISTERS && word % GN_LANES + load->type.lanes <= GN_LANES;
}

uint32_t gn_mir_kept_bits(const gn_instr *conversion)
{
   unsigned from = gn_operand(conversion, 0)->type.bits, to = conversion->type.bits;

   if (from == 1 && conversion->op == GN_OP_ZEXT)
      return 1;
   return from == 1 || from > to ? gn_lane_mask(to) : UINT32_MAX;
}

static const uint8_t ranks[GN_OP_COUNT] = {
   [GN_OP_MOV] = RANK_MOVE, [GN_OP_ZEXT] = RANK_MOVE,   [GN_OP_SEXT] = RANK_MOVE,
   [GN_OP_FABS] = RANK_ABS, [GN_OP_FNEG] = RANK_NEGATE,
};

static rank rank_of(const gn_instr *instr)
{
   bool converts = instr->op == GN_OP_ZEXT || instr->op == GN_OP_SEXT;
   return converts && gn_mir_kept_bits(instr) != UINT32_MAX ? RANK_OPAQUE : ranks[instr->op];
}

static bool outranks_user(const gn_use *use)
{
   rank own = rank_of(use->value);

   return own > rank_of(gn_use_instr(use)) &&
          (own == RANK_MOVE || gn_op_is(gn_use_instr(use)->op, GN_READS_FLOAT));
}

bool gn_mir_sees_through(const gn_use *use)
{
   return ranks[use->value->op] != RANK_OPAQUE && outranks_user(use);
}

static uint32_t literal_word(const gn_instr *value, mir_operand read, unsigned word)
{
   uint32_t bits =
      mir_is_constant(value) ? gn_const_lane(value, mir_selector(read.parts, word)) : 0;

   if (value->type.bits == 1)
      bits = -bits;
   if (read.modifier & GN_MOD_ABS)
      bits &= ~SIGN_BIT;
   return read.modifier & GN_MOD_NEGATE ? bits ^ SIGN_BIT : bits;
}

static mir_operand literal(mir_code *code, const gn_instr *value, mir_operand read)
{
   mir_operand result = mir_constant(literal_word(value, read, 0));
   unsigned same = 1;

   result.count = read.count;
   while (same < read.count && literal_word(value, read, same) == result.number)
      same++;
   if (same == read.count)
      return result;
   result.kind = MIR_CONSTANTS;
   result.number = code->constants.count;
   for (unsigned word = 0; word < read.count; word++)
      gn_push(code, &code->constants, literal_word(value, read, word));
   return result;
}

static uint8_t composed(const gn_use *use, mir_operand read)
{
   uint8_t parts = 0;

   for (unsigned word = 0; word < read.count; word++)
      parts |= use->swizzle[mir_selector(read.parts, word)] << word * MIR_SELECTOR_BITS;
   return parts;
}

static mir_operand any_source(mir_code *code, const gn_use *use, uint8_t lanes, unsigned count)
{
   mir_operand read = {.kind = MIR_VALUE, .count = count, .parts = lanes};

   read.parts = composed(use, read);
   while (gn_mir_sees_through(use)) {
      read.modifier |= use->value->op == GN_OP_FABS   ? GN_MOD_ABS
                       : use->value->op == GN_OP_FNEG ? GN_MOD_NEGATE
                                                      : 0;
      use = &use->value->operands[0];
      read.parts = composed(use, read);
   }

   const gn_instr *value = use->value;
   if (is_literal(value))
      return literal(code, value, read);
   read.number = value->index;
   if (value->op != GN_OP_LOAD || !gn_mir_is_in_register(code, value))
      return read;
   read.number = uniform_word(code, value) / GN_LANES;
   read.parts += uniform_word(code, value) % GN_LANES * MIR_EACH_SELECTOR;
   return mir_found_at(read, MIR_LANE_NUMBER(GN_REG_UNIFORM_0 - read.number, 0));
}

/* The short way is for one word that is read as it is. */
mir_operand gn_mir_source(mir_code *code, const gn_use *use, uint8_t lanes, unsigned count)
{
   const gn_instr *value = use->value;

   if (count > 1 || value->type.lanes > 1 || ranks[value->op] != RANK_OPAQUE ||
       (value->op == GN_OP_LOAD && value->immediate >= MIR_FIRST_UNIFORM_BUFFER))
      return any_source(code, use, lanes, count);
   return is_literal(value) ? mir_constant(literal_word(value, MIR_NO_OPERAND, 0))
                            : (mir_operand){.kind = MIR_VALUE, .number = value->index, .count = 1};
}

/* GN_NONE unless the float is exactly a half. A NaN might not keep its bits. */
static uint32_t as_half(uint32_t bits)
{
   double value = gn_float_decode(32, bits);
   uint32_t half = gn_float_encode(16, value);

   return gn_float_decode(16, half) == value ? half : GN_NONE;
}

void gn_mir_inline_constant(mir_instr *instr)
{
   mir_operand *second = &instr->sources[1];
   uint32_t bits = second->number;

   if (second->kind != MIR_CONSTANT || instr->form != MIR_WORDS)
      return;
   if (instr->opcode == GN_ALU_IMOV && !mir_fits_inline(bits) && as_half(bits) != GN_NONE)
      instr->opcode = GN_ALU_FMOV;
   bits = gn_alu_ops[instr->opcode].float_input ? as_half(bits)
          : mir_fits_inline(bits)               ? (uint16_t)bits
                                                : GN_NONE;
   if (bits != GN_NONE) {
      second->kind = MIR_INLINE;
      second->number = bits;
   }
}

void gn_mir_emit(mir_code *code, const mir_instr *instr)
{
   for (unsigned i = 0; i < 2; i++) {
      if (instr->sources[i].kind == MIR_VALUE)
         code->values.items[instr->sources[i].number].use_count++;
   }
   gn_push(code, &code->instrs, *instr);
   if (instr->kind == MIR_ALU)
      gn_mir_inline_constant(&gn_last(&code->instrs));
}
