/* Measures what the generator and the mutator make, and prints the figures. */
#include <stdio.h>
#include <string.h>

#include "fuzz/case_bytes.h"
#include "fuzz/engines/protocol.h"
#include "fuzz/enlarge.h"
#include "fuzz/generate.h"
#include "fuzz/mutate.h"
#include "fuzz/shape.h"
#include "ir/builder.h"
#include "tests/support/support.h"

typedef struct {
   /* Of cases. */
   double cases, irreducible, structured, deep, unreachable, repeated_target, named, few_registers;
   double with_loop, looped, several_paths, threaded, calling;
   double blocks, instructions, values, output_values, needed_values;
   double runs, outcomes[GN_DIVERGED + 1];
   uint32_t ops[GN_OP_COUNT], types[GN_TYPE_COUNT], steps[64];
} tally;

/* What is known to flow into an output, in one function. */
typedef struct {
   bool *values;
   bool *variables[GN_SPACE_COUNT];
   bool result;
} flow;

static bool *variable_flag(flow *flows, uint32_t function, const gn_instr *instr)
{
   gn_space space = gn_ops[instr->op].space;
   bool is_variable = space >= GN_SPACE_REGISTER && space <= GN_SPACE_PARAMETER;
   return is_variable
             ? &flows[space == GN_SPACE_GLOBAL ? 0 : function].variables[space][instr->immediate]
             : NULL;
}

static bool flows_on(flow *flows, uint32_t function, const gn_use *use, bool through_branches)
{
   const gn_instr *instr = gn_use_instr(use);
   const bool *variable = variable_flag(flows, function, instr);
   if (instr->op == GN_OP_CALL)
      return flows[instr->immediate].variables[GN_SPACE_PARAMETER][use->position];
   if (instr->op == GN_OP_RESULT)
      return flows[function].result;
   if (gn_op_is(instr->op, GN_ENDS_BLOCK))
      return through_branches;
   if (gn_op_is(instr->op, GN_EFFECT))
      return !variable || *variable;
   return flows[function].values[instr->index];
}

static uint32_t spread(flow *flows, uint32_t number, const gn_function *function,
                       bool through_branches)
{
   uint32_t added = 0;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         gn_foreach_operand(use, instr) {
            const gn_instr *value = use->value;
            if (flows[number].values[value->index] ||
                !flows_on(flows, number, use, through_branches))
               continue;
            flows[number].values[value->index] = true;
            added++;
            if (variable_flag(flows, number, value))
               *variable_flag(flows, number, value) = true;
            if (value->op == GN_OP_CALL)
               flows[value->immediate].result = true;
         }
      }
   }
   return added;
}

/* How many values flow into a buffer or a print, or optionally into a condition. */
static uint32_t count_flowing(gn_context *heap, const gn_shader *shader, bool through_branches)
{
   flow *flows = gn_array(heap, flow, shader->function_count);
   for (uint32_t i = 0; i < shader->function_count; i++) {
      flows[i].values = gn_array(heap, bool, shader->functions[i]->index_count);
      for (gn_space space = GN_SPACE_REGISTER; space <= GN_SPACE_PARAMETER; space++)
         flows[i].variables[space] =
            gn_array(heap, bool, gn_space_size(shader->functions[i], space));
   }
   uint32_t count = 0;
   for (uint32_t before = GN_NONE; before != count;) {
      before = count;
      for (uint32_t i = 0; i < shader->function_count; i++)
         count += spread(flows, i, shader->functions[i], through_branches);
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

static void tally_runs(gn_context *heap, tally *total, const gn_case *fuzz_case, bool has_loop)
{
   const gn_shader *shader = fuzz_case->shader;
   uint64_t shortest = UINT64_MAX, longest = 0;
   uint64_t fuel = gn_fuel_for_shader(shader) * gn_fuel_factor(&fuzz_case->schedule);
   gn_foreach(input, &fuzz_case->inputs) {
      gn_execution *run = gn_interpret(heap, shader, input, fuel);
      total->runs++;
      total->outcomes[run->outcome]++;
      if (run->outcome == GN_FINISHED) {
         shortest = GN_MIN(shortest, run->fuel_used);
         longest = GN_MAX(longest, run->fuel_used);
      }
   }
   total->several_paths += shortest < longest;
   if (has_loop && shader->function_count == 1 && gn_thread_count(shader->info) == 1) {
      total->with_loop++;
      total->looped += longest > longest_forward_path(heap, shader->main);
   }
}

static void tally_program(gn_context *heap, tally *total, gn_shader *shader, gn_shape shape)
{
   const gn_graph *graph = shader->main->graph;
   bool named = false;
   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block) {
            total->ops[instr->op]++;
            total->values += gn_has_result(instr);
            if (gn_has_result(instr))
               total->types[gn_type_number(instr->type)]++;
            named |= instr->name != NULL;
         }
      }
   }
   total->named += named;
   total->blocks += shape.blocks;
   total->instructions += shape.instructions;
   total->irreducible += shape.irreducible;
   total->deep += shape.loop_depth >= 3;
   total->threaded += gn_thread_count(shader->info) > 1;
   total->calling += shader->function_count > 1;
   total->structured += shader->main->outline != NULL;
   total->unreachable += gn_dominance_of(shader->main)->reachable_count < graph->block_count;
   total->repeated_target += graph->first_predecessor[graph->block_count] < graph->edge_count;
   total->output_values += count_flowing(heap, shader, false);
   total->needed_values += count_flowing(heap, shader, true);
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
   gn_shape shape = gn_measure_shape(fuzz_case->shader, heap);
   tally_program(heap, total, fuzz_case->shader, shape);
   tally_runs(heap, total, fuzz_case, shape.loop_depth > 0);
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
   assert_in_range(total->instructions / total->cases, 51, 80);
   assert_share("irreducible", total->irreducible, total->cases, 40, 80);
   assert_share("runs that finish", total->outcomes[GN_FINISHED], total->runs, 75, 99);
   assert_share("runs out of fuel", total->outcomes[GN_OUT_OF_FUEL], total->runs, 0, 20);
   assert_share("runs with no verdict",
                total->outcomes[GN_USED_UNDEFINED] + total->outcomes[GN_DIVERGED], total->runs, 0,
                5);
   assert_int_equal(total->outcomes[GN_OUT_OF_BOUNDS], 0);
   assert_share("values that reach an output", total->output_values, total->values, 50, 100);
   assert_share("values that reach an output or a branch", total->needed_values, total->values, 85,
                100);
   assert_share("of cases with a loop: repeat it, and finish", total->looped, total->with_loop, 35,
                100);
   assert_share("finish by paths of different lengths", total->several_paths, total->cases, 30,
                100);
}

