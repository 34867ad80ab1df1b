/* Float operations that the IR lacks. */
#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "ir/formats/spirv/reader/reader.h"

enum {
   FRACTION_BITS = 23,
   EXPONENT_BIAS = 127,
   EXPONENT_FIELD = 0xff,
};

/* For a word from -126 to 127. */
static gn_instr *power_of_two(reader *r, gn_instr *exponent)
{
   return ALU(SHL, ALU(IADD, exponent, WORD(EXPONENT_BIAS)), WORD(FRACTION_BITS));
}

/* The bits that do not fit a word matter to rounding only in whether any is set. */
static gn_instr *wide_to_single(reader *r, gn_instr *a)
{
   gn_instr *excess = ALU(USUB_SAT, INT(a, GN_WORD.bits), ALU(CLZ, a));
   gn_instr *kept = ALU(USHR, a, excess), *inexact = ALU(INE, ALU(SHL, kept, excess), a);
   gn_instr *word = ALU(OR, spv_convert(r, GN_OP_ZEXT, GN_WORD.bits, kept),
                        spv_convert(r, GN_OP_ZEXT, GN_WORD.bits, inexact));

   return ALU(FMUL, spv_convert(r, GN_OP_U2F, GN_WORD.bits, word),
              power_of_two(r, spv_convert(r, GN_OP_ZEXT, GN_WORD.bits, excess)));
}

gn_instr *spv_to_float(reader *r, bool is_signed, unsigned bits, gn_instr *a)
{
   if (a->type.bits < 64)
      return spv_convert(r, is_signed ? GN_OP_I2F : GN_OP_U2F, bits, a);

   gn_instr *single = wide_to_single(r, is_signed ? ALU(IABS, a) : a);
   if (is_signed)
      single = ALU(SELECT, ALU(ILT, a, INT(a, 0)), ALU(FNEG, single), single);
   return spv_convert(r, GN_OP_F2F, bits, single);
}

static gn_instr *to_wide(reader *r, gn_instr *single)
{
   return spv_convert(r, GN_OP_ZEXT, 64, spv_convert(r, GN_OP_F2U, GN_WORD.bits, single));
}

gn_instr *spv_from_float(reader *r, bool is_signed, unsigned bits, gn_instr *a)
{
   if (bits < 64)
      return spv_convert(r, is_signed ? GN_OP_F2I : GN_OP_F2U, bits, a);

   r->exact = true;
   gn_instr *size = ALU(FABS, spv_convert(r, GN_OP_F2F, GN_WORD.bits, a));
   gn_instr *high = ALU(FTRUNC, ALU(FMUL, size, FLOAT(size, 0x1p-32)));
   gn_instr *low = to_wide(r, ALU(FADD, size, ALU(FMUL, high, FLOAT(size, -0x1p32))));
   gn_instr *whole = ALU(OR, ALU(SHL, to_wide(r, high), INT(low, GN_WORD.bits)), low);
   return ALU(SELECT, ALU(FLT, a, FLOAT(a, 0)), ALU(INEG, whole), whole);
}

/* The upper half of a single's significand. The product of two such halves is exact. */
static gn_instr *upper_half(reader *r, gn_instr *a)
{
   return ALU(AND, a, WORD(UINT32_MAX << (FRACTION_BITS + 1) / 2));
}

/* a - q * b, without rounding the product. */
static gn_instr *residue(reader *r, gn_instr *a, gn_instr *q, gn_instr *b)
{
   gn_instr *q_high = upper_half(r, q), *q_low = FSUB(q, q_high);
   gn_instr *b_high = upper_half(r, b), *b_low = FSUB(b, b_high);

   a = FSUB(a, ALU(FMUL, q_high, b_high));
   a = FSUB(a, ALU(FMUL, q_high, b_low));
   a = FSUB(a, ALU(FMUL, q_low, b_high));
   return FSUB(a, ALU(FMUL, q_low, b_low));
}

static bool is_power_of_two(const gn_instr *single)
{
   bool all = single->op == GN_OP_CONST;

   for (unsigned lane = 0; all && lane < single->type.lanes; lane++)
      all = gn_const_lane(single, lane) % (1u << FRACTION_BITS) == 0;
   return all;
}

/* By the reciprocal alone 41 / 41 is less than 1, which `floor` and `mod` would show. So one round
 * of Newton's method follows, unless a zero, an infinity or a NaN spoils it. */
gn_instr *spv_quotient(reader *r, gn_instr *a, gn_instr *b)
{
   unsigned bits = a->type.bits;

   r->exact = true;
   a = spv_convert(r, GN_OP_F2F, GN_WORD.bits, a);
   b = spv_convert(r, GN_OP_F2F, GN_WORD.bits, b);
   gn_instr *inverse = ALU(FRCP, b), *q = ALU(FMUL, a, inverse);
   if (!is_power_of_two(a) && !is_power_of_two(b)) {
      gn_instr *step = ALU(FMUL, residue(r, a, q, b), inverse);
      q = ALU(SELECT, ALU(FLT, ALU(FABS, step), ALU(FABS, q)), ALU(FADD, q, step), q);
   }
   return spv_convert(r, GN_OP_F2F, bits, q);
}

gn_instr *spv_dot(reader *r, gn_instr *a, gn_instr *b)
{
   return a->type.lanes > 1 ? ALU(FDOT, a, b) : ALU(FMUL, a, b);
}

