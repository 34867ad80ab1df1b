/* Replaces each mov by its operand. */

#include "passes/pass.h"
#include "passes/simplify.h"

gn_instr *gn_copy_rule(gn_function *function, gn_instr *instr, void *data)
{
   (void)function, (void)data;
   return instr->op == GN_OP_MOV ? gn_operand(instr, 0) : instr;
}

static bool propagate_copies(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   return gn_simplify(function, gn_copy_rule, NULL);
}

const gn_pass gn_pass_copy_prop = {
   .name = "copy-prop",
   .summary = "Replace each mov by its operand",
   .run = propagate_copies,
   .keeps = GN_ANALYSIS_DOMINANCE,
};
