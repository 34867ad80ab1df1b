#include "fuzz/export/floats.h"

#include <math.h>
#include <xxhash.h>

#include "ir/evaluate.h"

/* What a table function is taken to be off by, in units of the last place. */
#define TABLE_ERROR 4

/* An operation on one lane. */
typedef struct {
   const gn_instr *instr;
   unsigned source_bits;
   double a, b, result; /* those that are not floats are 0 */
} lane_values;

static double last_place(unsigned bits)
{
   return bits == 16 ? 0x1p-10 : 0x1p-23;
}

static bool is_denormal(unsigned bits, double value)
{
   return value != 0 && fabs(value) < (bits == 16 ? 0x1p-14 : 0x1p-126);
}

static double rounded(unsigned bits, double value)
{
   return gn_float_decode(bits, gn_float_encode(bits, value));
}

static double float_operand(const gn_event *event, uint32_t position, unsigned lane)
{
   if (!gn_op_is(event->instr->op, GN_READS_FLOAT) || position >= event->instr->operand_count)
      return 0;
   const gn_use *use = &event->instr->operands[position];
   return gn_float_decode(use->value->type.bits,
                          event->values[use->value->index].bits.lanes[use->swizzle[lane]]);
}

bool gn_is_table_function(gn_op op)
{
   return op >= GN_OP_FRCP && op <= GN_OP_FCOSPI;
}

static bool is_unknown(const lane_values *v)
{
   unsigned bits = v->instr->type.bits;
   if (is_denormal(v->source_bits, v->a) || is_denormal(v->source_bits, v->b) ||
       is_denormal(bits, v->result) || isnan(v->result))
      return true;

   switch (v->instr->op) {
   case GN_OP_F2I: return !(v->a >= -ldexp(0.5, (int)bits) && v->a < ldexp(0.5, (int)bits));
   case GN_OP_F2U: return !(v->a >= 0 && v->a < ldexp(1, (int)bits));
   case GN_OP_FMIN:
   case GN_OP_FMAX: return v->a == v->b && !signbit(v->a) != !signbit(v->b);
   case GN_OP_FSAT: return isnan(v->a) || (v->a == 0 && signbit(v->a));
   default: return gn_is_table_function(v->instr->op) && !(isfinite(v->a) && isfinite(v->result));
   }
}

/* A product may keep extra bits if it reaches a sum in the same bundle. */
static bool may_reach_a_sum(const gn_instr *product)
{
   gn_foreach_use(use, product) {
      gn_op op = gn_use_instr(use)->op;
      if (op == GN_OP_FADD || op == GN_OP_FNEG || op == GN_OP_FABS ||
          (!gn_op_is(op, GN_READS_FLOAT) && op != GN_OP_STORE && op != GN_OP_PRINT))
         return true;
   }
   return false;
}

/* How far the result may be off, or NAN if nothing is known of it. */
static double error_of(const lane_values *v)
{
   gn_op op = v->instr->op;
   double unit = last_place(v->instr->type.bits);
   if (is_unknown(v))
      return NAN;
   /* These err by as much near a zero as elsewhere. */
   if (op == GN_OP_FLOG2 || op == GN_OP_FSINPI || op == GN_OP_FCOSPI)
      return TABLE_ERROR * unit * fmax(1, fabs(v->result));
   if (gn_is_table_function(op))
      return TABLE_ERROR * unit * fabs(v->result);
   if (op == GN_OP_FMUL && v->a * v->b != v->result && may_reach_a_sum(v->instr))
      return unit * fabs(v->result);
   return 0;
}

/* A dot product is exact in any order if the sum of any of its terms is. */
static double error_of_dot(const gn_event *event, lane_values v)
{
   unsigned count = v.instr->variant;
   double terms[GN_MAX_LANES], size = 0;
   for (unsigned lane = 0; lane < count; lane++) {
      v.a = float_operand(event, 0, lane);
      v.b = float_operand(event, 1, lane);
      terms[lane] = v.a * v.b;
      size += fabs(terms[lane]);
      if (is_unknown(&v) || is_denormal(v.source_bits, terms[lane]))
         return NAN;
   }
   for (unsigned chosen = 1; chosen < 1U << count; chosen++) {
      double sum = 0;
      for (unsigned lane = 0; lane < count; lane++)
         sum += chosen >> lane & 1 ? terms[lane] : 0;
      if (rounded(v.source_bits, sum) != sum)
         return count * last_place(v.source_bits) * size;
   }
   return 0;
}

