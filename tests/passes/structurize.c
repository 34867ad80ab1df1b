/* The structurize pass: what it writes, and how much. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/cases.h"
#include "tests/support/enumerate.h"
#include "tests/support/passes.h"
#include "tests/support/tools.h"

#define STRUCTURED_SHADER(body) "shader s\nbuffers 2\nstructured function main {\n" body "}\n"

static void prove(gn_context *scratch, void *shader)
{
   prove_structurizer(scratch, shader, &gn_pass_structurize);
}

static gn_shader *structurized(gn_context *heap, const char *text)
{
   must_succeed(heap, prove, shader_from(heap, text));
   gn_shader *shader = shader_from(heap, text);
   gn_run_pass(&gn_pass_structurize, shader, heap);
   return shader;
}

static void an_unreachable_block_goes_with_its_phi_operands(void **state)
{
   const char *before = GOTO_SHADER("b0:\n"
                                    "   %zero = const i32 0\n"
                                    "   %x = load i32 buffer0, %zero\n"
                                    "   %c = ult bool %zero, %x\n"
                                    "   branch %c, b1, b3\n"
                                    "b1:\n"
                                    "   %y = iadd i32 %x, %x\n"
                                    "   jump b3\n"
                                    "b2:\n"
                                    "   jump b3\n"
                                    "b3:\n"
                                    "   %z = phi i32 b0: %x, b1: %y, b2: %zero\n"
                                    "   store buffer1, %zero, %z\n"
                                    "   return\n");
   const char *after = STRUCTURED_SHADER("b0:\n"
                                         "   %zero = const i32 0\n"
                                         "   %x.1 = load i32 buffer0, %zero\n"
                                         "   %c.2 = ult bool %zero, %x.1\n"
                                         "   if %c.2 {\n"
                                         "   b1:\n"
                                         "      %y.3 = iadd i32 %x.1, %x.1\n"
                                         "   }\n"
                                         "b2:\n"
                                         "   %z.4 = phi i32 b0: %x.1, b1: %y.3\n"
                                         "   store buffer1, %zero, %z.4\n"
                                         "   return\n");
   assert_prints_as(*state, structurized(*state, before), after);
}

static void a_select_carries_the_phis_of_both_its_edges(void **state)
{
   const char *before = GOTO_SHADER("b0:\n"
                                    "   %zero = const i32 0\n"
                                    "   %x = load i32 buffer0, %zero\n"
                                    "   %y = load i32 buffer1, %zero\n"
                                    "   %c = ult bool %zero, %x\n"
                                    "   %d = ult bool %zero, %y\n"
                                    "   branch %c, b1, b2\n"
                                    "b1:\n"
                                    "   %a = phi i32 b0: %x, b2: %b\n"
                                    "   %p = phi bool b0: %c, b2: %q\n"
                                    "   branch %p, b2, b3\n"
                                    "b2:\n"
                                    "   %q = phi bool b0: %d, b1: %p\n"
                                    "   %b = phi i32 b0: %y, b1: %a\n"
                                    "   jump b1\n"
                                    "b3:\n"
                                    "   store buffer1, %zero, %a\n"
                                    "   return\n");
   const char *after = STRUCTURED_SHADER("b0:\n"
                                         "   %zero = const i32 0\n"
                                         "   %x.1 = load i32 buffer0, %zero\n"
                                         "   %y.2 = load i32 buffer1, %zero\n"
                                         "   %c.3 = ult bool %zero, %x.1\n"
                                         "   %d.4 = ult bool %zero, %y.2\n"
                                         "   %5 = const i32 3\n"
                                         "   %6 = const i32 2\n"
                                         "   %7 = select i32 %c.3, %x.1, %y.2\n"
                                         "   %8 = select bool %c.3, %c.3, %d.4\n"
                                         "   %9 = select i32 %c.3, %5, %6\n"
                                         "   loop {\n"
                                         "   b1:\n"
                                         "      %next = phi i32 b0: %9, b2: %15, b3: %16\n"
                                         "      %11 = phi bool b0: %8, b2: %11, b3: %11\n"
                                         "      %12 = phi i32 b0: %7, b2: %12, b3: %12\n"
                                         "      %13 = const i32 3\n"
                                         "      %14 = ult bool %next, %13\n"
                                         "      if %14 {\n"
                                         "      b2:\n"
                                         "         %15 = const i32 3\n"
                                         "         continue\n"
                                         "      }\n"
                                         "   b3:\n"
                                         "      %16 = const i32 2\n"
                                         "      if not %11 {\n"
                                         "         break\n"
                                         "      }\n"
                                         "   }\n"
                                         "b4:\n"
                                         "   store buffer1, %zero, %12\n"
                                         "   return\n");
   assert_prints_as(*state, structurized(*state, before), after);
}

static void values_cut_off_by_routing_get_phis(void **state)
{
   const char *before = GOTO_SHADER("b0:\n"
                                    "   %zero = const i32 0\n"
                                    "   jump b1\n"
                                    "b1:\n"
                                    "   jump b2\n"
                                    "b2:\n"
                                    "   %x = load i32 buffer0, %zero\n"
                                    "   %c = ult bool %zero, %x\n"
                                    "   branch %c, b3, b5\n"
                                    "b3:\n"
                                    "   %y = load i32 buffer1, %zero\n"
                                    "   %d = ult bool %zero, %y\n"
                                    "   branch %d, b2, b4\n"
                                    "b4:\n"
                                    "   store buffer0, %zero, %y\n"
                                    "   branch %d, b1, b5\n"
                                    "b5:\n"
                                    "   return\n");
   const char *after = STRUCTURED_SHADER("b0:\n"
                                         "   %0 = undef bool\n"
                                         "   %1 = undef i32\n"
                                         "   %zero = const i32 0\n"
                                         "   loop {\n"
                                         "   b1:\n"
                                         "      loop {\n"
                                         "      b2:\n"
                                         "         %x.3 = load i32 buffer0, %zero\n"
                                         "         %c.4 = ult bool %zero, %x.3\n"
                                         "         %5 = const i32 4\n"
                                         "         if not %c.4 {\n"
                                         "            break\n"
                                         "         }\n"
                                         "      b3:\n"
                                         "         %y.6 = load i32 buffer1, %zero\n"
                                         "         %d.7 = ult bool %zero, %y.6\n"
                                         "         %8 = const i32 2\n"
                                         "         if not %d.7 {\n"
                                         "            break\n"
                                         "         }\n"
                                         "      }\n"
                                         "   b4:\n"
                                         "      %d.9 = phi bool b2: %0, b3: %d.7\n"
                                         "      %y.10 = phi i32 b2: %1, b3: %y.6\n"
                                         "      %next = phi i32 b2: %5, b3: %8\n"
                                         "      %12 = const i32 3\n"
                                         "      %13 = ult bool %next, %12\n"
                                         "      if not %13 {\n"
                                         "         break\n"
                                         "      }\n"
                                         "   b5:\n"
                                         "      store buffer0, %zero, %y.10\n"
                                         "      if not %d.9 {\n"
                                         "         break\n"
                                         "      }\n"
                                         "   }\n"
                                         "b6:\n"
                                         "   return\n");
   assert_prints_as(*state, structurized(*state, before), after);
}

static void a_run_of_equal_cases_needs_one_test(void **state)
{
   const char *before = GOTO_SHADER("b0:\n"
                                    "   %zero = const i32 0\n"
                                    "   %x = load i32 buffer0, %zero\n"
                                    "   switch %x, b1, b1, b1, b2, b2\n"
                                    "b1:\n"
                                    "   store buffer1, %zero, %x\n"
                                    "   return\n"
                                    "b2:\n"
                                    "   jump b2\n");
   const char *after = STRUCTURED_SHADER("b0:\n"
                                         "   %zero = const i32 0\n"
                                         "   %x.1 = load i32 buffer0, %zero\n"
                                         "   %2 = const i32 3\n"
                                         "   %3 = ult bool %x.1, %2\n"
                                         "   if %3 {\n"
                                         "   b1:\n"
                                         "      store buffer1, %zero, %x.1\n"
                                         "      return\n"
                                         "   }\n"
                                         "   loop {\n"
                                         "   b2:\n"
                                         "   }\n");
   assert_prints_as(*state, structurized(*state, before), after);
}

static void a_structured_program_gains_no_if_and_no_block(void **state)
{
   /* Two nested loops, with an if and else, a break, a continue and an early return. */
   const gn_shader *shader = structurized(*state, "cfg g\n0: 1\n1: 2 12\n2: 3 4\n3: 5\n4: 5\n"
                                                  "5: 6 10\n6: 7 8\n7: 10\n8: 5 9\n9: 5\n"
                                                  "10: 11 1\n11:\n12:\n");
   assert_int_equal(shader->main->graph->block_count, 13);
   assert_int_equal(count_op(shader, GN_OP_BRANCH), 6);
}

