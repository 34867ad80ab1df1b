/* Removes instructions whose results are never needed.
 *
 * Marks backwards from effects, so a cycle of phis that only feed each other is removed too.
 */

#include "passes/pass.h"

typedef struct {
   bool *needed;     /* by index */
   gn_instr **stack; /* needed, with operands yet to be marked */
   uint32_t depth;
} marking;

static void need(marking *marks, gn_instr *instr)
{
   if (!marks->needed[instr->index]) {
      marks->needed[instr->index] = true;
      marks->stack[marks->depth++] = instr;
   }
}

static bool *mark_needed(gn_function *function, gn_context *scratch)
{
   marking marks = {.needed = gn_array(scratch, bool, function->index_count),
                    .stack = gn_array_unset(scratch, gn_instr *, function->index_count)};
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (gn_op_is(instr->op, GN_EFFECT))
            need(&marks, instr);
      }
      while (marks.depth) {
         gn_instr *user = marks.stack[--marks.depth];
         gn_foreach_operand(use, user)
            need(&marks, use->value);
      }
   }
   return marks.needed;
}

static bool remove_dead_code(gn_function *function, gn_context *scratch)
{
   const bool *needed = mark_needed(function, scratch);
   bool progress = false;

   gn_foreach_block(block, function) {
      gn_foreach_instr_safe(instr, block) {
         if (!needed[instr->index]) {
            gn_instr_remove(instr);
            progress = true;
         }
      }
   }
   return progress;
}

const gn_pass gn_pass_dce = {
   .name = "dce",
   .summary = "Remove instructions whose results are never needed",
   .run = remove_dead_code,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
