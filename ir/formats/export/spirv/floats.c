/* Operations on floats, which are bits before and after.
 *
 * A float is converted to an integer only if it fits, since SPIR-V defines no other result. OpenCL
 * has no arithmetic on halves without an extension, so a kernel computes them as singles. For sums
 * and products, that and a second rounding equal rounding once.
 */
#include <math.h>

#include "ir/formats/export/spirv/writer.h"

enum {
   HALF_SIGN = 0x8000,
   HALF_INFINITY = 0x7c00,
   HALF_NAN = 0x7e00,
   HALF_LEAST_NORMAL = 0x400,
   SINGLE_INFINITY = 0x7f800000,
   SINGLE_ONE_HALF = 0x3f000000,
   EXTRA_FRACTION_BITS = 13,
   EXTRA_BIAS = (127 - 15) << 23,
};

static uint32_t with_float(spirv_writer *w, gn_op op, gn_type type, uint32_t a, double b)
{
   return gn_spirv_apply(w, op, type, a, gn_spirv_float(w, type, b), 0);
}

/* ---- Between bits and floats ---- */

static gn_type computed_type(const spirv_writer *w, gn_type type)
{
   return (gn_type){w->is_kernel ? 32 : type.bits, type.lanes};
}

static uint32_t as_float(spirv_writer *w, gn_type type, uint32_t bits)
{
   return VALUE(w, SpvOpBitcast, gn_spirv_float_type(w, type), bits);
}

static uint32_t as_bits(spirv_writer *w, gn_type type, uint32_t x)
{
   return VALUE(w, SpvOpBitcast, gn_spirv_type(w, type), x);
}

static uint32_t if_below(spirv_writer *w, gn_type type, uint32_t value, uint32_t limit,
                         uint32_t then, uint32_t otherwise)
{
   return gn_spirv_apply(w, GN_OP_SELECT, type, gn_spirv_with(w, GN_OP_ULT, type, value, limit),
                         then, otherwise);
}

/* From the bits of a half, in a word, to those of a single. */
static uint32_t widen_half(spirv_writer *w, gn_type type, uint32_t half)
{
   uint32_t size = gn_spirv_with(w, GN_OP_AND, type, half, HALF_SIGN - 1);
   uint32_t moved = gn_spirv_with(w, GN_OP_SHL, type, size, EXTRA_FRACTION_BITS);
   uint32_t special = gn_spirv_with(w, GN_OP_OR, type, moved, SINGLE_INFINITY);
   uint32_t normal = gn_spirv_with(w, GN_OP_IADD, type, moved, EXTRA_BIAS);
   uint32_t tiny =
      with_float(w, GN_OP_FMUL, type, gn_spirv_apply(w, GN_OP_U2F, type, size, 0, 0), 0x1p-24);
   uint32_t finite = if_below(w, type, size, HALF_LEAST_NORMAL, as_bits(w, type, tiny), normal);
   uint32_t single = if_below(w, type, size, HALF_INFINITY, finite, special);
   uint32_t sign = gn_spirv_with(w, GN_OP_AND, type, half, HALF_SIGN);
   return gn_spirv_apply(w, GN_OP_OR, type, single, gn_spirv_with(w, GN_OP_SHL, type, sign, 16), 0);
}

/* The reverse, with ties to even. Adding 0.5 rounds a tiny value to a half's least step. */
static uint32_t narrow_single(spirv_writer *w, gn_type type, uint32_t single)
{
   uint32_t size = gn_spirv_with(w, GN_OP_AND, type, single, INT32_MAX);
   uint32_t odd = gn_spirv_with(w, GN_OP_USHR, type, size, EXTRA_FRACTION_BITS);
   uint32_t half =
      gn_spirv_apply(w, GN_OP_IADD, type, size, gn_spirv_with(w, GN_OP_AND, type, odd, 1), 0);
   half =
      gn_spirv_with(w, GN_OP_ISUB, type, half, EXTRA_BIAS - gn_lane_mask(EXTRA_FRACTION_BITS - 1));
   half = gn_spirv_with(w, GN_OP_USHR, type, half, EXTRA_FRACTION_BITS);
   half = gn_spirv_with(w, GN_OP_UMIN, type, half, HALF_INFINITY);

   uint32_t tiny = as_bits(w, type, with_float(w, GN_OP_FADD, type, as_float(w, type, size), 0.5));
   tiny = gn_spirv_with(w, GN_OP_ISUB, type, tiny, SINGLE_ONE_HALF);
   half =
      if_below(w, type, size, EXTRA_BIAS + (HALF_LEAST_NORMAL << EXTRA_FRACTION_BITS), tiny, half);
   half = if_below(w, type, size, SINGLE_INFINITY + 1, half, gn_spirv_splat(w, type, HALF_NAN));
   uint32_t sign = gn_spirv_with(w, GN_OP_USHR, type, single, 16);
   return gn_spirv_apply(w, GN_OP_OR, type, half,
                         gn_spirv_with(w, GN_OP_AND, type, sign, HALF_SIGN), 0);
}

