#include <string.h>

#include "fuzz/case_bytes.h"
#include "fuzz/generate.h"
#include "fuzz/generator/edits.h"
#include "fuzz/mutate.h"
#include "fuzz/specimen.h"
#include "tests/support/cases.h"

static bool same_bytes(gn_bytes a, gn_bytes b)
{
   return a.count == b.count && memcmp(a.items, b.items, a.count) == 0;
}

static gn_draft *generated_draft(gn_context *heap, uint32_t seed, gn_block_range blocks)
{
   gn_bytes bytes = gn_generate(heap, seed, blocks);
   return gn_draft_read(heap, bytes.items, bytes.count);
}

static bool is_irreducible(const gn_sketch_function *function)
{
   return gn_is_irreducible(function->graph, function->dominance);
}

/* An edit that never finds its place would go unnoticed among the others. */
static void every_edit_mostly_changes_the_case(void **state)
{
   enum {
      TRIES = 40
   };
   for (uint32_t i = 0; i < gn_edit_count; i++) {
      uint32_t changed = 0;
      for (uint32_t seed = 0; seed < TRIES; seed++) {
         /* The first few are the smallest programs, where an edit may find nothing at all. */
         gn_draft *draft =
            generated_draft(*state, seed, seed < 8 ? (gn_block_range){1, 2} : GN_USUAL_BLOCKS);
         gn_bytes before = gn_draft_write(*state, draft);
         gn_editor editor = gn_editor_start(draft, seed + TRIES);
         gn_apply(&editor, gn_edits[i].edit);
         assert_valid(*state, gn_sketch_to_shader(*state, draft->sketch));
         changed += !same_bytes(before, gn_draft_write(*state, draft));
         gn_heap_reset(*state);
      }
      if (changed < TRIES / 5)
         fail_msg("edit %u changed %u cases of %u", i, changed, TRIES);
   }
}

static void loop_entries_come_and_go(void **state)
{
   uint32_t tangled = 0;
   for (uint32_t seed = 0; seed < 200; seed++) {
      gn_editor editor = gn_editor_start(generated_draft(*state, seed, GN_USUAL_BLOCKS), seed);
      gn_apply(&editor, gn_untangle);
      assert_false(is_irreducible(editor.function));
      gn_apply(&editor, gn_add_loop_entry);
      tangled += is_irreducible(editor.function);
      gn_heap_reset(*state);
   }
   assert_in_range(tangled, 130, 200); /* 74% in the long run */
}

static void promoting_a_register_keeps_what_is_stored(void **state)
{
   uint32_t promoted = 0;
   for (uint32_t seed = 0; seed < 200; seed++) {
      gn_editor editor = gn_editor_start(generated_draft(*state, seed, GN_USUAL_BLOCKS), seed);
      const gn_memory *input = editor.draft->settings->inputs.items;
      gn_execution *before =
         gn_interpret(*state, gn_sketch_to_shader(*state, editor.sketch), input, 100);
      promoted += editor.function->registers.count;
      editor.style = (gn_style){.phi_percent = 100};
      gn_promote_some(&editor, 0);
      gn_prune(editor.sketch);
      gn_foreach(reg, &editor.function->registers)
         assert_int_equal(reg->rank, 1);

      gn_execution *after =
         gn_interpret(*state, gn_sketch_to_shader(*state, editor.sketch), input, 100);
      assert_int_equal(after->outcome, before->outcome);
      assert_int_equal(after->stores.count, before->stores.count);
      assert_memory_equal(after->stores.items, before->stores.items,
                          before->stores.count * sizeof(gn_store));
      gn_heap_reset(*state);
   }
   assert_true(promoted > 100);
}

