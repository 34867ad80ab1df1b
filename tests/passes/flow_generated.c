/* What the passes over control flow promise, on generated programs in both forms. */

#include <string.h>

#include "fuzz/case_bytes.h"
#include "fuzz/generate.h"
#include "fuzz/oracles/liveness.h"
#include "fuzz/oracles/loops.h"
#include "ir/analysis/liveness.h"
#include "ir/analysis/loops.h"
#include "ir/builder.h"
#include "ir/clone.h"
#include "tests/support/cases.h"
#include "tests/support/passes.h"

enum {
   SEED_COUNT = 120
};

static void has_no_other_function(gn_function *function)
{
   assert_int_equal(function->shader->function_count, 1);
}

static void returns_only_at_the_end(gn_function *function)
{
   const gn_outline *outline = function->outline;
   for (uint32_t block = 0; block + 1 < function->graph->block_count; block++)
      assert_int_not_equal(gn_successor_count(function->graph, block), 0);
   for (uint32_t i = 0; outline && i + 1 < outline->count; i++)
      assert_int_not_equal(outline->marks[i], GN_MARK_RETURN);
}

static void is_all_reachable(gn_function *function)
{
   assert_int_equal(gn_dominance_of(function)->reachable_count, function->graph->block_count);
}

static void is_loop_closed(gn_function *function)
{
   const gn_loops *loops = gn_loops_of(function);
   gn_foreach_block(block, function) {
      uint32_t loop = loops->loop_of[block->index];
      gn_foreach_instr(instr, block) {
         gn_foreach_use(use, instr) {
            uint32_t place = gn_use_block(function, use);
            assert_true(loop == GN_NONE || gn_loop_holds(loops, loop, place) ||
                        !gn_is_reachable(gn_dominance_of(function), place));
         }
      }
   }
}

static void has_no_phi(gn_function *function)
{
   gn_foreach_block(block, function)
      assert_false(block->first && block->first->op == GN_OP_PHI);
}

static const struct {
   const gn_pass *pass;
   void (*promise)(gn_function *function);
} passes[] = {
   {&gn_pass_inline, has_no_other_function},
   {&gn_pass_lower_returns, returns_only_at_the_end},
   {&gn_pass_dead_flow, is_all_reachable},
   {&gn_pass_if_to_select, NULL},
   {&gn_pass_unroll, NULL},
   {&gn_pass_loop_closed_ssa, is_loop_closed},
   {&gn_pass_from_ssa, has_no_phi},
};

/* Makes each branch out of a loop test a counter, so that there is much to unroll. */
static void add_counters(gn_function *function)
{
   const gn_loops *loops = gn_loops_of(function);
   gn_builder entry = gn_at_start(function, function->blocks[0]);
   gn_instr *zero = gn_build_word(&entry, 0), *one = gn_build_word(&entry, 1);
   gn_foreach_block(block, function) {
      uint32_t loop = loops->loop_of[block->index];
      gn_instr *exit = gn_block_exit(block);
      if (loop == GN_NONE || !exit || exit->op != GN_OP_BRANCH || block->index % 4 == 0)
         continue;
      gn_block *header = function->blocks[loops->items[loop].header];
      gn_instr *counter = gn_build_phi(function, header, GN_WORD);
      gn_builder b = gn_at_start(function, header);
      gn_instr *next = gn_build(&b, GN_OP_IADD, counter, one, NULL);
      gn_foreach_operand(use, counter)
         gn_use_set(use, gn_loop_holds(loops, loop, gn_use_block(function, use)) ? next : zero);
      bool stays = gn_loop_holds(loops, loop, gn_successors(function->graph, block->index)[0]);
      gn_use_set(&exit->operands[0], gn_build(&b, stays ? GN_OP_INE : GN_OP_IEQ, counter,
                                              gn_build_word(&b, block->index % 4), NULL));
   }
   function->valid_analyses = 0;
}

