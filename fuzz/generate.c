/* A program is first written with variables, which need no thought of dominance. Some of them,
 * often all, then become SSA values. */
#include "fuzz/generate.h"

#include <inttypes.h>
#include <stdio.h>

#include "fuzz/generator/edits.h"

static void declare_variables(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_move_to_end(editor, editor->sketch->blocks.items[0]);
   editor->position = 0;
   for (uint32_t left = gn_between(random, 1, 4); left; left--) {
      bool is_bool =
         editor->style.bools && editor->sketch->registers.count && gn_chance(random, 30);
      gn_value initial = is_bool ? gn_emit_expression(editor, GN_BOOL) : gn_emit_load(editor);
      uint32_t reg = gn_add_variable(editor, is_bool ? GN_BOOL : GN_WORD);
      if (gn_chance(random, 90))
         gn_emit_write(editor, reg, initial);
   }
}

static void fill_blocks(gn_editor *editor)
{
   uint32_t busy_percent = gn_between(&editor->random, 30, 90);
   gn_foreach_sketch_block(block, editor->sketch) {
      gn_move_to_end(editor, block);
      if (!gn_chance(&editor->random, busy_percent))
         continue;
      do
         gn_emit_statement(editor);
      while (gn_chance(&editor->random, 30));
   }
}

/* The dice are among the variables, so what is stored also tells of the path that was taken. */
static void store_variables(gn_editor *editor, gn_sketch_block *block)
{
   gn_move_to_end(editor, block);
   gn_value sum = gn_emit_read(editor, 0);
   for (uint32_t reg = 1; reg < editor->sketch->registers.count; reg++) {
      gn_type type = editor->sketch->registers.items[reg];
      gn_value value = gn_emit_read(editor, reg);
      if (!gn_same_type(type, GN_WORD))
         value = gn_emit_use(editor, value, type, GN_WORD);
      sum = gn_emit_fold(editor, sum, value);
   }
   gn_emit_store(editor, sum);
}

static void make_program(gn_editor *editor, uint32_t block_count)
{
   gn_sketch *sketch = editor->sketch;
   gn_make_shape(editor, block_count);
   gn_sketch_settle_flow(sketch);
   declare_variables(editor);
   fill_blocks(editor);
   if (gn_chance(&editor->random, 20))
      gn_add_long_lived_values(editor);
   gn_steer(editor);
   gn_foreach_sketch_block(block, sketch) {
      if (block->successors.count == 0)
         store_variables(editor, block);
   }
   gn_sketch_settle(sketch);
   gn_promote_some(editor, 0);
}

gn_bytes gn_generate(void *owner, uint64_t seed, gn_block_range blocks)
{
   gn_draft *draft = gn_draft_create(owner);
   gn_editor editor = gn_editor_start(draft, seed);
   char name[sizeof("g01234567")];
   snprintf(name, sizeof(name), "g%08" PRIx32, (uint32_t)gn_random_bits(&editor.random));
   draft->sketch->name = name;

   gn_make_inputs(&editor);
   gn_make_schedule(&editor);
   make_program(&editor, gn_between(&editor.random, blocks.least, blocks.most));
   gn_bytes bytes = gn_editor_finish(&editor, owner);
   gn_free(draft);
   return bytes;
}
