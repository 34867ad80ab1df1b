/* What a pass tells its caller is true. A pass that does nothing keeps a program's meaning, so no
 * other oracle would miss its work. */
#include "fuzz/oracles/oracle.h"
#include "ir/analysis/loops.h"
#include "ir/clone.h"

/* Returns whether a function is as promised. */
typedef bool promise(gn_function *function, gn_context *scratch);

static bool has_no_phi(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   gn_foreach_block(block, function) {
      if (block->first && block->first->op == GN_OP_PHI)
         return false;
   }
   return true;
}

static bool is_alone(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   return function == function->shader->main;
}

static bool has_only_arrays(gn_function *function, gn_context *scratch)
{
   bool *indexed = gn_array(scratch, bool, function->register_count);

   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (instr->op == GN_OP_READ_AT || instr->op == GN_OP_WRITE_AT)
            indexed[instr->immediate] = true;
      }
   }
   for (uint32_t reg = 0; reg < function->register_count; reg++) {
      if (function->registers[reg].length == 1 && !indexed[reg])
         return false;
   }
   return true;
}

static bool uses_every_value(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (!instr->uses && !gn_op_is(instr->op, GN_EFFECT))
            return false;
      }
   }
   return true;
}

static bool returns_last(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   for (uint32_t block = 0; block + 1 < function->graph->block_count; block++) {
      if (gn_successor_count(function->graph, block) == 0)
         return false;
   }
   return true;
}

static bool has_closed_loops(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   const gn_loops *loops = gn_loops_of(function);
   const gn_dominance *dominance = gn_dominance_of(function);

   gn_foreach_block(block, function) {
      uint32_t loop = loops->loop_of[block->index];
      gn_foreach_instr(instr, block) {
         gn_foreach_use(use, instr) {
            uint32_t place = gn_use_block(function, use);
            if (loop != GN_NONE && gn_is_reachable(dominance, place) &&
                !gn_loop_holds(loops, loop, place))
               return false;
         }
      }
   }
   return true;
}

static const struct {
   const gn_pass *pass;
   promise *holds;
   const char *rule, *breach;
} promises[] = {
   {&gn_pass_dce, uses_every_value, "promise/dead-code", "has a value that nothing uses"},
   {&gn_pass_to_ssa, has_only_arrays, "promise/register", "has a register that is no array"},
   {&gn_pass_from_ssa, has_no_phi, "promise/phi", "has a phi"},
   {&gn_pass_inline, is_alone, "promise/function", "is left beside main"},
   {&gn_pass_lower_returns, returns_last, "promise/return", "returns ahead of its last block"},
   {&gn_pass_loop_closed_ssa, has_closed_loops, "promise/open-loop",
    "uses a value outside its loop"},
};

/* A pass that only makes code better promises no form. */
static void check_form(const gn_pass *pass, const gn_shader *shader, gn_context *scratch)
{
   for (size_t i = 0; i < GN_COUNT_OF(promises); i++) {
      if (promises[i].pass != pass)
         continue;
      /* The next step must find only the analyses that this one left. */
      gn_shader *copy = gn_clone_shader(scratch, shader, scratch);
      gn_foreach_function(function, copy) {
         if (!promises[i].holds(function, scratch))
            gn_fail_rule(scratch, promises[i].rule, "the function %s %s", function->name,
                         promises[i].breach);
      }
   }
}

static void check_register_limit(const gn_program *program, uint32_t limit)
{
   if (limit && program->work_registers > GN_MAX(limit, GN_MOST_FILL_REGISTERS))
      gn_fail_rule(program, "promise/register-limit",
                   "the code has %u registers, for a limit of %u", program->work_registers, limit);
}

static void check(const gn_turn *turn, void *prepared)
{
   const char *changed_part = gn_differing_part(turn->before, turn->after);

   (void)prepared;
   check_form(turn->pass, turn->subject->shader, turn->scratch);
   if (turn->product.program)
      check_register_limit(turn->product.program, turn->step.option);
   if (turn->product.claims_no_change && changed_part)
      gn_fail_rule(turn->scratch, "promise/no-change",
                   "the pass reports no change, but the program's %s are not what they were",
                   changed_part);
}

const gn_oracle gn_oracle_promises = {.check = check};
