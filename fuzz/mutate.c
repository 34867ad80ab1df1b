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
   /* In instructions. Each mutation draws its own bounds, so that sizes do not pile up at one. */
   LOWEST_FLOOR = 30,
   HIGHEST_FLOOR = 70,
   LOWEST_CEILING = 90,
   HIGHEST_CEILING = 180,
   MAX_CORRECTIONS = 12,
};

typedef enum {
   SHRINKS = 1 << 0,
   KEEPS = 1 << 1,
   GROWS = 1 << 2,
} effect;

static const struct {
   gn_edit *edit;
   effect effect;
   uint32_t weight;
} edits[] = {
   {gn_add_edge, GROWS, 6},
   {gn_add_case, GROWS, 2},
   {gn_add_loop, GROWS, 4},
   {gn_add_loop_exit, GROWS, 4},
   {gn_add_loop_entry, GROWS, 3},
   {gn_move_edge, KEEPS, 5},
   {gn_swap_edges, KEEPS, 1},
   {gn_remove_edge, SHRINKS, 6},

   {gn_add_endless_loop, GROWS, 1},
   {gn_add_unreachable_block, GROWS, 1},
   {gn_add_return, GROWS, 1},
   {gn_split_block, GROWS, 4},
   {gn_split_edge, GROWS, 4},
   {gn_shuffle_blocks, KEEPS, 2},
   {gn_renew_condition, KEEPS, 2},
   {gn_remove_block, SHRINKS, 8},

   {gn_add_statement, GROWS, 8},
   {gn_add_operation, GROWS, 8},
   {gn_add_phi, GROWS, 3},
   {gn_add_long_lived_values, GROWS, 2},
   {gn_pass_through_register, GROWS, 2},
   {gn_repeat_instr, GROWS, 3},
   {gn_promote_register, KEEPS, 2},
   {gn_move_instr, KEEPS, 3},
   {gn_change_op, KEEPS, 5},
   {gn_change_operand, KEEPS, 6},
   {gn_change_immediate, KEEPS, 6},
   {gn_change_name, KEEPS, 2},
   {gn_bypass_instr, SHRINKS, 4},
   {gn_remove_effect, SHRINKS, 4},

   {gn_change_word, KEEPS, 4},
   {gn_change_inputs, KEEPS, 2},
   {gn_change_schedule, KEEPS, 12},
   {gn_make_schedule, KEEPS, 3},
};

static gn_edit *choose_edit(gn_random *random, unsigned effects)
{
   uint32_t total = 0;
   for (size_t i = 0; i < GN_COUNT_OF(edits); i++)
      total += edits[i].effect & effects ? edits[i].weight : 0;
   size_t chosen = 0;
   for (uint32_t left = gn_below(random, total);; chosen++) {
      uint32_t weight = edits[chosen].effect & effects ? edits[chosen].weight : 0;
      if (left < weight)
         return edits[chosen].edit;
      left -= weight;
   }
}

/* Makes the sketch fit for the next edit. */
static void mend(gn_editor *editor)
{
   uint32_t old_registers = editor->sketch->registers.count;
   gn_sketch_settle_flow(editor->sketch);
   gn_steer(editor);
   gn_sketch_settle(editor->sketch);
   gn_promote_some(editor, old_registers);
}

static void apply(gn_editor *editor, gn_edit *edit)
{
   edit(editor);
   mend(editor);
}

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
   mend(editor);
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
         apply(editor, choose_edit(random, SHRINKS));
      else if (sketch->instr_count < floor)
         apply(editor, choose_edit(random, GROWS));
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

static void correct_shape(gn_editor *editor)
{
   const gn_sketch *sketch = editor->sketch;
   bool irreducible = gn_is_irreducible(sketch->graph, sketch->dominance);
   if (!has_return(sketch) && gn_chance(&editor->random, RETURN_PERCENT))
      apply(editor, gn_add_return);
   if (!sketch->outline &&
       gn_chance(&editor->random, irreducible ? UNTANGLE_PERCENT : TANGLE_PERCENT))
      apply(editor, irreducible ? gn_untangle : gn_add_loop_entry);
}

/* No bytes if the case is too slight, or too large, to be worth editing. */
static gn_bytes edit_case(void *owner, const gn_mutation *mutation, uint64_t seed)
{
   gn_draft *draft = gn_draft_read(owner, mutation->bytes, mutation->size);
   const gn_sketch *sketch = draft->sketch;
   gn_bytes bytes = {0};
   if (sketch->buffer_count && sketch->instr_count >= LOWEST_FLOOR / 3 &&
       sketch->instr_count + sketch->blocks.count <= 4 * HIGHEST_CEILING) {
      gn_editor editor = gn_editor_start(draft, seed);
      if (mutation->donor && gn_chance(&editor.random, GRAFT_PERCENT))
         graft(&editor, mutation);
      else
         apply(&editor, choose_edit(&editor.random, SHRINKS | KEEPS | GROWS));
      for (uint32_t left = gn_few(&editor.random); left; left--)
         apply(&editor, choose_edit(&editor.random, SHRINKS | KEEPS | GROWS));
      if (gn_chance(&editor.random, RENEW_PERCENT))
         apply(&editor, gn_renew_conditions);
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
