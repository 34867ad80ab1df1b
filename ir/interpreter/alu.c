#include <math.h>

#include "ir/evaluate.h"
#include "ir/interpreter/machine.h"

enum {
   LARGEST_SAFE_FLOAT = 32
};

static bool reads_undefined(const frame *f, const gn_instr *instr, uint32_t position, unsigned lane)
{
   return operand(f, instr, position)->undefined >> instr->operands[position].swizzle[lane] & 1;
}

static bool is_undefined(const frame *f, const gn_instr *instr, unsigned lane)
{
   if (instr->op == GN_OP_VEC)
      return reads_undefined(f, instr, lane, 0);
   if (instr->op == GN_OP_SELECT) {
      bool truth = operand(f, instr, 0)->bits.lanes[instr->operands[0].swizzle[lane]];
      return reads_undefined(f, instr, 0, lane) || reads_undefined(f, instr, truth ? 1 : 2, lane);
   }
   unsigned end = gn_op_is(instr->op, GN_REDUCES) ? instr->variant : lane + 1;
   for (; lane < end; lane++) {
      for (uint32_t i = 0; i < instr->operand_count; i++) {
         if (reads_undefined(f, instr, i, lane))
            return true;
      }
   }
   return false;
}

static bool is_safe(unsigned bits, uint64_t encoding)
{
   double size = fabs(gn_float_decode(bits, encoding));
   return size >= 1 && size <= LARGEST_SAFE_FLOAT && size == floor(size);
}

static bool is_doubtful(const frame *f, const gn_instr *instr, const value *result, unsigned lane)
{
   if (gn_op_is(instr->op, GN_MAKES_FLOAT) && !is_safe(instr->type.bits, result->bits.lanes[lane]))
      return true;
   unsigned end = gn_op_is(instr->op, GN_REDUCES) ? instr->variant : lane + 1;
   for (; gn_op_is(instr->op, GN_READS_FLOAT) && lane < end; lane++) {
      gn_foreach_operand(use, instr) {
         if (!is_safe(use->value->type.bits,
                      operand(f, instr, use->position)->bits.lanes[use->swizzle[lane]]))
            return true;
      }
   }
   return false;
}

static uint64_t first_lane(const frame *f, const gn_instr *instr, uint32_t position)
{
   return operand(f, instr, position)->bits.lanes[instr->operands[position].swizzle[0]];
}

static void compute_lanes(const frame *f, const gn_instr *instr, value *result)
{
   const gn_lanes *operands[GN_MAX_LANES] = {0};
   for (uint32_t i = 0; i < instr->operand_count; i++)
      operands[i] = &operand(f, instr, i)->bits;
   result->bits = gn_evaluate_instr(instr, operands);
}

/* The usual case, and much quicker. An operand that it lacks is taken to be the last. */
static uint64_t compute_scalar(const frame *f, const gn_instr *instr)
{
   uint32_t last = instr->operand_count - 1;
   return gn_evaluate(instr->op, instr->type.bits, gn_operand(instr, last)->type.bits,
                      first_lane(f, instr, 0), first_lane(f, instr, GN_MIN(1, last)),
                      first_lane(f, instr, last));
}

void gn_interpret_alu(const machine *m, const frame *f, const gn_instr *instr, value *result)
{
   unsigned suspect = 0;
   for (uint32_t i = 0; i < instr->operand_count; i++)
      suspect |= operand(f, instr, i)->undefined;
   if (instr->type.lanes == 1 && !gn_op_is(instr->op, GN_REDUCES | GN_VARIADIC))
      result->bits.lanes[0] = compute_scalar(f, instr);
   else
      compute_lanes(f, instr, result);
   result->undefined = 0;
   for (unsigned lane = 0; suspect && lane < instr->type.lanes; lane++)
      result->undefined |= (unsigned)is_undefined(f, instr, lane) << lane;
   if (!m->unknown || instr->exact)
      return;
   for (unsigned lane = 0; lane < instr->type.lanes; lane++)
      result->undefined |=
         (unsigned)(m->mode == GN_DOUBT_INEXACT ? is_doubtful(f, instr, result, lane)
                                                : gn_op_is(instr->op, GN_MAKES_FLOAT))
         << lane;
}
