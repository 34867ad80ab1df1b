/* Floats are computed in double precision and then rounded. For sums, products, quotients and
 * roots of 16- and 32-bit floats that equals rounding once.
 */
#include "ir/evaluate.h"

#include <math.h>
#include <string.h>

enum {
   HALF_FRACTION_BITS = 10,
   HALF_LEAST_EXPONENT = -14,
   HALF_INFINITY = 0x7c00,
   HALF_NAN = 0x7e00,
   HALF_SIGN = 0x8000,
   SINGLE_NAN = 0x7fc00000,
};

static double decode_half(uint32_t encoding)
{
   uint32_t magnitude = encoding % HALF_SIGN, exponent = magnitude >> HALF_FRACTION_BITS;
   uint32_t steps = exponent > 0 ? exponent - 1 : 0;
   double value = magnitude > HALF_INFINITY ? NAN
                  : magnitude == HALF_INFINITY
                     ? INFINITY
                     : ldexp(magnitude - (steps << HALF_FRACTION_BITS),
                             (int)steps + HALF_LEAST_EXPONENT - HALF_FRACTION_BITS);
   return encoding & HALF_SIGN ? -value : value;
}

static uint32_t encode_half(double value)
{
   uint32_t sign = signbit(value) ? HALF_SIGN : 0;
   double magnitude = fmin(fabs(value), 0x1p16);
   int exponent = magnitude < 0x1p-14 ? HALF_LEAST_EXPONENT : ilogb(magnitude);
   /* A significand that rounds up to the next power of two carries into the exponent. */
   uint32_t significand = (uint32_t)nearbyint(ldexp(magnitude, HALF_FRACTION_BITS - exponent));
   return sign | (((uint32_t)(exponent - HALF_LEAST_EXPONENT) << HALF_FRACTION_BITS) + significand);
}

double gn_float_decode(unsigned bits, uint64_t encoding)
{
   uint32_t word = (uint32_t)encoding;
   float single;
   memcpy(&single, &word, sizeof(single));
   return bits == 16 ? decode_half(word) : single;
}

uint64_t gn_float_encode(unsigned bits, double value)
{
   if (isnan(value))
      return bits == 16 ? HALF_NAN : SINGLE_NAN;
   if (bits == 16)
      return encode_half(value);
   float single = (float)value;
   uint32_t word;
   memcpy(&word, &single, sizeof(word));
   return word;
}

