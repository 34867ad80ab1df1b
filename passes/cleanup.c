/* Runs copy-prop, fold, cse, remove-phis and dce until none has anything to do.
 *
 * One walk applies all their rules, and meets a value only after its operands, so a chain of any
 * length in which one rule enables the next settles at once. Only a phi on a cycle is met before
 * its operands, so only the removal of one calls for another round. Dead code hinders no rule, and
 * goes last.
 */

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
   if (instr->op == GN_OP_MOV)
      return gn_copy_rule(function, instr, NULL);

   uint32_t index_count = function->index_count;
   gn_instr *value = gn_fold_rule(function, instr, NULL);
   bool has_been_seen = value != instr && value->index < index_count;
   return has_been_seen ? value : gn_cse_rule(function, value, table);
}

static bool has_trivial_phi(gn_function *function)
{
   gn_foreach_block(block, function) {
      gn_foreach_phi(phi, block) {
         if (gn_phi_rule(function, phi, NULL) != phi)
            return true;
      }
   }
   return false;
}

static bool clean_up(gn_function *function, gn_context *scratch)
{
   bool progress = false, again = true;
   for (unsigned round = 0; again && round < MAX_ROUNDS; round++) {
      gn_context *working = gn_context_create(scratch);
      progress |= gn_simplify(function, all_rules, gn_value_table_create(working, function));
      again = gn_remove_redundant_phis(function, working) || has_trivial_phi(function);
      progress |= again;
      gn_free(working);
   }
   return gn_pass_dce.run(function, scratch) || progress;
}

const gn_pass gn_pass_cleanup = {
   .name = "cleanup",
   .summary = "Run copy-prop, fold, cse, remove-phis and dce to a fixed point",
   .run = clean_up,
   .keeps = GN_ANALYSIS_DOMINANCE,
};