gn_instr *spv_ldexp(reader *r, gn_instr *a, gn_instr *exponent)
{
   gn_instr *single = spv_convert(r, GN_OP_F2F, GN_WORD.bits, a);

   r->exact = true;
   exponent = spv_convert(r, GN_OP_SEXT, GN_WORD.bits, exponent);
   exponent = ALU(IMIN, ALU(IMAX, exponent, WORD(2 - 2 * EXPONENT_BIAS)), WORD(2 * EXPONENT_BIAS));
   gn_instr *half = ALU(ISHR, exponent, WORD(1));
   single = ALU(FMUL, ALU(FMUL, single, power_of_two(r, half)),
                power_of_two(r, ALU(ISUB, exponent, half)));
   return spv_convert(r, GN_OP_F2F, a->type.bits, single);
}

/* A denormal single counts as zero, as Vulkan allows. */
void spv_frexp(reader *r, gn_instr *a, gn_instr *parts[2])
{
   gn_instr *single = spv_convert(r, GN_OP_F2F, GN_WORD.bits, a), *zero = WORD(0);
   gn_instr *field = ALU(AND, ALU(USHR, single, WORD(FRACTION_BITS)), WORD(EXPONENT_FIELD));
   gn_instr *is_zero = ALU(IEQ, field, zero);
   gn_instr *exponent = ALU(SELECT, is_zero, zero, ALU(ISUB, field, WORD(EXPONENT_BIAS - 1)));

   single = ALU(ISUB, single, ALU(SHL, exponent, WORD(FRACTION_BITS)));
   parts[0] = spv_convert(r, GN_OP_F2F, a->type.bits, single);
   parts[1] = exponent;
}

/* On [0, 1], by an odd polynomial whose error is below a single's rounding. */
static gn_instr *small_atan(reader *r, gn_instr *a)
{
   static const double factors[] = {0.0028662257,  -0.0161657367, 0.0429096138,
                                    -0.0752896400, 0.1065626393,  -0.1420889944,
                                    0.1999355085,  -0.3333314528, 1};
   gn_instr *square = ALU(FMUL, a, a), *sum = FLOAT(a, factors[0]);

   for (size_t i = 1; i < GN_COUNT_OF(factors); i++)
      sum = ALU(FADD, ALU(FMUL, sum, square), FLOAT(a, factors[i]));
   return ALU(FMUL, sum, a);
}

gn_instr *spv_atan2(reader *r, gn_instr *y, gn_instr *x)
{
   gn_instr *height = ALU(FABS, y), *width = ALU(FABS, x), *zero = FLOAT(x, 0);
   gn_instr *angle =
      small_atan(r, ALU(FSAT, FDIV(ALU(FMIN, height, width), ALU(FMAX, height, width))));

   angle = ALU(SELECT, ALU(FLT, width, height), FSUB(FLOAT(x, M_PI_2), angle), angle);
   angle = ALU(SELECT, ALU(FLT, x, zero), FSUB(FLOAT(x, M_PI), angle), angle);
   return ALU(SELECT, ALU(FLT, y, zero), ALU(FNEG, angle), angle);
}

static gn_instr *times(reader *r, gn_instr *a, double factor)
{
   return ALU(FMUL, a, FLOAT(a, factor));
}

static gn_instr *plus(reader *r, gn_instr *a, double term)
{
   return ALU(FADD, a, FLOAT(a, term));
}

static gn_instr *exponential(reader *r, gn_instr *a, double factor)
{
   return ALU(FEXP2, times(r, a, factor * M_LOG2E));
}

static gn_instr *logarithm(reader *r, gn_instr *a)
{
   return times(r, ALU(FLOG2, a), M_LN2);
}

/* The other leg of a right triangle whose hypotenuse is 1. */
static gn_instr *other_leg(reader *r, gn_instr *a)
{
   return ALU(FSQRT, ALU(FMUL, plus(r, a, 1), plus(r, ALU(FNEG, a), 1)));
}

static gn_instr *inverse_hyperbolic(reader *r, gn_instr *a, double term)
{
   gn_instr *root = ALU(FSQRT, plus(r, ALU(FMUL, a, a), term));
   gn_instr *size = logarithm(r, ALU(FADD, ALU(FABS, a), root));
   return ALU(SELECT, ALU(FLT, a, FLOAT(a, 0)), ALU(FNEG, size), size);
}

gn_instr *spv_transcendental(reader *r, uint32_t function, gn_instr *a)
{
   switch (function) {
   case GLSLstd450Radians: return times(r, a, M_PI / 180);
   case GLSLstd450Degrees: return times(r, a, 180 / M_PI);
   case GLSLstd450Exp: return exponential(r, a, 1);
   case GLSLstd450Log: return logarithm(r, a);
   case GLSLstd450Sin: return ALU(FSINPI, times(r, a, M_1_PI));
   case GLSLstd450Cos: return ALU(FCOSPI, times(r, a, M_1_PI));
   case GLSLstd450Tan: a = times(r, a, M_1_PI); return FDIV(ALU(FSINPI, a), ALU(FCOSPI, a));
   case GLSLstd450Asin: return spv_atan2(r, a, other_leg(r, a));
   case GLSLstd450Acos: return spv_atan2(r, other_leg(r, a), a);
   case GLSLstd450Atan: return spv_atan2(r, a, FLOAT(a, 1));
   case GLSLstd450Sinh: return times(r, FSUB(exponential(r, a, 1), exponential(r, a, -1)), 0.5);
   case GLSLstd450Cosh:
      return times(r, ALU(FADD, exponential(r, a, 1), exponential(r, a, -1)), 0.5);
   case GLSLstd450Tanh:
      return plus(r, times(r, ALU(FRCP, plus(r, exponential(r, a, 2), 1)), -2), 1);
   case GLSLstd450Asinh: return inverse_hyperbolic(r, a, 1);
   case GLSLstd450Acosh: return inverse_hyperbolic(r, a, -1);
   case GLSLstd450Atanh:
      return times(r, logarithm(r, FDIV(plus(r, a, 1), plus(r, ALU(FNEG, a), 1))), 0.5);
   default: return NULL;
   }
}
