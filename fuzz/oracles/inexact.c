/* A rule may rewrite only a tree of ALU instructions of which none is `exact` and at least one
 * makes a float. So the comparison of an exact sum, say, stays known whatever its operands are.
 *
 * The step changes neither control flow nor stores, so the two logs agree entry by entry.
 */
#include "fuzz/oracles/inexact.h"

#include "ir/clone.h"

typedef struct {
   gn_context *scratch;
   bool *touchable; /* by index */
   GN_VECTOR(gn_instr *) found;
} search;

static void add(search *s, gn_instr *instr)
{
   if (gn_op_is(instr->op, GN_ALU) && !instr->exact && !s->touchable[instr->index]) {
      s->touchable[instr->index] = true;
      gn_push(s->scratch, &s->found, instr);
   }
}

/* Goes up from what makes a float to every possible root, and then down to the leaves. */
static bool mark_function(gn_function *function, gn_context *scratch)
{
   search s = {.scratch = scratch, .touchable = gn_array(scratch, bool, function->index_count)};

   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (gn_op_is(instr->op, GN_MAKES_FLOAT))
            add(&s, instr);
      }
   }
   for (uint32_t i = 0; i < s.found.count; i++) {
      gn_foreach_use(use, s.found.items[i])
         add(&s, gn_use_instr(use));
   }
   for (uint32_t i = 0; i < s.found.count; i++) {
      gn_foreach_operand(use, s.found.items[i])
         add(&s, use->value);
   }
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block)
         instr->exact = gn_op_is(instr->op, GN_ALU) && !s.touchable[instr->index];
   }
   return s.found.count > 0;
}

gn_shader *gn_mark_untouchable(void *owner, const gn_shader *shader, gn_context *scratch)
{
   gn_shader *copy = gn_clone_shader(owner, shader, scratch);
   bool any = false;

   gn_foreach_function(function, copy)
      any |= mark_function(function, scratch);
   return any ? copy : NULL;
}

void gn_check_inexact(const gn_reference *reference, const gn_shader *marked,
                      const gn_shader *shader, gn_context *scratch)
{
   const gn_execution *known =
      gn_interpret_as(scratch, marked, reference->input, reference->fuel_used, GN_DOUBT_INEXACT);
   const gn_execution *run = gn_interpret(scratch, shader, reference->input, reference->fuel_used);

   for (uint32_t i = 0; i < GN_MIN(known->stores.count, run->stores.count); i++) {
      gn_store due = known->stores.items[i], made = run->stores.items[i];
      if (made.buffer != due.buffer || made.index != due.index ||
          (made.value & due.mask) != due.value)
         gn_fail_rule(scratch, "inexact/stores",
                      "input %u: word %u of buffer %u gets 0x%x, where word %u of buffer %u must "
                      "get 0x%x however floats are rounded",
                      reference->number, made.index, made.buffer, made.value, due.index, due.buffer,
                      due.value);
   }
   if (known->outcome == GN_USED_UNDEFINED
          ? run->stores.count < known->stores.count
          : run->stores.count != known->stores.count || run->outcome != known->outcome)
      gn_fail_rule(scratch, "inexact/path",
                   "input %u: the program takes another path, though no unknown value chooses it",
                   reference->number);
}
