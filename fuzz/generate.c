#include "fuzz/generate.h"

#include <inttypes.h>
#include <stdio.h>

#include "fuzz/generator/edits.h"

enum {
   THREADS_PERCENT = 10,
   WORK_PERCENT = 85,
   NESTED_CALL_PERCENT = 20,
   BARRIER_READ_PERCENT = 25, /* of cases with threads */
   /* In blocks. Fewer make no irreducible graph that returns. */
   LEAST_SKELETON = 4,
   BARE_REGION_PERCENT = 28, /* of cases, whose skeleton may be one block */
};

/* What main gets besides plain statements, and in what percentage of cases. */
static const struct {
   gn_edit *add;
   uint32_t percent;
} features[] = {
   {gn_add_array, 20},    {gn_add_array, 5},    {gn_add_uniforms, 10},
   {gn_add_data, 7},      {gn_add_print, 8},    {gn_add_long_lived_values, 12},
   {gn_add_function, 12}, {gn_add_function, 2}, {gn_change_info, 30},
   {gn_add_kernel, 16},
};

static void add_features(gn_editor *editor)
{
   for (size_t i = 0; i < GN_COUNT_OF(features); i++) {
      if (gn_chance(&editor->random, features[i].percent))
         features[i].add(editor);
   }
}

static void make_program(gn_editor *editor, uint32_t block_count)
{
   gn_random *random = &editor->random;
   uint32_t skeleton = gn_chance(random, BARE_REGION_PERCENT) ? 1 : LEAST_SKELETON;
   bool has_work = gn_chance(random, WORK_PERCENT);
   gn_work work =
      has_work ? gn_plan_work(editor, block_count - GN_MIN(block_count, skeleton)) : (gn_work){0};
   gn_make_shape(editor, block_count - work.blocks);
   gn_begin_body(editor);
   if (work.blocks <= GN_SMALL_REGION + gn_few(random))
      add_features(editor);
   if (gn_chance(random, gn_has_threads(editor) ? 80 : 1))
      gn_add_cooperation(editor);
   gn_end_body(editor);
   if (has_work)
      gn_do_work(editor, work);
   if (editor->style.twins)
      gn_apply(editor, gn_repeat_instr);
   /* In lockstep, a function with no parameters may be a wait whose trips must stay as they are. */
   if (editor->sketch->functions.count > 1 && gn_chance(random, NESTED_CALL_PERCENT) &&
       (!editor->style.lockstep || editor->sketch->functions.items[1]->parameters.count)) {
      editor->function = editor->sketch->functions.items[1];
      gn_apply(editor, gn_add_function);
      editor->function = editor->sketch->functions.items[0];
   }
   if (gn_has_threads(editor) && gn_chance(random, BARRIER_READ_PERCENT))
      gn_apply(editor, gn_add_read_across_barrier);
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
   make_program(&editor, gn_between(&editor.random, blocks.least, blocks.most));
   gn_renew_costly_steps(&editor);
   gn_bytes bytes = gn_editor_finish(&editor, owner);
   gn_free(draft);
   return bytes;
}