/* Each step is two loops, which only the inner one's test leaves. */
static void a_long_sequence_of_loops_stays_shallow(void **state)
{
   const uint32_t blocks = 3 * 2000;
   char *text;
   size_t size;
   FILE *out = open_memstream(&text, &size);
   fprintf(out, "cfg g\n");
   for (uint32_t b = 0; b < blocks; b += 3)
      fprintf(out, "%u: %u\n%u: %u %u\n%u: %u %u\n", b, b + 1, b + 1, b + 2, b + 3, b + 2, b + 1,
              b);
   fprintf(out, "%u:\n", blocks);
   fclose(out);
   assert_in_range(nesting_depth(structurized(*state, text)->main), 2, 24);
   free(text);
}

/* Block 5 merges two exits from the innermost of three loops, each of which may be skipped. */
static void an_exit_that_merges_stays_with_the_values_that_it_uses(void **state)
{
   const gn_shader *shader = structurized(*state, "cfg g\n0: 1\n1: 2 9\n2: 3 8\n3: 4 7\n4: 6 5\n"
                                                  "5: 9\n6: 10 5\n7: 2 8\n8: 1 9\n9:\n10: 3 7\n");
   uint32_t depth = 0, blocks_outside = 0;
   const gn_outline *outline = shader->main->outline;
   for (uint32_t i = 0; i < outline->count; i++) {
      depth += outline->marks[i] == GN_MARK_LOOP;
      depth -= outline->marks[i] == GN_MARK_END_LOOP;
      blocks_outside += outline->marks[i] == GN_MARK_BLOCK && depth == 0;
   }
   assert_int_equal(blocks_outside, 2);
}

