/* Reading and writing whatever is declared. With several threads, none of this can race. */
#include "fuzz/generator/editor.h"

enum {
   TRIES = 8
};

/* An index that may be out of range is masked when the draft is settled. Constant ones are often
 * shared, which saves instructions and makes accesses meet. */
static gn_value emit_index(gn_editor *editor, const gn_sketch_instr *access)
{
   bool is_buffer = gn_ops[access->op].space == GN_SPACE_BUFFER;
   if (is_buffer && access->immediate == GN_SLICED_BUFFER && gn_has_threads(editor))
      return gn_emit_slice_index(editor, access->any);

   uint32_t count = gn_draft_index_count(editor->draft, editor->function, access);
   if (count > 1 && gn_chance(&editor->random, is_buffer ? 18 : 50)) {
      gn_value index = gn_earlier_value(editor, GN_WORD.bits);
      if (index && gn_sketch_result_type(index).lanes == 1)
         return index;
   }
   gn_value index = gn_chance(&editor->random, 50) ? gn_earlier_word_below(editor, count) : NULL;
   return index ? index : gn_emit_word(editor, gn_below(&editor->random, count));
}

gn_value gn_emit_access(gn_editor *editor, gn_op op, gn_type any, uint32_t immediate,
                        gn_value given)
{
   gn_value access = gn_emit(editor, op, any, given, NULL);
   access->immediate = immediate;
   if (gn_op_is(op, GN_COMBINES))
      access->variant = gn_random_combiner(editor);
   gn_sketch_settle_instr(editor->function, access);
   if (gn_op_is(access->op, GN_INDEXED)) {
      editor->position--;
      access->operands[0].value = emit_index(editor, access);
      access->operands[1].value = given;
      editor->position++;
   }
   return access;
}

static uint32_t choose_buffer(gn_editor *editor, gn_op op)
{
   if (!gn_has_threads(editor))
      return gn_below(&editor->random, editor->sketch->info.buffer_count);
   return gn_op_is(op, GN_EFFECT) || gn_chance(&editor->random, 40) ? GN_SLICED_BUFFER
                                                                    : GN_COMMON_BUFFER;
}

static bool suits_threads(gn_editor *editor, gn_op op)
{
   bool alone = !gn_has_threads(editor);
   if (op == GN_OP_BARRIER || op == GN_OP_PRINT)
      return alone && (op == GN_OP_PRINT || editor->style.thread_ops);
   bool is_for_threads = gn_ops[op].space == GN_SPACE_AXIS || gn_op_is(op, GN_COMBINES);
   return !is_for_threads || !alone || editor->style.thread_ops;
}

static bool suits_variable(gn_editor *editor, gn_op op, const gn_sketch_variable *variable)
{
   if (gn_ops[op].space == GN_SPACE_REGISTER && gn_op_is(op, GN_INDEXED) && !variable->rank)
      return gn_chance(&editor->random, 3);
   return variable->shared ? !gn_has_threads(editor) : !gn_op_is(op, GN_COMBINES);
}

/* Chooses what `access` names, and with that maybe its type. Returns false if nothing suits. */
static bool choose_target(gn_editor *editor, gn_sketch_instr *access)
{
   gn_sketch_function *function = editor->function;
   gn_space space = gn_ops[access->op].space;
   uint32_t first = space == GN_SPACE_FUNCTION ? function->number + 1 : 0;
   uint32_t count = gn_sketch_space_size(function, space) - first;
   if (count == 0 || !suits_threads(editor, access->op))
      return false;
   access->immediate = space == GN_SPACE_BUFFER ? choose_buffer(editor, access->op)
                                                : first + gn_below(&editor->random, count);

   const gn_sketch_variables *variables = gn_sketch_variables_in(function, space);
   if (variables) {
      access->any = variables->items[access->immediate].type;
      return suits_variable(editor, access->op, &variables->items[access->immediate]);
   }
   if (space == GN_SPACE_NONE && gn_op_is(access->op, GN_INDEXED))
      return gn_draft_index_count(editor->draft, function, access) > 0;
   return access->op != GN_OP_RESULT || function->result.bits;
}

gn_value gn_emit_any_access(gn_editor *editor, const gn_op_list *ops, gn_type type)
{
   for (uint32_t i = 0; i < TRIES; i++) {
      gn_sketch_instr plan = {.op = gn_any_item(&editor->random, ops)};
      unsigned widths = gn_ops[plan.op].widths;
      plan.any = !widths ? GN_WORD : type.bits & widths ? type : gn_random_type(editor, widths);
      if (choose_target(editor, &plan) && (!type.bits || plan.any.bits == type.bits))
         return gn_emit_access(editor, plan.op, plan.any, plan.immediate, NULL);
   }
   return NULL;
}

gn_value gn_emit_load(gn_editor *editor, gn_type type)
{
   return gn_emit_access(editor, GN_OP_LOAD, type, choose_buffer(editor, GN_OP_LOAD), NULL);
}

void gn_emit_store(gn_editor *editor, gn_value value)
{
   gn_emit_access(editor, GN_OP_STORE, gn_sketch_result_type(value),
                  choose_buffer(editor, GN_OP_STORE), value);
}
