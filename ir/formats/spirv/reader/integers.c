/* Integer operations that the IR lacks, at every width and without a branch. */
#include "ir/formats/spirv/reader/reader.h"

static gn_instr *sign_of(reader *r, gn_instr *a)
{
   return ALU(ISHR, a, INT(a, a->type.bits - 1));
}

/* From the four products of the halves. */
static gn_instr *wide_unsigned_high(reader *r, gn_instr *a, gn_instr *b)
{
   gn_instr *half = INT(a, 32), *mask = INT(a, UINT32_MAX);
   gn_instr *a_low = ALU(AND, a, mask), *a_high = ALU(USHR, a, half);
   gn_instr *b_low = ALU(AND, b, mask), *b_high = ALU(USHR, b, half);
   gn_instr *first = ALU(IADD, ALU(IMUL, a_high, b_low), ALU(USHR, ALU(IMUL, a_low, b_low), half));
   gn_instr *second = ALU(IADD, ALU(IMUL, a_low, b_high), ALU(AND, first, mask));

   return ALU(IADD, ALU(IMUL, a_high, b_high),
              ALU(IADD, ALU(USHR, first, half), ALU(USHR, second, half)));
}

gn_instr *spv_multiply_high(reader *r, bool is_signed, gn_instr *a, gn_instr *b)
{
   if (a->type.bits < 64)
      return is_signed ? ALU(IMUL_HIGH, a, b) : ALU(UMUL_HIGH, a, b);

   gn_instr *high = wide_unsigned_high(r, a, b);
   if (!is_signed)
      return high;
   return ALU(ISUB, high, ALU(IADD, ALU(AND, sign_of(r, a), b), ALU(AND, sign_of(r, b), a)));
}

/* Newton's method, in fixed point, brings a power of two up to just below 2^bits / b: each round
 * doubles the bits that are right. The quotient is then at most two too small. */
static division divide_unsigned(reader *r, gn_instr *a, gn_instr *b)
{
   gn_instr *one = INT(b, 1), *negated = ALU(INEG, b), *inverse = ALU(SHL, one, ALU(CLZ, b));

   if (b->op == GN_OP_CONST && b->type.lanes == 1 && __builtin_popcountll(gn_const_value(b)) == 1)
      return (division){ALU(USHR, a, spv_highest_bit(r, b)), ALU(AND, a, ALU(ISUB, b, one))};
   for (unsigned right = 1; right < b->type.bits; right *= 2)
      inverse =
         ALU(IADD, inverse, spv_multiply_high(r, false, inverse, ALU(IMUL, negated, inverse)));

   gn_instr *quotient = spv_multiply_high(r, false, a, inverse);
   gn_instr *remainder = ALU(ISUB, a, ALU(IMUL, quotient, b));
   for (unsigned round = 0; round < 2; round++) {
      gn_instr *falls_short = ALU(ULE, b, remainder);
      quotient = ALU(SELECT, falls_short, ALU(IADD, quotient, one), quotient);
      remainder = ALU(SELECT, falls_short, ALU(ISUB, remainder, b), remainder);
   }
   return (division){quotient, remainder};
}

static gn_instr *with_sign(reader *r, gn_instr *magnitude, gn_instr *sign)
{
   return ALU(ISUB, ALU(XOR, magnitude, sign), sign);
}

division spv_divide(reader *r, bool is_signed, gn_instr *a, gn_instr *b)
{
   if (!is_signed)
      return divide_unsigned(r, a, b);

   gn_instr *size = ALU(IABS, a), *sign = sign_of(r, a);
   division sizes = divide_unsigned(r, size, ALU(IABS, b));
   return (division){with_sign(r, sizes.quotient, ALU(XOR, sign, sign_of(r, b))),
                     with_sign(r, sizes.remainder, sign)};
}

/* Ones in the lower half of every group of 2 * width bits. */
static gn_instr *lower_halves(reader *r, const gn_instr *like, unsigned width)
{
   return INT(like, UINT64_MAX / ((UINT64_C(1) << width) + 1));
}

gn_instr *spv_count_bits(reader *r, gn_instr *a)
{
   for (unsigned width = 1; width < a->type.bits; width *= 2) {
      gn_instr *mask = lower_halves(r, a, width);
      a = ALU(IADD, ALU(AND, a, mask), ALU(AND, ALU(USHR, a, INT(a, width)), mask));
   }
   return a;
}

gn_instr *spv_reverse_bits(reader *r, gn_instr *a)
{
   for (unsigned width = 1; width < a->type.bits; width *= 2) {
      gn_instr *mask = lower_halves(r, a, width), *count = INT(a, width);
      a = ALU(OR, ALU(SHL, ALU(AND, a, mask), count), ALU(AND, ALU(USHR, a, count), mask));
   }
   return a;
}

gn_instr *spv_highest_bit(reader *r, gn_instr *a)
{
   return ALU(ISUB, INT(a, a->type.bits - 1), ALU(CLZ, a));
}
