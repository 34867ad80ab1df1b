/* inline, lower-returns, and the passes that move in and out of SSA form. */

#include "ir/builder.h"
#include "tests/support/passes.h"

static void each_call_starts_with_fresh_state(void **state)
{
   assert_transforms(*state, &gn_pass_inline,
                     "shader s\n"
                     "buffers 2\n"
                     "function main {\n"
                     "b0:\n"
                     "   %0 = const i32 7\n"
                     "   %1 = call i32 function1, %0\n"
                     "   %2 = call i32 function1, %1\n"
                     "   store buffer1, %0, %2\n"
                     "   return\n"
                     "}\n"
                     "function f {\n"
                     "   returns i32\n"
                     "   parameter p0 i32\n"
                     "   local v0 i32 = 5\n"
                     "   local v1 i32 = 6\n"
                     "   register r0 i32\n"
                     "b0:\n"
                     "   %0 = parameter i32 p0\n"
                     "   %1 = read i32 r0\n"
                     "   store_local v0, %1, %0\n"
                     "   write r0, %0\n"
                     "   result %1\n"
                     "   return\n"
                     "}\n",
                     GOTO_SHADER("   local v0 i32 = 5\n"
                                 "   local v1 i32 = 6\n"
                                 "   register r0 i32\n"
                                 "b0:\n"
                                 "   %0 = const i32 7\n"
                                 "   %1 = const i32 5\n"
                                 "   %2 = const i32 0\n"
                                 "   store_local v0, %2, %1\n"
                                 "   %3 = const i32 0\n"
                                 "   write r0, %3\n"
                                 "   %4 = const i32 0\n"
                                 "   %5 = read i32 r0\n"
                                 "   store_local v0, %5, %0\n"
                                 "   write r0, %0\n"
                                 "   %6 = const i32 5\n"
                                 "   %7 = const i32 0\n"
                                 "   store_local v0, %7, %6\n"
                                 "   %8 = const i32 0\n"
                                 "   write r0, %8\n"
                                 "   %9 = const i32 0\n"
                                 "   %10 = read i32 r0\n"
                                 "   store_local v0, %10, %5\n"
                                 "   write r0, %5\n"
                                 "   store buffer1, %0, %10\n"
                                 "   return\n"));
}

static void a_return_without_a_result_gives_zero(void **state)
{
   assert_transforms(*state, &gn_pass_inline,
                     "shader s\n"
                     "buffers 2\n"
                     "structured function main {\n"
                     "b0:\n"
                     "   %0 = call i32 function1\n"
                     "   store buffer1, %0, %0\n"
                     "   return\n"
                     "}\n"
                     "function f {\n"
                     "   returns i32\n"
                     "b0:\n"
                     "   %0 = const i32 0\n"
                     "   %1 = load i32 buffer0, %0\n"
                     "   %2 = ieq bool %1, %0\n"
                     "   branch %2, b1, b2\n"
                     "b1:\n"
                     "   result %1\n"
                     "   return\n"
                     "b2:\n"
                     "   return\n"
                     "}\n"
                     "function unused {\n"
                     "b0:\n"
                     "   return\n"
                     "}\n",
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = const i32 0\n"
                                       "   %2 = load i32 buffer0, %1\n"
                                       "   %3 = ieq bool %2, %1\n"
                                       "   if %3 {\n"
                                       "   b1:\n"
                                       "   } else {\n"
                                       "   b2:\n"
                                       "   }\n"
                                       "b3:\n"
                                       "   %4 = phi i32 b1: %2, b2: %0\n"
                                       "   store buffer1, %4, %4\n"
                                       "   return\n"));
}

static void gotos_jump_to_one_return(void **state)
{
   assert_transforms(*state, &gn_pass_lower_returns,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ieq bool %1, %0\n"
                                 "   branch %2, b1, b2\n"
                                 "b1:\n"
                                 "   return\n"
                                 "b2:\n"
                                 "   store buffer1, %0, %1\n"
                                 "   return\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ieq bool %1, %0\n"
                                 "   branch %2, b1, b2\n"
                                 "b1:\n"
                                 "   jump b3\n"
                                 "b2:\n"
                                 "   store buffer1, %0, %1\n"
                                 "   jump b3\n"
                                 "b3:\n"
                                 "   return\n"));
}

