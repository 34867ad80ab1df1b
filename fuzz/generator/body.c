/* A function is first written with variables, which need no thought of dominance. Some of them,
 * often all, then become SSA values. */
#include "fuzz/generator/editor.h"

static void declare(gn_editor *editor, gn_value initial)
{
   uint32_t reg = gn_add_variable(editor, gn_sketch_result_type(initial));
   if (gn_chance(&editor->random, 92))
      gn_emit_write(editor, reg, initial);
}

void gn_begin_body(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_sketch_function *function = editor->function;
   gn_sketch_settle_flow(function);
   gn_move_to_end(editor, function->blocks.items[0]);
   for (uint32_t i = 0; i < function->parameters.count; i++)
      declare(editor, gn_emit_access(editor, GN_OP_PARAMETER, GN_WORD, i, NULL));

   /* Variables of one type can be copied to each other. */
   gn_type type = GN_VOID;
   for (uint32_t left = function->number ? 0 : 1 + gn_below(random, 5) / 2; left; left--) {
      if (!type.bits || gn_chance(random, 50))
         type = gn_random_type(editor, type.bits ? GN_WIDTHS_ALL : GN_WIDTHS_INT);
      declare(editor,
              type.bits == 1 ? gn_emit_expression(editor, type) : gn_emit_load(editor, type));
   }
}

/* A large function is about as busy in every block, and a small one is not left empty. */
static void fill_blocks(gn_editor *editor)
{
   gn_sketch_function *function = editor->function;
   uint32_t busy_percent = gn_between(&editor->random, 0, 20) + 20 / function->blocks.count;
   for (uint32_t rank = 0; rank < function->blocks.count; rank++) {
      gn_sketch_block *block = function->blocks.items[function->dominance->order[rank]];
      gn_move_to_end(editor, block);
      if (gn_predecessor_count(function->graph, block->index) > 1)
         block->hint = gn_random_hint(editor);
      if (!gn_chance(&editor->random, busy_percent))
         continue;
      do
         gn_emit_statement(editor);
      while (gn_chance(&editor->random, 20));
   }
}

/* The dice are among the variables, so the outputs also tell of the path that was taken. */
static void output_variables(gn_editor *editor)
{
   const gn_sketch_function *function = editor->function;
   gn_value sums[GN_TYPE_COUNT] = {0}, last = NULL;
   for (uint32_t reg = 0; reg < function->registers.count; reg++) {
      gn_value value = gn_emit_read(editor, reg);
      gn_value *sum = &sums[gn_type_number(value->any)];
      *sum = *sum ? gn_emit_fold(editor, *sum, value) : value;
   }
   for (uint32_t i = 0; i < GN_TYPE_COUNT; i++) {
      if (sums[i] && last)
         gn_emit_output(editor, last);
      last = sums[i] ? sums[i] : last;
   }
   if (function->result.bits && gn_chance(&editor->random, 80)) {
      gn_value result = last ? gn_emit_use(editor, last, function->result)
                             : gn_emit_expression(editor, function->result);
      gn_emit(editor, GN_OP_RESULT, function->result, result, NULL);
   } else if (last) {
      gn_emit_output(editor, last);
   }
}

void gn_end_body(gn_editor *editor)
{
   fill_blocks(editor);
   gn_steer(editor);
   gn_foreach_sketch_block(block, editor->function) {
      gn_move_to_end(editor, block);
      if (block->successors.count == 0)
         output_variables(editor);
   }
   gn_sketch_settle_code(editor->function);
   gn_promote_some(editor, 0);
}
