/* The core instructions that compute on scalars and vectors. */
#include <math.h>

#include "ir/formats/spirv/reader/reader.h"

enum {
   SWAPPED = 1,
   NEGATED = 2,
   RESIZES = 4, /* it converts to the result's width */
   SHIFTS = 8,  /* its count may have any width */
};

/* Those that are one operation of the IR. */
static const struct {
   uint8_t op, flags;
} direct[] = {
   [SpvOpUConvert] = {GN_OP_ZEXT, RESIZES},
   [SpvOpSConvert] = {GN_OP_SEXT, RESIZES},
   [SpvOpFConvert] = {GN_OP_F2F, RESIZES},
   [SpvOpSNegate] = {GN_OP_INEG, 0},
   [SpvOpFNegate] = {GN_OP_FNEG, 0},
   [SpvOpIAdd] = {GN_OP_IADD, 0},
   [SpvOpFAdd] = {GN_OP_FADD, 0},
   [SpvOpISub] = {GN_OP_ISUB, 0},
   [SpvOpIMul] = {GN_OP_IMUL, 0},
   [SpvOpFMul] = {GN_OP_FMUL, 0},
   [SpvOpVectorTimesScalar] = {GN_OP_FMUL, 0},
   [SpvOpLogicalEqual] = {GN_OP_XOR, NEGATED},
   [SpvOpLogicalNotEqual] = {GN_OP_XOR, 0},
   [SpvOpLogicalOr] = {GN_OP_OR, 0},
   [SpvOpLogicalAnd] = {GN_OP_AND, 0},
   [SpvOpLogicalNot] = {GN_OP_NOT, 0},
   [SpvOpIEqual] = {GN_OP_IEQ, 0},
   [SpvOpINotEqual] = {GN_OP_INE, 0},
   [SpvOpUGreaterThan] = {GN_OP_ULT, SWAPPED},
   [SpvOpSGreaterThan] = {GN_OP_ILT, SWAPPED},
   [SpvOpUGreaterThanEqual] = {GN_OP_ULE, SWAPPED},
   [SpvOpSGreaterThanEqual] = {GN_OP_ILE, SWAPPED},
   [SpvOpULessThan] = {GN_OP_ULT, 0},
   [SpvOpSLessThan] = {GN_OP_ILT, 0},
   [SpvOpULessThanEqual] = {GN_OP_ULE, 0},
   [SpvOpSLessThanEqual] = {GN_OP_ILE, 0},
   [SpvOpFOrdEqual] = {GN_OP_FEQ, 0},
   [SpvOpFUnordNotEqual] = {GN_OP_FNE, 0},
   [SpvOpFOrdLessThan] = {GN_OP_FLT, 0},
   [SpvOpFUnordLessThan] = {GN_OP_FLE, SWAPPED | NEGATED},
   [SpvOpFOrdGreaterThan] = {GN_OP_FLT, SWAPPED},
   [SpvOpFUnordGreaterThan] = {GN_OP_FLE, NEGATED},
   [SpvOpFOrdLessThanEqual] = {GN_OP_FLE, 0},
   [SpvOpFUnordLessThanEqual] = {GN_OP_FLT, SWAPPED | NEGATED},
   [SpvOpFOrdGreaterThanEqual] = {GN_OP_FLE, SWAPPED},
   [SpvOpFUnordGreaterThanEqual] = {GN_OP_FLT, NEGATED},
   [SpvOpShiftRightLogical] = {GN_OP_USHR, SHIFTS},
   [SpvOpShiftRightArithmetic] = {GN_OP_ISHR, SHIFTS},
   [SpvOpShiftLeftLogical] = {GN_OP_SHL, SHIFTS},
   [SpvOpBitwiseOr] = {GN_OP_OR, 0},
   [SpvOpBitwiseXor] = {GN_OP_XOR, 0},
   [SpvOpBitwiseAnd] = {GN_OP_AND, 0},
   [SpvOpNot] = {GN_OP_NOT, 0},
};

#define A spv_leaf(r, 3)
#define B spv_leaf(r, 4)
#define RESULT_BITS (spv_result_type(r).bits)

/* A count of bits, at the width of the first operand. */
static gn_instr *count_at(reader *r, uint32_t position)
{
   return spv_convert(r, GN_OP_ZEXT, A->type.bits, spv_leaf(r, position));
}

static gn_instr *read_direct(reader *r, gn_op op, unsigned flags)
{
   if (flags & RESIZES)
      return spv_convert(r, op, RESULT_BITS, A);

   gn_instr *a = A, *b = gn_ops[op].arity == 1 ? NULL : flags & SHIFTS ? count_at(r, 4) : B;
   gn_instr *result = spv_alu(
      r, op, flags & SWAPPED ? (gn_instr *[GN_MAX_ARITY]){b, a} : (gn_instr *[GN_MAX_ARITY]){a, b});
   return flags & NEGATED ? ALU(NOT, result) : result;
}

static gn_instr *reduce(reader *r, gn_op op, gn_instr *vector)
{
   gn_instr *total = spv_lane(r, vector, 0);

   for (unsigned i = 1; i < vector->type.lanes; i++)
      total = spv_alu(r, op, (gn_instr *[GN_MAX_ARITY]){total, spv_lane(r, vector, i)});
   return total;
}

/* With the sign of the divisor. */
static gn_instr *signed_modulus(reader *r, gn_instr *a, gn_instr *b)
{
   gn_instr *rest = spv_divide(r, true, a, b).remainder, *zero = INT(a, 0);
   gn_instr *is_opposed = ALU(AND, ALU(INE, rest, zero), ALU(ILT, ALU(XOR, rest, b), zero));
   return ALU(SELECT, is_opposed, ALU(IADD, rest, b), rest);
}

