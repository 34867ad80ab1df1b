#include <string.h>

#include "fuzz/case_bytes.h"
#include "fuzz/case_text.h"
#include "fuzz/round_trip.h"
#include "ir/formats/cfg.h"
#include "tests/support/cases.h"

#define SHADER "shader s\nbuffers 2\nfunction main {\nb0:\n return\n}\n"

static void print_case(FILE *out, const void *fuzz_case, gn_context *scratch)
{
   gn_print_case(out, fuzz_case, scratch);
}

static char *text_of_case(gn_context *heap, const gn_case *fuzz_case)
{
   return gn_printed(heap, print_case, fuzz_case).chars;
}

static void a_case_reads_back_as_it_prints(void **state)
{
   gn_case *read = case_from(*state, "gnarl 1\nnote \"a # b\\x0a\"\ntarget sweep\n"
                                     "schedule text midgard=3 dce\n" SHADER
                                     "input\nbuffer 1 size 5: 7\n 0xffffffff 9\ninput\n");
   gn_case *again = case_from(*state, text_of_case(*state, read));

   assert_string_equal(again->record.note, "a # b\n");
   assert_string_equal(again->record.target, "sweep");
   assert_null(again->record.signature);
   assert_int_equal(again->schedule.count, 3);
   assert_int_equal(again->schedule.items[1].number, GN_STEP_MIDGARD);
   assert_int_equal(again->schedule.items[1].option, 3);
   assert_ptr_equal(gn_step_pass(again->schedule.items[2].number), &gn_pass_dce);
   assert_int_equal(again->inputs.count, 2);
   gn_buffer buffer = again->inputs.items[0].buffers[1];
   assert_int_equal(buffer.count, 5);
   assert_memory_equal(buffer.words, ((uint32_t[]){7, UINT32_MAX, 9, 0, 0}), 5 * sizeof(uint32_t));
   assert_string_equal(text_of_case(*state, again), text_of_case(*state, read));
}

static void a_long_buffer_of_zeros_reads_back(void **state)
{
   gn_case *fuzz_case = case_from(*state, SHADER "input\n");
   gn_case_add_buffer(fuzz_case, 0, 50000);

   gn_case *again = case_from(*state, text_of_case(*state, fuzz_case));
   assert_int_equal(again->inputs.items[0].buffers[0].count, 50000);
}

static void a_bare_shader_gets_the_defaults(void **state)
{
   gn_case *bare = case_from(*state, SHADER);

   assert_non_null(
      strstr(text_of_case(*state, bare), "schedule structurize cleanup sweep midgard\n"));
   assert_true(bare->inputs.count > 1);
   assert_string_equal(text_of_case(*state, bare), text_of_case(*state, case_from(*state, SHADER)));
   assert_int_equal(case_from(*state, "gnarl 1\nschedule\n" SHADER)->schedule.count, 0);
}

static void the_heap_may_be_reset_between_cases(void **state)
{
   static const char text[] = "# three\n" SHADER SHADER "input\ngnarl 1\n" SHADER "\n# the end";
   gn_loader loader = {.bytes = text, .size = strlen(text), .skip_inputs = true};

   for (int i = 0; i < 3; i++) {
      assert_int_equal(load_next(*state, &loader).fuzz_case->inputs.count, i == 1);
      gn_heap_reset(*state);
   }
   assert_null(load_next(*state, &loader).fuzz_case);
   assert_int_equal(gn_heap_live_nodes(*state), 0);
}

static void load_all(gn_context *scratch, void *text)
{
   gn_loader loader = {.bytes = text, .size = strlen(text)};
   while (gn_load_next(scratch, &loader, &(gn_loaded){0}))
      continue;
}

static void bad_text_is_refused_with_its_place(void **state)
{
   static const struct {
      const char *text;
      uint32_t line, column;
      const char *cause;
   } samples[] = {
      {"gnral 1\n" SHADER, 1, 1, "expected 'cfg', 'gnarl' or 'shader'"},
      {"gnarl 2\nnew things", 1, 7, "version 2 is too new"},
      {"gnarl 1\n", 2, 1, "expected 'shader'"},
      {"gnarl 1\nschedule dce nope\n", 2, 14, "no step is called 'nope'"},
      {"gnarl 1\nschedule dce=1\n", 2, 10, "takes no option"},
      {"gnarl 1\nschedule midgard=17\n", 2, 18, "16"},
      {"gnarl 1\nschedule\nschedule\n", 3, 1, "a second 'schedule'"},
      {"gnarl 1\nkind a\nkind b\n", 3, 1, "a second 'kind'"},
      {SHADER "input\nbuffer 2 size 1:", 8, 8, "no buffer 2"},
      {SHADER "input\nbuffer 0 size 0:\nbuffer 0 size 1:", 9, 8, "twice"},
      {SHADER "input\nuniforms size 1: 1", 8, 1, "no uniforms"},
      {SHADER "input\nbuffer 0 size 1: 1 2", 8, 20, "more words"},
      {SHADER "input\nbuffer 0 size 4000000000:", 8, 15, "at most 16384"},
      {SHADER SHADER "schedule dce\n", 13, 1, "expected 'input'"},
      {"cfg a\n0:\ncfg b\n0: x\n", 4, 4, "expected"},
   };

   for (size_t i = 0; i < GN_COUNT_OF(samples); i++) {
      gn_error error = must_fail(*state, load_all, (void *)samples[i].text);
      if (!strstr(error.message, samples[i].cause))
         fail_msg("%s: %s", samples[i].cause, error.message);
      assert_int_equal(error.failure, GN_BAD_INPUT);
      assert_int_equal(error.position.line, samples[i].line);
      assert_int_equal(error.position.column, samples[i].column);
   }
}