static uint32_t decode(spirv_writer *w, gn_type type, uint32_t bits)
{
   gn_type computed = computed_type(w, type);
   if (computed.bits != type.bits)
      bits = widen_half(w, computed, gn_spirv_resize(w, bits, type, computed.bits));
   return as_float(w, computed, bits);
}

static uint32_t encode(spirv_writer *w, gn_type type, uint32_t x)
{
   gn_type computed = computed_type(w, type);
   uint32_t bits = as_bits(w, computed, x);
   return computed.bits == type.bits
             ? bits
             : gn_spirv_resize(w, narrow_single(w, computed, bits), computed, type.bits);
}

/* ---- Operations ---- */

/* A NaN is neither inside the range nor beyond it, and so gives 0. */
static uint32_t to_integer(spirv_writer *w, gn_op op, gn_type type, gn_type source, uint32_t x)
{
   gn_type single = {32, type.lanes};
   uint64_t most = gn_lane_mask(type.bits - (op == GN_OP_F2I));
   if (source.bits != single.bits)
      x = gn_spirv_apply(w, GN_OP_F2F, single, x, 0, 0);
   uint32_t low = gn_spirv_float(w, single, op == GN_OP_F2I ? -1.0 - (double)most : 0);
   uint32_t high = gn_spirv_float(w, single, 1.0 + (double)most);
   uint32_t above_low = gn_spirv_apply(w, GN_OP_FLT, single, low, x, 0);
   uint32_t inside = gn_spirv_apply(w, GN_OP_AND, (gn_type){1, type.lanes}, above_low,
                                    gn_spirv_apply(w, GN_OP_FLT, single, x, high, 0), 0);
   uint32_t safe = VALUE(w, SpvOpSelect, gn_spirv_float_type(w, single), inside, x,
                         gn_spirv_float(w, single, 0));

   uint32_t result = gn_spirv_apply(w, op, type, safe, 0, 0);
   uint32_t beyond = gn_spirv_apply(w, GN_OP_FLE, single, high, x, 0);
   result = gn_spirv_apply(w, GN_OP_SELECT, type, beyond, gn_spirv_splat(w, type, most), result);
   if (op == GN_OP_F2U)
      return result;
   beyond = gn_spirv_apply(w, GN_OP_FLE, single, x, low, 0);
   return gn_spirv_apply(w, GN_OP_SELECT, type, beyond, gn_spirv_splat(w, type, most + 1), result);
}

/* Vulkan promises nothing of a sine outside [-pi, pi]. */
static uint32_t radians_of(spirv_writer *w, gn_type type, uint32_t x)
{
   uint32_t turns =
      gn_spirv_apply(w, GN_OP_FROUND, type, with_float(w, GN_OP_FMUL, type, x, 0.5), 0, 0);
   x = gn_spirv_apply(w, GN_OP_FADD, type, x, with_float(w, GN_OP_FMUL, type, turns, -2), 0);
   return with_float(w, GN_OP_FMUL, type, x, M_PI);
}

static uint32_t compute(spirv_writer *w, gn_op op, gn_type type, gn_type source, uint32_t x,
                        uint32_t y)
{
   switch (op) {
   case GN_OP_I2F: return gn_spirv_apply(w, op, type, gn_spirv_as_signed(w, source, x), 0, 0);
   case GN_OP_U2F: return gn_spirv_apply(w, op, type, x, 0, 0);
   case GN_OP_F2F: return source.bits == type.bits ? x : gn_spirv_apply(w, op, type, x, 0, 0);
   case GN_OP_F2I:
   case GN_OP_F2U: return to_integer(w, op, type, source, x);
   case GN_OP_FSAT:
      return with_float(w, GN_OP_FMIN, type, with_float(w, GN_OP_FMAX, type, x, 0), 1);
   case GN_OP_FRCP:
      return VALUE(w, SpvOpFDiv, gn_spirv_float_type(w, type), gn_spirv_float(w, type, 1), x);
   case GN_OP_FSINPI:
   case GN_OP_FCOSPI: return gn_spirv_apply(w, op, type, radians_of(w, type, x), 0, 0);
   default: return gn_spirv_apply(w, op, source, x, y, 0);
   }
}

uint32_t gn_spirv_on_floats(spirv_writer *w, gn_op op, gn_type type, gn_type source, uint32_t a,
                            uint32_t b)
{
   if (gn_op_is(op, GN_READS_FLOAT)) {
      a = decode(w, source, a);
      b = b ? decode(w, source, b) : 0;
      source = computed_type(w, source);
   }
   return gn_op_is(op, GN_MAKES_FLOAT)
             ? encode(w, type, compute(w, op, computed_type(w, type), source, a, b))
             : compute(w, op, type, source, a, b);
}
