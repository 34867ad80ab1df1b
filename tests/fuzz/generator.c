/* Measures what the generator and the mutator make, and prints the figures. */
#include <stdio.h>
#include <string.h>

#include "fuzz/case_bytes.h"
#include "fuzz/engines/protocol.h"
#include "fuzz/generate.h"
#include "fuzz/mutate.h"
#include "fuzz/shape.h"
#include "tests/support/support.h"

typedef struct {
   /* Of cases. */
   double cases, irreducible, structured, deep, unreachable, repeated_target, named, few_registers;
   double with_loop, looped, several_paths;
   double blocks, instructions, values, stored_values, needed_values;
   double runs, outcomes[GN_DIVERGED + 1];
   uint32_t ops[GN_OP_COUNT], steps[64];
} tally;

static bool has_marked_operands(const gn_instr *instr, const bool *marked, const bool *read,
                                unsigned roots)
{
   if (instr->op == GN_OP_WRITE)
      return read[instr->immediate];
   return marked[instr->index] || gn_op_is(instr->op, roots) || instr->op == GN_OP_STORE;
}

/* How many values flow into a store, or into an operation with one of the properties. */
static uint32_t count_flowing(gn_context *heap, const gn_function *function, unsigned roots)
{
   bool *marked = gn_array(heap, bool, function->index_count);
   bool *read = gn_array(heap, bool, function->register_count);
   uint32_t count = 0;
   for (uint32_t before = GN_NONE; before != count;) {
      before = count;
      gn_foreach_block(block, function) {
         for (const gn_instr *instr = block->last; instr; instr = instr->previous) {
            if (!has_marked_operands(instr, marked, read, roots))
               continue;
            gn_foreach_operand(use, instr) {
               count += !marked[use->value->index];
               marked[use->value->index] = true;
               if (use->value->op == GN_OP_READ)
                  read[use->value->immediate] = true;
            }
         }
      }
   }
   return count;
}

/* In blocks. A run that is any longer has gone round a loop. */
static uint32_t longest_forward_path(gn_context *heap, gn_function *function)
{
   const gn_dominance *dominance = gn_dominance_of(function);
   uint32_t *length = gn_array(heap, uint32_t, function->graph->block_count);
   for (uint32_t rank = dominance->reachable_count; rank-- > 0;) {
      uint32_t block = dominance->order[rank], onward = 0;
      gn_foreach_successor(successor, function->graph, block)
         onward = GN_MAX(onward, length[successor]);
      length[block] = onward + 1;
   }
   return length[0];
}

static void tally_runs(gn_context *heap, tally *total, const gn_case *fuzz_case)
{
   gn_function *function = fuzz_case->shader->main;
   uint64_t shortest = UINT64_MAX, longest = 0;
   gn_foreach(input, &fuzz_case->inputs) {
      gn_execution *run =
         gn_interpret(heap, fuzz_case->shader, input, gn_fuel_for(function->graph));
      total->runs++;
      total->outcomes[run->outcome]++;
      if (run->outcome == GN_FINISHED) {
         shortest = GN_MIN(shortest, run->fuel_used);
         longest = GN_MAX(longest, run->fuel_used);
      }
   }
   total->looped += longest > longest_forward_path(heap, function);
   total->several_paths += shortest < longest;
}

static void tally_program(gn_context *heap, tally *total, gn_function *function)
{
   const gn_graph *graph = function->graph;
   gn_shape shape = gn_measure_shape(function->shader, heap);
   bool named = false;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         total->ops[instr->op]++;
         total->values += gn_has_result(instr);
         named |= instr->name != NULL;
      }
   }
   total->named += named;
   total->blocks += shape.blocks;
   total->instructions += shape.instructions;
   total->irreducible += shape.irreducible;
   total->with_loop += shape.loop_depth > 0;
   total->deep += shape.loop_depth >= 3;
   total->structured += function->outline != NULL;
   total->unreachable += gn_dominance_of(function)->reachable_count < shape.blocks;
   total->repeated_target += graph->first_predecessor[shape.blocks] < graph->edge_count;
   total->stored_values += count_flowing(heap, function, 0);
   total->needed_values += count_flowing(heap, function, GN_ENDS_BLOCK);
}

/* The bytes must be the canonical form of a valid case. */
static gn_case *decode(gn_context *heap, gn_bytes bytes)
{
   gn_case *fuzz_case = gn_case_decode(heap, bytes.items, bytes.count);
   assert_valid(heap, fuzz_case->shader);
   gn_bytes canonical = gn_case_encode(heap, fuzz_case);
   assert_int_equal(canonical.count, bytes.count);
   assert_memory_equal(canonical.items, bytes.items, bytes.count);
   return fuzz_case;
}

static void tally_case(gn_context *heap, tally *total, gn_bytes bytes)
{
   gn_case *fuzz_case = decode(heap, bytes);
   bool few_registers = false;
   gn_foreach(step, &fuzz_case->schedule) {
      assert_in_range(step->number, 0, GN_COUNT_OF(total->steps) - 1);
      total->steps[step->number]++;
      few_registers |= step->number == GN_STEP_MIDGARD && step->option && step->option <= 4;
   }
   total->cases++;
   total->few_registers += few_registers;
   tally_program(heap, total, fuzz_case->shader->main);
   tally_runs(heap, total, fuzz_case);
}

