/* Turns a register into SSA values.
 *
 * The passes can do this better, but they are what is being tested, and its needless phis at loop
 * headers are worth having.
 */
#include "fuzz/generator/editor.h"

typedef struct {
   gn_editor *editor;
   uint32_t reg;
   gn_sketch_instr *initial;
   gn_sketch_instr **at_end; /* by block; NULL until it has been seen */
   gn_sketch_instrs phis;
} promoter;

/* A read that was taken out keeps the value that it stood for, as its first operand. */
static gn_sketch_instr *look_through(const promoter *state, gn_sketch_instr *value)
{
   bool taken_out = gn_ops[value->op].space == GN_SPACE_REGISTER && value->immediate == state->reg;
   return taken_out ? value->operands[0].value : value;
}

static gn_sketch_instr *value_on_entry(promoter *state, gn_sketch_block *block)
{
   gn_sketch_function *function = state->editor->function;
   if (gn_predecessor_count(function->graph, block->index) == 0)
      return state->initial;
   gn_sketch_instr *common = state->at_end[gn_predecessors(function->graph, block->index)[0]];
   gn_foreach_predecessor(predecessor, function->graph, block->index) {
      if (state->at_end[predecessor] != common)
         common = NULL;
   }
   if (common)
      return common;

   state->editor->block = block;
   state->editor->position = 0;
   gn_sketch_instr *phi = gn_emit(state->editor, GN_OP_PHI, state->initial->any, NULL, NULL);
   phi->block = block->index;
   gn_push(state->at_end, &state->phis, phi);
   return phi;
}

static void promote_in_block(promoter *state, gn_sketch_block *block)
{
   gn_sketch_instr *current = value_on_entry(state, block);
   uint32_t kept = 0;
   gn_foreach_sketch_instr(instr, block) {
      if (gn_ops[instr->op].space != GN_SPACE_REGISTER || instr->immediate != state->reg)
         block->instrs.items[kept++] = instr;
      else if (!gn_op_is(instr->op, GN_EFFECT))
         instr->operands[0].value = current;
      else
         current = look_through(state, instr->operands[instr->operand_count - 1].value);
   }
   block->instrs.count = kept;
   state->at_end[block->index] = current;
}

void gn_promote(gn_editor *editor, uint32_t reg)
{
   gn_sketch_function *function = editor->function;
   if (function->registers.items[reg].rank)
      return;
   promoter state = {.editor = editor, .reg = reg};
   state.at_end = gn_array(function, gn_sketch_instr *, function->blocks.count);
   state.initial = gn_sketch_insert(function->blocks.items[0], 0,
                                    editor->style.undefined ? GN_OP_UNDEF : GN_OP_CONST,
                                    function->registers.items[reg].type);
   for (uint32_t i = 0; i < function->blocks.count; i++)
      promote_in_block(&state, function->blocks.items[function->dominance->order[i]]);

   GN_FOREACH_POINTER(phi, &state.phis)
   {
      gn_sketch_set_operand_count(phi, gn_predecessor_count(function->graph, phi->block));
      for (uint32_t i = 0; i < phi->operand_count; i++)
         phi->operands[i].value = state.at_end[gn_predecessors(function->graph, phi->block)[i]];
   }
   gn_foreach_sketch_block(block, function) {
      gn_foreach_sketch_instr(instr, block) {
         for (uint32_t i = 0; i < instr->operand_count; i++)
            instr->operands[i].value = look_through(&state, instr->operands[i].value);
      }
   }
   gn_free(state.at_end);
}

void gn_promote_some(gn_editor *editor, uint32_t first)
{
   bool promoted = false;
   for (uint32_t reg = first; reg < editor->function->registers.count; reg++) {
      if (gn_chance(&editor->random, editor->style.phi_percent)) {
         gn_promote(editor, reg);
         promoted = true;
      }
   }
   if (promoted)
      gn_sketch_settle_code(editor->function);
}
