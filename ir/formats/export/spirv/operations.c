/* ALU instructions. Shift counts are masked, since SPIR-V defines no result for a larger one. */
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/OpenCL.std.h>

#include "ir/formats/export/spirv/writer.h"

/* Those that are one instruction: of the core, or else of each flavour's extended set. */
static const struct {
   uint16_t core, on_bools, vulkan, kernel;
} instructions[GN_OP_COUNT] = {
   [GN_OP_SELECT] = {.core = SpvOpSelect, .on_bools = SpvOpSelect},
   [GN_OP_NOT] = {.core = SpvOpNot, .on_bools = SpvOpLogicalNot},
   [GN_OP_AND] = {.core = SpvOpBitwiseAnd, .on_bools = SpvOpLogicalAnd},
   [GN_OP_OR] = {.core = SpvOpBitwiseOr, .on_bools = SpvOpLogicalOr},
   [GN_OP_XOR] = {.core = SpvOpBitwiseXor, .on_bools = SpvOpLogicalNotEqual},
   [GN_OP_IADD] = {.core = SpvOpIAdd},
   [GN_OP_ISUB] = {.core = SpvOpISub},
   [GN_OP_IMUL] = {.core = SpvOpIMul},
   [GN_OP_INEG] = {.core = SpvOpSNegate},
   [GN_OP_SHL] = {.core = SpvOpShiftLeftLogical},
   [GN_OP_ISHR] = {.core = SpvOpShiftRightArithmetic},
   [GN_OP_USHR] = {.core = SpvOpShiftRightLogical},
   [GN_OP_IEQ] = {.core = SpvOpIEqual},
   [GN_OP_INE] = {.core = SpvOpINotEqual},
   [GN_OP_ILT] = {.core = SpvOpSLessThan},
   [GN_OP_ILE] = {.core = SpvOpSLessThanEqual},
   [GN_OP_ULT] = {.core = SpvOpULessThan},
   [GN_OP_ULE] = {.core = SpvOpULessThanEqual},
   [GN_OP_I2F] = {.core = SpvOpConvertSToF},
   [GN_OP_U2F] = {.core = SpvOpConvertUToF},
   [GN_OP_F2I] = {.core = SpvOpConvertFToS},
   [GN_OP_F2U] = {.core = SpvOpConvertFToU},
   [GN_OP_F2F] = {.core = SpvOpFConvert},
   [GN_OP_FADD] = {.core = SpvOpFAdd},
   [GN_OP_FMUL] = {.core = SpvOpFMul},
   [GN_OP_FEQ] = {.core = SpvOpFOrdEqual},
   [GN_OP_FNE] = {.core = SpvOpFUnordNotEqual},
   [GN_OP_FLT] = {.core = SpvOpFOrdLessThan},
   [GN_OP_FLE] = {.core = SpvOpFOrdLessThanEqual},
   [GN_OP_IABS] = {.vulkan = GLSLstd450SAbs, OpenCLstd_SAbs},
   [GN_OP_IMIN] = {.vulkan = GLSLstd450SMin, OpenCLstd_SMin},
   [GN_OP_IMAX] = {.vulkan = GLSLstd450SMax, OpenCLstd_SMax},
   [GN_OP_UMIN] = {.vulkan = GLSLstd450UMin, OpenCLstd_UMin},
   [GN_OP_UMAX] = {.vulkan = GLSLstd450UMax, OpenCLstd_UMax},
   [GN_OP_CLZ] = {.vulkan = GLSLstd450FindUMsb, OpenCLstd_Clz}, /* see count_leading_zeros */
   [GN_OP_FMIN] = {.vulkan = GLSLstd450NMin, OpenCLstd_Fmin},
   [GN_OP_FMAX] = {.vulkan = GLSLstd450NMax, OpenCLstd_Fmax},
   [GN_OP_FFLOOR] = {.vulkan = GLSLstd450Floor, OpenCLstd_Floor},
   [GN_OP_FCEIL] = {.vulkan = GLSLstd450Ceil, OpenCLstd_Ceil},
   [GN_OP_FTRUNC] = {.vulkan = GLSLstd450Trunc, OpenCLstd_Trunc},
   [GN_OP_FROUND] = {.vulkan = GLSLstd450RoundEven, OpenCLstd_Rint},
   [GN_OP_FSQRT] = {.vulkan = GLSLstd450Sqrt, OpenCLstd_Sqrt},
   [GN_OP_FRSQRT] = {.vulkan = GLSLstd450InverseSqrt, OpenCLstd_Rsqrt},
   [GN_OP_FEXP2] = {.vulkan = GLSLstd450Exp2, OpenCLstd_Exp2},
   [GN_OP_FLOG2] = {.vulkan = GLSLstd450Log2, OpenCLstd_Log2},
   [GN_OP_FSINPI] = {.vulkan = GLSLstd450Sin, OpenCLstd_Sin}, /* of radians */
   [GN_OP_FCOSPI] = {.vulkan = GLSLstd450Cos, OpenCLstd_Cos},
};

