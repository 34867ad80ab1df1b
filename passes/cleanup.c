/* Runs the exact optimisations until none has anything to do.
 *
 * One walk applies the rules of copy-prop, fold, algebraic, cse and remove-phis. It meets a value
 * only after its operands, so a chain of any length in which one rule enables the next settles at
 * once. Only a phi on a cycle is met before its operands. Dead code hinders no rule. So only the
 * removal of such a phi, of a variable or of control flow calls for another round.
 */

#include "passes/dead_flow.h"
#include "passes/pass.h"
#include "passes/simplify.h"

/* A program can be built to free one loop's phi in each round. This keeps its cost linear. */
enum {
   MAX_ROUNDS = 8
};

static gn_instr *all_rules(gn_function *function, gn_instr *instr, void *table)
{
   if (instr->op == GN_OP_PHI)
      return gn_phi_rule(function, instr, NULL);

   gn_instr *value = instr;
   if (instr->operand_count && gn_op_is(instr->op, GN_ALU | GN_STEADY)) {
      value = gn_copy_rule(function, instr, NULL);
      if (value == instr)
         value = gn_fold_rule(function, instr, NULL);
      if (value == instr)
         value = gn_algebraic_rule(function, instr, NULL);
   }
   return value == instr ? gn_cse_rule(function, instr, table) : value;
}

static bool apply_rules(gn_function *function, gn_context *scratch)
{
   return gn_simplify(function, all_rules, gn_value_table_create(scratch, function));
}

static const gn_pass rules = {
   .run = apply_rules,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};

/* Joining blocks alone would call for another round, and makes no code smaller. */
static const gn_pass dead_branches = {.run = gn_remove_dead_branches};

static const struct {
   const gn_pass *pass;
   bool enables_earlier;
} steps[] = {
   {&rules, false},
   {&gn_pass_remove_phis, true},
   {&gn_pass_dce, false},
   {&gn_pass_vars_to_ssa, true},
   {&gn_pass_remove_variables, true},
   {&dead_branches, true},
};

static bool clean_up(gn_shader *shader, gn_context *scratch)
{
   bool progress = false, again = true;
   for (unsigned round = 0; again && round < MAX_ROUNDS; round++) {
      again = false;
      for (size_t i = 0; i < GN_COUNT_OF(steps); i++) {
         bool changed = gn_run_pass(steps[i].pass, shader, scratch);
         progress |= changed;
         again |= changed && steps[i].enables_earlier;
      }
   }
   return progress;
}

const gn_pass gn_pass_cleanup = {
   .name = "cleanup",
   .summary = "Run the exact optimisations to a fixed point",
   .run_on_shader = clean_up,
};