/* The count may be 0, or the whole width. */
static gn_instr *low_bits(reader *r, gn_instr *count)
{
   gn_instr *mask = ALU(USHR, INT(count, UINT64_MAX), ALU(INEG, count));
   return ALU(SELECT, ALU(IEQ, count, INT(count, 0)), count, mask);
}

static gn_instr *extract_field(reader *r, bool is_signed)
{
   gn_instr *offset = count_at(r, 4), *mask = low_bits(r, count_at(r, 5));
   gn_instr *field = ALU(AND, ALU(USHR, A, offset), mask);

   if (!is_signed)
      return field;
   gn_instr *sign = ALU(XOR, mask, ALU(USHR, mask, INT(mask, 1)));
   return ALU(ISUB, ALU(XOR, field, sign), sign);
}

static gn_instr *insert_field(reader *r)
{
   gn_instr *offset = count_at(r, 5), *mask = ALU(SHL, low_bits(r, count_at(r, 6)), offset);
   return ALU(OR, ALU(AND, A, ALU(NOT, mask)), ALU(AND, ALU(SHL, B, offset), mask));
}

static gn_instr *read_integer_formula(reader *r)
{
   switch (r->opcode) {
   case SpvOpBitcast: return spv_bitcast(r, RESULT_BITS, A);
   case SpvOpAny: return reduce(r, GN_OP_OR, A);
   case SpvOpAll: return reduce(r, GN_OP_AND, A);
   case SpvOpUDiv: return spv_divide(r, false, A, B).quotient;
   case SpvOpSDiv: return spv_divide(r, true, A, B).quotient;
   case SpvOpUMod: return spv_divide(r, false, A, B).remainder;
   case SpvOpSRem: return spv_divide(r, true, A, B).remainder;
   case SpvOpSMod: return signed_modulus(r, A, B);
   case SpvOpBitFieldInsert: return insert_field(r);
   case SpvOpBitFieldSExtract: return extract_field(r, true);
   case SpvOpBitFieldUExtract: return extract_field(r, false);
   case SpvOpBitReverse: return spv_reverse_bits(r, A);
   case SpvOpBitCount: return spv_convert(r, GN_OP_ZEXT, RESULT_BITS, spv_count_bits(r, A));
   default: return NULL;
   }
}

static gn_instr *is_less_or_greater(reader *r)
{
   return ALU(OR, ALU(FLT, A, B), ALU(FLT, B, A));
}

static gn_instr *read_float_formula(reader *r)
{
   switch (r->opcode) {
   case SpvOpConvertFToU: return spv_from_float(r, false, RESULT_BITS, A);
   case SpvOpConvertFToS: return spv_from_float(r, true, RESULT_BITS, A);
   case SpvOpConvertUToF: return spv_to_float(r, false, RESULT_BITS, A);
   case SpvOpConvertSToF: return spv_to_float(r, true, RESULT_BITS, A);
   case SpvOpQuantizeToF16:
      r->exact = true;
      return spv_convert(r, GN_OP_F2F, 32, spv_convert(r, GN_OP_F2F, 16, A));
   case SpvOpFSub: return FSUB(A, B);
   case SpvOpFDiv: return spv_quotient(r, A, B);
   case SpvOpFRem: return FSUB(A, ALU(FMUL, B, ALU(FTRUNC, spv_quotient(r, A, B))));
   case SpvOpFMod: return FSUB(A, ALU(FMUL, B, ALU(FFLOOR, spv_quotient(r, A, B))));
   case SpvOpDot: return spv_dot(r, A, B);
   case SpvOpIsNan: r->exact = true; return ALU(FNE, A, A);
   case SpvOpIsInf: r->exact = true; return ALU(FEQ, ALU(FABS, A), FLOAT(A, INFINITY));
   case SpvOpFOrdNotEqual: return is_less_or_greater(r);
   case SpvOpFUnordEqual: return ALU(NOT, is_less_or_greater(r));
   default: return NULL;
   }
}

/* Those that give a struct of a low part and a high one. */
static bool read_extended_precision(reader *r)
{
   gn_instr *parts[2];

   switch (r->opcode) {
   case SpvOpIAddCarry:
      parts[0] = ALU(IADD, A, B);
      parts[1] = spv_convert(r, GN_OP_ZEXT, A->type.bits, ALU(ULT, parts[0], A));
      break;
   case SpvOpISubBorrow:
      parts[0] = ALU(ISUB, A, B);
      parts[1] = spv_convert(r, GN_OP_ZEXT, A->type.bits, ALU(ULT, A, B));
      break;
   case SpvOpUMulExtended:
   case SpvOpSMulExtended:
      parts[0] = ALU(IMUL, A, B);
      parts[1] = spv_multiply_high(r, r->opcode == SpvOpSMulExtended, A, B);
      break;
   default: return false;
   }
   spv_give(r, parts, GN_COUNT_OF(parts));
   return true;
}

bool spv_read_arithmetic(reader *r)
{
   gn_instr *result = r->opcode < GN_COUNT_OF(direct) && direct[r->opcode].op
                         ? read_direct(r, direct[r->opcode].op, direct[r->opcode].flags)
                         : read_integer_formula(r);

   if (!result)
      result = read_float_formula(r);
   if (!result)
      return read_extended_precision(r);
   spv_give_leaf(r, result);
   return true;
}
