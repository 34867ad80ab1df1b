/* The simplifying passes on vectors, floats and the other widths. */

#include "ir/builder.h"
#include "tests/support/passes.h"

/* %0 is zero, and %1 and %2 are unknown vectors. */
#define START                         \
   "b0:\n"                            \
   "   %0 = const i32 0\n"            \
   "   %1 = load i32x4 buffer0, %0\n" \
   "   %2 = load i32x4 buffer1, %0\n"
#define ONE_BLOCK(code) GOTO_SHADER(START code "   return\n")

static void copy_prop_composes_swizzles(void **state)
{
   assert_transforms(*state, &gn_pass_copy_prop,
                     ONE_BLOCK("   %3 = mov i32x4 %1[wzyx]\n"
                               "   %4 = mov i32x4 %3[wzyx]\n"
                               "   %sum.5 = exact fdot f32 %3[xxy], %4[zyx]\n"
                               "   store buffer1, %sum.5, %3\n"
                               "   store buffer1, %0, %4\n"),
                     ONE_BLOCK("   %3 = mov i32x4 %1[wzyx]\n"
                               "   %sum.5 = exact fdot f32 %1[wwz], %1[zyx]\n"
                               "   store buffer1, %sum.5, %3\n"
                               "   store buffer1, %0, %1\n"));
}

static void copy_prop_looks_through_a_vec_to_one_value(void **state)
{
   assert_transforms(*state, &gn_pass_copy_prop,
                     ONE_BLOCK("   %3 = vec i32x3 %1[w], %2[x], %1[y]\n"
                               "   %4 = iadd i32x2 %3[zx], %3[xy]\n"
                               "   %5 = vec i32x2 %3[z], %1[x]\n"
                               "   %6 = vec i32x2 %4[x], %4[y]\n"
                               "   store buffer1, %0, %6\n"),
                     ONE_BLOCK("   %3 = vec i32x3 %1[w], %2[x], %1[y]\n"
                               "   %4 = iadd i32x2 %1[yw], %3[xy]\n"
                               "   %5 = mov i32x2 %1[yx]\n"
                               "   store buffer1, %0, %4\n"));
}

static void fold_follows_swizzles_and_widths(void **state)
{
   assert_transforms(*state, &gn_pass_fold,
                     ONE_BLOCK("   %3 = const i8x3 (1, 2, -3)\n"
                               "   %4 = i2f f16x2 %3[zy]\n"
                               "   %5 = fdot f16 %4, %4[yy]\n"
                               "   %6 = vec i16x2 %5, %4[y]\n"),
                     ONE_BLOCK("   %3 = const i8x3 (1, 2, -3)\n"
                               "   %4 = const f16x2 (-3.0, 2.0)\n"
                               "   %5 = const f16 -2.0\n"
                               "   %6 = const f16x2 (-2.0, 2.0)\n"));
}

static void fold_reads_constant_data_in_range(void **state)
{
#define WITH_DATA(code)                                                                     \
   "shader s\nbuffers 2\ndata 0x44332211 0x88776655\nfunction main {\n" START "%3 = const " \
   "i32 3\n" code "%6 = load_data i16x2 %3\nreturn\n}\n"
   assert_transforms(*state, &gn_pass_fold,
                     WITH_DATA("%4 = load_data i8x2 %3\n"
                               "%5 = load_data i64 %0\n"),
                     WITH_DATA("%4 = const i8x2 (0x44, 0x55)\n"
                               "%5 = const i64 0x8877665544332211\n"));
}

static void cse_compares_every_lane_that_is_read(void **state)
{
   assert_leaves_alone(*state, &gn_pass_cse,
                       ONE_BLOCK("   %3 = fdot f32 %1[xyz], %2[xyz]\n"
                                 "   %4 = fdot f32 %1[xyw], %2[xyz]\n"
                                 "   %5 = fdot f32 %1[xy], %2[xy]\n"
                                 "   %6 = const i32x2 (1, 2)\n"
                                 "   %7 = const i32x2 (1, 3)\n"
                                 "   %8 = zext i8 %0\n"
                                 "   %9 = zext i16 %0\n"
                                 "   %10 = iadd i32 %1[x], %1[y]\n"
                                 "   %11 = iadd i32 %1[y], %1[y]\n"
                                 "   %12 = local_id i32 axis0\n"
                                 "   %13 = local_id i32 axis1\n"));
}

static void cse_keeps_the_exact_flag_of_either(void **state)
{
   assert_transforms(*state, &gn_pass_cse,
                     ONE_BLOCK("   %3 = fadd f32x2 %1[zy], %2[xx]\n"
                               "   %4 = exact fadd f32x2 %2[xx], %1[zy]\n"
                               "   store buffer1, %0, %4\n"),
                     ONE_BLOCK("   %3 = exact fadd f32x2 %1[zy], %2[xx]\n"
                               "   store buffer1, %0, %3\n"));
}

static void only_what_is_steady_is_shared_across_a_barrier(void **state)
{
   assert_transforms(*state, &gn_pass_cse,
                     ONE_BLOCK("   %3 = local_id i32 axis0\n"
                               "   barrier\n"
                               "   %4 = local_id i32 axis0\n"
                               "   %5 = load i32x4 buffer1, %0\n"
                               "   store buffer1, %4, %5\n"),
                     ONE_BLOCK("   %3 = local_id i32 axis0\n"
                               "   barrier\n"
                               "   %5 = load i32x4 buffer1, %0\n"
                               "   store buffer1, %3, %5\n"));
}