static void a_return_in_a_loop_becomes_a_guarded_break(void **state)
{
   assert_transforms(*state, &gn_pass_lower_returns,
                     STRUCTURED_SHADER("b0:\n"
                                       "   %0 = const i32 0\n"
                                       "   %1 = load i32 buffer0, %0\n"
                                       "   %2 = ieq bool %1, %0\n"
                                       "   loop {\n"
                                       "   b1:\n"
                                       "      if %2 {\n"
                                       "      b2:\n"
                                       "         return\n"
                                       "      }\n"
                                       "   b3:\n"
                                       "      if %2 {\n"
                                       "         break\n"
                                       "      }\n"
                                       "   }\n"
                                       "b4:\n"
                                       "   store buffer1, %0, %1\n"
                                       "   return\n"),
                     STRUCTURED_SHADER("   loop {\n"
                                       "   b0:\n"
                                       "      %0 = const i32 0\n"
                                       "      %1 = load i32 buffer0, %0\n"
                                       "      %2 = ieq bool %1, %0\n"
                                       "      loop {\n"
                                       "      b1:\n"
                                       "         %3 = const bool false\n"
                                       "         if %2 {\n"
                                       "         b2:\n"
                                       "            %4 = const bool true\n"
                                       "            break\n"
                                       "         }\n"
                                       "      b3:\n"
                                       "         if %2 {\n"
                                       "            break\n"
                                       "         }\n"
                                       "      }\n"
                                       "   b4:\n"
                                       "      %5 = phi bool b2: %4, b3: %3\n"
                                       "      if %5 {\n"
                                       "         break\n"
                                       "      }\n"
                                       "   b5:\n"
                                       "      store buffer1, %0, %1\n"
                                       "      break\n"
                                       "   }\n"
                                       "b6:\n"
                                       "   return\n"));
}

static void a_value_leaves_each_loop_through_a_phi(void **state)
{
   assert_transforms(*state, &gn_pass_loop_closed_ssa,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   jump b2\n"
                                 "b2:\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ieq bool %1, %0\n"
                                 "   branch %2, b2, b3\n"
                                 "b3:\n"
                                 "   branch %2, b1, b4\n"
                                 "b4:\n"
                                 "   store buffer1, %0, %1\n"
                                 "   return\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   jump b2\n"
                                 "b2:\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ieq bool %1, %0\n"
                                 "   branch %2, b2, b3\n"
                                 "b3:\n"
                                 "   %3 = phi bool b2: %2\n"
                                 "   %4 = phi i32 b2: %1\n"
                                 "   branch %3, b1, b4\n"
                                 "b4:\n"
                                 "   %5 = phi i32 b3: %4\n"
                                 "   store buffer1, %0, %5\n"
                                 "   return\n"));
}

static void phis_that_feed_each_other_share_a_register(void **state)
{
   assert_transforms(*state, &gn_pass_from_ssa,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ieq bool %1, %0\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   %3 = phi i32 b0: %1, b3: %5\n"
                                 "   branch %2, b2, b3\n"
                                 "b2:\n"
                                 "   %4 = not i32 %3\n"
                                 "   jump b3\n"
                                 "b3:\n"
                                 "   %5 = phi i32 b1: %3, b2: %4\n"
                                 "   store buffer1, %0, %5\n"
                                 "   jump b1\n"),
                     GOTO_SHADER("   register r0 i32\n"
                                 "b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   write r0, %1\n"
                                 "   %2 = ieq bool %1, %0\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   branch %2, b2, b3\n"
                                 "b2:\n"
                                 "   %3 = read i32 r0\n"
                                 "   %4 = not i32 %3\n"
                                 "   write r0, %4\n"
                                 "   jump b3\n"
                                 "b3:\n"
                                 "   %5 = read i32 r0\n"
                                 "   store buffer1, %0, %5\n"
                                 "   jump b1\n"));
}

static void a_branch_tests_the_value_from_before_its_update(void **state)
{
   assert_transforms(*state, &gn_pass_from_ssa,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ieq bool %1, %0\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   %3 = phi bool b0: %2, b1: %4\n"
                                 "   %4 = not bool %3\n"
                                 "   branch %3, b1, b2\n"
                                 "b2:\n"
                                 "   return\n"),
                     GOTO_SHADER("   register r0 bool\n"
                                 "b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ieq bool %1, %0\n"
                                 "   write r0, %2\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   %3 = read bool r0\n"
                                 "   %4 = not bool %3\n"
                                 "   write r0, %4\n"
                                 "   branch %3, b1, b2\n"
                                 "b2:\n"
                                 "   return\n"));
}

static void inline_all(gn_context *scratch, void *shader)
{
   gn_run_pass(&gn_pass_inline, shader, scratch);
}

