/* Rewrites each a - b as a + -b, as for a GPU that cannot subtract. See docs/extending.md. */
#include "ir/builder.h"
#include "passes/own.h"

/* The lanes that an operand reads, as a value of their own. */
static gn_instr *build_operand(gn_builder *builder, const gn_instr *instr, uint32_t position)
{
   const gn_use *use = &instr->operands[position];
   return gn_build_swizzle(builder, use->value, use->swizzle, instr->type.lanes);
}

static void lower(gn_function *function, gn_instr *instr)
{
   gn_builder builder = gn_before(function, instr);
   gn_instr *a = build_operand(&builder, instr, 0);
   gn_instr *b = build_operand(&builder, instr, 1);
   gn_instr *negated = gn_build(&builder, GN_OP_INEG, b, NULL, NULL);
   gn_instr_replace(instr, gn_build(&builder, GN_OP_IADD, a, negated, NULL));
}

static bool lower_subtractions(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   bool progress = false;

   gn_foreach_block(block, function) {
      gn_foreach_instr_safe(instr, block) {
         if (instr->op == GN_OP_ISUB) {
            lower(function, instr);
            progress = true;
         }
      }
   }
   return progress;
}

const gn_pass gn_pass_own = {
   .name = "lower-isub",
   .summary = "Rewrite each subtraction as an addition",
   .run = lower_subtractions,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
