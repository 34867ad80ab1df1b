/* The trivial structure: one loop around one dispatch on the number of the next block.
 *
 * No block but the entry then dominates another, so first every value that crosses from block to
 * block is passed along in phis. Each value that is live at once with the others then has a phi at
 * the head of the loop, with an operand for every block. That product is the size of the result.
 */
#include "ir/builder.h"
#include "passes/pass.h"
#include "passes/structurizer/apply.h"
#include "passes/structurizer/plan.h"

enum {
   MOST_OPERANDS = 1 << 23
};

typedef struct {
   const gn_instr *value;
   gn_instr *phi;
   uint32_t count; /* of all that its block has had */
} stand_in;

typedef struct {
   gn_function *function;
   gn_context *scratch;
   stand_in *stand_ins; /* by block */
   GN_VECTOR(gn_use *) uses;
} localiser;

static gn_instr *value_in(localiser *l, gn_instr *value, uint32_t block)
{
   /* An unreachable block is about to go, with whatever it uses. */
   if (block == value->block->index || !gn_is_reachable(gn_dominance_of(l->function), block))
      return value;
   stand_in *here = &l->stand_ins[block];
   if (here->value != value) {
      if (++here->count > MOST_OPERANDS / l->function->graph->block_count)
         gn_fail(l->scratch, GN_OVER_LIMIT, "the live values times the blocks are more than %u",
                 MOST_OPERANDS);
      here->value = value;
      here->phi = gn_build_phi(l->function, l->function->blocks[block], value->type);
      gn_instr_set_name(here->phi, value->name);
      gn_foreach_operand(use, here->phi)
         gn_push(l->scratch, &l->uses, use);
   }
   return here->phi;
}

static void pass_along_in_phis(localiser *l, gn_instr *value)
{
   gn_foreach_use(use, value)
      gn_push(l->scratch, &l->uses, use);
   while (l->uses.count > 0) {
      gn_use *use = gn_pop(&l->uses);
      gn_use_set(use, value_in(l, value, gn_use_block(l->function, use)));
   }
}

static bool dispatch(gn_function *function, gn_context *scratch)
{
   uint32_t count = function->graph->block_count, first_new = function->index_count;
   localiser l = {function, scratch, gn_array(scratch, stand_in, count), {0}};
   for (uint32_t i = 1; i < count; i++) {
      gn_foreach_instr(instr, function->blocks[i]) {
         if (instr->index < first_new)
            pass_along_in_phis(&l, instr);
      }
   }
   gn_structure structure =
      gn_plan_structure(scratch, function->graph, gn_add_one_hub_for_all, GN_NONE);
   gn_apply_structure(function, structure, scratch);
   return true;
}

const gn_pass gn_pass_structurize_dispatch = {
   .name = "structurize-dispatch",
   .summary = "Turn any graph into one loop around one dispatch on a block number",
   .run = dispatch,
};
