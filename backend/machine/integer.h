/* The integer opcodes. They are inline so that a caller with a fixed width gets code for it. */
#pragma once

#include "backend/machine/bits.h"

static inline uint64_t saturate_signed(__int128 value, unsigned bits)
{
   int64_t highest = (int64_t)all_ones(bits - 1);
   return (uint64_t)(value > highest ? highest : value < ~highest ? ~highest : value);
}

static inline uint64_t saturate_unsigned(__int128 value, unsigned bits)
{
   return value < 0 ? 0 : value > all_ones(bits) ? all_ones(bits) : (uint64_t)value;
}

static inline uint64_t widen_integer(uint64_t value, unsigned from_bits, unsigned modifier)
{
   switch (modifier) {
   case GN_MOD_SIGN_EXTEND: return (uint64_t)sign_extend(value, from_bits);
   case GN_MOD_ZERO_EXTEND: return value;
   case GN_MOD_REPLICATE: return value << from_bits | value;
   default: return value << from_bits;
   }
}

static inline uint64_t narrow_integer(uint64_t value, unsigned to_bits, unsigned outmod)
{
   switch (outmod) {
   case GN_OUTMOD_SATURATE_SIGNED: return saturate_signed(sign_extend(value, 2 * to_bits), to_bits);
   case GN_OUTMOD_SATURATE_UNSIGNED: return saturate_unsigned(value, to_bits);
   case GN_OUTMOD_KEEP_LOW: return value;
   default: return value >> to_bits;
   }
}

/* The product of the operands' low halves. */
static inline uint64_t wide_product(gn_alu_op op, unsigned bits, uint64_t a, uint64_t b)
{
   unsigned half = bits / 2;
   a = op == GN_ALU_UWMUL ? a & all_ones(half) : (uint64_t)sign_extend(a, half);
   b = op == GN_ALU_IWMUL ? (uint64_t)sign_extend(b, half) : b & all_ones(half);
   return a * b;
}

static inline uint64_t shift_saturated(uint64_t a, unsigned count, unsigned bits)
{
   return saturate_signed((__int128)((unsigned __int128)sign_extend(a, bits) << count), bits);
}

/* One lane of a binary, unary or move opcode. The operands are zero-extended, and the result's
 * bits above the lane mean nothing. */
__attribute__((always_inline)) static inline uint64_t integer_operation(gn_alu_op op, unsigned bits,
                                                                        uint64_t a, uint64_t b)
{
   int64_t signed_a = sign_extend(a, bits), signed_b = sign_extend(b, bits);
   unsigned count = b & (bits - 1);
   switch (op) {
   case GN_ALU_IADD: return a + b;
   case GN_ALU_ISHLADD: return 2 * a + b;
   case GN_ALU_ISUB: return a - b;
   case GN_ALU_ISHLSUB: return 2 * a - b;
   case GN_ALU_IADDSAT: return saturate_signed((__int128)signed_a + signed_b, bits);
   case GN_ALU_UADDSAT: return saturate_unsigned((__int128)a + b, bits);
   case GN_ALU_ISUBSAT: return saturate_signed((__int128)signed_a - signed_b, bits);
   case GN_ALU_USUBSAT: return saturate_unsigned((__int128)a - b, bits);
   case GN_ALU_IMUL: return a * b;
   case GN_ALU_IWMUL:
   case GN_ALU_UWMUL:
   case GN_ALU_IUWMUL: return wide_product(op, bits, a, b);
   case GN_ALU_IMIN: return signed_a < signed_b ? a : b;
   case GN_ALU_UMIN: return a < b ? a : b;
   case GN_ALU_IMAX: return signed_a < signed_b ? b : a;
   case GN_ALU_UMAX: return a < b ? b : a;
   case GN_ALU_IAVG: return (uint64_t)(((__int128)signed_a + signed_b) >> 1);
   case GN_ALU_UAVG: return (uint64_t)(((__int128)a + b) >> 1);
   case GN_ALU_IRAVG: return (uint64_t)(((__int128)signed_a + signed_b + 1) >> 1);
   case GN_ALU_URAVG: return (uint64_t)(((__int128)a + b + 1) >> 1);
   case GN_ALU_ASR: return (uint64_t)(signed_a >> count);
   case GN_ALU_LSR: return a >> count;
   case GN_ALU_ISHLSAT: return shift_saturated(a, count, bits);
   case GN_ALU_USHLSAT: return saturate_unsigned((__int128)a << count, bits);
   case GN_ALU_SHL: return a << count;
   case GN_ALU_AND: return a & b;
   case GN_ALU_OR: return a | b;
   case GN_ALU_NAND: return ~(a & b);
   case GN_ALU_NOR: return ~(a | b);
   case GN_ALU_ANDNOT: return a & ~b;
   case GN_ALU_ORNOT: return a | ~b;
   case GN_ALU_XOR: return a ^ b;
   case GN_ALU_XNOR: return ~(a ^ b);
   case GN_ALU_CLZ: return a ? __builtin_clzll(a) - (64 - bits) : bits;
   case GN_ALU_POPCNT: return __builtin_popcountll(a);
   case GN_ALU_IABSDIFF: return signed_a < signed_b ? b - a : a - b;
   case GN_ALU_UABSDIFF: return a < b ? b - a : a - b;
   case GN_ALU_IEQ: return -(uint64_t)(a == b);
   case GN_ALU_INE: return -(uint64_t)(a != b);
   case GN_ALU_ULT: return -(uint64_t)(a < b);
   case GN_ALU_ULE: return -(uint64_t)(a <= b);
   case GN_ALU_ILT: return -(uint64_t)(signed_a < signed_b);
   case GN_ALU_ILE: return -(uint64_t)(signed_a <= signed_b);
   default: return b;
   }
}
