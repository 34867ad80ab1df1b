/* Few inputs tell a float rule's two sides apart, so the first check runs nothing. What an exact
 * instruction computes is no business of the rules: they must do the same when there is nothing to
 * see.
 */
#include "fuzz/oracles/exactness.h"

#include "fuzz/inputs.h"
#include "ir/builder.h"
#include "ir/clone.h"
#include "passes/pass.h"

gn_shader *gn_hide_exact(void *owner, const gn_shader *shader, gn_context *scratch)
{
   gn_shader *copy = gn_clone_shader(owner, shader, scratch);
   bool any = false;

   gn_foreach_function(function, copy) {
      gn_foreach_block(block, function) {
         gn_foreach_instr_safe(instr, block) {
            if (!instr->exact)
               continue;
            gn_builder builder = gn_before(function, instr);
            gn_instr_replace(instr, gn_build_undef(&builder, instr->type));
            any = true;
         }
      }
   }
   return any ? copy : NULL;
}

static void count_operations(uint32_t counts[GN_OP_COUNT], const gn_shader *shader)
{
   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block)
            counts[instr->exact ? GN_OP_UNDEF : instr->op]++;
      }
   }
}

void gn_check_exactness(gn_shader *hidden, const gn_shader *shader, gn_context *scratch)
{
   uint32_t due[GN_OP_COUNT] = {0}, made[GN_OP_COUNT] = {0};

   gn_run_pass(&gn_pass_algebraic_inexact, hidden, scratch);
   count_operations(due, hidden);
   count_operations(made, shader);
   for (gn_op op = 0; op < GN_OP_COUNT; op++) {
      if (made[op] != due[op])
         gn_fail_rule(scratch, "exactness/rewritten",
                      "the step leaves %u of `%s`, but %u if exact instructions are hidden from it",
                      made[op], gn_ops[op].name, due[op]);
   }
}

static bool makes_exact_float(const gn_shader *shader)
{
   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block) {
            if (instr->exact && gn_op_is(instr->op, GN_MAKES_FLOAT))
               return true;
         }
      }
   }
   return false;
}

gn_execution *gn_trace_exact(void *owner, const gn_shader *shader, const gn_reference *reference)
{
   if (reference->outcome != GN_FINISHED || !makes_exact_float(shader))
      return NULL;
   return gn_interpret_as(owner, shader, reference->input, reference->fuel_used,
                          GN_TRUST_ONLY_EXACT);
}

void gn_check_exact_kept(const gn_execution *before, const gn_shader *shader,
                         const gn_memory *input, gn_context *scratch)
{
   uint64_t fuel = before->fuel_used + gn_fuel_for_shader(shader);
   const gn_execution *after = gn_interpret_as(scratch, shader, input, fuel, GN_TRUST_ONLY_EXACT);

   for (uint32_t i = 0; i < GN_MIN(before->stores.count, after->stores.count); i++) {
      gn_store due = before->stores.items[i], made = after->stores.items[i];
      /* Stores to different words may change places, and then the logs do not pair up. */
      if (made.buffer != due.buffer || made.index != due.index)
         return;
      if (due.mask && !made.mask)
         gn_fail_rule(scratch, "exactness/dropped",
                      "word %u of buffer %u now depends on a float that is not exact", due.index,
                      due.buffer);
   }
   if (before->outcome == GN_FINISHED && after->outcome == GN_USED_UNDEFINED)
      gn_fail_rule(scratch, "exactness/dropped",
                   "a branch or an index now depends on a float that is not exact");
}