/* Each function calls the next `calls` times, and the last holds a barrier. */
static gn_shader *chain(gn_context *heap, uint32_t length, uint32_t calls)
{
   gn_shader *shader = gn_shader_create(heap, "chain", 0);
   for (uint32_t number = 0; number < length; number++) {
      gn_function *function = number ? gn_function_create(shader, "link") : shader->main;
      gn_function_set_flow(function, gn_graph_create(heap, 1, (uint32_t[]){0, 0}, NULL), NULL,
                           NULL);
      gn_builder b = gn_at_end(function, function->blocks[0]);
      for (uint32_t i = 0; number + 1 < length && i < calls; i++)
         gn_build_instr(&b, GN_OP_CALL, GN_VOID, number + 1, NULL, 0);
      if (number + 1 == length)
         gn_build_instr(&b, GN_OP_BARRIER, GN_VOID, 0, NULL, 0);
   }
   return shader;
}

static void inlining_limits_growth_but_not_depth(void **state)
{
   gn_shader *deep = chain(*state, 20000, 1), *wide = chain(*state, 11, 2);
   must_succeed(*state, inline_all, deep);
   assert_int_equal(count_op(deep, GN_OP_BARRIER), 1);
   assert_in_range(deep->main->index_count, 1, 20000);
   must_succeed(*state, inline_all, wide);
   assert_int_equal(count_op(wide, GN_OP_BARRIER), 1024);
   assert_int_equal(must_fail(*state, inline_all, chain(*state, 80, 2)).failure, GN_OVER_LIMIT);
}

static void long_arrays_are_reset_by_loops(void **state)
{
   gn_shader *shader = shader_from(
      *state, STRUCTURED_SHADER("b0:\n"
                                "   call function1\n"
                                "   call function1\n"
                                "   return\n") "function f {\n"
                                               "   local v0 i32[17] = {0, 1, 2, 3, 4, 5, 6, 7, 8, "
                                               "9, 10, 11, 12, 13, 14, 15, 16}\n"
                                               "   register r0 i32[60000]\n"
                                               "b0:\n"
                                               "   %0 = const i32 16\n"
                                               "   %1 = const i32 59999\n"
                                               "   %2 = load_local i32 v0, %0\n"
                                               "   %3 = read_at i32 r0, %1\n"
                                               "   store buffer1, %3, %2\n"
                                               "   store_local v0, %0, %1\n"
                                               "   write_at r0, %1, %0\n"
                                               "   return\n"
                                               "}\n");
   const gn_memory input = {.buffers[1] = {(uint32_t[]){0}, 1}};
   const gn_execution *before = gn_interpret(*state, shader, &input, 3);
   assert_int_equal(before->stores.count, 2);
   run_reshaping(*state, &gn_pass_inline, shader);
   assert_in_range(shader->main->index_count, 1, 100);
   assert_same_run(before, gn_interpret(*state, shader, &input, 200000));
}

static void repair_gives_a_use_the_latest_value_or_zero(void **state)
{
   gn_shader *shader = shader_from(*state, GOTO_SHADER("b0:\n"
                                                       "   %0 = const bool true\n"
                                                       "   branch %0, b1, b2\n"
                                                       "b1:\n"
                                                       "   %1 = not bool %0\n"
                                                       "   %2 = not bool %0\n"
                                                       "   jump b2\n"
                                                       "b2:\n"
                                                       "   branch %0, b1, b2\n"));
   gn_block *const *blocks = shader->main->blocks;
   gn_use_set(&blocks[1]->first->operands[0], blocks[1]->last);
   gn_use_set(&blocks[2]->last->operands[0], blocks[1]->last);
   assert_true(run_checked(*state, &gn_pass_repair_ssa, shader));
   assert_prints_as(*state, shader,
                    GOTO_SHADER("b0:\n"
                                "   %5 = const bool false\n"
                                "   %0 = const bool true\n"
                                "   branch %0, b1, b2\n"
                                "b1:\n"
                                "   %3 = phi bool b0: %5, b2: %4\n"
                                "   %1 = not bool %3\n"
                                "   %2 = not bool %0\n"
                                "   jump b2\n"
                                "b2:\n"
                                "   %4 = phi bool b0: %5, b1: %2, b2: %4\n"
                                "   branch %4, b1, b2\n"));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(each_call_starts_with_fresh_state),
      heap_test(a_return_without_a_result_gives_zero),
      heap_test(gotos_jump_to_one_return),
      heap_test(a_return_in_a_loop_becomes_a_guarded_break),
      heap_test(a_value_leaves_each_loop_through_a_phi),
      heap_test(phis_that_feed_each_other_share_a_register),
      heap_test(a_branch_tests_the_value_from_before_its_update),
      heap_test(inlining_limits_growth_but_not_depth),
      heap_test(long_arrays_are_reset_by_loops),
      heap_test(repair_gives_a_use_the_latest_value_or_zero),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
