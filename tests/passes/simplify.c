#include "ir/builder.h"
#include "tests/support/passes.h"

static void dce_removes_a_dead_cycle(void **state)
{
   assert_transforms(*state, &gn_pass_dce,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   %2 = phi i32 b0: %1, b1: %3\n"
                                 "   %3 = iadd i32 %2, %2\n"
                                 "   store buffer1, %0, %0\n"
                                 "   jump b1\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   store buffer1, %0, %0\n"
                                 "   jump b1\n"));
}

static void copy_prop_follows_chains(void **state)
{
   assert_transforms(*state, &gn_pass_copy_prop,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = mov i32 %1\n"
                                 "   %3 = mov i32 %2\n"
                                 "   store buffer1, %2, %3\n"
                                 "   return\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   store buffer1, %1, %1\n"
                                 "   return\n"));
}

static void fold_evaluates_and_keeps_the_name(void **state)
{
   assert_transforms(*state, &gn_pass_fold,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 6\n"
                                 "   %square.1 = imul i32 %0, %0\n"
                                 "   store buffer1, %0, %square.1\n"
                                 "   return\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 6\n"
                                 "   %square.1 = const i32 36\n"
                                 "   store buffer1, %0, %square.1\n"
                                 "   return\n"));
}

static void cse_knows_which_operations_commute(void **state)
{
   assert_transforms(*state, &gn_pass_cse,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = iadd i32 %0, %1\n"
                                 "   %3 = iadd i32 %1, %0\n"
                                 "   %4 = isub i32 %0, %1\n"
                                 "   %5 = isub i32 %1, %0\n"
                                 "   store buffer1, %2, %3\n"
                                 "   return\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = iadd i32 %0, %1\n"
                                 "   %4 = isub i32 %0, %1\n"
                                 "   %5 = isub i32 %1, %0\n"
                                 "   store buffer1, %2, %2\n"
                                 "   return\n"));
}

static void cse_needs_dominance(void **state)
{
   assert_leaves_alone(*state, &gn_pass_cse,
                       GOTO_SHADER("b0:\n"
                                   "   %0 = const i32 0\n"
                                   "   %1 = load i32 buffer0, %0\n"
                                   "   %2 = ult bool %0, %1\n"
                                   "   branch %2, b1, b2\n"
                                   "b1:\n"
                                   "   %3 = not i32 %1\n"
                                   "   jump b2\n"
                                   "b2:\n"
                                   "   %4 = not i32 %1\n"
                                   "   return\n"));
}

static void cse_shares_loads_up_to_a_store(void **state)
{
   assert_transforms(*state, &gn_pass_cse,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = load i32 buffer0, %0\n"
                                 "   %3 = load i32 buffer1, %0\n"
                                 "   store buffer0, %0, %2\n"
                                 "   %4 = load i32 buffer0, %0\n"
                                 "   return\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %3 = load i32 buffer1, %0\n"
                                 "   store buffer0, %0, %1\n"
                                 "   %4 = load i32 buffer0, %0\n"
                                 "   return\n"));
}

static void cse_shares_no_load_with_a_loop(void **state)
{
   assert_leaves_alone(*state, &gn_pass_cse,
                       GOTO_SHADER("b0:\n"
                                   "   %0 = const i32 0\n"
                                   "   %1 = load i32 buffer0, %0\n"
                                   "   jump b1\n"
                                   "b1:\n"
                                   "   %2 = load i32 buffer0, %0\n"
                                   "   store buffer0, %0, %0\n"
                                   "   jump b1\n"));
}

static void a_cycle_of_phis_with_one_source_goes(void **state)
{
   assert_transforms(*state, &gn_pass_remove_phis,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ult bool %0, %1\n"
                                 "   branch %2, b1, b2\n"
                                 "b1:\n"
                                 "   %3 = phi i32 b0: %1, b2: %4\n"
                                 "   jump b2\n"
                                 "b2:\n"
                                 "   %4 = phi i32 b0: %1, b1: %3\n"
                                 "   store buffer1, %0, %4\n"
                                 "   jump b1\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ult bool %0, %1\n"
                                 "   branch %2, b1, b2\n"
                                 "b1:\n"
                                 "   jump b2\n"
                                 "b2:\n"
                                 "   store buffer1, %0, %1\n"
                                 "   jump b1\n"));
}

