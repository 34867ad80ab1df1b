/* Merges chains of additions and multiplications by constants.
 *
 *    (x + a) + b      =  x + (a + b)
 *    (x + a) * m + b  =  x * m + (a * m + b)
 *    (x * m) * n      =  x * (m * n)
 *
 * The inner operation is dissolved only if every user can absorb it. So an instruction is always
 * saved, and x merely takes its place in a register. New constants must be inline ones, because
 * any other costs more than an instruction.
 */
#include "backend/compile/prepare.h"

static void set_constant(gn_function *function, gn_instr *instr, uint32_t constant)
{
   gn_builder builder = gn_before(function, instr);
   gn_use_set(&instr->operands[1], gn_build_word(&builder, constant));
}

static bool absorbs_term(const gn_instr *user, uint32_t term)
{
   return mir_has_constant(user, GN_OP_IADD) && mir_fits_inline(mir_constant_of(user) + term);
}

static bool passes_term_on(const gn_instr *user, uint32_t term)
{
   if (!mir_has_constant(user, GN_OP_IMUL))
      return false;
   gn_foreach_use(use, user) {
      if (!absorbs_term(gn_use_instr(use), term * mir_constant_of(user)))
         return false;
   }
   return true;
}

static void dissolve_sum(gn_function *function, gn_instr *sum)
{
   uint32_t term = mir_constant_of(sum);

   gn_foreach_use(use, sum) {
      const gn_instr *user = gn_use_instr(use);
      if (!absorbs_term(user, term) && !passes_term_on(user, term) && !mir_folds_into_address(use))
         return;
   }
   gn_foreach_use_safe(use, sum) {
      gn_instr *user = gn_use_instr(use);
      if (user->op == GN_OP_IADD) {
         set_constant(function, user, mir_constant_of(user) + term);
      } else if (user->op == GN_OP_IMUL) {
         gn_foreach_use(outer_use, user) {
            gn_instr *outer = gn_use_instr(outer_use);
            set_constant(function, outer, mir_constant_of(outer) + term * mir_constant_of(user));
         }
      } else {
         continue; /* selection folds it */
      }
      gn_use_set(use, gn_operand(sum, 0));
   }
   if (!sum->uses)
      gn_instr_remove(sum);
}

static void dissolve_product(gn_function *function, gn_instr *product)
{
   uint32_t factor = mir_constant_of(product);

   gn_foreach_use(use, product) {
      const gn_instr *user = gn_use_instr(use);
      if (!mir_has_constant(user, GN_OP_IMUL) || !mir_fits_inline(mir_constant_of(user) * factor))
         return;
   }
   gn_foreach_use(use, product) {
      gn_instr *user = gn_use_instr(use);
      set_constant(function, user, mir_constant_of(user) * factor);
   }
   gn_instr_replace(product, gn_operand(product, 0));
}

static void dissolve_each(gn_function *function, gn_op op,
                          void (*dissolve)(gn_function *, gn_instr *))
{
   const gn_dominance *dominance = gn_dominance_of(function);

   GN_FOREACH_IN_SPAN(block, dominance->order, dominance->reachable_count)
   {
      gn_foreach_instr_safe(instr, function->blocks[block]) {
         if (mir_has_constant(instr, op))
            dissolve(function, instr);
      }
   }
}

void gn_mir_reassociate(gn_function *function)
{
   dissolve_each(function, GN_OP_IADD, dissolve_sum);
   dissolve_each(function, GN_OP_IMUL, dissolve_product);
}