#define assert_share(what, part, whole, least, most)             \
   do {                                                          \
      printf("#   %-44s %5.1f\n", what, 100 * (part) / (whole)); \
      assert_in_range(100 * (part) / (whole), least, most);      \
   } while (0)

static void assert_healthy(const char *source, const tally *total)
{
   printf("# %s: %.0f cases, with a mean of %.1f blocks and %.1f instructions; in percent:\n",
          source, total->cases, total->blocks / total->cases, total->instructions / total->cases);
   assert_in_range(total->instructions / total->cases, 50, 150);
   assert_share("irreducible", total->irreducible, total->cases, 40, 80);
   assert_share("runs that finish", total->outcomes[GN_FINISHED], total->runs, 75, 99);
   assert_share("runs out of fuel", total->outcomes[GN_OUT_OF_FUEL], total->runs, 1, 20);
   assert_share("runs with no verdict", total->outcomes[GN_USED_UNDEFINED], total->runs, 0, 6);
   assert_int_equal(total->outcomes[GN_OUT_OF_BOUNDS], 0);
   assert_share("values that reach a store", total->stored_values, total->values, 50, 100);
   assert_share("values that reach a store or a branch", total->needed_values, total->values, 90,
                100);
   assert_share("of cases with a loop: repeat it, and finish", total->looped, total->with_loop, 35,
                100);
   assert_share("finish by paths of different lengths", total->several_paths, total->cases, 35,
                100);
}

static void assert_varied(const tally *total)
{
   assert_share("loops three deep", total->deep, total->cases, 3, 60);
   assert_share("unreachable blocks", total->unreachable, total->cases, 5, 50);
   assert_share("repeated targets", total->repeated_target, total->cases, 10, 70);
   assert_share("named values", total->named, total->cases, 20, 95);
   assert_share("at most four machine registers", total->few_registers, total->cases, 15, 60);
   assert_true(total->structured > 0);
   for (gn_op op = 0; op < GN_OP_COUNT; op++)
      assert_true(total->ops[op] > 0);
   for (uint32_t step = 0; step < gn_step_number_limit(); step++)
      assert_int_equal(total->steps[step] > total->cases / 50, gn_step_name(step) != NULL);
}

static void generated_cases_are_worth_running(void **state)
{
   tally total = {0};
   for (uint32_t seed = 0; seed < 2000; seed++) {
      tally_case(*state, &total, gn_generate(*state, seed, GN_USUAL_BLOCKS));
      gn_heap_reset(*state);
   }
   assert_healthy("generated", &total);
   assert_varied(&total);
}

static void the_block_count_is_the_one_asked_for(void **state)
{
   for (uint32_t seed = 0; seed < 603; seed++) {
      uint32_t count = seed < 600 ? 1 + seed % 12 : 20000;
      gn_bytes bytes = gn_generate(*state, seed, (gn_block_range){count, count});
      assert_int_equal(decode(*state, bytes)->shader->main->graph->block_count, count);
      gn_heap_reset(*state);
   }
}

typedef struct {
   uint8_t bytes[GN_MAX_INPUT_SIZE];
   size_t size;
} entry;

/* A campaign from an empty corpus, in which a mutant replaces its parent if its size moved in the
 * given direction, and with no direction always. */
static tally campaign(gn_context *heap, int direction, uint32_t rounds)
{
   enum {
      ENTRIES = 8
   };
   static entry corpus[ENTRIES];
   tally total = {0};
   memset(corpus, 0, sizeof(corpus));
   for (uint32_t round = 0; round < rounds; round++) {
      entry *parent = &corpus[round % ENTRIES], *donor = &corpus[round / ENTRIES % ENTRIES];
      gn_mutation mutation = {parent->bytes, parent->size,      donor->bytes,
                              donor->size,   GN_MAX_INPUT_SIZE, round};
      gn_bytes bytes = gn_mutate(heap, &mutation);
      assert_int_equal(gn_heap_live_nodes(heap), 1);
      tally_case(heap, &total, bytes);
      if (parent->size == 0 || direction * ((int)bytes.count - (int)parent->size) >= 0)
         memcpy(parent->bytes, bytes.items, parent->size = bytes.count);
      gn_heap_reset(heap);
   }
   return total;
}

static void mutated_cases_stay_worth_running(void **state)
{
   tally total = campaign(*state, 0, 4000);
   assert_healthy("mutated", &total);
   assert_varied(&total);
}

static void no_selection_drags_the_mutator_off_course(void **state)
{
   for (int direction = -1; direction <= 1; direction += 2) {
      tally total = campaign(*state, direction, 2500);
      printf("# keeping the %s: a mean of %.1f instructions; in percent:\n",
             direction < 0 ? "smaller" : "larger", total.instructions / total.cases);
      assert_in_range(total.instructions / total.cases, 50, 150);
      assert_share("irreducible", total.irreducible, total.cases, 30, 90);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(generated_cases_are_worth_running),
      heap_test(the_block_count_is_the_one_asked_for),
      heap_test(mutated_cases_stay_worth_running),
      heap_test(no_selection_drags_the_mutator_off_course),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