static void most_mutants_are_new_yet_akin_to_their_parent(void **state)
{
   uint32_t fresh = 0, unchanged = 0, spliced = 0;
   for (uint32_t seed = 0; seed < 500; seed++) {
      gn_draft *other = generated_draft(*state, seed + 1000, GN_USUAL_BLOCKS);
      gn_foreach_sketch_block(block, other->sketch->functions.items[0]) {
         gn_foreach_sketch_instr(instr, block) {
            if (instr->op == GN_OP_CONST)
               instr->constant.lanes[0] = 0x72676572;
         }
      }
      gn_bytes parent = gn_generate(*state, seed, GN_USUAL_BLOCKS);
      gn_bytes donor = gn_draft_write(*state, other);
      gn_mutation mutation = {parent.items, parent.count, donor.items, donor.count, SIZE_MAX, seed};
      gn_bytes child = gn_mutate(*state, &mutation);
      assert_true(same_bytes(child, gn_mutate(*state, &mutation)));

      const char *name = gn_draft_read(*state, parent.items, parent.count)->sketch->info.name;
      fresh += !memmem(child.items, child.count, name, strlen(name));
      unchanged += same_bytes(child, parent);
      spliced += memmem(child.items, child.count, "regr", 4) != NULL;
      gn_heap_reset(*state);
   }
   assert_in_range(fresh, 100, 200);
   assert_in_range(unchanged, 0, 25);
   assert_in_range(spliced, 15, 100);
}

static void any_bytes_can_be_mutated_within_any_limit(void **state)
{
   gn_random random = {3};
   for (uint32_t seed = 0; seed < 1000; seed++) {
      gn_bytes parent = gn_generate(*state, seed, (gn_block_range){1, 8});
      uint8_t byte = gn_below(&random, 256);
      parent.items[gn_below(&random, parent.count)] = byte;
      gn_mutation mutation = {.bytes = parent.items, .donor = parent.items, .seed = seed};
      mutation.size = seed % 3 ? parent.count : gn_below(&random, parent.count);
      mutation.donor_size = gn_below(&random, parent.count);
      mutation.max_size = gn_between(&random, 1, 2000);
      gn_bytes child = gn_mutate(*state, &mutation);
      assert_in_range(child.count, 1, mutation.max_size);
      assert_valid(*state, gn_case_decode(*state, child.items, child.count)->shader);
      gn_heap_reset(*state);
   }
}

/* Each mutant replaces its parent, for twenty generations. */
static void a_specimen_keeps_its_size_and_varies(void **state)
{
   enum {
      LINES = 10,
      GENERATIONS = 20,
      MAX_SIZE = 16384
   };
   gn_loader loader = {0};
   loader.bytes = read_file(*state, source_path(*state, "corpus/formats/wide.spv"), &loader.size);
   gn_case *original = load_next(*state, &loader).fuzz_case;
   uint32_t size = original->shader->main->index_count, kept = 0, compared = 0;
   gn_bytes specimen = gn_make_specimen(*state, original, MAX_SIZE);

   assert_true(size > 250);
   for (uint32_t line = 0; line < LINES; line++) {
      gn_bytes parent = specimen;
      for (uint32_t i = 0; i < GENERATIONS; i++) {
         gn_bytes child =
            gn_mutate(*state, &(gn_mutation){parent.items, parent.count, .max_size = MAX_SIZE,
                                             .seed = line * GENERATIONS + i});
         gn_case *mutant = gn_case_decode(*state, child.items, child.count);
         if (mutant->shader->main->index_count < size / 2 || same_bytes(parent, child))
            continue;
         kept++;
         if (parent.items == specimen.items)
            compared += must_pass(*state, mutant, &gn_target_pipeline).executions_checked > 0;
         parent = child;
      }
   }
   assert_true(kept >= LINES * GENERATIONS / 2);
   assert_true(compared >= LINES / 2);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(a_specimen_keeps_its_size_and_varies),
      heap_test(every_edit_mostly_changes_the_case),
      heap_test(loop_entries_come_and_go),
      heap_test(promoting_a_register_keeps_what_is_stored),
      heap_test(most_mutants_are_new_yet_akin_to_their_parent),
      heap_test(any_bytes_can_be_mutated_within_any_limit),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
