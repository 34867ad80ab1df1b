/* dead-flow, if-to-select and unroll. */

#include <stdio.h>

#include "tests/support/passes.h"

static void a_constant_switch_takes_its_last_edge(void **state)
{
   assert_transforms(*state, &gn_pass_dead_flow,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ieq bool %1, %0\n"
                                 "   %3 = const i32 9\n"
                                 "   switch %3, b1, b2\n"
                                 "b1:\n"
                                 "   jump b2\n"
                                 "b2:\n"
                                 "   %4 = phi i32 b0: %1, b1: %0\n"
                                 "   store buffer1, %0, %4\n"
                                 "   return\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ieq bool %1, %0\n"
                                 "   %3 = const i32 9\n"
                                 "   store buffer1, %0, %1\n"
                                 "   return\n"));
}

static void nested_empty_ifs_go_at_once(void **state)
{
   assert_transforms(*state, &gn_pass_dead_flow,
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = load i32 buffer0, %0\n"
                                       "   %2 = ieq bool %1, %0\n"
                                       "   if %2 {\n"
                                       "   b1:\n"
                                       "      if %2 {\n"
                                       "      b2:\n"
                                       "      }\n"
                                       "   b3:\n"
                                       "   }\n"
                                       "b4:\n"
                                       "   store buffer1, %0, %1\n"
                                       "   return\n"),
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = load i32 buffer0, %0\n"
                                       "   %2 = ieq bool %1, %0\n"
                                       "   store buffer1, %0, %1\n"
                                       "   return\n"));
}

static void a_loop_that_always_breaks_is_no_loop(void **state)
{
   assert_transforms(*state, &gn_pass_dead_flow,
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = const bool false\n"
                                       "   loop {\n"
                                       "   b1:\n"
                                       "      store buffer1, %0, %0\n"
                                       "      if not %1 {\n"
                                       "         break\n"
                                       "      }\n"
                                       "   }\n"
                                       "b2:\n"
                                       "   return\n"),
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = const bool false\n"
                                       "   store buffer1, %0, %0\n"
                                       "   return\n"));
}

static void an_idle_loop_that_ends_goes(void **state)
{
   assert_transforms(*state, &gn_pass_dead_flow,
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = const i32 1\n"
                                       "   %2 = const i32 2\n"
                                       "   loop {\n"
                                       "   b1:\n"
                                       "      %i.3 = phi i32 b0: %0, b2: %n.5\n"
                                       "      %d.4 = ieq bool %i.3, %2\n"
                                       "      if %d.4 {\n"
                                       "         break\n"
                                       "      }\n"
                                       "   b2:\n"
                                       "      %n.5 = iadd i32 %i.3, %1\n"
                                       "   }\n"
                                       "b3:\n"
                                       "   return\n"),
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = const i32 1\n"
                                       "   %2 = const i32 2\n"
                                       "   return\n"));
}

static void an_if_around_a_loop_that_may_not_end_stays(void **state)
{
   assert_leaves_alone(*state, &gn_pass_dead_flow,
                       GOTO_SHADER("b0:\n"
                                   "   %0 = local_id i32 axis0\n"
                                   "   switch %0, b2, b1\n"
                                   "b1:\n"
                                   "   switch %0, b1, b1, b2\n"
                                   "b2:\n"
                                   "   return\n"));
}

static void nested_ifs_become_selects(void **state)
{
   assert_transforms(*state, &gn_pass_if_to_select,
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = load i32 buffer0, %0\n"
                                       "   %2 = ieq bool %1, %0\n"
                                       "   %v.3 = const i32x2 (1, 2)\n"
                                       "   if %2 {\n"
                                       "   b1:\n"
                                       "      if %2 {\n"
                                       "      b2:\n"
                                       "         %4 = not i32x2 %v.3\n"
                                       "      }\n"
                                       "   b3:\n"
                                       "      %5 = phi i32x2 b1: %v.3, b2: %4\n"
                                       "   } else {\n"
                                       "   b4:\n"
                                       "      %6 = ineg i32x2 %v.3\n"
                                       "   }\n"
                                       "b5:\n"
                                       "   %7 = phi i32x2 b3: %5, b4: %6\n"
                                       "   store buffer1, %0, %7\n"
                                       "   return\n"),
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = load i32 buffer0, %0\n"
                                       "   %2 = ieq bool %1, %0\n"
                                       "   %v.3 = const i32x2 (1, 2)\n"
                                       "   %4 = not i32x2 %v.3\n"
                                       "   %5 = select i32x2 %2[xx], %4, %v.3\n"
                                       "   %6 = ineg i32x2 %v.3\n"
                                       "   %7 = select i32x2 %2[xx], %5, %6\n"
                                       "   store buffer1, %0, %7\n"
                                       "   return\n"));
}

static void a_counted_loop_becomes_copies(void **state)
{
   assert_transforms(*state, &gn_pass_unroll,
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = const i32 1\n"
                                       "   %2 = const i32 2\n"
                                       "   loop {\n"
                                       "   b1:\n"
                                       "      %i.3 = phi i32 b0: %0, b2: %n.5\n"
                                       "      %d.4 = ieq bool %i.3, %2\n"
                                       "      if %d.4 {\n"
                                       "         break\n"
                                       "      }\n"
                                       "   b2:\n"
                                       "      store buffer1, %i.3, %i.3\n"
                                       "      %n.5 = iadd i32 %i.3, %1\n"
                                       "   }\n"
                                       "b3:\n"
                                       "   store buffer1, %0, %i.3\n"
                                       "   return\n"),
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = const i32 1\n"
                                       "   %2 = const i32 2\n"
                                       "   %d.3 = ieq bool %0, %2\n"
                                       "   store buffer1, %0, %0\n"
                                       "   %n.4 = iadd i32 %0, %1\n"
                                       "   %d.5 = ieq bool %n.4, %2\n"
                                       "   store buffer1, %n.4, %n.4\n"
                                       "   %n.6 = iadd i32 %n.4, %1\n"
                                       "   %d.7 = ieq bool %n.6, %2\n"
                                       "   store buffer1, %0, %n.6\n"
                                       "   return\n"));
}

