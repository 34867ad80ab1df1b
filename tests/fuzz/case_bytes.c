#include <string.h>

#include "fuzz/case_bytes.h"
#include "fuzz/draft.h"
#include "fuzz/generate.h"
#include "fuzz/generator/random.h"
#include "fuzz/round_trip.h"
#include "tests/support/cases.h"

static const char *print(gn_context *heap, const gn_case *fuzz_case)
{
   return gn_case_as_text(heap, fuzz_case).chars;
}

static gn_case *through_bytes(gn_context *heap, const gn_case *fuzz_case)
{
   gn_bytes bytes = gn_case_encode(heap, fuzz_case);
   return gn_case_decode(heap, bytes.items, bytes.count);
}

/* Stored corpora depend on this pair, and on the numbers below. Never change them. */
static void stored_bytes_keep_their_meaning(void **state)
{
   static const char text[] = "gnarl 1\nschedule sweep midgard=3\n"
                              "shader s\nbuffers 1\nfunction main {\nb0:\n"
                              "%0 = const i32 1\nstore buffer0, %0, %0\nreturn\n}\n"
                              "input\nbuffer 0 size 2: 7 0x100\n"
                              "input\nbuffer 0 size 3: 0 0 248\n";
   /* clang-format off */
   static const uint8_t bytes[] = {
      'g', 'n', 'c', 1,  0,
      'g', 'n', 's', 1,  0,  1, 's',  1,  1,  0,  2,  0, 0, 1,  0, 8, 0, 0, 0,
      2,  18, 0,  0, 3,
      2,  2, 7, 249, 0, 1,  3, 0, 0, 248, 248,
   };
   /* clang-format on */
   gn_case *expected = case_from(*state, text);
   assert_string_equal(print(*state, gn_case_decode(*state, bytes, sizeof(bytes))),
                       print(*state, expected));
   gn_bytes encoded = gn_case_encode(*state, expected);
   assert_int_equal(encoded.count, sizeof(bytes));
   assert_memory_equal(encoded.items, bytes, sizeof(bytes));
}

static void operations_and_steps_keep_their_numbers(void **state)
{
   static const char *const ops[] = {
      "const", "undef",  "phi",  "branch", "switch", "read", "write", "load", "store",
      "mov",   "select", "not",  "and",    "or",     "xor",  "iadd",  "isub", "imul",
      "ineg",  "iabs",   "imin", "imax",   "umin",   "umax", "shl",   "ishr", "ushr",
      "clz",   "ieq",    "ine",  "ilt",    "ile",    "ult",  "ule",
   };
   static const char *const steps[] = {
      "midgard",
      "clone",
      "text",
      "binary",
      "borrow-info",
      [16] = "structurize",
      "structurize-dispatch",
      "sweep",
      "dce",
      "to-ssa",
      "from-ssa",
      "copy-prop",
      "remove-phis",
      "fold",
      "cse",
      "cleanup",
   };
   (void)state;
   for (uint32_t op = 0; op < GN_COUNT_OF(ops); op++)
      assert_int_equal(gn_op_named(ops[op], strlen(ops[op])), op);
   for (uint32_t step = 0; step < GN_COUNT_OF(steps); step++) {
      if (steps[step])
         assert_int_equal(gn_step_named(steps[step], strlen(steps[step])), step);
   }
}

static void only_doubtful_indices_are_masked(void **state)
{
   gn_case *before = case_from(*state, "shader s\nbuffers 2\nfunction main {\nb0:\n"
                                       "%three = const i32 3\n"
                                       "%x = load i32 buffer0, %three\n"
                                       "%safe = and i32 %three, %x\n"
                                       "%y = load i32 buffer0, %safe\n"
                                       "store buffer0, %y, %y\n"
                                       "store buffer1, %safe, %y\n"
                                       "return\n}\n"
                                       "input\nbuffer 0 size 4:\nbuffer 1 size 9:\n"
                                       "input\nbuffer 0 size 4:\nbuffer 1 size 3:\n");
   assert_prints_as(*state, through_bytes(*state, before)->shader,
                    "shader s\nbuffers 2\nfunction main {\nb0:\n"
                    "%three = const i32 3\n"
                    "%x = load i32 buffer0, %three\n"
                    "%safe = and i32 %three, %x\n"
                    "%y = load i32 buffer0, %safe\n"
                    "%1 = const i32 3\n%2 = and i32 %y, %1\n"
                    "store buffer0, %2, %y\n"
                    "%3 = const i32 2\n%4 = umin i32 %safe, %3\n"
                    "store buffer1, %4, %y\n"
                    "return\n}\n");
}

static void assert_sound(gn_context *heap, const uint8_t *bytes, size_t size)
{
   size_t nodes = gn_heap_live_nodes(heap);
   gn_context *scratch = gn_context_create(heap);
   gn_case *decoded = gn_case_decode(heap, bytes, size);
   assert_valid(scratch, decoded->shader);
   assert_in_range(decoded->inputs.count, 1, GN_MAX_DRAFT_INPUTS);
   assert_in_range(decoded->schedule.count, 0, GN_MAX_DRAFT_STEPS);
   gn_foreach(input, &decoded->inputs)
      assert_int_not_equal(gn_interpret(scratch, decoded->shader, input, 100)->outcome,
                           GN_OUT_OF_BOUNDS);

   const char *text = print(scratch, decoded);
   assert_string_equal(print(scratch, case_from(scratch, text)), text);
   assert_string_equal(print(scratch, through_bytes(scratch, decoded)), text);
   gn_free(decoded);
   gn_free(scratch);
   assert_int_equal(gn_heap_live_nodes(heap), nodes);
}

static void any_bytes_give_a_sound_case(void **state)
{
   gn_random random = {2};
   assert_sound(*state, NULL, 0);
   for (uint32_t seed = 0; seed < 1500; seed++) {
      gn_bytes bytes = gn_generate(*state, seed, (gn_block_range){1, 6});
      uint32_t damage = seed % 10 ? 1 + gn_few(&random) : bytes.count;
      for (; damage; damage--) {
         uint8_t byte = gn_below(&random, gn_chance(&random, 70) ? 8 : 256);
         bytes.items[gn_below(&random, bytes.count)] = byte;
      }
      assert_sound(*state, bytes.items, seed % 4 ? bytes.count : gn_below(&random, bytes.count));
      gn_heap_reset(*state);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(stored_bytes_keep_their_meaning),
      heap_test(operations_and_steps_keep_their_numbers),
      heap_test(only_doubtful_indices_are_masked),
      heap_test(any_bytes_give_a_sound_case),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