bool gn_spirv_is_native(const gn_instr *instr)
{
   return instructions[instr->op].core || instructions[instr->op].vulkan;
}

uint32_t gn_spirv_apply(spirv_writer *w, gn_op op, gn_type type, uint32_t a, uint32_t b, uint32_t c)
{
   gn_type result = gn_slot_type(gn_ops[op].result, type);
   uint32_t id =
      gn_op_is(op, GN_MAKES_FLOAT) ? gn_spirv_float_type(w, result) : gn_spirv_type(w, result);
   SpvOp core = type.bits == 1 ? instructions[op].on_bools : instructions[op].core;
   if (!core) {
      uint32_t number = w->is_kernel ? instructions[op].kernel : instructions[op].vulkan;
      return gn_spirv_define(w, &w->code, SpvOpExtInst,
                             (uint32_t[]){id, w->extended_set, number, a, b}, 3 + gn_ops[op].arity);
   }
   id = gn_spirv_define(w, &w->code, core, (uint32_t[]){id, a, b, c}, 1 + gn_ops[op].arity);
   if (!w->is_kernel && (op == GN_OP_FADD || op == GN_OP_FMUL))
      DECORATE(w, id, SpvDecorationNoContraction);
   return id;
}

uint32_t gn_spirv_with(spirv_writer *w, gn_op op, gn_type type, uint32_t a, uint64_t b)
{
   return gn_spirv_apply(w, op, type, a, gn_spirv_splat(w, type, b), 0);
}

/* ---- Lanes and widths ---- */

uint32_t gn_spirv_operand(const spirv_writer *w, const gn_instr *instr, uint32_t position)
{
   return w->values[gn_operand(instr, position)->index];
}

uint32_t gn_spirv_lane(spirv_writer *w, uint32_t value, gn_type type, unsigned lane)
{
   return type.lanes == 1 ? value
                          : VALUE(w, SpvOpCompositeExtract,
                                  gn_spirv_type(w, (gn_type){type.bits, 1}), value, lane);
}

uint32_t gn_spirv_gather(spirv_writer *w, gn_type type, const uint32_t *lanes)
{
   uint32_t words[1 + GN_MAX_LANES] = {gn_spirv_type(w, type)};
   for (unsigned lane = 0; lane < type.lanes; lane++)
      words[1 + lane] = lanes[lane];
   return type.lanes == 1
             ? lanes[0]
             : gn_spirv_define(w, &w->code, SpvOpCompositeConstruct, words, 1 + type.lanes);
}

static uint32_t swizzled(spirv_writer *w, const gn_instr *instr, uint32_t position)
{
   const uint8_t *swizzle = instr->operands[position].swizzle;
   gn_type whole = gn_operand(instr, position)->type;
   gn_type read = {whole.bits, gn_lanes_read(instr, position)};
   uint32_t value = gn_spirv_operand(w, instr, position);
   if (gn_reads_whole(instr, position))
      return value;
   if (read.lanes == 1)
      return gn_spirv_lane(w, value, whole, swizzle[0]);
   if (whole.lanes == 1)
      return gn_spirv_gather(w, read, (uint32_t[]){value, value, value, value});
   uint32_t words[] = {
      gn_spirv_type(w, read), value, value, swizzle[0], swizzle[1], swizzle[2], swizzle[3]};
   return gn_spirv_define(w, &w->code, SpvOpVectorShuffle, words, 3 + read.lanes);
}

static uint32_t extend(spirv_writer *w, bool is_signed, uint32_t value, gn_type from, unsigned bits)
{
   gn_type to = {bits, from.lanes};
   if (from.bits == bits)
      return value;
   if (from.bits > 1)
      return VALUE(w, is_signed ? SpvOpSConvert : SpvOpUConvert, gn_spirv_type(w, to), value);
   uint32_t zero = gn_spirv_splat(w, to, 0);
   return gn_spirv_apply(w, GN_OP_SELECT, to, value,
                         gn_spirv_splat(w, to, is_signed ? gn_lane_mask(bits) : 1), zero);
}

uint32_t gn_spirv_resize(spirv_writer *w, uint32_t value, gn_type from, unsigned bits)
{
   return extend(w, false, value, from, bits);
}

uint32_t gn_spirv_as_signed(spirv_writer *w, gn_type type, uint32_t value)
{
   return w->is_kernel ? value : VALUE(w, SpvOpBitcast, gn_spirv_signed_type(w, type), value);
}

/* ---- Integers ---- */

static uint32_t signed_extreme(spirv_writer *w, gn_op op, gn_type type, uint32_t a, uint32_t b)
{
   if (w->is_kernel)
      return gn_spirv_apply(w, op, type, a, b, 0);
   uint32_t result = VALUE(w, SpvOpExtInst, gn_spirv_signed_type(w, type), w->extended_set,
                           instructions[op].vulkan, gn_spirv_as_signed(w, type, a),
                           gn_spirv_as_signed(w, type, b));
   return VALUE(w, SpvOpBitcast, gn_spirv_type(w, type), result);
}

