/* Code that shows whether a pass knows when memory changes: between two reads of one place, and
 * between two calls of one function. */
#include "fuzz/generator/edits.h"

enum {
   CALL_PERCENT = 35, /* of changes that a callee could make */
   ATOMIC_PERCENT = 40,
   LONG_STATE_PERCENT = 45,
   SECOND_STATE_PERCENT = 25,
};

/* A word of a buffer, or an element of a variable, and the operations on it. */
typedef struct {
   gn_op read, write;
   gn_type type;
   uint32_t immediate;
} place;

static place declare_place(gn_editor *editor, gn_op read, gn_op write, uint32_t long_percent)
{
   gn_space space = gn_ops[read].space;
   uint32_t number = gn_declare_array(editor, space, long_percent);
   return (place){read, write, gn_sketch_variables_in(editor->function, space)->items[number].type,
                  number};
}

static place declare_own_place(gn_editor *editor, uint32_t long_percent)
{
   if (gn_chance(&editor->random, 55))
      return declare_place(editor, GN_OP_LOAD_LOCAL, GN_OP_STORE_LOCAL, long_percent);
   if (gn_chance(&editor->random, 65))
      return declare_place(editor, GN_OP_READ_AT, GN_OP_WRITE_AT, long_percent);
   gn_type type = gn_random_type(editor, GN_WIDTHS_ALL);
   return (place){GN_OP_READ, GN_OP_WRITE, type, gn_add_variable(editor, type)};
}

static place choose_place(gn_editor *editor)
{
   gn_random *random = &editor->random;
   bool alone = !gn_has_threads(editor), atomic = gn_chance(random, ATOMIC_PERCENT);
   if (gn_chance(random, 25))
      return declare_own_place(editor, GN_LONG_ARRAY_PERCENT);
   if (gn_chance(random, 50))
      return (place){
         GN_OP_LOAD, atomic ? GN_OP_ATOMIC : GN_OP_STORE, gn_random_type(editor, GN_WIDTHS_INT),
         alone ? gn_below(random, editor->sketch->info.buffer_count) : GN_SLICED_BUFFER};
   if (atomic && alone)
      return (place){GN_OP_LOAD_GLOBAL, GN_OP_ATOMIC_GLOBAL, GN_WORD,
                     gn_declare_shared(editor, GN_WORD, gn_between(random, 1, 2))};
   return declare_place(editor, GN_OP_LOAD_GLOBAL, GN_OP_STORE_GLOBAL, GN_LONG_ARRAY_PERCENT);
}

/* Often of the first element or the last, which a loop or a range is the likeliest to miss. */
static gn_value emit_read(gn_editor *editor, place at)
{
   gn_value read = gn_emit_access(editor, at.read, at.type, at.immediate, NULL);
   bool is_sliced = at.read == GN_OP_LOAD && gn_has_threads(editor);
   if (!read->operand_count || is_sliced || gn_chance(&editor->random, 30))
      return read;
   uint32_t count = gn_draft_index_count(editor->draft, editor->function, read);
   editor->position--;
   read->operands[0].value =
      gn_emit_word(editor, count && gn_chance(&editor->random, 60) ? count - 1 : 0);
   editor->position++;
   return read;
}

/* Mixes something into the place that `old` read. A buffer is sometimes changed at another width,
 * and then at any index. */
static void emit_change(gn_editor *editor, place at, gn_value old)
{
   bool atomic = gn_op_is(at.write, GN_COMBINES);
   gn_type type = atomic ? GN_WORD : at.type;
   if (at.write == GN_OP_STORE && gn_chance(&editor->random, 25))
      type = gn_random_type(editor, GN_WIDTHS_INT);
   gn_value given = gn_emit_constant(editor, type, false);
   if (!atomic && gn_same_type(type, at.type))
      given = gn_emit_fold(editor, old, given);
   gn_value change = gn_emit_access(editor, at.write, type, at.immediate, given);
   if (old->operand_count && type.bits == at.type.bits && type.lanes <= at.type.lanes)
      change->operands[0].value = old->operands[0].value;
}

/* ---- Callees ---- */

/* An editor in the entry of a new function. */
static gn_editor begin_callee(const gn_editor *editor)
{
   gn_editor inner = *editor;
   inner.function = gn_sketch_add_function(editor->sketch);
   inner.function->name = gn_random_name(&inner);
   gn_move_to_end(&inner, gn_sketch_add_block(inner.function));
   return inner;
}

