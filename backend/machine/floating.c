/* An exact result is carried as the nearest double and the sign of what that leaves out. That is
 * enough to round it correctly, once, to any of the three widths and in any direction.
 */
#include "backend/machine/floating.h"

#include <float.h>
#include <math.h>

#include "backend/machine/bits.h"

/* The number is value + error; only the sign of the error matters. */
typedef struct {
   double value, error;
} exact;

static int fraction_bits(unsigned bits)
{
   return bits == 16 ? 10 : bits == 32 ? 23 : 52;
}

static int smallest_exponent(unsigned bits)
{
   return bits == 16 ? -14 : bits == 32 ? -126 : -1022;
}

static uint64_t infinity(unsigned bits)
{
   return all_ones(bits - 1) & ~all_ones(fraction_bits(bits));
}

double gn_float_value(unsigned bits, uint64_t a)
{
   int width = fraction_bits(bits);
   uint64_t magnitude = a & all_ones(bits - 1);
   double value = magnitude == infinity(bits) ? INFINITY : NAN;
   if (magnitude < infinity(bits)) {
      /* Denormals share the scale of the smallest normal numbers. */
      uint64_t scale = GN_MAX(magnitude >> width, 1U) - 1;
      value = ldexp((double)(magnitude - (scale << width)),
                    (int)scale + smallest_exponent(bits) - width);
   }
   return a == magnitude ? value : -value;
}

static bool rounds_outward(gn_rounding rounding, bool negative)
{
   return rounding == (negative ? GN_ROUND_DOWN : GN_ROUND_UP);
}

/* For a finite number that is not zero. `error` is positive if the magnitude is really greater. */
static uint64_t round_magnitude(unsigned bits, double magnitude, double error, bool nearest,
                                bool outward)
{
   int width = fraction_bits(bits), smallest = smallest_exponent(bits);
   int exponent = GN_MAX(ilogb(magnitude), smallest);
   if (exponent > 1 - smallest)
      return infinity(bits) - !(nearest || outward);

   double scaled = ldexp(magnitude, width - exponent), rest = scaled - floor(scaled);
   uint64_t below = ((uint64_t)(exponent - smallest) << width) + (uint64_t)scaled;
   if (rest == 0 && error < 0)
      return below - !(nearest || outward);
   if (nearest)
      return below + (rest > 0.5 || (rest == 0.5 && (error > 0 || (error == 0 && below % 2))));
   return below + (outward && (rest > 0 || error > 0));
}

static uint64_t round_exact(unsigned bits, exact number, gn_rounding rounding)
{
   if (isnan(number.value))
      return infinity(bits) | UINT64_C(1) << (fraction_bits(bits) - 1);

   bool negative = signbit(number.value);
   uint64_t sign = (uint64_t)negative << (bits - 1);
   if (number.value == 0)
      return sign;
   if (isinf(number.value))
      return sign | infinity(bits);
   return sign | round_magnitude(bits, fabs(number.value), negative ? -number.error : number.error,
                                 rounding == GN_ROUND_EVEN, rounds_outward(rounding, negative));
}

uint64_t gn_float_bits(unsigned bits, double value)
{
   return round_exact(bits, (exact){value, 0}, GN_ROUND_EVEN);
}

uint64_t gn_float_convert(unsigned from_bits, unsigned to_bits, uint64_t a, gn_rounding rounding)
{
   return round_exact(to_bits, (exact){gn_float_value(from_bits, a), 0}, rounding);
}

/* Knuth's two-sum. */
static exact exact_sum(double a, double b)
{
   double sum = a + b, from_b = sum - a;
   return (exact){sum, (a - (sum - from_b)) + (b - from_b)};
}

uint64_t gn_float_fused(unsigned bits, double a, double b, double c, gn_rounding rounding)
{
   double value = fma(a, b, c), product = a * b;
   /* A double that overflows is just beyond the largest one. */
   if (isinf(value) && isfinite(a) && isfinite(b) && isfinite(c) && rounding != GN_ROUND_EVEN)
      return round_exact(bits, (exact){copysign(DBL_MAX, value), value}, rounding);
   /* Terms that cancel give -0 when rounding down. */
   if (value == 0 && rounding == GN_ROUND_DOWN)
      value = -fma(-a, b, -c);

   /* The error of a fused multiply-add, after Boldo and Muller. */
   exact low = exact_sum(c, fma(a, b, -product)), high = exact_sum(product, low.value);
   return round_exact(bits, (exact){value, (high.value - value) + high.error + low.error},
                      rounding);
}

