#include "fuzz/generate.h"

#include <inttypes.h>
#include <stdio.h>

#include "fuzz/generator/edits.h"

enum {
   THREADS_PERCENT = 10,
   REGION_PERCENT = 35,
   NESTED_CALL_PERCENT = 20,
   LEAST_SKELETON = 4, /* blocks: fewer make no irreducible graph that returns */
};

/* What main gets besides plain statements, and in what percentage of cases. */
static const struct {
   gn_edit *add;
   uint32_t percent;
} features[] = {
   {gn_add_array, 24},    {gn_add_array, 6},    {gn_add_uniforms, 12},
   {gn_add_data, 10},     {gn_add_print, 9},    {gn_add_long_lived_values, 14},
   {gn_add_function, 17}, {gn_add_function, 2}, {gn_change_info, 30},
   {gn_add_kernel, 16},
};

static void add_features(gn_editor *editor)
{
   for (size_t i = 0; i < GN_COUNT_OF(features); i++) {
      if (gn_chance(&editor->random, features[i].percent))
         features[i].add(editor);
   }
   if (gn_has_threads(editor) ? gn_chance(&editor->random, 80) : gn_chance(&editor->random, 1))
      gn_add_cooperation(editor);
}

static void add_region(gn_editor *editor, uint32_t blocks)
{
   uint32_t old_registers = editor->function->registers.count;
   (gn_chance(&editor->random, 50) ? gn_insert_choice : gn_insert_counted_loop)(editor, blocks);
   gn_mend(editor, old_registers);
}

static void make_program(gn_editor *editor, uint32_t block_count)
{
   gn_random *random = &editor->random;
   uint32_t region = GN_SMALL_REGION + gn_chance(random, 50);
   if (block_count < region + LEAST_SKELETON || !gn_chance(random, REGION_PERCENT))
      region = 0;
   gn_make_shape(editor, block_count - region);
   gn_begin_body(editor);
   add_features(editor);
   gn_end_body(editor);
   if (region)
      add_region(editor, region);
   if (editor->style.twins)
      gn_apply(editor, gn_repeat_instr);
   if (editor->sketch->functions.count > 1 && gn_chance(random, NESTED_CALL_PERCENT)) {
      editor->function = editor->sketch->functions.items[1];
      gn_apply(editor, gn_add_function);
   }
}

gn_bytes gn_generate(void *owner, uint64_t seed, gn_block_range blocks)
{
   gn_draft *draft = gn_draft_create(owner);
   gn_editor editor = gn_editor_start(draft, seed);
   char name[sizeof("g01234567")];
   snprintf(name, sizeof(name), "g%08" PRIx32, (uint32_t)gn_random_bits(&editor.random));
   draft->sketch->info.name = name;

   if (gn_chance(&editor.random, THREADS_PERCENT))
      gn_make_threads(&editor);
   gn_make_inputs(&editor);
   gn_make_schedule(&editor);
   gn_renew_costly_steps(&editor);
   make_program(&editor, gn_between(&editor.random, blocks.least, blocks.most));
   gn_bytes bytes = gn_editor_finish(&editor, owner);
   gn_free(draft);
   return bytes;
}
