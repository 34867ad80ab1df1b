/* Edits leave unused code behind. Without pruning it would crowd out the code that matters. */
#include "fuzz/generator/editor.h"

typedef struct {
   gn_context *scratch;
   bool *needed; /* by instruction */
   gn_sketch_instrs work;
   gn_sketch_instrs *writes; /* by register: needed once it is read */
   uint32_t *new_number;     /* by register; GN_NONE until it is read */
} pruner;

static void need(pruner *state, gn_sketch_instr *instr)
{
   if (!state->needed[instr->index])
      gn_push(state->scratch, &state->work, instr);
   state->needed[instr->index] = true;
}

static void mark_needed(pruner *state, const gn_sketch *sketch)
{
   gn_foreach_sketch_block(block, sketch) {
      gn_foreach_sketch_instr(instr, block) {
         if (instr->op == GN_OP_WRITE)
            gn_push(state->scratch, &state->writes[instr->immediate], instr);
         else if (gn_op_is(instr->op, GN_EFFECT))
            need(state, instr);
      }
   }
   while (state->work.count) {
      const gn_sketch_instr *instr = gn_pop(&state->work);
      for (uint32_t i = 0; i < instr->operand_count; i++)
         need(state, instr->operands[i].value);
      if (instr->op == GN_OP_READ && state->new_number[instr->immediate] == GN_NONE) {
         state->new_number[instr->immediate] = 0;
         gn_foreach(write, &state->writes[instr->immediate])
            need(state, *write);
      }
   }
}

void gn_prune(gn_sketch *sketch)
{
   pruner state = {.scratch = gn_context_create(sketch)};
   state.needed = gn_array(state.scratch, bool, sketch->instr_count);
   state.writes = gn_array(state.scratch, gn_sketch_instrs, sketch->registers.count);
   state.new_number = gn_array_of_none(state.scratch, sketch->registers.count);
   mark_needed(&state, sketch);

   uint32_t register_count = 0;
   for (uint32_t reg = 0; reg < sketch->registers.count; reg++) {
      if (state.new_number[reg] != GN_NONE) {
         state.new_number[reg] = register_count;
         sketch->registers.items[register_count++] = sketch->registers.items[reg];
      }
   }
   sketch->registers.count = register_count;

   bool pruned = false;
   gn_foreach_sketch_block(block, sketch) {
      uint32_t kept = 0;
      gn_foreach_sketch_instr(instr, block) {
         if (gn_ops[instr->op].space == GN_SPACE_REGISTER)
            instr->immediate = state.new_number[instr->immediate];
         if (state.needed[instr->index])
            block->instrs.items[kept++] = instr;
      }
      pruned |= kept < block->instrs.count;
      block->instrs.count = kept;
   }
   gn_free(state.scratch);
   if (pruned)
      gn_sketch_settle(sketch);
}