uint64_t gn_float_clamp(unsigned bits, uint64_t a, unsigned outmod)
{
   if (outmod == GN_OUTMOD_FLOAT_NONE)
      return a;
   double lowest = outmod == GN_OUTMOD_SIGNED_UNIT ? -1 : 0;
   double highest = outmod == GN_OUTMOD_POSITIVE ? INFINITY : 1;
   double value = gn_float_value(bits, a);
   return gn_float_bits(bits, value > lowest ? fmin(value, highest) : lowest);
}

static double round_to_whole(double value, gn_rounding rounding)
{
   switch (rounding) {
   case GN_ROUND_EVEN: return nearbyint(value);
   case GN_ROUND_TO_ZERO: return trunc(value);
   case GN_ROUND_DOWN: return floor(value);
   default: return ceil(value);
   }
}

/* Saturates, and gives 0 for NaN. */
static uint64_t to_integer(unsigned bits, double whole, bool is_signed)
{
   uint64_t highest = all_ones(bits - is_signed);
   double limit = ldexp(1, (int)bits - is_signed);
   if (whole >= limit)
      return highest;
   if (whole > 0)
      return (uint64_t)whole;
   if (!is_signed || isnan(whole))
      return 0;
   return (uint64_t)(int64_t)fmax(whole, -limit) & all_ones(bits);
}

static uint64_t from_integer(unsigned bits, __int128 whole, gn_rounding rounding)
{
   double value = (double)whole;
   return round_exact(bits, (exact){value, (double)(whole - (__int128)value)}, rounding);
}

/* -0 counts as less than +0. */
static double extreme(double a, double b, bool largest, bool keeps_nan)
{
   if (isnan(a) || isnan(b))
      return keeps_nan ? NAN : isnan(a) ? b : a;
   bool a_is_less = a < b || (a == b && signbit(a));
   return a_is_less == largest ? b : a;
}

/* The opcodes that are exact, or whose accuracy is unknown. */
static double evaluate(gn_alu_op op, double a, double b)
{
   switch (op) {
   case GN_ALU_FMIN: return extreme(a, b, false, false);
   case GN_ALU_FMIN_NAN: return extreme(a, b, false, true);
   case GN_ALU_FABSMIN: return extreme(fabs(a), fabs(b), false, false);
   case GN_ALU_FABSMIN_NAN: return extreme(fabs(a), fabs(b), false, true);
   case GN_ALU_FMAX: return extreme(a, b, true, false);
   case GN_ALU_FMAX_NAN: return extreme(a, b, true, true);
   case GN_ALU_FABSMAX: return extreme(fabs(a), fabs(b), true, false);
   case GN_ALU_FABSMAX_NAN: return extreme(fabs(a), fabs(b), true, true);
   case GN_ALU_FROUNDAWAY: return round(a);
   case GN_ALU_FRCP: return 1 / a;
   case GN_ALU_FRSQRT: return 1 / sqrt(a);
   case GN_ALU_FSQRT: return sqrt(a);
   case GN_ALU_FEXP2: return exp2(a);
   case GN_ALU_FLOG2: return log2(a);
   case GN_ALU_FSINPI: return sin(M_PI * fmod(a, 2));
   case GN_ALU_FCOSPI: return cos(M_PI * fmod(a, 2));
   default: return round_to_whole(a, get_field(op, GN_ALU_OP_ROUNDING));
   }
}

static bool compare(gn_alu_op op, double a, double b)
{
   return op == GN_ALU_FEQ ? a == b : op == GN_ALU_FNE ? a != b : op == GN_ALU_FLT ? a < b : a <= b;
}

uint64_t gn_float_operation(gn_alu_op op, unsigned bits, uint64_t a, uint64_t b)
{
   gn_rounding rounding = get_field(op, GN_ALU_OP_ROUNDING);
   double x = gn_float_value(bits, a), y = gn_float_value(bits, b);
   switch ((unsigned)op - rounding) {
   case GN_ALU_FADD: return gn_float_fused(bits, x, 1, y, rounding);
   /* Only a zero of the product's own sign leaves every product as it is. */
   case GN_ALU_FMUL: return gn_float_fused(bits, x, y, copysign(0, x * y), rounding);
   case GN_ALU_FEQ: return compare(op, x, y) ? all_ones(bits) : 0;
   case GN_ALU_F2I_RTE: return to_integer(bits, round_to_whole(x, rounding), true);
   case GN_ALU_F2U_RTE: return to_integer(bits, round_to_whole(x, rounding), false);
   case GN_ALU_I2F: return from_integer(bits, sign_extend(a, bits), rounding);
   case GN_ALU_U2F: return from_integer(bits, a, rounding);
   default: return gn_float_bits(bits, evaluate(op, x, y));
   }
}
