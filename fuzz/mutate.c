/* A mutation is a few random edits, and then a correction of course.
 *
 * An engine keeps whatever is new, and of two equal inputs the smaller. Left to that, a corpus
 * drifts to huge programs or to trivial ones, and to whichever graphs are easiest to make. So each
 * result is pushed back into a band of sizes, and across the line between reducible and
 * irreducible at a fixed rate. That holds whatever the corpus has become, an empty one included.
 */
#include "fuzz/mutate.h"

#include "fuzz/generate.h"
#include "fuzz/generator/edits.h"

enum {
   FRESH_PERCENT = 6,
   GRAFT_PERCENT = 15,
   TANGLE_PERCENT = 40,
   UNTANGLE_PERCENT = 12,
   RETURN_PERCENT = 80,
   RENEW_PERCENT = 20, /* edits wear out the conditions that make loops end */
   /* A case that uses an undefined value is compared with nothing, so it runs fast, and an engine
    * that favours fast cases would breed it. */
   DEFINE_PERCENT = 75,
   /* In instructions. Each mutation draws its own bounds, so that sizes do not pile up at one. */
   LOWEST_FLOOR = 40,
   HIGHEST_FLOOR = 75,
   LOWEST_CEILING = 80,
   HIGHEST_CEILING = 170,
   SMALLEST_EDITED = 10,
   LARGEST_EDITED = 700,
   MAX_CORRECTIONS = 12,
};

static void graft(gn_editor *editor, const gn_mutation *mutation)
{
   gn_draft *donor = gn_draft_read(editor->draft, mutation->donor, mutation->donor_size);
   uint32_t part = gn_below(&editor->random, 10);
   if (part < 5)
      gn_graft_blocks(editor, donor->sketch);
   else if (part < 8)
      gn_graft_code(editor, donor->sketch);
   else
      editor->draft->settings->schedule = donor->settings->schedule;
   gn_mend(editor);
}

static void correct_size(gn_editor *editor)
{
   gn_random *random = &editor->random;
   const gn_sketch *sketch = editor->sketch;
   uint32_t floor = gn_between(random, LOWEST_FLOOR, HIGHEST_FLOOR);
   uint32_t ceiling = gn_between(random, LOWEST_CEILING, HIGHEST_CEILING);
   for (uint32_t i = 0; i < MAX_CORRECTIONS; i++) {
      if (!editor->style.dead_code)
         gn_prune(editor->sketch);
      if (sketch->instr_count + sketch->blocks.count > ceiling)
         gn_apply(editor, gn_choose_edit(random, GN_SHRINKS));
      else if (sketch->instr_count < floor)
         gn_apply(editor, gn_choose_edit(random, GN_GROWS));
      else
         break;
   }
}

static bool has_return(const gn_sketch *sketch)
{
   for (uint32_t i = 0; i < sketch->dominance->reachable_count; i++) {
      if (gn_successor_count(sketch->graph, sketch->dominance->order[i]) == 0)
         return true;
   }
   return false;
}

static bool is_irreducible(const gn_sketch *sketch)
{
   return gn_is_irreducible(sketch->graph, sketch->dominance);
}

static void tangle(gn_editor *editor)
{
   gn_apply(editor, gn_add_loop_entry);
   /* Some graphs are too small or too flat to hold a loop of two blocks. */
   for (uint32_t i = 0; i < MAX_CORRECTIONS && !is_irreducible(editor->sketch); i++) {
      gn_apply(editor, gn_split_block);
      gn_apply(editor, gn_add_loop_entry);
   }
}

static void correct_shape(gn_editor *editor)
{
   gn_random *random = &editor->random;
   if (!has_return(editor->sketch) && gn_chance(random, RETURN_PERCENT))
      gn_apply(editor, gn_add_return);
   if (is_irreducible(editor->sketch)) {
      if (gn_chance(random, UNTANGLE_PERCENT))
         gn_apply(editor, gn_untangle);
   } else if (!editor->sketch->outline && gn_chance(random, TANGLE_PERCENT)) {
      tangle(editor);
   }
}

/* No bytes if the case is too slight, or too large, to be worth editing. */
static gn_bytes edit_case(void *owner, const gn_mutation *mutation, uint64_t seed)
{
   gn_draft *draft = gn_draft_read(owner, mutation->bytes, mutation->size);
   const gn_sketch *sketch = draft->sketch;
   gn_bytes bytes = {0};
   if (sketch->buffer_count && sketch->instr_count >= SMALLEST_EDITED &&
       sketch->instr_count + sketch->blocks.count <= LARGEST_EDITED) {
      gn_editor editor = gn_editor_start(draft, seed);
      if (gn_chance(&editor.random, DEFINE_PERCENT))
         gn_define_undefs(&editor);
      if (mutation->donor && gn_chance(&editor.random, GRAFT_PERCENT))
         graft(&editor, mutation);
      else
         gn_apply(&editor, gn_choose_edit(&editor.random, GN_ANY_GROWTH));
      for (uint32_t left = gn_few(&editor.random); left; left--)
         gn_apply(&editor, gn_choose_edit(&editor.random, GN_ANY_GROWTH));
      if (gn_chance(&editor.random, RENEW_PERCENT))
         gn_apply(&editor, gn_renew_conditions);
      correct_size(&editor);
      correct_shape(&editor);
      bytes = gn_editor_finish(&editor, owner);
   }
   gn_free(draft);
   return bytes;
}

gn_bytes gn_mutate(void *owner, const gn_mutation *mutation)
{
   gn_random random = {mutation->seed};
   gn_bytes bytes = {0};
   if (!gn_chance(&random, FRESH_PERCENT))
      bytes = edit_case(owner, mutation, gn_random_bits(&random));
   if (bytes.count == 0 || bytes.count > mutation->max_size) {
      gn_free(bytes.items);
      bytes = gn_generate(owner, gn_random_bits(&random), GN_USUAL_BLOCKS);
   }
   bytes.count = (uint32_t)GN_MIN(bytes.count, mutation->max_size);
   return bytes;
}