/* Each header may leave the whole nest, so each latch could go behind a guard. */
static void values_from_deep_in_a_nest_get_few_phis(void **state)
{
   const uint32_t loops = 300, values = 300, core = loops + 1, user = 2 * core, end = user + 1;
   char *text;
   size_t size;
   FILE *out = open_memstream(&text, &size);
   fprintf(out, "shader s\nbuffers 1\nfunction main {\nb0:\n%%zero = const i32 0\n"
                "%%x = load i32 buffer0, %%zero\n%%c = ult bool %%zero, %%x\njump b1\n");
   for (uint32_t i = 1; i <= loops; i++) {
      fprintf(out, "b%u:\nbranch %%c, b%u, b%u\n", i, i + 1, end);
      fprintf(out, "b%u:\nbranch %%c, b%u, b%u\n", user - i, i, user - i + 1);
   }
   fprintf(out, "b%u:\n", core);
   for (uint32_t i = 0; i < values; i++)
      fprintf(out, "%%v%u = load i32 buffer0, %%zero\n", i);
   fprintf(out, "jump b%u\nb%u:\n", core + 1, user);
   for (uint32_t i = 0; i < values; i++)
      fprintf(out, "store buffer0, %%zero, %%v%u\n", i);
   fprintf(out, "jump b%u\nb%u:\nreturn\n}\n", end, end);
   fclose(out);
   assert_in_range(count_op(structurized(*state, text), GN_OP_PHI), 0, 40 * values);
   free(text);
}

typedef struct {
   uint32_t branches, ifs, reference_ifs, added_blocks;
} totals;

