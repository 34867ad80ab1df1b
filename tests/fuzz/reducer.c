#include <string.h>

#include "fuzz/case_bytes.h"
#include "fuzz/generate.h"
#include "fuzz/generator/random.h"
#include "fuzz/reducer/reduce.h"
#include "ir/validate.h"
#include "tests/support/cases.h"

typedef struct run run;
typedef bool property(run *state, const gn_case *candidate);

struct run {
   gn_context *heap;
   property *holds;
   const char *best;
   uint32_t trials, most_trials;
   gn_op op;
   gn_random random;
};

/* Every candidate must be valid, and read back from its text. */
static gn_answer test(const gn_case *candidate, gn_text text, void *data)
{
   run *state = data;
   if (state->trials++ == state->most_trials)
      return GN_STOP_REDUCING;
   assert_valid(state->heap, candidate->shader);
   gn_case *read = case_from(state->heap, text.chars);
   assert_string_equal(gn_case_as_text(read, read).chars, text.chars);
   gn_free(read);
   if (!state->holds(state, candidate))
      return GN_DIFFERS;
   state->best = gn_copy_string(state->heap, GN_KIND_STRING, text.chars, text.size);
   return GN_FAILS_ALIKE;
}

typedef struct {
   run *state;
   const gn_case *failing;
} job;

static void reduce(gn_context *scratch, void *data)
{
   const job *work = data;
   gn_reduce_case(work->failing, test, work->state, scratch);
}

static gn_case *reduced(run *state, const gn_case *failing)
{
   state->best = gn_case_as_text(state->heap, failing).chars;
   state->trials = 0;
   must_succeed(state->heap, reduce, &(job){state, failing});
   return case_from(state->heap, state->best);
}

static gn_case *generated(gn_context *heap, uint32_t seed, gn_block_range blocks)
{
   gn_bytes bytes = gn_generate(heap, seed, blocks);
   return gn_case_decode(heap, bytes.items, bytes.count);
}

/* GN_OP_COUNT counts all. */
static uint32_t count_of(const gn_case *fuzz_case, gn_op op)
{
   uint32_t count = 0;
   gn_foreach_function(function, fuzz_case->shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block)
            count += op == GN_OP_COUNT || instr->op == op;
      }
   }
   return count;
}

static bool has_op(run *state, const gn_case *candidate)
{
   return count_of(candidate, state->op) > 0;
}

static bool is_irreducible(run *state, const gn_case *candidate)
{
   (void)state;
   gn_function *main = candidate->shader->main;
   return gn_is_irreducible(main->graph, gn_dominance_of(main));
}

static bool has_structured_loop(run *state, const gn_case *candidate)
{
   (void)state;
   const gn_outline *outline = candidate->shader->main->outline;
   return outline && memchr(outline->marks, GN_MARK_LOOP, outline->count);
}

static bool stores_eleven(run *state, const gn_case *candidate)
{
   gn_execution *execution =
      gn_interpret(state->heap, candidate->shader, candidate->inputs.items, 99);
   return execution->stores.count == 1 && execution->stores.items[0].value == 11 &&
          count_of(candidate, GN_OP_XOR) > 0;
}

static bool by_chance(run *state, const gn_case *candidate)
{
   (void)candidate;
   return gn_chance(&state->random, 2);
}

/* Calls `check` on what is left of the first few generated cases that have the property. */
static void reduce_some(run *state, void (*check)(const gn_case *))
{
   for (uint32_t seed = 0, left = 6; left > 0; seed++) {
      gn_case *failing = generated(state->heap, seed, GN_USUAL_BLOCKS);
      if (state->holds(state, failing)) {
         check(reduced(state, failing));
         left--;
      }
   }
}

static void assert_bare(const gn_case *result)
{
   assert_in_range(count_of(result, GN_OP_COUNT), 1, 4);
   assert_in_range(result->shader->main->graph->block_count, 1, 4);
   assert_int_equal(result->shader->function_count, 1);
   assert_int_equal(result->schedule.count, 0);
   assert_int_equal(result->inputs.count, 1);
   assert_int_equal(gn_thread_count(result->shader->info), 1);
}

