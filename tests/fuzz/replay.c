/* Every stored case passes. */
#include <glob.h>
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
         must_pass(case_heap, fuzz_case, gn_target_named(recorded));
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

static void the_corpus_passes(void **state)
{
   replay_files(*state, source_path(*state, "corpus/cases"), "*", GN_FORMAT_RAW);
}

static void the_reproducers_pass(void **state)
{
   replay_files(*state, source_path(*state, "reproducers"), "{,*/}*.{gnarl,cfg}", GN_FORMAT_DETECT);
}

static void the_sample_graphs_pass(void **state)
{
   replay_files(*state, shared_path(*state, "cfgs"), "*.cfg", GN_FORMAT_CFG);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(the_corpus_passes),
      heap_test(the_reproducers_pass),
      heap_test(the_sample_graphs_pass),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
