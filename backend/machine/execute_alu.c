/* The units of a stage run in parallel: each leaves its results pending, and they all reach the
 * registers when the stage ends.
 */
#include <inttypes.h>

#include "backend/machine/floating.h"
#include "backend/machine/integer.h"
#include "backend/machine/state.h"

bool gn_read_condition(const gn_machine *machine, unsigned bits, unsigned lane)
{
   uint64_t value = get_lane(&machine->thread->registers[GN_REG_CONDITION], bits, lane);
   if (value != 0 && value != all_ones(bits))
      gn_fail_at(machine->site, "simulate/condition",
                 "the condition is %" PRIx64 ", which is neither false nor true", value);
   return value != 0;
}

static bool selects_first(const gn_machine *machine, const gn_alu *alu, unsigned lane)
{
   if (gn_alu_ops[alu->op].shape == GN_SHAPE_SELECT)
      return gn_read_condition(machine, 32, GN_LANE_W);
   return gn_read_condition(machine, lane_bits(alu), lane);
}

static const gn_quad *source_register(const gn_machine *machine, unsigned reg)
{
   if (reg == GN_REG_CONSTANTS)
      return &machine->site.bundle->constants;
   if (reg == GN_REG_PC_SP)
      return &machine->thread->arguments[GN_ARGUMENT_PC_SP];
   return &machine->thread->registers[reg];
}

/* The short way, which nearly all compiled code takes. */
static gn_pending_write *execute_plain(const gn_machine *machine, const gn_alu *alu,
                                       gn_pending_write *pending)
{
   gn_alu_source first = alu->sources[0], second = alu->sources[1];
   const uint32_t *a_lanes = source_register(machine, first.reg)->words;
   const uint32_t *b_lanes = source_register(machine, second.reg)->words;
   uint32_t *dest = machine->thread->registers[alu->dest].words;
   gn_alu_op op = alu->op;

   for (unsigned mask = alu->mask & 0x55; mask; mask &= mask - 1, pending++) {
      unsigned lane = (unsigned)__builtin_ctz(mask) / 2;
      uint32_t a = a_lanes[selector(first.swizzle, lane)];
      uint32_t b = alu->has_inline ? (uint32_t)(int16_t)alu->inline_value
                                   : b_lanes[selector(second.swizzle, lane)];
      if (op == GN_ALU_ICSEL || op == GN_ALU_ICSEL_V)
         pending->value = selects_first(machine, alu, lane) ? a : b;
      else
         pending->value = (uint32_t)integer_operation(op, 32, a, b);
      pending->word = &dest[lane];
      pending->kept_bits = 0;
   }
   return pending;
}

static gn_quad expand(const gn_alu *alu, gn_alu_source source, const gn_quad *reg)
{
   if (!is_widened(source))
      return (gn_quad){
         .halves = {reg->halves[expanded_half(source, 0)], reg->halves[expanded_half(source, 1)]}};

   gn_quad wide = {0};
   unsigned bits = lane_bits(alu);
   for (unsigned lane = 0; lane < lane_count(alu); lane++) {
      uint64_t value = get_lane(reg, bits / 2, widened_lane(alu, source, lane));
      fill_lane(&wide, bits, lane,
                gn_alu_ops[alu->op].float_input
                   ? gn_float_convert(bits / 2, bits, value, GN_ROUND_EVEN)
                   : widen_integer(value, bits / 2, source.modifier));
   }
   return wide;
}

static gn_quad in_every_lane(const gn_alu *alu, uint64_t value)
{
   uint64_t lane = all_ones(lane_bits(alu)), half = UINT64_MAX / lane * (value & lane);
   return (gn_quad){.halves = {half, half}};
}

static uint64_t inline_constant(const gn_alu *alu)
{
   if (gn_alu_ops[alu->op].float_input && alu->mode != GN_MODE_16)
      return gn_float_convert(16, lane_bits(alu), alu->inline_value, GN_ROUND_EVEN);
   return (uint64_t)sign_extend(alu->inline_value, 16);
}

static gn_quad read_source(const gn_machine *machine, const gn_alu *alu, unsigned index)
{
   if (!reads_register(alu, index))
      return in_every_lane(alu, index == 0 ? 0 : inline_constant(alu));

   gn_alu_source source = alu->sources[index];
   gn_quad expanded = expand(alu, source, source_register(machine, source.reg)), value = {0};
   for (unsigned piece = 0; piece < PIECES; piece++)
      fill_lane(&value, PIECE_BITS, piece,
                get_lane(&expanded, PIECE_BITS, swizzled_piece(alu, source, piece)));

   if (!gn_alu_ops[alu->op].float_input)
      return value;
   uint64_t signs = in_every_lane(alu, UINT64_C(1) << (lane_bits(alu) - 1)).halves[0];
   for (unsigned half = 0; half < 2; half++) {
      value.halves[half] &= source.modifier & GN_MOD_ABS ? ~signs : UINT64_MAX;
      value.halves[half] ^= source.modifier & GN_MOD_NEGATE ? signs : 0;
   }
   return value;
}

