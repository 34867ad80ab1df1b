/* The vector format, and the machine against code from another compiler. */
#include <glob.h>

#include "backend/machine/vector.h"
#include "tests/support/support.h"

static void run_vector(gn_context *scratch, void *vector)
{
   gn_run_vector(scratch, vector);
}

static void assert_change_fails(gn_context *heap, gn_test_vector *vector, gn_vector_word *word)
{
   word->word ^= 1U << 30;
   assert_string_equal(must_fail(heap, run_vector, vector).rule, "vector/mismatch");
   word->word ^= 1U << 30;
}

static void foreign_vectors_pass_until_changed(void **state)
{
   glob_t files;
   char pattern[4096];
   snprintf(pattern, sizeof(pattern), "%s/*.txt", shared_path(*state, "midgard/vectors"));
   assert_int_equal(glob(pattern, 0, NULL, &files), 0);

   unsigned cases = 0;
   for (size_t i = 0; i < files.gl_pathc; i++) {
      size_t size;
      const char *text = read_file(*state, files.gl_pathv[i], &size);
      gn_test_vector *vector = gn_read_vectors(*state, text, size, GN_CASES_REQUIRED)->items;
      gn_error error;
      if (!gn_try(*state, run_vector, vector, &error))
         fail_msg("%s: %s: %s", vector->name, error.rule, error.message);
      gn_foreach(test, &vector->cases) {
         if (test->expected.count > 0)
            assert_change_fails(*state, vector, &gn_last(&test->expected));
      }
      cases += vector->cases.count;
   }
   print_message("%zu vectors, %u cases\n", files.gl_pathc, cases);
   globfree(&files);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(foreign_vectors_pass_until_changed),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