/* Counts %i up from 0 until `exit` holds. %unknown is loaded. */
static bool removes_loop(gn_context *heap, const gn_pass *pass, const char *hint, int step,
                         const char *exit, const char *body)
{
   char text[1024];
   snprintf(text, sizeof(text),
            GOTO_SHADER("b0:\n"
                        "   %%0 = const i32 0\n"
                        "   %%five = const i32 5\n"
                        "   %%many = const i32 200\n"
                        "   %%step = const i32 %d\n"
                        "   %%unknown = load i32 buffer0, %%0\n"
                        "   jump b1\n"
                        "b1: %s\n"
                        "   %%i = phi i32 b0: %%0, b2: %%next\n"
                        "   %%next = iadd i32 %%i, %%step\n"
                        "   %%done = %s\n"
                        "   branch %%done, b3, b9\n"
                        "b9:\n"
                        "   %s\n"
                        "b2:\n"
                        "   jump b1\n"
                        "b3:\n"
                        "   return\n"),
            step, hint, exit, body);
   gn_shader *shader = shader_from(heap, text);
   run_reshaping(heap, pass, shader);
   return shader->main->graph->block_count == 1;
}

static void only_loops_that_must_end_are_dead(void **state)
{
   const gn_pass *pass = &gn_pass_dead_flow;
   assert_true(removes_loop(*state, pass, "", 3, "ieq bool %unknown, %next", "jump b2"));
   assert_true(removes_loop(*state, pass, "", -1, "ule bool %unknown, %i", "jump b2"));
   assert_true(removes_loop(*state, pass, "", 2, "ult bool %five, %i", "jump b2"));
   assert_false(removes_loop(*state, pass, "", 2, "ieq bool %i, %five", "jump b2"));
   assert_false(removes_loop(*state, pass, "", 1, "ult bool %unknown, %i", "jump b2"));
   assert_false(removes_loop(*state, pass, "", 1, "ieq bool %next, %i", "jump b2"));
}

static void a_loop_with_an_effect_or_a_cycle_in_it_is_not_dead(void **state)
{
   const char *bodies[] = {
      "store buffer1, %0, %0\n jump b2", "switch %unknown, b2, b9",
      "switch %unknown, b2, b7, b8\n b7:\n jump b8\n b8:\n switch %unknown, b2, b7"};
   for (size_t i = 0; i < GN_COUNT_OF(bodies); i++)
      assert_false(
         removes_loop(*state, &gn_pass_dead_flow, "", 1, "ieq bool %i, %five", bodies[i]));
}

static void unrolling_heeds_hints_size_and_barriers(void **state)
{
   const gn_pass *pass = &gn_pass_unroll;
   assert_true(removes_loop(*state, pass, "", 1, "ieq bool %i, %five", "jump b2"));
   assert_false(removes_loop(*state, pass, "keep", 1, "ieq bool %i, %five", "jump b2"));
   assert_false(removes_loop(*state, pass, "", 1, "ieq bool %i, %many", "jump b2"));
   assert_true(removes_loop(*state, pass, "flatten", 1, "ieq bool %i, %many", "jump b2"));
   assert_false(removes_loop(*state, pass, "flatten", 2, "ieq bool %i, %five", "jump b2"));
   assert_false(
      removes_loop(*state, pass, "flatten", 1, "ieq bool %i, %five", "barrier\n jump b2"));
}

/* The arm holds `instr`, and then `padding` instructions more. */
static bool flattens(gn_context *heap, const char *hint, const char *instr, int padding)
{
   char text[1024], arm[512] = "";
   for (int i = 0, length = 0; i < padding; i++)
      length += snprintf(arm + length, sizeof(arm) - length, "%%pad%d = not i32 %%0\n", i);
   snprintf(text, sizeof(text),
            STRUCTURED_SHADER("b0:\n"
                              "   %%0 = const i32 0\n"
                              "   %%1 = const bool false\n"
                              "   if %s %%1 {\n"
                              "   b1:\n"
                              "      %s\n%s"
                              "   }\n"
                              "b2:\n"
                              "   return\n"),
            hint, instr, arm);
   return run_reshaping(heap, &gn_pass_if_to_select, shader_from(heap, text));
}

static void selects_heed_hints_and_speculate_nothing_risky(void **state)
{
   assert_true(flattens(*state, "", "", 8));
   assert_false(flattens(*state, "", "", 9));
   assert_true(flattens(*state, "flatten", "", 9));
   assert_false(flattens(*state, "keep", "", 1));
   assert_false(flattens(*state, "flatten", "%2 = load i32 buffer0, %0", 0));
   assert_false(flattens(*state, "flatten", "barrier", 0));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(a_constant_switch_takes_its_last_edge),
      heap_test(nested_empty_ifs_go_at_once),
      heap_test(a_loop_that_always_breaks_is_no_loop),
      heap_test(an_idle_loop_that_ends_goes),
      heap_test(an_if_around_a_loop_that_may_not_end_stays),
      heap_test(nested_ifs_become_selects),
      heap_test(a_counted_loop_becomes_copies),
      heap_test(only_loops_that_must_end_are_dead),
      heap_test(a_loop_with_an_effect_or_a_cycle_in_it_is_not_dead),
      heap_test(unrolling_heeds_hints_size_and_barriers),
      heap_test(selects_heed_hints_and_speculate_nothing_risky),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