static uint64_t apply(gn_alu_op op, unsigned bits, const gn_quad *a, const gn_quad *b,
                      unsigned lane)
{
   uint64_t x = get_lane(a, bits, lane), y = get_lane(b, bits, lane);
   if (gn_alu_ops[op].float_input || gn_alu_ops[op].float_output)
      return gn_float_operation(op, bits, x, y);
   return integer_operation(op, bits, x, y) & all_ones(bits);
}

static uint64_t reduce(const gn_alu *alu, const gn_quad *a, const gn_quad *b)
{
   unsigned bits = lane_bits(alu), count = reduced_lanes(alu);
   bool is_float = gn_alu_ops[alu->op].float_input;
   gn_alu_op map = GN_ALU_FMUL, fold = GN_ALU_FADD;
   if (!gn_alu_ops[alu->op].float_output) {
      map = (is_float ? GN_ALU_FEQ : GN_ALU_IEQ) + get_field(alu->op, GN_ALU_OP_RELATION);
      fold = alu->op >= (is_float ? GN_ALU_FANY_EQ : GN_ALU_IANY_EQ) ? GN_ALU_OR : GN_ALU_AND;
   }

   gn_quad total = {.halves = {apply(map, bits, a, b, 0)}};
   for (unsigned lane = 1; lane < count; lane++) {
      gn_quad term = {.halves = {apply(map, bits, a, b, lane)}};
      total.halves[0] = apply(fold, bits, &total, &term, 0);
   }
   return total.halves[0];
}

static double float_lane(const gn_quad *quad, unsigned bits, unsigned lane)
{
   return gn_float_value(bits, get_lane(quad, bits, lane));
}

static uint64_t compute_lane(const gn_machine *machine, const gn_alu *alu, const gn_quad *a,
                             const gn_quad *b, unsigned lane)
{
   unsigned bits = lane_bits(alu);
   switch (gn_alu_ops[alu->op].shape) {
   case GN_SHAPE_MOVE: return get_lane(b, bits, lane);
   case GN_SHAPE_SELECT:
   case GN_SHAPE_LANE_SELECT:
      return get_lane(selects_first(machine, alu, lane) ? a : b, bits, lane);
   case GN_SHAPE_REDUCTION: return reduce(alu, a, b);
   case GN_SHAPE_CHOOSE: return get_lane(a, bits, get_lane(b, bits, lane) % lane_count(alu));
   case GN_SHAPE_FUSED:
      return gn_float_fused(bits, float_lane(a, bits, 0), float_lane(a, bits, 1),
                            float_lane(b, bits, lane), get_field(alu->op, GN_ALU_OP_ROUNDING));
   default: return apply(alu->op, bits, a, b, lane);
   }
}

/* Applies the output modifier, and narrows the result if the instruction shrinks. */
static uint64_t finish_lane(const gn_alu *alu, uint64_t value)
{
   const gn_alu_op_info *info = &gn_alu_ops[alu->op];
   unsigned bits = lane_bits(alu);
   if (info->float_output)
      value = gn_float_clamp(bits, value, alu->outmod);
   if (alu->shrink == GN_SHRINK_NONE)
      return value;
   if (!info->float_output)
      return narrow_integer(value, bits / 2, alu->outmod);
   bool directed = info->shape == GN_SHAPE_MOVE;
   return gn_float_convert(bits, bits / 2, value,
                           directed ? get_field(alu->op, GN_ALU_OP_ROUNDING) : GN_ROUND_EVEN);
}

/* Not inline, so that the short way does not pay for this one's stack frame under a sanitizer. */
__attribute__((noinline)) static gn_pending_write *
execute_general(const gn_machine *machine, const gn_alu *alu, gn_pending_write *pending)
{
   gn_quad a = read_source(machine, alu, 0), b = read_source(machine, alu, 1);
   gn_quad result = {0}, written = {0};
   unsigned bits = lane_bits(alu) / (alu->shrink == GN_SHRINK_NONE ? 1 : 2);
   unsigned first = alu->shrink == GN_SHRINK_HIGH ? lane_count(alu) : 0;
   for (unsigned lane = 0; lane < lane_count(alu); lane++) {
      if (!writes_lane(alu, lane))
         continue;
      fill_lane(&result, bits, first + lane,
                finish_lane(alu, compute_lane(machine, alu, &a, &b, lane)));
      fill_lane(&written, bits, first + lane, UINT64_MAX);
   }

   uint32_t *dest = machine->thread->registers[alu->dest].words;
   for (unsigned i = 0; i < GN_LANES; i++)
      *pending++ = (gn_pending_write){&dest[i], result.words[i], ~written.words[i]};
   return pending;
}

void gn_execute_alus(gn_machine *machine)
{
   const gn_alu *alus = machine->site.bundle->alus;
   unsigned count = machine->site.bundle->alu_count;
   gn_pending_write *end = machine->pending;
   for (unsigned i = 0; i < count; i++) {
      const gn_alu *alu = &alus[i];
      end = alu->plain ? execute_plain(machine, alu, end) : execute_general(machine, alu, end);
      if (i + 1 < count && gn_units[alu[1].unit].stage == gn_units[alu->unit].stage)
         continue;
      for (const gn_pending_write *write = machine->pending; write < end; write++)
         *write->word = (*write->word & write->kept_bits) | write->value;
      end = machine->pending;
   }
}
