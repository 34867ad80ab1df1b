/* What the passes over values promise, on generated programs in both forms. */

#include "fuzz/case_bytes.h"
#include "fuzz/generate.h"
#include "ir/clone.h"
#include "tests/support/cases.h"
#include "tests/support/passes.h"

enum {
   SEED_COUNT = 300
};

static const gn_pass *const simplifiers[] = {
   &gn_pass_copy_prop, &gn_pass_fold,      &gn_pass_cse,         &gn_pass_remove_phis,
   &gn_pass_dce,       &gn_pass_algebraic, &gn_pass_vars_to_ssa, &gn_pass_remove_variables,
};

static void check_pass(gn_context *heap, gn_case *fuzz_case, const gn_pass *pass)
{
   gn_shader *shader = fuzz_case->shader, *copy = gn_clone_shader(heap, shader, heap);
   const gn_memory *input = &fuzz_case->inputs.items[0];
   const gn_execution *before = gn_interpret(heap, shader, input, 200);
   run_checked(heap, pass, shader);
   assert_same_run(before, gn_interpret(heap, shader, input, 200));

   /* A clone has other indices, and its use lists are in another order. */
   gn_run_pass(pass, copy, heap);
   assert_string_equal(text_of(heap, shader), text_of(heap, copy));
}

static void for_each_case(gn_context *heap, void (*check)(gn_context *, gn_case *, uint64_t))
{
   for (uint64_t seed = 0; seed < SEED_COUNT; seed++) {
      gn_heap_reset(heap);
      gn_bytes bytes = gn_generate(heap, seed, GN_USUAL_BLOCKS);
      gn_case *fuzz_case = gn_case_decode(heap, bytes.items, bytes.count);
      if (seed % 2)
         gn_run_pass(&gn_pass_structurize, fuzz_case->shader, heap);
      check(heap, fuzz_case, seed / 2);
   }
}

static void run_some_passes(gn_context *heap, gn_case *fuzz_case, uint64_t choice)
{
   size_t count = GN_COUNT_OF(simplifiers);
   check_pass(heap, fuzz_case, simplifiers[choice % count]);
   check_pass(heap, fuzz_case, &gn_pass_from_ssa);
   assert_int_equal(count_op(fuzz_case->shader, GN_OP_PHI), 0);
   check_pass(heap, fuzz_case, &gn_pass_sweep);
   check_pass(heap, fuzz_case, simplifiers[choice / count % count]);
   check_pass(heap, fuzz_case, &gn_pass_to_ssa);
   assert_false(gn_run_pass(&gn_pass_to_ssa, fuzz_case->shader, heap));
}

static void clean_up(gn_context *heap, gn_case *fuzz_case, uint64_t choice)
{
   if (choice % 2)
      check_pass(heap, fuzz_case, &gn_pass_to_ssa);
   fuzz_case->schedule.count = 0;
   gn_push(fuzz_case, &fuzz_case->schedule, gn_pass_step(&gn_pass_cleanup));
   gn_push(fuzz_case, &fuzz_case->schedule, gn_pass_step(&gn_pass_algebraic_inexact));
   must_pass(heap, fuzz_case, NULL);

   run_reshaping(heap, &gn_pass_cleanup, fuzz_case->shader);
   assert_false(gn_run_pass(&gn_pass_cleanup, fuzz_case->shader, heap));
   for (size_t i = 0; i < GN_COUNT_OF(simplifiers); i++)
      assert_false(gn_run_pass(simplifiers[i], fuzz_case->shader, heap));
}

static void passes_keep_what_a_program_does(void **state)
{
   for_each_case(*state, run_some_passes);
}

static void cleanup_reaches_a_fixed_point(void **state)
{
   for_each_case(*state, clean_up);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(passes_keep_what_a_program_does),
      heap_test(cleanup_reaches_a_fixed_point),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