/* Vulkan can only find the highest bit of a word, and gives -1 if there is none. */
static uint32_t zeros_above(spirv_writer *w, gn_type type, uint32_t value, unsigned highest)
{
   gn_type words = {32, type.lanes};
   uint32_t found = gn_spirv_apply(w, GN_OP_CLZ, words, gn_spirv_resize(w, value, type, 32), 0, 0);
   uint32_t count =
      gn_spirv_apply(w, GN_OP_ISUB, words, gn_spirv_splat(w, words, highest), found, 0);
   return gn_spirv_resize(w, count, words, type.bits);
}

static uint32_t count_leading_zeros(spirv_writer *w, gn_type type, uint32_t a)
{
   if (w->is_kernel)
      return gn_spirv_apply(w, GN_OP_CLZ, type, a, 0, 0);
   uint32_t of_low = zeros_above(w, type, a, type.bits - 1);
   if (type.bits <= 32)
      return of_low;
   uint32_t high = gn_spirv_with(w, GN_OP_USHR, type, a, 32);
   uint32_t of_high = zeros_above(w, type, high, 31);
   return gn_spirv_apply(w, GN_OP_SELECT, type, gn_spirv_with(w, GN_OP_IEQ, type, high, 0), of_low,
                         of_high);
}

static uint32_t multiply_high(spirv_writer *w, bool is_signed, gn_type type, uint32_t a, uint32_t b)
{
   gn_type wide = {2 * type.bits, type.lanes};
   a = extend(w, is_signed, a, type, wide.bits);
   b = extend(w, is_signed, b, type, wide.bits);
   uint32_t product = gn_spirv_apply(w, GN_OP_IMUL, wide, a, b, 0);
   return gn_spirv_resize(w, gn_spirv_with(w, GN_OP_USHR, wide, product, type.bits), wide,
                          type.bits);
}

/* `source` is the type of the last operand. */
static uint32_t on_integers(spirv_writer *w, const gn_instr *instr, gn_type source,
                            const uint32_t *operands)
{
   gn_op op = instr->op;
   uint32_t a = operands[0], b = operands[1];
   uint64_t magnitude = gn_lane_mask(source.bits) >> 1;
   switch (op) {
   case GN_OP_MOV: return a;
   case GN_OP_VEC: return gn_spirv_gather(w, instr->type, operands);
   case GN_OP_ZEXT:
   case GN_OP_SEXT: return extend(w, op == GN_OP_SEXT, a, source, instr->type.bits);
   case GN_OP_SHL:
   case GN_OP_ISHR:
   case GN_OP_USHR:
      return gn_spirv_apply(w, op, source, a,
                            gn_spirv_with(w, GN_OP_AND, source, b, source.bits - 1), 0);
   case GN_OP_IMIN:
   case GN_OP_IMAX: return signed_extreme(w, op, source, a, b);
   case GN_OP_CLZ: return count_leading_zeros(w, source, a);
   case GN_OP_IMUL_HIGH:
   case GN_OP_UMUL_HIGH: return multiply_high(w, op == GN_OP_IMUL_HIGH, source, a, b);
   case GN_OP_ALL_EQUAL:
      return VALUE(w, SpvOpAll, gn_spirv_type(w, GN_BOOL),
                   gn_spirv_apply(w, GN_OP_IEQ, source, a, b, 0));
   case GN_OP_ANY_DIFFER:
      return VALUE(w, SpvOpAny, gn_spirv_type(w, GN_BOOL),
                   gn_spirv_apply(w, GN_OP_INE, source, a, b, 0));
   case GN_OP_FNEG: return gn_spirv_with(w, GN_OP_XOR, source, a, magnitude + 1);
   case GN_OP_FABS: return gn_spirv_with(w, GN_OP_AND, source, a, magnitude);
   default: return gn_spirv_apply(w, op, source, a, b, operands[2]);
   }
}

uint32_t gn_spirv_alu(spirv_writer *w, const gn_instr *instr)
{
   uint32_t operands[GN_MAX_LANES] = {0}, last = instr->operand_count - 1;
   gn_type source = {gn_operand(instr, last)->type.bits, gn_lanes_read(instr, last)};
   for (uint32_t i = 0; i <= last; i++)
      operands[i] = swizzled(w, instr, i);
   if (!gn_op_is(instr->op, GN_READS_FLOAT | GN_MAKES_FLOAT) || instr->op == GN_OP_FNEG ||
       instr->op == GN_OP_FABS)
      return on_integers(w, instr, source, operands);
   return gn_spirv_on_floats(w, instr->op, instr->type, source, operands[0], operands[1]);
}
