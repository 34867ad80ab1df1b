/* Edits that declare something, and use it. Code that is added later may use it too. */
#include "fuzz/generator/edits.h"

enum {
   MAX_CALLEE_BLOCKS = 5,
   MAX_ARRAY_LENGTH = 40,
   MAX_TABLE_WORDS = 12,
   MAX_UNIFORM_WORDS = 160, /* more than there are uniform registers */
};

static gn_sketch_variable random_scalar(gn_editor *editor)
{
   gn_sketch_variable variable = {.type = gn_random_type(editor, GN_WIDTHS_ALL)};
   if (gn_chance(&editor->random, editor->style.names ? 80 : 10))
      variable.name = gn_random_name(editor);
   return variable;
}

static void initialize(gn_editor *editor, gn_sketch_variable *array)
{
   for (uint32_t left = gn_sketch_element_count(array) * array->type.lanes; left; left--)
      gn_push(editor->sketch, &array->initial,
              gn_random_lane(editor, array->type.bits, editor->style.floats));
}

uint32_t gn_declare_array(gn_editor *editor, gn_space space, uint32_t long_percent)
{
   gn_random *random = &editor->random;
   gn_sketch_variable array = random_scalar(editor);
   bool is_register = space == GN_SPACE_REGISTER;
   bool is_long = gn_chance(random, long_percent);
   array.rank = is_register || is_long  ? 1
                : gn_chance(random, 25) ? gn_between(random, 2, GN_MAX_RANK)
                                        : gn_chance(random, 65);
   for (uint32_t axis = 0; axis < array.rank; axis++)
      array.lengths[axis] = is_long ? gn_between(random, MAX_ARRAY_LENGTH / 5, MAX_ARRAY_LENGTH)
                                    : gn_between(random, 1 + is_register, array.rank > 1 ? 3 : 5);
   if (space == GN_SPACE_GLOBAL && !gn_has_threads(editor))
      array.shared = gn_chance(random, 25);
   if (!is_register && gn_chance(random, 60))
      initialize(editor, &array);
   gn_sketch_variables *list = gn_sketch_variables_in(editor->function, space);
   gn_push(editor->sketch, list, array);
   return list->count - 1;
}

/* A local, a global or a register; despite the name, it may have no axis. */
void gn_add_array(gn_editor *editor)
{
   static const gn_op pairs[][2] = {
      {GN_OP_LOAD_LOCAL, GN_OP_STORE_LOCAL},
      {GN_OP_LOAD_LOCAL, GN_OP_STORE_LOCAL},
      {GN_OP_LOAD_GLOBAL, GN_OP_STORE_GLOBAL},
      {GN_OP_READ_AT, GN_OP_WRITE_AT},
   };
   gn_random *random = &editor->random;
   const gn_op *ops = gn_one_of(random, pairs);
   gn_space space = gn_ops[ops[0]].space;
   uint32_t number = gn_declare_array(editor, space, GN_LONG_ARRAY_PERCENT);
   gn_sketch_variable array = gn_sketch_variables_in(editor->function, space)->items[number];

   for (uint32_t left = gn_below(random, 2) + !array.initial.count; left; left--) {
      gn_move_anywhere(editor);
      gn_complete(editor, gn_emit_access(editor, ops[1], array.type, number, NULL));
   }
   /* An early read shows what it starts as, and what the last trip or call has left. */
   if (gn_chance(random, 90)) {
      (gn_chance(random, 35) ? gn_move_to_start : gn_move_late)(editor);
      gn_emit_sink(editor, gn_emit_access(editor, ops[0], array.type, number, NULL));
   }
}

static void read_table(gn_editor *editor, gn_op op)
{
   gn_move_anywhere(editor);
   gn_value value = gn_emit_access(editor, op, gn_random_type(editor, GN_WIDTHS_INT), 0, NULL);
   gn_emit_sink(editor,
                gn_chance(&editor->random, 70) ? gn_emit_use(editor, value, GN_VOID) : value);
}

/* One read would seldom meet the place at which a long table leaves the registers. */
static void sample_uniforms(gn_editor *editor, uint32_t count)
{
   gn_value sum = NULL;
   gn_move_anywhere(editor);
   for (uint32_t at = gn_below(&editor->random, GN_MAX_LANES); at < count;
        at += gn_between(&editor->random, GN_MAX_LANES, GN_MAX_LANES + at)) {
      gn_value word = gn_emit(editor, GN_OP_LOAD_UNIFORM, GN_WORD, gn_emit_word(editor, at), NULL);
      sum = sum ? gn_emit_fold(editor, sum, word) : word;
   }
   gn_emit_output(editor, sum);
}

