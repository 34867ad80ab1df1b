/* A mutation is a few random edits, and then a correction of course.
 *
 * An engine keeps whatever is new, and of two equal inputs the smaller. Left to that, a corpus
 * drifts to huge programs or to trivial ones, and to whichever graphs are easiest to make. So each
 * result is pushed back into a band of sizes, and across the line between reducible and
 * irreducible at a fixed rate. That holds whatever the corpus has become, an empty one included.
 */
#include "fuzz/mutate.h"

#include <string.h>

#include "fuzz/generate.h"
#include "fuzz/generator/edits.h"
#include "fuzz/specimen.h"

enum {
   /* Most faults add no coverage on the way to them, so variety finds them sooner than descent. */
   FRESH_PERCENT = 30,
   WORK_PERCENT = 40,
   GRAFT_PERCENT = 35,
   TANGLE_PERCENT = 42,
   UNTANGLE_PERCENT = 10,
   DEEPEN_PERCENT = 16,
   ENDING_PERCENT = 80, /* of mutants that run out of fuel: those that are mended */
   /* A case that uses an undefined value is compared with nothing, so it runs fast, and an engine
    * that favours fast cases would breed it. */
   DEFINE_PERCENT = 75,
   /* In instructions. Each mutation draws its own bounds, so that sizes do not pile up at one. */
   LOWEST_FLOOR = 24,
   HIGHEST_FLOOR = 32,
   LOWEST_CEILING = 40,
   HIGHEST_CEILING = 52,
   WORK_SIZE = 8,
   WORK_BLOCK_SIZE = 4,
   SMALLEST_EDITED = 10,
   LARGEST_EDITED = 250,
   MAX_WORK_BLOCKS = 6,
   MAX_CORRECTIONS = 12,
   MAX_SHRINKS = 3,
   EXCESS_PER_CUT = 6,
   MAX_CUTS = 12,
};

static gn_block_range fresh_blocks(gn_random *random)
{
   uint32_t place = gn_below(random, 100);
   return place < 25   ? (gn_block_range){1, 4}
          : place < 50 ? (gn_block_range){4, 6}
          : place < 95 ? GN_USUAL_BLOCKS
          : place < 99 ? (gn_block_range){10, 16}
                       : (gn_block_range){16, 48};
}

/* In instructions. */
static uint32_t size_of(const gn_sketch *sketch)
{
   uint32_t size = 0;
   gn_foreach_sketch_function(function, sketch) size += function->instr_count;
   return size;
}

static uint32_t block_count_of(const gn_sketch *sketch)
{
   uint32_t count = 0;
   gn_foreach_sketch_function(function, sketch) count += function->blocks.count;
   return count;
}

/* The larger, the likelier. */
static gn_sketch_function *any_function(gn_random *random, const gn_sketch *sketch)
{
   uint32_t place = gn_below(random, size_of(sketch));
   gn_foreach_sketch_function(function, sketch)
   {
      if (place < function->instr_count)
         return function;
      place -= function->instr_count;
   }
   return sketch->functions.items[0];
}

static void edit_somewhere(gn_editor *editor, gn_growth growths)
{
   editor->function = any_function(&editor->random, editor->sketch);
   gn_apply(editor, gn_choose_edit(&editor->random, growths));
}

static void graft(gn_editor *editor, const gn_mutation *mutation)
{
   gn_draft *donor = gn_draft_read(editor->draft, mutation->donor, mutation->donor_size);
   gn_sketch_function *source = any_function(&editor->random, donor->sketch);
   uint32_t part = gn_below(&editor->random, 10);
   /* Foreign code would not keep to a thread's slice. */
   if (part < 2 || gn_has_threads(editor))
      editor->draft->settings->schedule = donor->settings->schedule;
   else if (part < 5)
      gn_graft_code(editor, source);
   else
      gn_graft_blocks(editor, source);
   gn_mend(editor, editor->function->registers.count);
}

/* Mending costs far more than a cut, so one serves for many. */
static void shrink(gn_editor *editor, uint32_t excess)
{
   editor->function = any_function(&editor->random, editor->sketch);
   for (uint32_t left = 1 + GN_MIN(excess / EXCESS_PER_CUT, MAX_CUTS); left; left--) {
      gn_choose_edit(&editor->random, GN_SHRINKS)(editor);
      gn_sketch_settle_flow(editor->function);
   }
   gn_mend(editor, editor->function->registers.count);
}

/* It leaves room for `coming` more instructions. */
static void correct_size(gn_editor *editor, uint32_t coming)
{
   gn_random *random = &editor->random;
   uint32_t floor = gn_between(random, LOWEST_FLOOR, HIGHEST_FLOOR);
   uint32_t ceiling = gn_between(random, LOWEST_CEILING, HIGHEST_CEILING);
   for (uint32_t i = 0, shrinks = 0; i < MAX_CORRECTIONS && shrinks < MAX_SHRINKS; i++) {
      if (!editor->style.dead_code)
         gn_prune(editor->sketch);
      uint32_t size = size_of(editor->sketch) + coming;
      uint32_t bulk = size + block_count_of(editor->sketch);
      if (bulk > ceiling) {
         shrink(editor, bulk - ceiling);
         shrinks++;
      } else if (size < floor) {
         edit_somewhere(editor, GN_GROWS);
      } else {
         break;
      }
   }
}

