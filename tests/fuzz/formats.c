#include <glob.h>
#include <string.h>

#include "fuzz/case_bytes.h"
#include "fuzz/generator/random.h"
#include "fuzz/run.h"
#include "tests/support/support.h"

/* Returns how many cases and vectors were read from text. */
static uint32_t must_read(const uint8_t *bytes, size_t size)
{
   gn_context *heap = gn_heap_create(GN_HEAP_CHECKED);
   gn_raw_input input = {.bytes = bytes, .size = size};
   gn_verdict verdict = gn_run_bytes(heap, &gn_target_formats, &input);
   if (verdict.result != GN_PASSED)
      fail_msg("%s: %s", verdict.finding.signature, verdict.finding.message);
   gn_heap_destroy(heap);
   return input.accepted;
}

static void the_seeds_are_accepted_and_their_beginnings_do_no_harm(void **state)
{
   static const struct {
      const char *path;
      uint32_t accepted;
   } seeds[] = {
      {"corpus/formats/gotos.gnarl", 1},        {"corpus/formats/structured.gnarl", 1},
      {"corpus/formats/declarations.gnarl", 1}, {"corpus/formats/graphs.cfg", 2},
      {"corpus/formats/vector.txt", 1},         {"corpus/formats/layouts.spv", 1},
      {"corpus/formats/limits.txt", 1},         {"corpus/formats/empty-line", 0},
   };
   for (size_t i = 0; i < GN_COUNT_OF(seeds); i++) {
      size_t size;
      const uint8_t *bytes =
         (uint8_t *)read_file(*state, source_path(*state, seeds[i].path), &size);
      assert_int_equal(must_read(bytes, size), seeds[i].accepted);
      for (size_t cut = 0; cut < size; cut += 3)
         must_read(bytes, cut);
   }
}

/* An engine's edits of bytes seldom leave the words in step, and these do. */
static void modules_with_misplaced_words_do_no_harm(void **state)
{
   enum {
      MUTANTS = 60
   };
   gn_random random = {1};
   uint32_t accepted = 0;
   glob_t paths;

   assert_int_equal(glob(source_path(*state, "corpus/formats/*.spv"), 0, NULL, &paths), 0);
   for (size_t i = 0; i < paths.gl_pathc * MUTANTS; i++) {
      size_t size;
      uint32_t *words = (uint32_t *)read_file(*state, paths.gl_pathv[i / MUTANTS], &size);
      uint32_t count = (uint32_t)(size / sizeof(uint32_t));
      uint32_t *victim = &words[gn_between(&random, 1, count - 1)];
      *victim = gn_chance(&random, 50) ? words[gn_below(&random, count)]
                                       : *victim + gn_below(&random, 9) - 4;
      accepted += must_read((uint8_t *)words, size);
   }
   assert_in_range(accepted, 1, paths.gl_pathc * MUTANTS - 1);
   globfree(&paths);
}

/* Only canonical bytes are sure to keep their meaning as the format grows. */
static void the_stored_cases_are_canonical(void **state)
{
   glob_t paths;
   assert_int_equal(glob(source_path(*state, "corpus/cases/*"), 0, NULL, &paths), 0);
   for (size_t i = 0; i < paths.gl_pathc; i++) {
      size_t size;
      const uint8_t *bytes = (uint8_t *)read_file(*state, paths.gl_pathv[i], &size);
      gn_bytes canonical = gn_case_encode(*state, gn_case_decode(*state, bytes, size));
      assert_int_equal(canonical.count, size);
      assert_memory_equal(canonical.items, bytes, size);
      assert_int_equal(must_read(bytes, size), 0);
   }
   globfree(&paths);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(the_seeds_are_accepted_and_their_beginnings_do_no_harm),
      heap_test(modules_with_misplaced_words_do_no_harm),
      heap_test(the_stored_cases_are_canonical),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
