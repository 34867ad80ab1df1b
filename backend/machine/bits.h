/* Fields, lanes and swizzles, for the files of this folder. */
#pragma once

#include <string.h>

#include "backend/machine/decode.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "registers are copied to and from bytes");

/* `bits` is from 1 to 64. */
static inline uint64_t all_ones(unsigned bits)
{
   return UINT64_MAX >> (64 - bits);
}

static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
   return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline uint32_t get_field(uint64_t word, gn_field field)
{
   return (uint32_t)(word >> field.shift & all_ones(field.width));
}

static inline int32_t get_signed_field(uint64_t word, gn_field field)
{
   return (int32_t)sign_extend(word >> field.shift, field.width);
}

static inline uint64_t get_lane(const gn_quad *quad, unsigned bits, unsigned lane)
{
   return quad->halves[lane * bits / 64] >> (lane * bits % 64) & all_ones(bits);
}

/* The lane must be zero before. */
static inline void fill_lane(gn_quad *quad, unsigned bits, unsigned lane, uint64_t value)
{
   quad->halves[lane * bits / 64] |= (value & all_ones(bits)) << (lane * bits % 64);
}

static inline unsigned selector(unsigned swizzle, unsigned position)
{
   return swizzle >> 2 * position & 3;
}

/* Masks and swizzles count in pieces of 16 bits. */
enum {
   PIECE_BITS = 16,
   PIECES = 8,
};

static inline unsigned lane_bits(const gn_alu *alu)
{
   return 8U << alu->mode;
}

static inline unsigned lane_count(const gn_alu *alu)
{
   return (unsigned)GN_QUADWORD >> alu->mode;
}

/* Masks and swizzles cannot part the two 8-bit lanes of a piece. */
static inline unsigned lane_pieces(const gn_alu *alu)
{
   return GN_MAX(lane_bits(alu) / PIECE_BITS, 1U);
}

static inline unsigned reduced_lanes(const gn_alu *alu)
{
   return GN_MIN(lane_count(alu), alu->op == GN_ALU_FDOT3 ? 3U : GN_LANES);
}

static inline bool writes_lane(const gn_alu *alu, unsigned lane)
{
   return alu->mask >> (lane * lane_bits(alu) / PIECE_BITS) & 1;
}

static inline unsigned first_lanes(const gn_alu *alu, unsigned count)
{
   return (unsigned)all_ones(count * lane_bits(alu) / PIECE_BITS);
}

/* The pieces of a swizzled source on which the result depends. */
static inline unsigned used_pieces(const gn_alu *alu, unsigned source)
{
   switch (gn_alu_ops[alu->op].shape) {
   case GN_SHAPE_REDUCTION: return first_lanes(alu, reduced_lanes(alu));
   case GN_SHAPE_FUSED: return source == 0 ? first_lanes(alu, 2) : alu->mask;
   case GN_SHAPE_CHOOSE: return source == 0 ? first_lanes(alu, lane_count(alu)) : alu->mask;
   default: return alu->mask;
   }
}

static inline bool is_pipeline(unsigned reg)
{
   return reg == GN_REG_PIPELINE_0 || reg == GN_REG_PIPELINE_1;
}

/* The piece of the expanded source that the swizzle brings to `piece`. */
static inline unsigned swizzled_piece(const gn_alu *alu, gn_alu_source source, unsigned piece)
{
   if (alu->mode >= GN_MODE_32)
      return 2 * selector(source.swizzle, piece / 2) + piece % 2;
   return (piece & 4) + selector(source.swizzle, piece % 4);
}

static inline bool is_widened(gn_alu_source source)
{
   return source.expand >= GN_EXPAND_WIDEN_LOW;
}

/* The half of the register from which `half` of the expanded source comes. */
static inline unsigned expanded_half(gn_alu_source source, unsigned half)
{
   switch (source.expand) {
   case GN_EXPAND_NONE: return half;
   case GN_EXPAND_SWAP: return 1 - half;
   case GN_EXPAND_REPEAT_LOW:
   case GN_EXPAND_WIDEN_LOW:
   case GN_EXPAND_WIDEN_LOW_SWAP: return 0;
   default: return 1;
   }
}

/* The half-width lane of the register that is widened into `lane` of the expanded source. */
static inline unsigned widened_lane(const gn_alu *alu, gn_alu_source source, unsigned lane)
{
   unsigned count = lane_count(alu);
   unsigned swap = source.expand >= GN_EXPAND_WIDEN_LOW_SWAP ? count / 2 : 0;
   return expanded_half(source, 0) * count + (lane ^ swap);
}

static inline bool reads_register(const gn_alu *alu, unsigned source)
{
   return source == 0 ? gn_alu_ops[alu->op].shape != GN_SHAPE_MOVE : !alu->has_inline;
}

static inline bool is_unary(const gn_alu *alu)
{
   gn_alu_shape shape = gn_alu_ops[alu->op].shape;
   return shape == GN_SHAPE_UNARY || shape == GN_SHAPE_TABLE;
}

static inline bool is_select(const gn_alu *alu)
{
   gn_alu_shape shape = gn_alu_ops[alu->op].shape;
   return shape == GN_SHAPE_SELECT || shape == GN_SHAPE_LANE_SELECT;
}

static inline bool is_alu_tag(unsigned tag)
{
   return tag >= GN_TAG_ALU_1 && tag <= GN_TAG_ALU_4;
}

static inline bool is_conditional(const gn_branch *branch)
{
   return branch->condition == GN_BRANCH_IF_FALSE || branch->condition == GN_BRANCH_IF_TRUE;
}

/* How many of a register's words a load/store opcode covers. */
static inline unsigned access_words(const gn_access *access)
{
   return (gn_ldst_ops[access->op].bytes + 3U) / 4;
}

static inline bool has_address(const gn_access *access)
{
   gn_access_kind kind = gn_ldst_ops[access->op].kind;
   return kind != GN_ACCESS_MOVE && kind != GN_ACCESS_TRAP;
}

static inline unsigned atomic_operation(const gn_access *access)
{
   return access->op & ~(unsigned)GN_ATOMIC_FORM_MASK;
}

/* A store's mask as a set of bytes. A bit covers a quarter of the store, or one byte. */
static inline unsigned stored_bytes(const gn_access *access)
{
   unsigned step = access_words(access), bytes = 0;
   for (unsigned bit = 0; bit < GN_LANES; bit++) {
      if (access->mask >> bit & 1)
         bytes |= (unsigned)all_ones(step) << bit * step;
   }
   return bytes & (unsigned)all_ones(gn_ldst_ops[access->op].bytes);
}
