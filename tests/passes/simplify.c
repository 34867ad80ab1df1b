#include "ir/builder.h"
#include "ir/clone.h"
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

static const uint32_t edge_values[] = {0, 1, 2, 31, 32, 0x7fffffff, 0x80000000, 0xffffffff};

/* An operand is one of the edge values, or after those the first or the second input word. */
static gn_instr *build_operand(gn_builder *builder, uint32_t choice, gn_type type,
                               gn_instr *inputs[2][2])
{
   bool is_bool = gn_same_type(type, GN_BOOL);
   if (choice >= GN_COUNT_OF(edge_values))
      return inputs[is_bool][choice - GN_COUNT_OF(edge_values)];
   return gn_build_const(builder, type, is_bool ? edge_values[choice] & 1 : edge_values[choice]);
}

static void store_result(gn_builder *builder, gn_instr *value)
{
   gn_instr *zero = gn_build_word(builder, 0);
   if (gn_same_type(value->type, GN_BOOL))
      value = gn_build(builder, GN_OP_SELECT, value, gn_build_word(builder, 1), zero);
   gn_build_store(builder, 1, zero, value);
}

static gn_shader *all_uses_of(gn_context *heap, gn_op op, gn_type any)
{
   gn_shader *shader = shader_from(heap, GOTO_SHADER("b0:\nreturn\n"));
   gn_builder builder = gn_at_end(shader->main, shader->main->blocks[0]);
   gn_instr *inputs[2][2];
   for (uint32_t i = 0; i < 2; i++) {
      inputs[0][i] = gn_build_load(&builder, 0, gn_build_word(&builder, i));
      inputs[1][i] = gn_build(&builder, GN_OP_ULT, inputs[0][i], gn_build_word(&builder, 31), NULL);
   }
   const gn_op_info *info = &gn_ops[op];
   uint32_t choices = GN_COUNT_OF(edge_values) + 2, combinations = 1;
   for (unsigned i = 0; i < info->arity; i++)
      combinations *= choices;
   for (uint32_t combination = 0; combination < combinations; combination++) {
      gn_instr *operands[GN_MAX_ARITY] = {0};
      for (uint32_t i = 0, rest = combination; i < info->arity; i++, rest /= choices)
         operands[i] =
            build_operand(&builder, rest % choices, gn_slot_type(info->operands[i], any), inputs);
      gn_instr *result = gn_build(&builder, op, operands[0], operands[1], operands[2]);
      store_result(&builder, result);
      if (info->arity == 1)
         store_result(&builder, gn_build(&builder, op, result, NULL, NULL));
   }
   return shader;
}

static void check_folding(gn_context *heap, gn_op op, gn_type any)
{
   gn_shader *shader = all_uses_of(heap, op, any), *folded = gn_clone_shader(heap, shader, heap);
   assert_true(run_checked(heap, &gn_pass_fold, folded));
   for (size_t i = 0; i < GN_COUNT_OF(edge_values); i++) {
      for (size_t j = 0; j < GN_COUNT_OF(edge_values); j++) {
         uint32_t in[] = {edge_values[i], edge_values[j]}, out = 0;
         gn_memory memory = {{{in, 2}, {&out, 1}}};
         assert_same_run(gn_interpret(heap, shader, &memory, 1),
                         gn_interpret(heap, folded, &memory, 1));
      }
   }
}

static void every_identity_holds_on_edge_values(void **state)
{
   for (gn_op op = 0; op < GN_OP_COUNT; op++) {
      if (gn_op_is(op, GN_ALU))
         check_folding(*state, op, GN_WORD);
      if (gn_op_is(op, GN_ALU) && gn_ops[op].result == GN_SLOT_ANY)
         check_folding(*state, op, GN_BOOL);
   }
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
   store_result(&builder, value);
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
      heap_test(every_identity_holds_on_edge_values),
      heap_test(cleanup_settles_a_long_chain_of_rules),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