static int64_t as_signed(uint64_t value, unsigned bits)
{
   return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static uint64_t sign_bit(unsigned bits)
{
   return UINT64_C(1) << (bits - 1);
}

/* A signed sum overflows exactly when its sign differs from that of both terms. */
static uint64_t saturate_signed(uint64_t sum, uint64_t a, uint64_t b, unsigned bits)
{
   bool overflows = (sum ^ a) & (sum ^ b) & sign_bit(bits);
   return overflows ? sign_bit(bits) - !(a & sign_bit(bits)) : sum;
}

static uint64_t evaluate_integer(gn_op op, unsigned bits, uint64_t a, uint64_t b, uint64_t c)
{
   int64_t signed_a = as_signed(a, bits), signed_b = as_signed(b, bits);
   unsigned shift = (unsigned)b & (bits - 1);
   switch (op) {
   case GN_OP_MOV:
   case GN_OP_ZEXT: return a;
   case GN_OP_SEXT: return (uint64_t)signed_a;
   case GN_OP_SELECT: return a ? b : c;
   case GN_OP_NOT: return ~a;
   case GN_OP_AND: return a & b;
   case GN_OP_OR: return a | b;
   case GN_OP_XOR: return a ^ b;
   case GN_OP_IADD: return a + b;
   case GN_OP_ISUB: return a - b;
   case GN_OP_IMUL: return a * b;
   case GN_OP_INEG: return -a;
   case GN_OP_IABS: return signed_a < 0 ? -a : a;
   case GN_OP_IMIN: return signed_a < signed_b ? a : b;
   case GN_OP_IMAX: return signed_a > signed_b ? a : b;
   case GN_OP_UMIN: return GN_MIN(a, b);
   case GN_OP_UMAX: return GN_MAX(a, b);
   case GN_OP_SHL: return a << shift;
   case GN_OP_ISHR: return (uint64_t)(signed_a >> shift);
   case GN_OP_USHR: return a >> shift;
   case GN_OP_CLZ: return a ? (uint64_t)__builtin_clzll(a) - (64 - bits) : bits;
   case GN_OP_IEQ: return a == b;
   case GN_OP_INE: return a != b;
   case GN_OP_ILT: return signed_a < signed_b;
   case GN_OP_ILE: return signed_a <= signed_b;
   case GN_OP_ULT: return a < b;
   case GN_OP_ULE: return a <= b;
   case GN_OP_IADD_SAT: return saturate_signed(a + b, a, b, bits);
   case GN_OP_ISUB_SAT: return saturate_signed(a - b, a, ~b, bits);
   case GN_OP_UADD_SAT: return b > gn_lane_mask(bits) - a ? UINT64_MAX : a + b;
   case GN_OP_USUB_SAT: return a < b ? 0 : a - b;
   case GN_OP_IMUL_HIGH: return (uint64_t)(signed_a * signed_b >> bits);
   case GN_OP_UMUL_HIGH: return a * b >> bits;
   default: __builtin_trap();
   }
}

/* Unlike fmin, this puts -0 below +0. */
static double smaller(double x, double y)
{
   return isnan(y) || x < y || (x == y && signbit(x)) ? x : y;
}

static double evaluate_float(gn_op op, double x, double y)
{
   switch (op) {
   case GN_OP_F2F: return x;
   case GN_OP_FADD: return x + y;
   case GN_OP_FMUL: return x * y;
   case GN_OP_FSAT: return x > 0 ? fmin(x, 1) : 0;
   case GN_OP_FMIN: return smaller(x, y);
   case GN_OP_FMAX: return -smaller(-x, -y);
   case GN_OP_FFLOOR: return floor(x);
   case GN_OP_FCEIL: return ceil(x);
   case GN_OP_FTRUNC: return trunc(x);
   case GN_OP_FROUND: return nearbyint(x);
   case GN_OP_FRCP: return 1 / x;
   case GN_OP_FSQRT: return sqrt(x);
   case GN_OP_FRSQRT: return 1 / sqrt(x);
   /* Halves go by way of a single, as on hardware. Only here does that change a result. */
   case GN_OP_FEXP2: return (float)exp2(x);
   case GN_OP_FLOG2: return log2(x);
   case GN_OP_FSINPI: return sin(M_PI * fmod(x, 2));
   case GN_OP_FCOSPI: return cos(M_PI * fmod(x, 2));
   default: __builtin_trap();
   }
}

static uint64_t to_integer(double x, double least, double most)
{
   return isnan(x) ? 0 : (uint64_t)(int64_t)fmax(least, fmin(x, most));
}

static uint64_t evaluate_from_float(gn_op op, unsigned bits, unsigned source_bits, uint64_t a,
                                    uint64_t b)
{
   double x = gn_float_decode(source_bits, a), y = gn_float_decode(source_bits, b);
   double half_range = (double)sign_bit(bits);
   switch (op) {
   case GN_OP_FNEG: return a ^ sign_bit(bits);
   case GN_OP_FABS: return a & ~sign_bit(bits);
   case GN_OP_FEQ: return x == y;
   case GN_OP_FNE: return x != y;
   case GN_OP_FLT: return x < y;
   case GN_OP_FLE: return x <= y;
   case GN_OP_F2I: return to_integer(x, -half_range, half_range - 1);
   case GN_OP_F2U: return to_integer(x, 0, 2 * half_range - 1);
   default: return gn_float_encode(bits, evaluate_float(op, x, y));
   }
}

uint64_t gn_evaluate(gn_op op, unsigned bits, unsigned source_bits, uint64_t a, uint64_t b,
                     uint64_t c)
{
   if (!gn_op_is(op, GN_READS_FLOAT | GN_MAKES_FLOAT))
      return evaluate_integer(op, source_bits, a, b, c) & gn_lane_mask(bits);
   if (gn_op_is(op, GN_READS_FLOAT))
      return evaluate_from_float(op, bits, source_bits, a, b) & gn_lane_mask(bits);
   return gn_float_encode(bits, op == GN_OP_I2F ? (double)as_signed(a, source_bits) : (double)a);
}

static uint64_t lane_of(const gn_instr *instr, const gn_lanes *const *operands, uint32_t position,
                        unsigned lane)
{
   return position < instr->operand_count
             ? operands[position]->lanes[instr->operands[position].swizzle[lane]]
             : 0;
}

/* Combines the lanes' results from the first upwards. */
static uint64_t reduce(const gn_instr *instr, const gn_lanes *const *operands, unsigned source_bits)
{
   gn_op each = instr->op == GN_OP_FDOT        ? GN_OP_FMUL
                : instr->op == GN_OP_ALL_EQUAL ? GN_OP_IEQ
                                               : GN_OP_INE;
   gn_op all = instr->op == GN_OP_FDOT        ? GN_OP_FADD
               : instr->op == GN_OP_ALL_EQUAL ? GN_OP_AND
                                              : GN_OP_OR;
   unsigned bits = instr->type.bits;
   uint64_t total = 0;
   for (unsigned lane = 0; lane < instr->variant; lane++) {
      uint64_t term = gn_evaluate(each, bits, source_bits, lane_of(instr, operands, 0, lane),
                                  lane_of(instr, operands, 1, lane), 0);
      total = lane == 0 ? term : gn_evaluate(all, bits, bits, total, term, 0);
   }
   return total;
}

gn_lanes gn_evaluate_instr(const gn_instr *instr, const gn_lanes *const *operands)
{
   unsigned source_bits = gn_operand(instr, instr->operand_count - 1)->type.bits;
   if (gn_op_is(instr->op, GN_REDUCES))
      return (gn_lanes){{reduce(instr, operands, source_bits)}};
   gn_lanes result = {{0}};
   for (unsigned lane = 0; lane < instr->type.lanes; lane++) {
      result.lanes[lane] =
         instr->op == GN_OP_VEC
            ? lane_of(instr, operands, lane, 0)
            : gn_evaluate(instr->op, instr->type.bits, source_bits,
                          lane_of(instr, operands, 0, lane), lane_of(instr, operands, 1, lane),
                          lane_of(instr, operands, 2, lane));
   }
   return result;
}
