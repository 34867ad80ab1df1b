/* The edits that the mutator chooses from. A new one needs a line here, and no more. */
#include "fuzz/generator/edits.h"

const gn_edit_info gn_edits[] = {
   {gn_add_edge, GN_GROWS, 3},
   {gn_add_case, GN_GROWS, 1},
   {gn_add_loop, GN_GROWS, 4},
   {gn_deepen_nest, GN_GROWS, 14},
   {gn_add_loop_exit, GN_GROWS, 3},
   {gn_add_loop_entry, GN_GROWS, 3},
   {gn_move_edge, GN_KEEPS, 5},
   {gn_swap_edges, GN_KEEPS, 1},
   {gn_remove_edge, GN_SHRINKS, 6},

   {gn_add_endless_loop, GN_GROWS, 1},
   {gn_add_unreachable_block, GN_GROWS, 1},
   {gn_add_return, GN_GROWS, 1},
   {gn_split_block, GN_GROWS, 4},
   {gn_split_edge, GN_GROWS, 4},
   {gn_shuffle_blocks, GN_KEEPS, 2},
   {gn_renew_condition, GN_KEEPS, 2},
   {gn_change_hint, GN_KEEPS, 1},
   {gn_add_choice, GN_GROWS, 3},
   {gn_add_counted_loop, GN_GROWS, 3},
   {gn_remove_block, GN_SHRINKS, 5},

   {gn_add_statement, GN_GROWS, 20},
   {gn_add_operation, GN_GROWS, 8},
   {gn_add_kernel, GN_GROWS, 3},
   {gn_add_phi, GN_GROWS, 3},
   {gn_add_long_lived_values, GN_GROWS, 2},
   {gn_pass_through_register, GN_GROWS, 2},
   {gn_repeat_instr, GN_GROWS, 3},
   {gn_promote_register, GN_KEEPS, 2},
   {gn_move_instr, GN_KEEPS, 3},
   {gn_change_op, GN_KEEPS, 5},
   {gn_change_swizzle, GN_KEEPS, 4},
   {gn_change_operand, GN_KEEPS, 6},
   {gn_change_immediate, GN_KEEPS, 6},
   {gn_change_name, GN_KEEPS, 2},
   {gn_bypass_instr, GN_SHRINKS, 4},
   {gn_remove_effect, GN_SHRINKS, 6},

   {gn_add_array, GN_GROWS, 4},
   {gn_add_uniforms, GN_GROWS, 1},
   {gn_add_data, GN_GROWS, 1},
   {gn_add_print, GN_GROWS, 1},
   {gn_add_function, GN_GROWS, 2},
   {gn_add_cooperation, GN_GROWS, 1},
   {gn_change_info, GN_KEEPS, 1},

   {gn_change_word, GN_KEEPS, 4},
   {gn_change_inputs, GN_KEEPS, 2},
   {gn_change_schedule, GN_KEEPS, 12},
   {gn_make_schedule, GN_KEEPS, 3},
};

const uint32_t gn_edit_count = GN_COUNT_OF(gn_edits);

gn_edit *gn_choose_edit(gn_random *random, unsigned growths)
{
   uint32_t total = 0;
   for (size_t i = 0; i < gn_edit_count; i++)
      total += gn_edits[i].growth & growths ? gn_edits[i].weight : 0;
   size_t chosen = 0;
   for (uint32_t left = gn_below(random, total);; chosen++) {
      uint32_t weight = gn_edits[chosen].growth & growths ? gn_edits[chosen].weight : 0;
      if (left < weight)
         return gn_edits[chosen].edit;
      left -= weight;
   }
}

/* What new conditions count with tells of the path that was taken. */
static void output_at_return(gn_editor *editor, uint32_t reg)
{
   const gn_sketch_function *function = editor->function;
   for (uint32_t rank = function->dominance->reachable_count; rank-- > 0;) {
      gn_move_to_end(editor, function->blocks.items[function->dominance->order[rank]]);
      if (editor->block->successors.count == 0) {
         gn_emit_output(editor, gn_emit_read(editor, reg));
         return;
      }
   }
}

void gn_mend(gn_editor *editor, uint32_t old_registers)
{
   uint32_t steering = editor->function->registers.count;
   gn_steer(editor);
   if (steering < editor->function->registers.count)
      output_at_return(editor, steering);
   gn_sketch_settle_code(editor->function);
   gn_promote_some(editor, old_registers);
}

void gn_apply(gn_editor *editor, gn_edit *edit)
{
   uint32_t old_registers = editor->function->registers.count;
   edit(editor);
   gn_mend(editor, old_registers);
}