static void a_phi_of_equal_moves_becomes_a_new_move(void **state)
{
#define ARMS                            \
   START "   %3 = ult bool %0, %1[x]\n" \
         "   branch %3, b1, b2\n"       \
         "b1:\n"                        \
         "   %4 = mov i32x2 %1[zy]\n"   \
         "   jump b3\n"                 \
         "b2:\n"                        \
         "   %5 = mov i32x2 %1[zy]\n"   \
         "   %6 = mov i32x2 %1[zx]\n"   \
         "   jump b3\n"                 \
         "b3:\n"
   assert_transforms(*state, &gn_pass_remove_phis,
                     GOTO_SHADER(ARMS "   %same.7 = phi i32x2 b1: %4, b2: %5\n"
                                      "   %8 = phi i32x2 b1: %4, b2: %6\n"
                                      "   store buffer1, %0, %same.7\n"
                                      "   return\n"),
                     GOTO_SHADER(ARMS "   %8 = phi i32x2 b1: %4, b2: %6\n"
                                      "   %same.7 = mov i32x2 %1[zy]\n"
                                      "   store buffer1, %0, %same.7\n"
                                      "   return\n"));
}

static void algebraic_matches_the_lanes_that_are_read(void **state)
{
#define OPERANDS                        \
   "   %3 = const i32x2 (0, 1)\n"       \
   "   %4 = iadd i32x2 %1[xy], %3\n"    \
   "   %5 = xor i32x2 %1[xy], %1[xz]\n" \
   "   %6 = ineg i32x4 %1[yzwx]\n"
   assert_transforms(*state, &gn_pass_algebraic,
                     ONE_BLOCK(OPERANDS "   %7 = iadd i32x2 %3[xx], %1[wy]\n"
                                        "   %8 = ineg i32x4 %6[wxyz]\n"
                                        "   store buffer1, %0, %8\n"),
                     ONE_BLOCK(OPERANDS "   %7 = mov i32x2 %1[wy]\n"
                                        "   store buffer1, %0, %1\n"));
}

static void the_constants_of_a_rule_have_names(void **state)
{
   assert_transforms(*state, &gn_pass_algebraic,
                     ONE_BLOCK("   %3 = const i32 8\n"
                               "   %4 = shl i32 %1[y], %3\n"
                               "   %5 = ushr i32 %4, %3\n"
                               "   %6 = isub i32x4 %1, %1\n"),
                     ONE_BLOCK("   %3 = const i32 8\n"
                               "   %4 = shl i32 %1[y], %3\n"
                               "   %ones.7 = const i32 -1\n"
                               "   %folded.8 = const i32 0xffffff\n"
                               "   %5 = and i32 %1[y], %folded.8\n"
                               "   %zero.6 = const i32x4 (0, 0, 0, 0)\n"));
}

static void cleanup_applies_no_inexact_rule(void **state)
{
   const char *text = GOTO_SHADER("b0:\n"
                                  "   %0 = const i32 0\n"
                                  "   %1 = load f32 buffer0, %0\n"
                                  "   %2 = fadd f32 %1, %0\n"
                                  "   store buffer1, %0, %2\n"
                                  "   return\n");
   assert_leaves_alone(*state, &gn_pass_cleanup, text);
   assert_true(run_checked(*state, &gn_pass_algebraic_inexact, shader_from(*state, text)));
}

/* Each rewrite peels one step off a chain that all the comparisons share. */
static void rules_do_not_walk_a_long_chain_again_and_again(void **state)
{
   const uint32_t length = 1000;
   gn_shader *shader = shader_from(*state, ONE_BLOCK(""));
   gn_builder builder = gn_at_end(shader->main, shader->main->blocks[0]);
   gn_instr *chain = builder.block->last;
   gn_instr *mixed = gn_build_lanes(&builder, chain->type, &(gn_lanes){{0, 1, 1, 1}});
   for (uint32_t i = 0; i < length; i++)
      chain = gn_build(&builder, GN_OP_ISUB, chain, mixed, NULL);
   for (uint32_t i = 0; i < length; i++)
      gn_build_instr(&builder, GN_OP_IEQ, GN_BOOL, 0, (gn_instr *[]){chain, mixed}, 2);

   assert_true(run_checked(*state, &gn_pass_algebraic, shader));
   assert_in_range(shader->main->index_count, 3 * length, 50 * length);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(copy_prop_composes_swizzles),
      heap_test(copy_prop_looks_through_a_vec_to_one_value),
      heap_test(fold_follows_swizzles_and_widths),
      heap_test(fold_reads_constant_data_in_range),
      heap_test(cse_compares_every_lane_that_is_read),
      heap_test(cse_keeps_the_exact_flag_of_either),
      heap_test(only_what_is_steady_is_shared_across_a_barrier),
      heap_test(a_phi_of_equal_moves_becomes_a_new_move),
      heap_test(algebraic_matches_the_lanes_that_are_read),
      heap_test(the_constants_of_a_rule_have_names),
      heap_test(cleanup_applies_no_inexact_rule),
      heap_test(rules_do_not_walk_a_long_chain_again_and_again),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
