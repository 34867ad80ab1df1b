/* Every stored case passes. An argument chooses among the tests by a pattern. */
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/support/cases.h"

/* Returns how many executions were checked. */
static size_t replay_file(gn_context *heap, const char *path, gn_format format)
{
   gn_context *case_heap = gn_heap_create(GN_HEAP_CHECKED);
   gn_loader loader = {.format = format};
   size_t checked = 0;

   loader.bytes = read_file(heap, path, &loader.size);
   for (gn_case *fuzz_case; (fuzz_case = load_next(case_heap, &loader).fuzz_case);) {
      const char *recorded = fuzz_case->record.target;
      gn_verdict verdict = must_pass(case_heap, fuzz_case, NULL);

      if (recorded)
         checked += must_pass(case_heap, fuzz_case, gn_target_named(recorded)).executions_checked;
      if (format == GN_FORMAT_RAW)
         must_pass(case_heap, fuzz_case, &gn_target_pipeline);
      if (format == GN_FORMAT_CFG)
         assert_true(verdict.executions_checked > 0 && verdict.no_verdict == 0);
      checked += verdict.executions_checked;
      gn_heap_reset(case_heap);
   }
   gn_heap_destroy(case_heap);
   assert_true(loader.count > 0);
   return checked;
}

static void replay_files(gn_context *heap, const char *folder, const char *pattern,
                         gn_format format)
{
   glob_t paths;
   size_t checked = 0;

   assert_int_equal(chdir(folder), 0);
   assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &paths), 0);
   for (size_t i = 0; i < paths.gl_pathc; i++)
      checked += replay_file(heap, paths.gl_pathv[i], format);
   assert_true(checked >= paths.gl_pathc);
   globfree(&paths);
}

static void the_corpus_of_cases_passes(void **state)
{
   replay_files(*state, source_path(*state, "corpus/cases"), "*", GN_FORMAT_RAW);
}

static void replay_bytes(gn_context *heap, const gn_target *target, const char *folder)
{
   char pattern[64];
   glob_t paths;

   snprintf(pattern, sizeof(pattern), "%s/*", folder);
   assert_int_equal(glob(pattern, 0, NULL, &paths), 0);
   for (size_t i = 0; i < paths.gl_pathc; i++) {
      gn_raw_input input = {0};
      input.bytes = (const uint8_t *)read_file(heap, paths.gl_pathv[i], &input.size);
      assert_string_equal(gn_run_bytes(heap, target, &input).finding.message, "");
   }
   globfree(&paths);
}

static void the_corpus_of_raw_bytes_passes(void **state)
{
   assert_int_equal(chdir(source_path(*state, "corpus")), 0);
   for (uint32_t i = 0; i < gn_target_count; i++) {
      if (gn_targets[i]->take_bytes)
         replay_bytes(*state, gn_targets[i], gn_targets[i]->name);
   }
   replay_bytes(*state, &gn_target_formats, "cases");
}

static void the_reproducers_pass(void **state)
{
   replay_files(*state, source_path(*state, "reproducers"), "{,*/}*.{gnarl,cfg}", GN_FORMAT_DETECT);
}

static void the_sample_graphs_pass(void **state)
{
   replay_files(*state, shared_path(*state, "cfgs"), "*.cfg", GN_FORMAT_CFG);
}

int main(int argc, char **argv)
{
   const struct CMUnitTest tests[] = {
      heap_test(the_corpus_of_cases_passes),
      heap_test(the_corpus_of_raw_bytes_passes),
      heap_test(the_reproducers_pass),
      heap_test(the_sample_graphs_pass),
   };
   if (argc > 1)
      cmocka_set_test_filter(argv[1]);
   return cmocka_run_group_tests(tests, NULL, NULL);
}
