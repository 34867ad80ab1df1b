/* Does the work of 8- and 16-bit operations in 32 bits.
 *
 * A narrow value is zero-extended in its word. So what neither carries nor looks at a sign stays as
 * it is, and so do `zext`, and `f2f` between the two widths.
 *
 * Rounding a sum or product of halves first to 24 bits and then to 11 gives what rounding once
 * would. So it does for every table function of a half, as the IR defines them.
 */
#include "backend/compile/prepare.h"

enum {
   HALF_SIGN = 0x8000
};

static bool is_narrow(unsigned bits)
{
   return bits & (8 | 16);
}

static bool reads_signed(gn_op op, uint32_t position)
{
   switch (op) {
   case GN_OP_ISHR: return position == 0;
   case GN_OP_SEXT:
   case GN_OP_IABS:
   case GN_OP_IMIN:
   case GN_OP_IMAX:
   case GN_OP_ILT:
   case GN_OP_ILE:
   case GN_OP_IADD_SAT:
   case GN_OP_ISUB_SAT:
   case GN_OP_IMUL_HIGH:
   case GN_OP_I2F: return true;
   default: return false;
   }
}

static gn_instr *operand_of(gn_builder *b, const gn_instr *instr, uint32_t position)
{
   return mir_build_read(b, instr, position, gn_operand(instr, position));
}

static gn_instr *widened(gn_builder *b, const gn_instr *instr, uint32_t position)
{
   gn_instr *value = operand_of(b, instr, position);
   unsigned spare = 32 - value->type.bits;

   if (spare == 0)
      return value;
   value = gn_build_conversion(b, gn_op_is(instr->op, GN_READS_FLOAT) ? GN_OP_F2F : GN_OP_ZEXT, 32,
                               value);
   if (!reads_signed(instr->op, position))
      return value;
   return mir_build_with(b, GN_OP_ISHR, mir_build_with(b, GN_OP_SHL, value, spare), spare);
}

static gn_instr *clamp_signed(gn_builder *b, gn_instr *value, unsigned bits)
{
   uint32_t most = gn_lane_mask(bits - 1);
   return mir_build_with(b, GN_OP_IMAX, mir_build_with(b, GN_OP_IMIN, value, most), ~most);
}

static gn_instr *clamp_unsigned(gn_builder *b, gn_instr *value, unsigned bits)
{
   return mir_build_with(b, GN_OP_UMIN, value, gn_lane_mask(bits));
}

/* On widened operands, for a result of `bits`. */
static gn_instr *compute(gn_builder *b, gn_op op, unsigned bits, gn_instr *x, gn_instr *y)
{
   switch (op) {
   case GN_OP_SEXT:
   case GN_OP_F2F: return x;
   case GN_OP_SHL:
   case GN_OP_ISHR:
   case GN_OP_USHR: return mir_build(b, op, x, mir_build_with(b, GN_OP_AND, y, bits - 1));
   case GN_OP_CLZ: return mir_build_with(b, GN_OP_ISUB, mir_build(b, op, x, NULL), 32 - bits);
   case GN_OP_IADD_SAT:
   case GN_OP_ISUB_SAT: return clamp_signed(b, mir_build(b, op, x, y), bits);
   case GN_OP_UADD_SAT: return clamp_unsigned(b, mir_build(b, GN_OP_IADD, x, y), bits);
   case GN_OP_IMUL_HIGH:
   case GN_OP_UMUL_HIGH: return mir_build_with(b, GN_OP_USHR, mir_build(b, GN_OP_IMUL, x, y), bits);
   case GN_OP_I2F:
   case GN_OP_U2F: return gn_build_conversion(b, op, 32, x);
   case GN_OP_F2I: return clamp_signed(b, gn_build_conversion(b, op, 32, x), bits);
   case GN_OP_F2U: return clamp_unsigned(b, gn_build_conversion(b, op, 32, x), bits);
   default: return mir_build(b, op, x, y);
   }
}

static gn_instr *in_words(gn_builder *b, const gn_instr *instr)
{
   unsigned bits = instr->type.bits;
   gn_instr *x = widened(b, instr, 0);
   gn_instr *y = instr->operand_count > 1 ? widened(b, instr, 1) : NULL;
   gn_instr *result = compute(b, instr->op, bits, x, y);

   if (!is_narrow(bits))
      return result;
   return gn_build_conversion(b, gn_op_is(instr->op, GN_MAKES_FLOAT) ? GN_OP_F2F : GN_OP_ZEXT, bits,
                              result);
}

/* A uniform buffer gives only whole words. */
static gn_instr *extract(gn_builder *b, const gn_instr *load)
{
   unsigned bits = load->type.bits;
   gn_instr *lanes[GN_MAX_LANES] = {0};

   for (unsigned lane = 0; lane < load->type.lanes; lane++) {
      gn_instr *index = gn_operand(load, 0);
      if (lane)
         index = mir_build_with(b, GN_OP_IADD, index, lane);
      gn_instr *word = mir_build_load(b, GN_WORD, load->immediate,
                                      mir_build_with(b, GN_OP_USHR, index, bits == 8 ? 2 : 1));
      lanes[lane] = mir_build(b, GN_OP_USHR, word, mir_build_with(b, GN_OP_IMUL, index, bits));
   }
   return gn_build_conversion(b, GN_OP_ZEXT, bits, mir_build_vector(b, lanes, load->type.lanes));
}

/* For an instruction that reads or makes something narrow. Returns NULL if it may stay. */
static gn_instr *replacement(gn_builder *b, const gn_instr *instr, unsigned from)
{
   switch (instr->op) {
   case GN_OP_MOV:
   case GN_OP_VEC:
   case GN_OP_SELECT:
   case GN_OP_AND:
   case GN_OP_OR:
   case GN_OP_XOR:
   case GN_OP_UMIN:
   case GN_OP_UMAX:
   case GN_OP_USUB_SAT:
   case GN_OP_IEQ:
   case GN_OP_INE:
   case GN_OP_ULT:
   case GN_OP_ULE:
   case GN_OP_ALL_EQUAL:
   case GN_OP_ANY_DIFFER:
   case GN_OP_ZEXT: return NULL;
   case GN_OP_SEXT: return from > 1 && from < instr->type.bits ? in_words(b, instr) : NULL;
   case GN_OP_F2F: return from == instr->type.bits ? in_words(b, instr) : NULL;
   case GN_OP_NOT: return mir_build_with(b, GN_OP_XOR, operand_of(b, instr, 0), gn_lane_mask(from));
   case GN_OP_FNEG: return mir_build_with(b, GN_OP_XOR, operand_of(b, instr, 0), HALF_SIGN);
   case GN_OP_FABS: return mir_build_with(b, GN_OP_AND, operand_of(b, instr, 0), HALF_SIGN - 1);
   case GN_OP_LOAD: return instr->immediate >= MIR_FIRST_UNIFORM_BUFFER ? extract(b, instr) : NULL;
   default: return gn_op_is(instr->op, GN_ALU) ? in_words(b, instr) : NULL;
   }
}

bool gn_mir_expand_narrow(gn_function *function)
{
   bool progress = false;

   gn_foreach_block(block, function) {
      gn_foreach_instr_safe(instr, block) {
         unsigned from = instr->operand_count ? gn_operand(instr, 0)->type.bits : 0;
         if (!is_narrow(instr->type.bits | from))
            continue;
         gn_builder b = gn_before(function, instr);
         gn_instr *value = replacement(&b, instr, from);
         if (value)
            gn_instr_replace(instr, value);
         progress |= value != NULL;
      }
   }
   return progress;
}