void gn_add_uniforms(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_case *settings = editor->draft->settings;
   uint32_t *count = &editor->sketch->info.uniform_words;
   if (*count == 0) {
      *count = gn_between(random, 1, gn_chance(random, 85) ? MAX_TABLE_WORDS : MAX_UNIFORM_WORDS);
      gn_foreach(input, &settings->inputs) {
         input->uniforms = (gn_buffer){gn_array_unset(settings, uint32_t, *count), *count};
         gn_fill_words(editor, input->uniforms.words, *count);
      }
   }
   if (*count > MAX_TABLE_WORDS && gn_chance(random, 70))
      sample_uniforms(editor, GN_MIN(*count, MAX_UNIFORM_WORDS));
   read_table(editor, GN_OP_LOAD_UNIFORM);
}

void gn_add_data(gn_editor *editor)
{
   gn_indices *data = &editor->sketch->data;
   for (uint32_t wanted = gn_between(&editor->random, 1, MAX_TABLE_WORDS); data->count < wanted;)
      gn_push(editor->sketch, data, gn_random_word(editor));
   read_table(editor, GN_OP_LOAD_DATA);
}

static void add_print(gn_editor *editor)
{
   gn_sketch *sketch = editor->sketch;
   gn_sketch_format format = {.text = gn_random_name(editor)};
   for (uint32_t left = gn_below(&editor->random, GN_MAX_ARGUMENTS + 1); left; left--)
      gn_push(sketch, &format.arguments, random_scalar(editor));
   gn_push(sketch, &sketch->formats, format);
   gn_move_anywhere(editor);
   gn_complete(editor,
               gn_emit_access(editor, GN_OP_PRINT, GN_WORD, sketch->formats.count - 1, NULL));
}

/* What several threads print would come in any order. */
void gn_add_print(gn_editor *editor)
{
   if (gn_has_threads(editor))
      return;
   do
      add_print(editor);
   while (gn_chance(&editor->random, 20));
}

static void make_callee(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_sketch_function *callee = editor->function = gn_sketch_add_function(editor->sketch);
   callee->name = gn_random_name(editor);
   if (gn_chance(random, 75))
      callee->result = gn_random_type(editor, GN_WIDTHS_ALL);
   for (uint32_t left = gn_chance(random, 85) ? 1 + gn_few(random) : 0; left; left--)
      gn_push(callee, &callee->parameters, random_scalar(editor));

   uint32_t blocks = gn_chance(random, 40) ? 1 : gn_between(random, 2, MAX_CALLEE_BLOCKS);
   if (gn_chance(random, 50))
      gn_make_structured_shape(editor, blocks);
   else
      gn_make_shape(editor, blocks);
   gn_begin_body(editor);
   if (gn_chance(random, 35))
      gn_add_array(editor);
   if (editor->style.lockstep && gn_chance(random, 30))
      gn_add_cooperation(editor);
   /* A result that a later one replaces, or that only some calls give. */
   if (callee->result.bits && blocks > 1 && gn_chance(random, 40)) {
      gn_move_anywhere(editor);
      gn_complete(editor, gn_emit(editor, GN_OP_RESULT, callee->result, NULL, NULL));
   }
   gn_end_body(editor);
}

void gn_add_function(gn_editor *editor)
{
   gn_sketch_function *caller = editor->function;
   uint32_t number = editor->sketch->functions.count;
   make_callee(editor);
   editor->function = caller;
   for (uint32_t left = 1 + gn_chance(&editor->random, 40); left; left--) {
      gn_move_anywhere(editor);
      gn_complete(editor, gn_emit_access(editor, GN_OP_CALL, GN_WORD, number, NULL));
   }
}

/* The usage need not be true of the code. */
void gn_change_info(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_info *info = &editor->sketch->info;
   if (gn_chance(random, 70)) {
      info->label = info->label ? NULL : gn_random_name(editor);
      return;
   }
   info->usage.buffers_read = gn_below(random, 1u << info->buffer_count);
   info->usage.buffers_written = gn_below(random, 1u << info->buffer_count);
   info->usage.features = gn_below(random, 2 * GN_USES_PRINT);
}