/* So that there are empty ifs and loops. */
static void remove_most_effects(gn_function *function)
{
   gn_foreach_block(block, function) {
      gn_foreach_instr_safe(instr, block) {
         if (!gn_has_result(instr) && instr != gn_block_exit(block) && block->index % 4 != 3)
            gn_instr_remove(instr);
      }
   }
}

static gn_case *case_for(gn_context *heap, uint64_t seed)
{
   gn_heap_reset(heap);
   gn_bytes bytes = gn_generate(heap, seed, GN_USUAL_BLOCKS);
   gn_case *fuzz_case = gn_case_decode(heap, bytes.items, bytes.count);
   gn_run_pass(&gn_pass_to_ssa, fuzz_case->shader, heap);
   gn_foreach_function(function, fuzz_case->shader) {
      if (seed & 1)
         add_counters(function);
      if (seed % 3 == 0)
         remove_most_effects(function);
   }
   if (seed % 3 == 0)
      gn_run_pass(&gn_pass_dce, fuzz_case->shader, heap);
   if (seed & 2)
      gn_run_pass(&gn_pass_structurize, fuzz_case->shader, heap);
   return fuzz_case;
}

static void check_analyses(gn_context *scratch, void *function)
{
   gn_loops_of(function);
   gn_liveness_of(function);
   gn_check_loops(function, scratch);
   gn_check_liveness(function, scratch);
}

static bool check_pass(gn_context *heap, gn_shader *shader, size_t number)
{
   gn_shader *copy = gn_clone_shader(heap, shader, heap);
   bool was_structured = shader->main->outline;
   bool progress = run_reshaping(heap, passes[number].pass, shader);
   assert_int_equal(shader->main->outline != NULL, was_structured);
   assert_false(gn_run_pass(&gn_pass_repair_ssa, shader, heap));
   gn_foreach_function(function, shader) {
      if (passes[number].promise)
         passes[number].promise(function);
      must_succeed(heap, check_analyses, function);
   }

   /* A clone has other indices, and its use lists are in another order. */
   gn_run_pass(passes[number].pass, copy, heap);
   assert_string_equal(text_of(heap, shader), text_of(heap, copy));
   return progress;
}

static void passes_keep_their_promises_and_pass_the_oracles(void **state)
{
   const size_t count = GN_COUNT_OF(passes);
   uint32_t changes[GN_COUNT_OF(passes)] = {0};
   for (uint64_t seed = 0; seed < SEED_COUNT; seed++) {
      gn_case *fuzz_case = case_for(*state, seed);
      gn_shader *shader = gn_clone_shader(*state, fuzz_case->shader, *state);
      fuzz_case->schedule.count = 0;
      for (size_t i = 0; i < count; i++) {
         /* The count is prime, so each stride visits them all. */
         size_t number = (seed + i * (1 + seed / 12 % (count - 1))) % count;
         changes[number] += check_pass(*state, shader, number);
         gn_push(fuzz_case, &fuzz_case->schedule, gn_pass_step(passes[number].pass));
      }
      must_pass(*state, fuzz_case, NULL);
   }
   for (size_t i = 0; i < count; i++)
      assert_int_not_equal(changes[i], 0);
}

static uint32_t count_branches(const gn_shader *shader)
{
   uint32_t count = 0;
   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function)
         count += gn_block_exit(block) != NULL;
   }
   return count;
}

static void dead_flow_adds_no_test_and_comes_to_rest(void **state)
{
   for (uint64_t seed = 0; seed < SEED_COUNT; seed++) {
      gn_shader *shader = case_for(*state, seed | 2)->shader;
      for (uint32_t round = 0, count = count_branches(shader);
           gn_run_pass(&gn_pass_dead_flow, shader, *state); round++) {
         assert_in_range(count_branches(shader), 0, count);
         assert_in_range(round, 0, 8);
         count = count_branches(shader);
      }
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(passes_keep_their_promises_and_pass_the_oracles),
      heap_test(dead_flow_adds_no_test_and_comes_to_rest),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
