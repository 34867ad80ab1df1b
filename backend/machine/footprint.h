/* What an instruction reads and writes: bytes of a register for the ALU, and lanes for the
 * load/store unit. */
#pragma once

#include "backend/machine/bits.h"

static inline unsigned bytes_of_pieces(unsigned pieces)
{
   pieces = (pieces | pieces << 4) & 0x0F0F;
   pieces = (pieces | pieces << 2) & 0x3333;
   pieces = (pieces | pieces << 1) & 0x5555;
   return pieces * 3;
}

static inline unsigned written_bytes(const gn_alu *alu)
{
   if (alu->shrink == GN_SHRINK_NONE)
      return bytes_of_pieces(alu->mask);
   return (unsigned)alu->mask << alu->shrink * GN_QUADWORD / 2;
}

static inline unsigned read_bytes(const gn_alu *alu, unsigned index)
{
   gn_alu_source source = alu->sources[index];
   unsigned bytes = 0;
   for (unsigned used = used_pieces(alu, index); used; used &= used - 1) {
      unsigned piece = swizzled_piece(alu, source, __builtin_ctz(used));
      if (is_widened(source)) {
         /* A lane has as many pieces as its narrow form has bytes. */
         unsigned size = lane_pieces(alu);
         bytes |= (unsigned)all_ones(size) << size * widened_lane(alu, source, piece / size);
      } else {
         bytes |= 3U << 2 * (4 * expanded_half(source, piece / 4) + piece % 4);
      }
   }
   return bytes;
}

static inline unsigned stage_of(const gn_alu *alu)
{
   return gn_units[alu->unit].stage;
}

static inline gn_access_kind kind_of(const gn_access *access)
{
   return gn_ldst_ops[access->op].kind;
}

static inline unsigned written_lanes(const gn_access *access)
{
   return kind_of(access) == GN_ACCESS_STORE || kind_of(access) == GN_ACCESS_TRAP ? 0
                                                                                  : access->mask;
}

/* Sets of argument lanes have four bits for each argument. */
static inline uint32_t lanes_from(gn_argument_lane start, unsigned count)
{
   return (uint32_t)all_ones(count) << (GN_LANES * start.argument + start.lane);
}

static inline uint32_t selected_lane(const gn_access *access, unsigned argument, unsigned position)
{
   return lanes_from((gn_argument_lane){argument, selector(access->swizzle, position)}, 1);
}

static inline uint32_t read_lanes(const gn_access *access)
{
   gn_access_kind kind = kind_of(access);
   uint32_t lanes = 0;
   for (unsigned i = 0; i < GN_LANES; i++) {
      if (kind == GN_ACCESS_MOVE && access->mask >> i & 1)
         lanes |= selected_lane(access, access->base.argument, i);
      if (kind == GN_ACCESS_STORE && stored_bytes(access) >> 4 * i & 0xF)
         lanes |= selected_lane(access, access->reg, i);
   }
   if (!has_address(access))
      return lanes;

   if (kind == GN_ACCESS_ATOMIC)
      lanes |= lanes_from(access->value, access_words(access));
   if (atomic_operation(access) == GN_LDST_A_CMPXCHG)
      lanes |= lanes_from(access->comparand, access_words(access));
   return lanes | lanes_from(access->base, access->base_64 ? 2 : 1) |
          lanes_from(access->index, access->index_type == GN_INDEX_64 ? 2 : 1);
}
