/* The vector format, and the machine against code from another compiler. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "backend/machine/reencode.h"
#include "backend/machine/vector.h"
#include "tests/support/assemble.h"
#include "tests/support/support.h"

static void run_vector(gn_context *scratch, void *vector)
{
   gn_run_vector(scratch, vector);
}

static void reencode(gn_context *scratch, void *code)
{
   (void)scratch;
   gn_check_reencoding(code);
}

static void assert_reencodes_until_changed(gn_context *heap, const gn_program *program)
{
   gn_code *code = gn_decode(heap, program);
   must_succeed(heap, reencode, code);
   gn_bundle *last = &code->bundles[code->bundle_count - 1];
   if (last->access_count)
      ((gn_access *)last->accesses)->index_shift ^= 1;
   else if (last->alu_count)
      ((gn_alu *)last->alus)->outmod ^= 1;
   else
      last->next_tag ^= 1;
   assert_string_equal(must_fail(heap, reencode, code).rule, "reencode/differs");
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
      gn_test_vector *vector = gn_read_vectors(*state, text, size)->items;
      gn_error error;
      if (!gn_try(*state, run_vector, vector, &error))
         fail_msg("%s: %s: %s", vector->name, error.rule, error.message);
      assert_reencodes_until_changed(*state, vector->program);
      gn_foreach(test, &vector->cases) {
         if (test->expected.count > 0)
            assert_change_fails(*state, vector, &gn_last(&test->expected));
      }
      cases += vector->cases.count;
   }
   assert_true(cases >= 395);
   globfree(&files);
}

/* Eleven lines: code that stores lane x of uniform 0 at address 0x10. */
static char *header_and(gn_context *heap, const char *rest)
{
   char *text;
   size_t size;
   FILE *out = open_memstream(&text, &size);
   gn_write_vector(out, "a copy", "",
                   ASSEMBLE(heap, MOVE(SADD, A0, U0), NEXT, ACCESS(ST_32, 0, 0x10)));
   fputs(rest, out);
   fclose(out);
   char *copy = gn_copy_string(heap, GN_KIND_STRING, text, size);
   free(text);
   return copy;
}

static void read_and_run(gn_context *scratch, void *text)
{
   gn_test_vectors *vectors = gn_read_vectors(scratch, text, strlen(text));
   gn_foreach(vector, vectors)
      gn_run_vector(scratch, vector);
}

static void assert_outcome(gn_context *heap, char *text, const char *expected)
{
   gn_error error;
   char outcome[sizeof(error.message) + 64] = "ok";
   if (!gn_try(heap, read_and_run, text, &error)) {
      if (error.failure == GN_BROKEN_RULE)
         snprintf(outcome, sizeof(outcome), "%s: %s", error.rule, error.message);
      else
         snprintf(outcome, sizeof(outcome), "%u:%u: %s", error.position.line, error.position.column,
                  error.message);
   }
   assert_string_equal(outcome, expected);
}

#define assert_after_header(rest, expected) \
   assert_outcome(*state, header_and(*state, rest), expected)
#define CASE "case a\nuniform 0 3f800000 0 0 0\nmem 10 0 5\n"

static void cases_say_what_differed(void **state)
{
   assert_after_header(CASE "expect 10 3f800000\nend", "ok");
   assert_after_header(CASE "near 10 3f800040\nend", "ok");
   assert_after_header(
      CASE "near 10 3f800060\nend",
      "vector/mismatch: case a: address 10 holds 3f800000, but line 15 expects about 3f800060");
   assert_after_header(
      CASE "expect 10 3f800000 6\nend",
      "vector/mismatch: case a: address 14 holds 00000005, but line 15 expects 00000006");
   assert_after_header(
      CASE "end",
      "vector/mismatch: case a: address 10 holds 3f800000, but line 14 leaves it as 00000000");
   assert_after_header("case 1\nmem 0 0\nend",
                       "simulate/unmapped: case 1: bundle @1: st_32 reaches unmapped address 10");
}

static void endless_code_fails(void **state)
{
   const char *text = header_and(*state, CASE "end");
   gn_test_vector *vector = gn_read_vectors(*state, text, strlen(text))->items;
   vector->program = ASSEMBLE(*state, compact_jump(GN_TAG_ALU_1, -1));
   assert_string_equal(must_fail(*state, run_vector, vector).rule, "vector/fuel");
}

static void bad_files_name_the_place_and_cause(void **state)
{
   assert_after_header("case 0\nend",
                       "12:1: the case has no `mem` line, so it would check nothing");
   assert_after_header("tls_size 0", "12:1: a second `tls_size` line");
   assert_after_header("code 00", "12:6: expected 32 hexadecimal digits, found `00`");
   assert_after_header(CASE "mem 16 0\nend", "15:8: this word overlaps one on line 14");
   assert_after_header(CASE "expect 18 0\nend", "15:11: no `mem` line has a word at 18");
   assert_after_header(CASE "uniform 0 0 0 0 0\nend", "15:9: uniform 0 is given twice");
   assert_outcome(*state, "name a\n", "1:1: the vector has no `first_tag` line");
   assert_outcome(*state, "name a\ngroups 1 0 1", "2:10: `groups` must be at least 1");
   assert_int_equal(must_fail(*state, read_and_run, header_and(*state, CASE)).failure,
                    GN_BAD_INPUT);
   assert_int_equal(must_fail(*state, read_and_run, "").failure, GN_BAD_INPUT);
}

static void written_code_reads_back(void **state)
{
   const char *text = header_and(*state, header_and(*state, ""));
   gn_test_vectors *vectors = gn_read_vectors(*state, text, strlen(text));
   gn_program *program = ASSEMBLE(*state, MOVE(SADD, A0, U0), NEXT, ACCESS(ST_32, 0, 0x10));
   assert_int_equal(vectors->count, 2);
   gn_foreach(vector, vectors) {
      assert_string_equal(vector->name, "a copy");
      assert_int_equal(gn_size_of(vector->program), gn_size_of(program));
      assert_memory_equal(vector->program, program, gn_size_of(program));
   }
}

static void damaged_text_is_safe(void **state)
{
   static const char likely[] = "0123456789abcdef \n#\"";
   const char *clean = header_and(*state, CASE "ubo 1 0 7\nnear 10 3f800000\nexpect 14 5\nend\n");
   size_t size = strlen(clean);
   unsigned short seed[3] = {4};
   unsigned passed = 0, refused = 0;
   for (unsigned round = 0; round < 5000; round++) {
      char *text = gn_copy_string(*state, GN_KIND_STRING, clean, size);
      for (unsigned i = 0; i <= round % 3; i++) {
         long pick = nrand48(seed);
         text[nrand48(seed) % size] =
            (char)(round % 2 ? pick : likely[pick % (sizeof(likely) - 1)]);
      }
      gn_error error;
      if (gn_try(*state, read_and_run, text, &error)) {
         passed++;
      } else if (error.failure == GN_BAD_INPUT) {
         assert_int_not_equal(error.position.line, 0);
         refused++;
      }
   }
   assert_true(passed > 0 && refused > 0);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(foreign_vectors_pass_until_changed),
      heap_test(cases_say_what_differed),
      heap_test(endless_code_fails),
      heap_test(bad_files_name_the_place_and_cause),
      heap_test(written_code_reads_back),
      heap_test(damaged_text_is_safe),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
