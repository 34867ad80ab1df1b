/* The inexact rules neither rewrite an `exact` instruction nor look through one, and no step drops
 * the flag.
 *
 * Few inputs tell a float rule's two sides apart, so the first check runs nothing. What an exact
 * instruction computes is no business of the rules: they must do the same when there is nothing to
 * see.
 */
#include "fuzz/inputs.h"
#include "fuzz/oracles/oracle.h"
#include "ir/builder.h"
#include "ir/clone.h"

/* A copy with an `undef` in place of each exact instruction, if there is one. */
static void *hide_exact(const gn_turn *turn)
{
   if (turn->pass != &gn_pass_algebraic_inexact)
      return NULL;

   gn_shader *copy = gn_clone_shader(turn->scratch, turn->subject->shader, turn->scratch);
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

static void check_untouched(const gn_turn *turn, void *hidden)
{
   uint32_t due[GN_OP_COUNT] = {0}, made[GN_OP_COUNT] = {0};

   gn_run_pass(&gn_pass_algebraic_inexact, hidden, turn->scratch);
   count_operations(due, hidden);
   count_operations(made, turn->subject->shader);
   for (gn_op op = 0; op < GN_OP_COUNT; op++) {
      if (made[op] != due[op])
         gn_fail_rule(turn->scratch, "exactness/rewritten",
                      "the step leaves %u of `%s`, but %u if exact instructions are hidden from it",
                      made[op], gn_ops[op].name, due[op]);
   }
}

const gn_oracle gn_oracle_exact_untouched = {hide_exact, check_untouched};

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

/* A run on the first input, which tells what depends on no float but exact ones. */
static void *trace_exact(const gn_turn *turn)
{
   const gn_shader *shader = turn->subject->shader;
   const gn_reference *first = turn->references->items;

   if (!turn->thorough || !turn->pass || turn->references->count == 0 ||
       first->outcome != GN_FINISHED || !makes_exact_float(shader))
      return NULL;
   return gn_interpret_as(turn->scratch, shader, first->input, first->fuel_used,
                          GN_TRUST_ONLY_EXACT);
}

static void check_kept(const gn_turn *turn, void *trace)
{
   const gn_execution *before = trace;
   const gn_shader *shader = turn->subject->shader;
   const gn_memory *input = turn->references->items[0].input;
   gn_context *scratch = turn->scratch;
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

const gn_oracle gn_oracle_exact_kept = {trace_exact, check_kept};