static void one_operation_is_left_nearly_alone(void **state)
{
   static const gn_op ops[] = {GN_OP_IMUL, GN_OP_PHI, GN_OP_PRINT, GN_OP_LOAD_GLOBAL};
   for (size_t i = 0; i < GN_COUNT_OF(ops); i++)
      reduce_some(&(run){*state, has_op, .most_trials = 1000, .op = ops[i]}, assert_bare);
}

static void a_graph_shrinks_to_the_least_irreducible_one(void **state)
{
   reduce_some(&(run){*state, is_irreducible, .most_trials = 1000}, assert_bare);
}

static void assert_only_a_loop(const gn_case *result)
{
   /* A loop that never repeats needs no block ahead of it. */
   assert_in_range(result->shader->main->graph->block_count, 1, 2);
   assert_int_equal(count_of(result, GN_OP_COUNT), 0);
}

static void a_structured_function_can_stay_structured(void **state)
{
   reduce_some(&(run){*state, has_structured_loop, .most_trials = 1000}, assert_only_a_loop);
}

static void computed_values_become_constants(void **state)
{
   const gn_case *failing = case_from(
      *state, "shader s\nbuffers 1\nfunction main {\nb0:\n%0 = const i32 0\n%1 = load i32 buffer0, "
              "%0\n%2 = imul i32 %1, %1\n%3 = iadd i32 %2, %1\n%4 = isub i32 %3, %2\n%5 = iadd i32 "
              "%4, %2\n%6 = const i32 7\n%7 = xor i32 %5, %6\nstore buffer0, %0, %7\nreturn\n}\n"
              "input\nbuffer 0 size 2: 3 9\n");
   const gn_case *result = reduced(&(run){*state, stores_eleven, .most_trials = 1000}, failing);
   assert_int_equal(count_of(result, GN_OP_COUNT) - count_of(result, GN_OP_CONST), 2);
   assert_int_equal(result->inputs.items[0].buffers[0].count, 1);
   assert_int_equal(result->inputs.items[0].buffers[0].words[0], 0);
}

static void a_huge_program_takes_few_trials(void **state)
{
   run work = {*state, is_irreducible, .most_trials = 300};
   gn_case *failing = NULL;
   for (uint32_t seed = 0; !failing || !is_irreducible(NULL, failing); seed++)
      failing = generated(*state, seed, (gn_block_range){2000, 2000});
   assert_bare(reduced(&work, failing));
   assert_true(work.trials < work.most_trials);
}

/* Since few are accepted, every cut is tried on a rich case. */
static void every_candidate_is_valid_and_a_stop_is_obeyed(void **state)
{
   run work = {*state, by_chance, .most_trials = 600};
   for (uint32_t seed = 0; seed < 12; seed++) {
      reduced(&work, generated(*state, seed, GN_USUAL_BLOCKS));
      assert_in_range(work.trials, 1, work.most_trials + 1);
   }
}

static gn_answer has_key(gn_span candidate, void *data)
{
   const char *bytes = candidate.bytes, *k = memchr(bytes, 'k', candidate.size);
   if (!k || k - bytes < 2 || !memchr(k, 'y', candidate.size - (size_t)(k - bytes)))
      return GN_DIFFERS;
   memset(data, '-', 8);
   memcpy(data, bytes, GN_MIN(candidate.size, 8));
   return GN_FAILS_ALIKE;
}

static void bytes_are_deleted_or_made_zero(void **state)
{
   static const char failing[] = "somewhere in here is the key to it all";
   char best[8];
   gn_reduce_bytes((gn_span){failing, sizeof(failing)}, has_key, best, *state);
   assert_memory_equal(best, "\0\0ky----", sizeof(best));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(one_operation_is_left_nearly_alone),
      heap_test(a_graph_shrinks_to_the_least_irreducible_one),
      heap_test(a_structured_function_can_stay_structured),
      heap_test(computed_values_become_constants),
      heap_test(a_huge_program_takes_few_trials),
      heap_test(every_candidate_is_valid_and_a_stop_is_obeyed),
      heap_test(bytes_are_deleted_or_made_zero),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