static bool goes_up(const gn_float_model *model, const gn_instr *instr, unsigned lane)
{
   uint32_t key = instr->index * GN_MAX_LANES + lane;
   return model->trial <= 2 ? model->trial == 1 : XXH32(&key, sizeof(key), model->trial) & 1;
}

void gn_disturb_floats(gn_float_model *model, const gn_event *event)
{
   const gn_instr *instr = event->instr;
   if (!gn_op_is(instr->op, GN_READS_FLOAT))
      return;

   gn_run_value *result = &event->values[instr->index];
   for (unsigned lane = 0; lane < instr->type.lanes; lane++) {
      uint64_t *bits = &result->bits.lanes[lane];
      lane_values v = {
         instr, gn_operand(instr, 0)->type.bits, float_operand(event, 0, lane),
         float_operand(event, 1, lane),
         gn_op_is(instr->op, GN_MAKES_FLOAT) ? gn_float_decode(instr->type.bits, *bits) : 0};
      double error = instr->op == GN_OP_FDOT ? error_of_dot(event, v) : error_of(&v);
      if (!isfinite(error)) {
         result->undefined |= 1U << lane;
      } else if (error > 0) {
         model->met_inexact = true;
         if (model->trial > 0)
            *bits = gn_float_encode(instr->type.bits,
                                    v.result + (goes_up(model, instr, lane) ? error : -error));
      }
   }
}

/* ---- SPIR-V ---- */

/* Unless asked, Vulkan may flush denormals, and need not keep NaNs, infinities or the sign of 0. */
static bool is_ordinary(unsigned bits, double value)
{
   return isfinite(value) && !is_denormal(bits, value) && !(value == 0 && signbit(value));
}

static bool is_ordinary_dot(const gn_event *event)
{
   unsigned bits = event->instr->type.bits;
   double sum = 0;
   for (unsigned lane = 0; lane < event->instr->variant; lane++) {
      double a = float_operand(event, 0, lane), b = float_operand(event, 1, lane);
      double product = rounded(bits, a * b);
      sum = rounded(bits, sum + product);
      if (!is_ordinary(bits, a) || !is_ordinary(bits, b) || !is_ordinary(bits, product) ||
          !is_ordinary(bits, sum))
         return false;
   }
   return true;
}

/* A conversion to 16 bits may round either way. */
static bool rounds_to_half(const gn_event *event, unsigned lane, double result)
{
   const gn_instr *instr = event->instr;
   const gn_use *use = &instr->operands[0];
   if (instr->type.bits != 16 || !gn_source_widths(gn_ops[instr->op].operands[0]))
      return false;
   uint64_t source = event->values[use->value->index].bits.lanes[use->swizzle[lane]];
   return result !=
          gn_float_decode(32, gn_evaluate(instr->op, 32, use->value->type.bits, source, 0, 0));
}

static bool is_open_in_spirv(const gn_event *event, unsigned lane)
{
   const gn_instr *instr = event->instr;
   unsigned bits = instr->type.bits, source_bits = gn_operand(instr, 0)->type.bits;
   if (instr->op == GN_OP_FDOT)
      return !is_ordinary_dot(event);
   if (!is_ordinary(source_bits, float_operand(event, 0, lane)) ||
       !is_ordinary(source_bits, float_operand(event, 1, lane)))
      return true;
   if (!gn_op_is(instr->op, GN_MAKES_FLOAT))
      return false;
   double result = gn_float_decode(bits, event->values[instr->index].bits.lanes[lane]);
   return !is_ordinary(bits, result) || rounds_to_half(event, lane, result);
}

unsigned gn_lanes_open_in_spirv(const gn_event *event)
{
   gn_op op = event->instr->op;
   unsigned open = 0;
   if (!gn_op_is(op, GN_READS_FLOAT | GN_MAKES_FLOAT) || op == GN_OP_FNEG || op == GN_OP_FABS)
      return 0;
   for (unsigned lane = 0; lane < event->instr->type.lanes; lane++)
      open |= (unsigned)is_open_in_spirv(event, lane) << lane;
   return open;
}