static void undef_gives_way_only_to_a_dominating_constant(void **state)
{
   assert_transforms(*state, &gn_pass_remove_phis,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ult bool %0, %1\n"
                                 "   %3 = undef i32\n"
                                 "   branch %2, b1, b2\n"
                                 "b1:\n"
                                 "   %4 = const i32 4\n"
                                 "   jump b2\n"
                                 "b2:\n"
                                 "   %5 = phi i32 b0: %3, b1: %0\n"
                                 "   %6 = phi i32 b0: %3, b1: %4\n"
                                 "   %7 = phi i32 b0: %3, b1: %1\n"
                                 "   store buffer1, %5, %6\n"
                                 "   return\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ult bool %0, %1\n"
                                 "   %3 = undef i32\n"
                                 "   branch %2, b1, b2\n"
                                 "b1:\n"
                                 "   %4 = const i32 4\n"
                                 "   jump b2\n"
                                 "b2:\n"
                                 "   %6 = phi i32 b0: %3, b1: %4\n"
                                 "   %7 = phi i32 b0: %3, b1: %1\n"
                                 "   store buffer1, %0, %6\n"
                                 "   return\n"));
}

static void a_value_of_the_last_iteration_stays_a_phi(void **state)
{
   assert_leaves_alone(*state, &gn_pass_remove_phis,
                       GOTO_SHADER("b0:\n"
                                   "   %0 = const i32 0\n"
                                   "   %1 = load i32 buffer0, %0\n"
                                   "   %2 = ult bool %0, %1\n"
                                   "   %3 = undef i32\n"
                                   "   jump b1\n"
                                   "b1:\n"
                                   "   %4 = phi i32 b0: %3, b3: %5\n"
                                   "   %5 = load i32 buffer1, %0\n"
                                   "   branch %2, b2, b3\n"
                                   "b2:\n"
                                   "   jump b3\n"
                                   "b3:\n"
                                   "   %6 = phi i32 b1: %4, b2: %5\n"
                                   "   store buffer1, %0, %6\n"
                                   "   jump b1\n"));
}

static void cleanup_lets_one_rule_enable_the_next(void **state)
{
   assert_transforms(*state, &gn_pass_cleanup,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   %2 = phi i32 b0: %1, b1: %6\n"
                                 "   %3 = not i32 %2\n"
                                 "   %4 = not i32 %2\n"
                                 "   %5 = xor i32 %3, %4\n"
                                 "   %6 = iadd i32 %2, %5\n"
                                 "   %7 = isub i32 %2, %1\n"
                                 "   store buffer1, %7, %6\n"
                                 "   jump b1\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   store buffer1, %0, %1\n"
                                 "   jump b1\n"));
}

static void cleanup_settles_a_long_chain_of_rules(void **state)
{
   gn_shader *shader = shader_from(*state, GOTO_SHADER("b0:\nreturn\n"));
   gn_builder builder = gn_at_end(shader->main, shader->main->blocks[0]);
   gn_instr *input = gn_build_load(&builder, 0, gn_build_word(&builder, 0)), *value = input;
   for (unsigned i = 0; i < 1000; i++) {
      gn_instr *zero =
         gn_build(&builder, GN_OP_XOR, gn_build(&builder, GN_OP_CLZ, value, NULL, NULL),
                  gn_build(&builder, GN_OP_CLZ, input, NULL, NULL), NULL);
      value = gn_build(&builder, GN_OP_IADD, input, zero, NULL);
   }
   gn_build_store(&builder, 1, gn_build_word(&builder, 0), value);
   run_checked(*state, &gn_pass_cleanup, shader);
   assert_prints_as(*state, shader,
                    GOTO_SHADER("b0:\n"
                                "   %0 = const i32 0\n"
                                "   %1 = load i32 buffer0, %0\n"
                                "   store buffer1, %0, %1\n"
                                "   return\n"));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(dce_removes_a_dead_cycle),
      heap_test(copy_prop_follows_chains),
      heap_test(fold_evaluates_and_keeps_the_name),
      heap_test(cse_knows_which_operations_commute),
      heap_test(cse_needs_dominance),
      heap_test(cse_shares_loads_up_to_a_store),
      heap_test(cse_shares_no_load_with_a_loop),
      heap_test(a_cycle_of_phis_with_one_source_goes),
      heap_test(undef_gives_way_only_to_a_dominating_constant),
      heap_test(a_value_of_the_last_iteration_stays_a_phi),
      heap_test(cleanup_lets_one_rule_enable_the_next),
      heap_test(cleanup_settles_a_long_chain_of_rules),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
