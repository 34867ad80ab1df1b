#include <stdio.h>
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
                              "shader s\nbuffers 1\nuniforms 2\nfunction main {\nb0:\n"
                              "%0 = const i32 1\nstore buffer0, %0, %0\nreturn\n}\n"
                              "input\nbuffer 0 size 2: 7 0x100\nuniforms size 2: 5 6\n"
                              "input\nbuffer 0 size 3: 0 0 248\n";
   /* clang-format off */
   static const uint8_t bytes[] = {
      'g', 'n', 'c', 1,  0,
      'g', 'n', 's', 1,  2,  1, 's',  1,  2,  0, 0, 0,  1,
      0,  0, 0, 0,  1,  0,  0,  2,  0, 0, 1,  0, 8, 0, 0, 0,
      2,  18, 0,  0, 3,
      2,  2, 7, 249, 0, 1,  2, 5, 6,  3, 0, 0, 248, 248,  0,
   };
   /* clang-format on */
   gn_case *expected = case_from(*state, text);
   assert_string_equal(print(*state, gn_case_decode(*state, bytes, sizeof(bytes))),
                       print(*state, expected));
   gn_bytes encoded = gn_case_encode(*state, expected);
   assert_int_equal(encoded.count, sizeof(bytes));
   assert_memory_equal(encoded.items, bytes, sizeof(bytes));
}

static void assert_numbered(const char *names, uint32_t number,
                            uint32_t (*number_of)(const char *name, size_t length))
{
   for (size_t length; (length = strcspn(names, " ")); names += length + 1)
      assert_int_equal(number_of(names, length), number++);
}

static uint32_t op_number(const char *name, size_t length)
{
   return gn_op_named(name, length);
}

static uint32_t type_number(const char *name, size_t length)
{
   return gn_type_number(gn_type_named(name, length));
}

static void operations_types_and_steps_keep_their_numbers(void **state)
{
   static const char ops[] =
      "const undef phi branch switch read write load store mov select not and or xor iadd isub "
      "imul ineg iabs imin imax umin umax shl ishr ushr clz ieq ine ilt ile ult ule vec "
      "iadd_sat uadd_sat isub_sat usub_sat imul_high umul_high all_equal any_differ zext sext "
      "i2f u2f f2i f2u f2f fadd fmul fneg fabs fsat fmin fmax ffloor fceil ftrunc fround fdot "
      "frcp fsqrt frsqrt fexp2 flog2 fsinpi fcospi feq fne flt fle read_at write_at load_local "
      "store_local load_global store_global load_uniform load_data parameter result call print "
      "local_id group_id global_id barrier atomic atomic_global ";
   static const char passes[] =
      "structurize structurize-dispatch sweep dce to-ssa from-ssa copy-prop remove-phis fold "
      "cse cleanup inline lower-returns dead-flow if-to-select unroll loop-closed-ssa "
      "repair-ssa algebraic algebraic-inexact vars-to-ssa remove-variables gather-info ";
   (void)state;
   assert_numbered(ops, 0, op_number);
   assert_numbered(
      "i32 bool i8 i16 i64 i32x2 boolx2 i8x2 i16x2 i64x2 i32x3 boolx3 i8x3 i16x3 i64x3 "
      "i32x4 boolx4 i8x4 i16x4 i64x4 ",
      0, type_number);
   assert_numbered("midgard clone text binary borrow-info thorough fail-once fail-from ", 0,
                   gn_step_named);
   assert_numbered(passes, 16, gn_step_named);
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

static void every_kind_of_index_is_kept_in_range(void **state)
{
   static const char heading[] = "shader s\nbuffers 1\nuniforms %u\nthreads 3 1 1\ndata 1 2\n"
                                 "function main {\nlocal v0 i8[2][2]\nregister r0 i16[3]\nb0:\n"
                                 "%%id = local_id i32 axis0\n%%x = load i32 buffer0, %%id\n%s"
                                 "return\n}\n%s";
   char before[1024], after[1024];
   snprintf(before, sizeof(before), heading, 0,
            "%a = load i16x3 buffer0, %x\n"
            "%b = load_uniform i64 %id\n"
            "%c = load_data i8 %x\n"
            "%d = load_local i8 v0, %x\n"
            "%e = read_at i16 r0, %id\n",
            "input\nbuffer 0 size 4:\n");
   snprintf(after, sizeof(after), heading, 2,
            "%1 = const i32 5\n%2 = umin i32 %x, %1\n%a = load i16x3 buffer0, %2\n"
            "%3 = const i32 0\n%4 = and i32 %id, %3\n%b = load_uniform i64 %4\n"
            "%5 = const i32 7\n%6 = and i32 %x, %5\n%c = load_data i8 %6\n"
            "%7 = const i32 3\n%8 = and i32 %x, %7\n%d = load_local i8 v0, %8\n"
            "%e = read_at i16 r0, %id\n",
            "");
   assert_prints_as(*state, through_bytes(*state, case_from(*state, before))->shader, after);
}

static void a_few_bytes_cannot_stand_for_much_work(void **state)
{
   enum {
      FUNCTIONS = 40
   };
   char text[FUNCTIONS * 100], *end = text;
   end = stpcpy(end, "shader s\nthreads 64 1 1\ngroups 1 64 1\nprivate g0 i64x4[256][256]\n");
   for (unsigned i = 1; i < FUNCTIONS; i++)
      end +=
         sprintf(end, "function main {\nb0:\ncall function%u\ncall function%u\nreturn\n}\n", i, i);
   stpcpy(end, "function last {\nb0:\nreturn\n}\n");

   gn_case *limited = through_bytes(*state, case_from(*state, text));
   assert_int_equal(gn_thread_count(limited->shader->info), 64);
   assert_int_equal(gn_element_count(limited->shader->globals.items[0]), 1);
   gn_execution *run = gn_interpret(*state, limited->shader, limited->inputs.items, 1 << 20);
   assert_int_equal(run->outcome, GN_FINISHED);
   assert_in_range(run->fuel_used / 64, 1, GN_MAX_DRAFT_INLINING * 3 * FUNCTIONS);
}

static uint32_t steps_kept(gn_context *heap, const char *steps)
{
   char text[256];
   snprintf(text, sizeof(text), "gnarl 1\nschedule %s\nshader s\nfunction main {\nb0:\nreturn\n}\n",
            steps);
   return through_bytes(heap, case_from(heap, text))->schedule.count;
}

static void an_enlarged_case_takes_few_steps(void **state)
{
   assert_int_equal(steps_kept(*state, "repeat=18 thorough dce dce dce dce dce"), 7);
   assert_int_equal(steps_kept(*state, "dce repeat=18 repeat=1024 nest=9 dce"), 3);
   assert_int_equal(steps_kept(*state, "thorough repeat=1024 dce"), 2);
   assert_int_equal(steps_kept(*state, "dce dce dce dce dce dce repeat=1024"), 5);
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
      heap_test(operations_types_and_steps_keep_their_numbers),
      heap_test(only_doubtful_indices_are_masked),
      heap_test(every_kind_of_index_is_kept_in_range),
      heap_test(a_few_bytes_cannot_stand_for_much_work),
      heap_test(an_enlarged_case_takes_few_steps),
      heap_test(any_bytes_give_a_sound_case),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
