/* The passes that work on variables, registers, functions and the info record. */

#include <stdio.h>

#include "tests/support/passes.h"

static void each_element_becomes_a_named_value(void **state)
{
   assert_transforms(*state, &gn_pass_vars_to_ssa,
                     GOTO_SHADER("   local v0 i32[2][2] sum = {{1, 2}, {3, 4}}\n"
                                 "b0:\n"
                                 "   %0 = const i32 2\n"
                                 "   %1 = const i32 1\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   %2 = load_local i32 v0, %0\n"
                                 "   %3 = load_local i32 v0, %1\n"
                                 "   %4 = iadd i32 %2, %3\n"
                                 "   store_local v0, %0, %4\n"
                                 "   jump b1\n"),
                     GOTO_SHADER("   local v0 i32[2][2] sum = {{1, 2}, {3, 4}}\n"
                                 "b0:\n"
                                 "   %sum.5 = const i32 2\n"
                                 "   %sum.6 = const i32 3\n"
                                 "   %0 = const i32 2\n"
                                 "   %1 = const i32 1\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   %sum.2 = phi i32 b0: %sum.6, b1: %sum.4\n"
                                 "   %sum.4 = iadd i32 %sum.2, %sum.5\n"
                                 "   jump b1\n"));
}

static void a_local_with_one_other_index_stays_and_so_do_registers(void **state)
{
#define DECLARATIONS      \
   "   local v0 i32[2]\n" \
   "   local v1 i32[2]\n" \
   "   local v2 i32x2\n"  \
   "   register r0 i32\n" \
   "b0:\n"
#define STAYING                      \
   "   %0 = const i32 0\n"           \
   "   %1 = const i32 2\n"           \
   "   %2 = read i32 r0\n"           \
   "   store_local v0, %0, %1\n"     \
   "   %3 = load_local i32 v0, %2\n" \
   "   store_local v1, %1, %3\n"
   assert_transforms(*state, &gn_pass_vars_to_ssa,
                     GOTO_SHADER(DECLARATIONS STAYING "   %4 = load_local i32x2 v2, %0\n"
                                                      "   store buffer1, %0, %4\n"
                                                      "   return\n"),
                     GOTO_SHADER(DECLARATIONS "   %4 = const i32x2 (0, 0)\n" STAYING
                                              "   store buffer1, %0, %4\n"
                                              "   return\n"));
}

static void to_ssa_leaves_indexed_registers(void **state)
{
   assert_transforms(*state, &gn_pass_to_ssa,
                     GOTO_SHADER("   register r0 i32\n"
                                 "   register r1 i32[4]\n"
                                 "   register r2 i32\n"
                                 "b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   write r0, %0\n"
                                 "   %1 = read i32 r0\n"
                                 "   write r2, %1\n"
                                 "   %2 = read_at i32 r2, %1\n"
                                 "   write_at r1, %2, %1\n"
                                 "   return\n"),
                     GOTO_SHADER("   register r0 i32[4]\n"
                                 "   register r1 i32\n"
                                 "b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   write r1, %0\n"
                                 "   %2 = read_at i32 r1, %0\n"
                                 "   write_at r0, %2, %0\n"
                                 "   return\n"));
}