/* Over the graphs for which the baseline has ifs. Its columns: name, blocks, branches, ifs. */
static totals measure(gn_context *heap, const char *graphs, const char *baseline)
{
   totals sums = {0};
   gn_loader loader = {.skip_inputs = true};
   loader.bytes = read_file(heap, graphs, &loader.size);
   char *rows = strchr(read_file(heap, shared_path(heap, baseline), NULL), '\n');
   for (gn_loaded loaded; (loaded = load_next(heap, &loader)).fuzz_case;) {
      gn_shader *shader = loaded.fuzz_case->shader;
      char *field = strtok_r(rows, "\t\n", &rows);
      assert_string_equal(field, shader->info->name);
      for (int column = 0; column < 3; column++)
         field = strtok_r(rows, "\t", &rows);
      rows = strchr(rows, '\n');
      if (*field == '-')
         continue;
      gn_run_pass(&gn_pass_structurize, shader, heap);
      sums.branches += loaded.branches;
      sums.ifs += count_op(shader, GN_OP_BRANCH);
      sums.reference_ifs += strtoul(field, NULL, 10);
      sums.added_blocks += shader->main->graph->block_count - loaded.blocks;
   }
   assert_true(sums.branches > 0);
   return sums;
}

static totals measure_family(gn_context *heap, const char *family)
{
   char command[100], baseline[100];
   assert_int_equal(setenv("MAKE_CFGS", shared_path(heap, "tools/make-cfgs"), true), 0);
   snprintf(command, sizeof(command), "\"$MAKE_CFGS\" %s 8-64 --count 200 >graphs.cfg", family);
   snprintf(baseline, sizeof(baseline), "baselines/%s.tsv", family);
   assert_runs(command);
   return measure(heap, "graphs.cfg", baseline);
}

static void dispatch(gn_context *scratch, void *shader)
{
   gn_run_pass(&gn_pass_structurize_dispatch, shader, scratch);
}

static void a_dispatch_of_too_many_values_and_blocks_is_refused(void **state)
{
   enum {
      COUNT = 3000
   };
   char *text;
   size_t size;
   FILE *out = open_memstream(&text, &size);
   fputs("shader s\nbuffers 1\nfunction main {\nb0:\n", out);
   for (unsigned block = 1; block <= COUNT; block++)
      fprintf(out, "jump b%u\nb%u:\n", block, block);
   for (unsigned i = 0; i < COUNT; i++)
      fprintf(out, "%%v%u = const i32 0\n", i);
   fprintf(out, "jump b%u\nb%u:\n", COUNT + 1, COUNT + 1);
   for (unsigned i = 0; i < COUNT; i++)
      fprintf(out, "store buffer0, %%v%u, %%v%u\n", i, i);
   fputs("return\n}\n", out);
   fclose(out);
   assert_int_equal(must_fail(*state, dispatch, shader_from(*state, text)).failure, GN_OVER_LIMIT);
   free(text);
}

static void ifs_are_within_the_baselines(void **state)
{
   totals structured = measure_family(*state, "structured");
   assert_int_equal(structured.ifs, structured.branches);
   assert_int_equal(structured.added_blocks, 0);

   totals dag = measure_family(*state, "dag"), nest = measure_family(*state, "nest");
   assert_in_range(dag.ifs, 1, dag.reference_ifs);
   assert_in_range(nest.ifs, 1, nest.reference_ifs);

   totals real = measure(*state, shared_path(*state, "cfgs/real.cfg"), "baselines/real.tsv");
   assert_in_range(real.ifs, 1, (real.branches + real.reference_ifs) / 2);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(an_unreachable_block_goes_with_its_phi_operands),
      heap_test(a_select_carries_the_phis_of_both_its_edges),
      heap_test(values_cut_off_by_routing_get_phis),
      heap_test(a_run_of_equal_cases_needs_one_test),
      heap_test(a_structured_program_gains_no_if_and_no_block),
      heap_test(a_long_sequence_of_loops_stays_shallow),
      heap_test(an_exit_that_merges_stays_with_the_values_that_it_uses),
      heap_test(values_from_deep_in_a_nest_get_few_phis),
      heap_test(a_dispatch_of_too_many_values_and_blocks_is_refused),
      folder_test(ifs_are_within_the_baselines),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