static void raw_bytes_are_one_case(void **state)
{
   gn_loader loader = {.bytes = "cfg", .size = 3, .format = GN_FORMAT_RAW};

   assert_string_equal(text_of_case(*state, load_next(*state, &loader).fuzz_case),
                       text_of_case(*state, gn_case_decode(*state, loader.bytes, loader.size)));
   assert_null(load_next(*state, &loader).fuzz_case);
}

static void counts_are_those_of_the_graph_as_written(void **state)
{
   static const char text[] = "cfg g\n0: 0 1 1 2\n1: 2\n2:\n";
   gn_loaded loaded = load_next(*state, &(gn_loader){.bytes = text, .size = strlen(text)});

   assert_int_equal(loaded.blocks, 3);
   assert_int_equal(loaded.branches, 3);
}

/* Follows an input through a graph whose entry is its own first block. */
static void mark_path(const gn_graph *graph, gn_buffer in, bool *taken)
{
   uint32_t block = 0, read = 0, count;

   for (uint64_t fuel = gn_fuel_for(graph); fuel && (count = gn_successor_count(graph, block));
        fuel--) {
      uint32_t choice = count > 1 ? in.words[read++] : 0;
      uint32_t edge = graph->first_edge[block] + GN_MIN(choice, count - 1);
      taken[edge] = true;
      block = graph->target[edge];
   }
}

static void paths_take_every_edge_and_all_give_a_verdict(void **state)
{
   static const struct {
      const char *text;
      bool returns, endless;
   } samples[] = {
      {"cfg one\n0:", true, false},
      {"cfg two_entries\n0: 1 2\n1: 2 3\n2: 1\n3:", true, false},
      {"cfg cases\n0: 1 2 3 4 4\n1: 4\n2: 4 2\n3:\n4:", true, false},
      {"cfg traps\n0: 1 2 4\n1: 1 1\n2: 3 2\n3: 2 1\n4: 5 1\n5:", true, true},
      {"cfg no_return\n0: 1 2\n1: 2 1\n2: 1 2", false, true},
   };

   for (size_t i = 0; i < GN_COUNT_OF(samples); i++) {
      gn_case *fuzz_case = case_from(*state, samples[i].text);
      const gn_graph *graph = fuzz_case->shader->main->graph;
      bool *taken = gn_array(*state, bool, graph->edge_count);

      gn_foreach(input, &fuzz_case->inputs)
         mark_path(graph, input->buffers[GN_CFG_IN], taken);
      assert_null(memchr(taken, false, graph->edge_count));

      gn_verdict verdict = must_pass(*state, fuzz_case, NULL);
      assert_int_equal(verdict.finished > 0, samples[i].returns);
      assert_int_equal(verdict.out_of_fuel > 0, samples[i].endless);
      assert_int_equal(verdict.no_verdict, 0);
   }
}

static void a_graph_printed_without_its_paths_is_still_executed(void **state)
{
   /* A maze: random inputs keep falling back to the start. */
   static const char text[] = "cfg g\n0: 0 0 1 0\n1: 0 2 0\n2: 3 0\n3: 0 0 4 0\n4: 0 5 0\n5: 6 0\n"
                              "6: 0 0 7 0\n7: 0 8 0\n8:";
   gn_loader loader = {.bytes = text, .size = strlen(text), .skip_inputs = true};
   gn_case *printed = case_from(*state, text_of_case(*state, load_next(*state, &loader).fuzz_case));
   gn_verdict verdict = must_pass(*state, printed, NULL);

   assert_true(verdict.finished > 0 && verdict.out_of_fuel > 0);
   assert_int_equal(verdict.no_verdict, 0);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(a_case_reads_back_as_it_prints),
      heap_test(a_long_buffer_of_zeros_reads_back),
      heap_test(a_bare_shader_gets_the_defaults),
      heap_test(the_heap_may_be_reset_between_cases),
      heap_test(bad_text_is_refused_with_its_place),
      heap_test(raw_bytes_are_one_case),
      heap_test(counts_are_those_of_the_graph_as_written),
      heap_test(paths_take_every_edge_and_all_give_a_verdict),
      heap_test(a_graph_printed_without_its_paths_is_still_executed),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