/* Returns its number. */
static uint32_t end_callee(gn_editor *editor, const gn_editor *inner)
{
   gn_sketch_settle_code(inner->function);
   editor->random = inner->random;
   return inner->function->number;
}

static void emit_change_by_call(gn_editor *editor, place at, gn_value old)
{
   gn_editor inner = begin_callee(editor);
   gn_push(inner.function, &inner.function->parameters, (gn_sketch_variable){.type = GN_WORD});
   gn_value index = gn_emit_access(&inner, GN_OP_PARAMETER, GN_WORD, 0, NULL);
   gn_value again = gn_emit(&inner, at.read, at.type, index, NULL);
   again->immediate = at.immediate;
   emit_change(&inner, at, again);
   gn_emit_access(editor, GN_OP_CALL, GN_WORD, end_callee(editor, &inner), old->operands[0].value);
}

/* The same read twice, around a change of what it gives. */
void gn_add_second_read(gn_editor *editor)
{
   gn_random *random = &editor->random;
   place at = choose_place(editor);
   bool is_common = at.read == GN_OP_LOAD || at.read == GN_OP_LOAD_GLOBAL;
   gn_move_anywhere(editor);
   gn_value first = emit_read(editor, at);
   if (is_common && gn_chance(random, CALL_PERCENT))
      emit_change_by_call(editor, at, first);
   else
      emit_change(editor, at, first);
   if (gn_chance(random, 25))
      gn_move_below(editor);
   gn_emit_sink(editor, gn_emit_fold(editor, first, gn_emit_twin(editor, first)));
}

/* Each call must find its variables as new. */
static uint32_t make_callee_with_state(gn_editor *editor)
{
   gn_editor inner = begin_callee(editor);
   place at = declare_own_place(&inner, LONG_STATE_PERCENT);
   gn_value old = emit_read(&inner, at);
   emit_change(&inner, at, old);
   if (gn_chance(&inner.random, SECOND_STATE_PERCENT)) {
      place other = declare_own_place(&inner, 0);
      gn_value other_old = emit_read(&inner, other);
      emit_change(&inner, other, other_old);
      gn_emit_output(&inner, other_old);
   }
   inner.function->result = at.type;
   gn_emit(&inner, GN_OP_RESULT, at.type, old, NULL);
   return end_callee(editor, &inner);
}

/* It gives a result only if its argument is true, and must otherwise give zero. */
static uint32_t make_callee_with_choice(gn_editor *editor)
{
   gn_editor inner = begin_callee(editor);
   gn_sketch_function *callee = inner.function;
   callee->result = gn_random_type(&inner, GN_WIDTHS_ALL);
   gn_push(callee, &callee->parameters, (gn_sketch_variable){.type = GN_BOOL});
   gn_emit_branch(&inner, gn_emit_access(&inner, GN_OP_PARAMETER, GN_WORD, 0, NULL));
   gn_sketch_block *arm = gn_sketch_add_block(callee), *end = gn_sketch_add_block(callee);
   gn_lead(inner.block, arm);
   gn_lead(inner.block, end);
   if (gn_chance(&inner.random, 50))
      gn_lead(arm, end);
   gn_move_to_end(&inner, arm);
   gn_emit(&inner, GN_OP_RESULT, callee->result, gn_emit_constant(&inner, callee->result, false),
           NULL);
   return end_callee(editor, &inner);
}

void gn_emit_call_with_state(gn_editor *editor)
{
   uint32_t callee = make_callee_with_state(editor);
   gn_emit_output(editor, gn_emit_access(editor, GN_OP_CALL, GN_WORD, callee, NULL));
}

/* Two calls, of which the first must leave nothing behind for the second. */
void gn_add_second_call(gn_editor *editor)
{
   bool chooses = gn_chance(&editor->random, 25);
   uint32_t callee = (chooses ? make_callee_with_choice : make_callee_with_state)(editor);
   gn_value results[2];
   gn_move_anywhere(editor);
   for (uint32_t i = 0; i < GN_COUNT_OF(results); i++) {
      gn_value argument = chooses ? gn_emit_splat(editor, GN_BOOL, i == 0) : NULL;
      results[i] = gn_emit_access(editor, GN_OP_CALL, GN_WORD, callee, argument);
   }
   gn_emit_sink(editor, gn_emit_fold(editor, results[0], results[1]));
}
