/* Evaluates operations on constants, and loads of constant data at a constant index. */

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "passes/pass.h"
#include "passes/simplify.h"

static gn_lanes evaluate(const gn_instr *instr)
{
   gn_lanes values[GN_MAX_LANES];
   const gn_lanes *operands[GN_MAX_LANES] = {0};
   gn_foreach_operand(use, instr) {
      values[use->position] = gn_const_lanes(use->value);
      operands[use->position] = &values[use->position];
   }
   return gn_evaluate_instr(instr, operands);
}

/* Returns false if the load is out of range. */
static bool load_data(const gn_shader *shader, const gn_instr *load, gn_lanes *value)
{
   uint64_t bits = load->type.bits, at = gn_const_value(gn_operand(load, 0)) * bits;
   if (at + load->type.lanes * bits > shader->constant_words * 32ull)
      return false;
   for (unsigned lane = 0; lane < load->type.lanes; lane++, at += bits) {
      const uint32_t *words = &shader->constant_data[at / 32];
      value->lanes[lane] =
         bits == 64 ? (uint64_t)words[1] << 32 | words[0] : *words >> at % 32 & gn_lane_mask(bits);
   }
   return true;
}

static gn_instr *fold_constants(gn_function *function, gn_instr *instr)
{
   gn_lanes value = {0};
   if (instr->op != GN_OP_LOAD_DATA)
      value = evaluate(instr);
   else if (!load_data(function->shader, instr, &value))
      return instr;
   gn_builder builder = gn_before(function, instr);
   gn_instr *constant = gn_build_lanes(&builder, instr->type, &value);
   gn_instr_set_name(constant, instr->name);
   return constant;
}

gn_instr *gn_fold_rule(gn_function *function, gn_instr *instr, void *data)
{
   (void)data;
   if (!gn_op_is(instr->op, GN_ALU) && instr->op != GN_OP_LOAD_DATA)
      return instr;
   gn_foreach_operand(use, instr) {
      if (use->value->op != GN_OP_CONST)
         return instr;
   }

   return fold_constants(function, instr);
}

static bool fold(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   return gn_simplify(function, gn_fold_rule, NULL);
}

const gn_pass gn_pass_fold = {
   .name = "fold",
   .summary = "Evaluate operations on constants",
   .run = fold,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