static void assert_varied(const tally *total)
{
   assert_share("loops three deep", total->deep, total->cases, 3, 60);
   assert_share("unreachable blocks", total->unreachable, total->cases, 5, 50);
   assert_share("repeated targets", total->repeated_target, total->cases, 10, 70);
   assert_share("named values", total->named, total->cases, 20, 95);
   assert_share("at most four machine registers", total->few_registers, total->cases, 15, 60);
   assert_share("several threads", total->threaded, total->cases, 4, 20);
   assert_share("several functions", total->calling, total->cases, 10, 50);
   assert_true(total->structured > 0);
   for (gn_op op = 0; op < GN_OP_COUNT; op++) {
      if (total->ops[op] == 0)
         fail_msg("no case has %s", gn_ops[op].name);
   }
   for (uint32_t type = 0; type < GN_TYPE_COUNT; type++)
      assert_true(total->types[type] > total->cases / 50);
   for (uint32_t step = 0; step < gn_step_number_limit(); step++) {
      if (!gn_step_enlarges(step) && step != GN_STEP_FUEL)
         assert_int_equal(total->steps[step] > total->cases / 50, gn_step_name(step) != NULL);
   }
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
   assert_int_equal(total.outcomes[GN_DIVERGED], 0);
}

static void every_pass_finds_work(void **state)
{
   enum {
      SEEDS = 120
   };
   for (uint32_t number = 0; number < gn_pass_count; number++) {
      const gn_pass *pass = gn_passes[number];
      if (!pass)
         continue;
      uint32_t changed = 0;
      for (uint32_t seed = 0; seed < SEEDS; seed++) {
         gn_shader *shader = decode(*state, gn_generate(*state, seed, GN_USUAL_BLOCKS))->shader;
         if (seed % 2)
            gn_run_pass(&gn_pass_structurize, shader, *state);
         changed += gn_run_pass(pass, shader, *state);
         gn_heap_reset(*state);
      }
      /* These two change no valid program. */
      if (changed < SEEDS / 40 && pass != &gn_pass_sweep && pass != &gn_pass_repair_ssa)
         fail_msg("%s changed %u programs of %u", pass->name, changed, SEEDS);
   }
}

/* Reverses the order of the threads and the workgroups, by having each take another's ids. */
static void mirror_ids(gn_shader *shader)
{
   const gn_info *info = shader->info;
   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr_safe(id, block) {
            if (gn_ops[id->op].space != GN_SPACE_AXIS)
               continue;
            uint32_t extent = (id->op == GN_OP_GROUP_ID ? 1 : info->threads[id->immediate]) *
                              (id->op == GN_OP_LOCAL_ID ? 1 : info->groups[id->immediate]);
            gn_builder builder = gn_before(function, id);
            gn_instr *last = gn_build_word(&builder, extent - 1);
            gn_instr *own = gn_build_instr(&builder, id->op, GN_WORD, id->immediate, NULL, 0);
            gn_instr_replace(id, gn_build(&builder, GN_OP_ISUB, last, own, NULL));
         }
      }
   }
}

static void the_order_of_threads_does_not_matter(void **state)
{
   uint32_t compared = 0;
   for (uint32_t seed = 0; seed < 3000; seed++, gn_heap_reset(*state)) {
      gn_bytes bytes = gn_generate(*state, seed, GN_USUAL_BLOCKS);
      gn_case *fuzz_case = gn_case_decode(*state, bytes.items, bytes.count);
      gn_shader *shader = fuzz_case->shader;
      if (gn_thread_count(shader->info) == 1)
         continue;
      uint64_t fuel = gn_fuel_for_shader(shader);
      gn_execution *forward = gn_interpret(*state, shader, fuzz_case->inputs.items, fuel);
      if (forward->outcome != GN_FINISHED)
         continue;
      mirror_ids(shader);
      gn_execution *backward = gn_interpret(*state, shader, fuzz_case->inputs.items, fuel);
      assert_int_equal(backward->outcome, GN_FINISHED);
      for (uint32_t i = 0; i < shader->info->buffer_count; i++)
         assert_memory_equal(backward->memory.buffers[i].words, forward->memory.buffers[i].words,
                             forward->memory.buffers[i].count * sizeof(uint32_t));
      compared++;
   }
   assert_true(compared > 200);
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
      heap_test(every_pass_finds_work),
      heap_test(the_order_of_threads_does_not_matter),
      heap_test(the_block_count_is_the_one_asked_for),
      heap_test(mutated_cases_stay_worth_running),
      heap_test(no_selection_drags_the_mutator_off_course),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