static bool is_irreducible(const gn_sketch_function *function)
{
   return gn_is_irreducible(function->graph, function->dominance);
}

static void tangle(gn_editor *editor)
{
   gn_apply(editor, gn_add_loop_entry);
   /* Some graphs are too small or too flat to hold a loop of two blocks. */
   for (uint32_t i = 0; i < MAX_CORRECTIONS && !is_irreducible(editor->function); i++) {
      gn_apply(editor, gn_split_block);
      gn_apply(editor, gn_add_loop_entry);
   }
}

static void correct_shape(gn_editor *editor)
{
   gn_random *random = &editor->random;
   editor->function = editor->sketch->functions.items[0];
   /* Shrinking flattens nests. */
   if (!editor->function->outline && gn_chance(random, DEEPEN_PERCENT))
      gn_apply(editor, gn_deepen_nest);
   if (is_irreducible(editor->function)) {
      if (gn_chance(random, UNTANGLE_PERCENT))
         gn_apply(editor, gn_untangle);
   } else if (!editor->function->outline && gn_chance(random, TANGLE_PERCENT)) {
      tangle(editor);
   }
}

static bool is_specimen(const gn_sketch *sketch)
{
   return sketch->info.label && strcmp(sketch->info.label, GN_SPECIMEN_LABEL) == 0;
}

static bool runs_out_of_fuel(gn_draft *draft)
{
   gn_sketch_settle_declarations(draft->sketch);
   gn_draft_settle(draft);
   const gn_shader *shader = gn_sketch_to_shader(draft, draft->sketch);
   const gn_case *settings = draft->settings;
   uint64_t fuel = gn_fuel_for_shader(shader) * gn_fuel_factor(&settings->schedule);
   return gn_interpret(draft, shader, settings->inputs.items, fuel)->outcome == GN_OUT_OF_FUEL;
}

static void renew_ending(gn_editor *editor)
{
   if (!gn_add_way_out(editor))
      gn_renew_conditions(editor);
}

/* Edits wear out the conditions that make loops end, and what lies behind those never runs. */
static void correct_ending(gn_editor *editor)
{
   if (!gn_chance(&editor->random, ENDING_PERCENT) || !runs_out_of_fuel(editor->draft))
      return;
   for (uint32_t number = editor->sketch->functions.count; number-- > 0;) {
      editor->function = editor->sketch->functions.items[number];
      gn_apply(editor, renew_ending);
   }
}

/* New work comes last, so that no correction spoils it. */
static void correct_and_add_work(gn_editor *editor, bool keeps_size)
{
   bool adds_work = !keeps_size && gn_chance(&editor->random, WORK_PERCENT);
   gn_work work = adds_work ? gn_plan_work(editor, MAX_WORK_BLOCKS) : (gn_work){0};
   if (!keeps_size)
      correct_size(editor, adds_work ? WORK_SIZE + WORK_BLOCK_SIZE * work.blocks : 0);
   correct_shape(editor);
   correct_ending(editor);
   if (adds_work)
      gn_do_work(editor, work);
}

/* No bytes if the case is too slight, or too large, to be worth editing. */
static gn_bytes edit_case(void *owner, const gn_mutation *mutation, uint64_t seed)
{
   gn_draft *draft = gn_draft_read(owner, mutation->bytes, mutation->size);
   const gn_sketch *sketch = draft->sketch;
   gn_bytes bytes = {0};
   bool keeps_size = is_specimen(sketch);
   if (sketch->info.buffer_count && size_of(sketch) >= SMALLEST_EDITED &&
       (keeps_size || size_of(sketch) + block_count_of(sketch) <= LARGEST_EDITED)) {
      gn_editor editor = gn_editor_start(draft, seed);
      if (gn_chance(&editor.random, DEFINE_PERCENT)) {
         gn_foreach_sketch_function(function, sketch) gn_define_undefs(&editor, function);
      }
      if (mutation->donor && gn_chance(&editor.random, GRAFT_PERCENT))
         graft(&editor, mutation);
      else
         edit_somewhere(&editor, GN_ANY_GROWTH);
      for (uint32_t left = gn_few(&editor.random); left; left--)
         edit_somewhere(&editor, GN_ANY_GROWTH);
      correct_and_add_work(&editor, keeps_size);
      gn_renew_costly_steps(&editor);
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
      gn_block_range blocks = fresh_blocks(&random);
      bytes = gn_generate(owner, gn_random_bits(&random), blocks);
   }
   bytes.count = (uint32_t)GN_MIN(bytes.count, mutation->max_size);
   return bytes;
}