static void what_is_never_read_goes_and_the_rest_is_renumbered(void **state)
{
   assert_transforms(*state, &gn_pass_remove_variables,
                     "shader s\nbuffers 2\n"
                     "shared g0 i32 counter\n"
                     "private g1 i32 only_for_the_uncalled\n"
                     "private g2 i32 passed\n"
                     "function main {\n"
                     "   local v0 i32 written\n"
                     "   local v1 i32 both\n"
                     "   register r0 i8\n"
                     "   register r1 i32\n"
                     "b0:\n"
                     "   %0 = read i32 r1\n"
                     "   %1 = load_local i32 v1, %0\n"
                     "   store_local v0, %0, %1\n"
                     "   %2 = atomic_global iadd i32 g0, %0, %1\n"
                     "   store_global g2, %0, %1\n"
                     "   call function3\n"
                     "   return\n}\n"
                     "function uncalled {\nb0:\n"
                     "   %0 = const i32 0\n"
                     "   %1 = load_global i32 g1, %0\n"
                     "   store buffer1, %0, %1\n"
                     "   call function2\n"
                     "   return\n}\n"
                     "function called_by_that {\nb0:\n   return\n}\n"
                     "function called {\nb0:\n"
                     "   %0 = const i32 0\n"
                     "   %1 = load_global i32 g2, %0\n"
                     "   store buffer1, %0, %1\n"
                     "   return\n}\n",
                     "shader s\nbuffers 2\n"
                     "private g0 i32 passed\n"
                     "function main {\n"
                     "   local v0 i32 both\n"
                     "   register r0 i32\n"
                     "b0:\n"
                     "   %0 = read i32 r0\n"
                     "   %1 = load_local i32 v0, %0\n"
                     "   store_global g0, %0, %1\n"
                     "   call function1\n"
                     "   return\n}\n"
                     "function called {\nb0:\n"
                     "   %0 = const i32 0\n"
                     "   %1 = load_global i32 g0, %0\n"
                     "   store buffer1, %0, %1\n"
                     "   return\n}\n");
}

static void cleanup_promotes_a_local_once_its_index_folds(void **state)
{
   assert_transforms(*state, &gn_pass_cleanup,
                     GOTO_SHADER("   local v0 i32 = 1\n"
                                 "   local v1 i32[2] = {7, 9}\n"
                                 "b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load_local i32 v0, %0\n"
                                 "   %2 = imul i32 %1, %1\n"
                                 "   %3 = load_local i32 v1, %2\n"
                                 "   store buffer1, %0, %3\n"
                                 "   return\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %3 = const i32 9\n"
                                 "   %0 = const i32 0\n"
                                 "   store buffer1, %0, %3\n"
                                 "   return\n"));
}

static void assert_usage(gn_context *heap, const char *code, gn_usage expected)
{
   char text[512];
   snprintf(text, sizeof(text),
            "shader s\nbuffers 3\nuniforms 1\nusage 7 7 31\n"
            "private g0 i32\nshared g1 i32\nformat format0 \"hello\"\n"
            "function main {\nb0:\nreturn\n}\n"
            "function other {\nb0:\n%%0 = const i32 0\n%s\nreturn\n}\n",
            code);
   gn_shader *shader = shader_from(heap, text);
   assert_true(run_checked(heap, &gn_pass_gather_info, shader));
   assert_memory_equal(&shader->info->usage, &expected, sizeof(expected));
   assert_false(run_checked(heap, &gn_pass_gather_info, shader));
}

static void gather_info_sees_each_use_in_any_function(void **state)
{
   assert_usage(*state, "%1 = load i32 buffer1, %0", (gn_usage){2, 0, 0});
   assert_usage(*state, "store buffer0, %0, %0", (gn_usage){0, 1, 0});
   assert_usage(*state, "%1 = atomic or i32 buffer2, %0, %0", (gn_usage){4, 4, 0});
   assert_usage(*state, "%1 = load_uniform i32 %0", (gn_usage){0, 0, GN_USES_UNIFORMS});
   assert_usage(*state, "%1 = group_id i32 axis1", (gn_usage){0, 0, GN_USES_IDS});
   assert_usage(*state, "store_global g0, %0, %0", (gn_usage){0, 0, 0});
   assert_usage(*state, "store_global g1, %0, %0", (gn_usage){0, 0, GN_USES_SHARED});
   assert_usage(*state, "barrier", (gn_usage){0, 0, GN_USES_BARRIER});
   assert_usage(*state, "print format0", (gn_usage){0, 0, GN_USES_PRINT});
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(each_element_becomes_a_named_value),
      heap_test(a_local_with_one_other_index_stays_and_so_do_registers),
      heap_test(to_ssa_leaves_indexed_registers),
      heap_test(what_is_never_read_goes_and_the_rest_is_renumbered),
      heap_test(cleanup_promotes_a_local_once_its_index_folds),
      heap_test(gather_info_sees_each_use_in_any_function),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
