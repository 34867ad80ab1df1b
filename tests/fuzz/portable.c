/* What an exported vector may expect of any GPU. */
#include <stdio.h>
#include <string.h>

#include "backend/compile.h"
#include "backend/machine/vector.h"
#include "fuzz/case_bytes.h"
#include "fuzz/export/case_vector.h"
#include "fuzz/export/portable.h"
#include "fuzz/generate.h"
#include "fuzz/round_trip.h"
#include "tests/support/support.h"

typedef enum {
   EXACT,
   NEAR,
   LEFT_OUT
} fate;

/* The body makes `%r`, which is stored to word `%id`. */
static fate fate_of(gn_context *heap, const char *heading, const char *body)
{
   char text[1024];
   snprintf(text, sizeof(text),
            "shader s\nbuffers 1\nshared g0 i32[8]\n%s\nfunction main {\nb0:\n"
            "%%id = global_id i32 axis0\n%%one = const i32 1\n%%seven = const i32 7\n"
            "%%other = xor i32 %%id, %%one\n%s\nstore buffer0, %%id, %%r\nreturn\n}\n",
            heading, body);
   gn_memory input = {.buffers = {{gn_array(heap, uint32_t, 8), 8}}};
   gn_portable_result *result = gn_portable_run(heap, shader_from(heap, text), &input, 100);
   return !result ? LEFT_OUT : result->items[0].near ? NEAR : EXACT;
}

#define OF(a, b, rest) "%a = const f32 " a "\n%b = const f32 " b "\n" rest

static void floats_are_expected_only_as_far_as_they_are_known(void **state)
{
   static const struct {
      const char *body;
      fate expected;
   } rows[] = {
      {OF("0.1", "0.3", "%r = fmul f32 %a, %b"), EXACT},
      {OF("0.1", "0.3", "%p = fmul f32 %a, %b\n%r = fadd f32 %p, %p"), NEAR},
      {OF("1.5", "3.0", "%p = fmul f32 %a, %b\n%r = fadd f32 %p, %p"), EXACT},
      {OF("1.0", "1", "%r = fadd f32 %a, %b"), LEFT_OUT},
      {OF("1.0", "1", "%unused = fadd f32 %a, %b\n%r = mov f32 %b"), EXACT},
      {OF("0x7f800000", "0.0", "%r = fmul f32 %a, %b"), LEFT_OUT},
      {OF("-0.0", "0.0", "%r = fmin f32 %a, %b"), LEFT_OUT},
      {OF("-0.0", "0.0", "%r = fsat f32 %a"), LEFT_OUT},
      {OF("-1.0", "0.0", "%r = f2i i32 %a"), EXACT},
      {OF("-1.0", "0.0", "%r = f2u i32 %a"), LEFT_OUT},
      {OF("3000000000.0", "0.0", "%r = f2i i32 %a"), LEFT_OUT},
      {OF("3.0", "0.0", "%r = frcp f32 %a"), NEAR},
      {OF("3.0", "0.0", "%r = frcp f32 %b"), LEFT_OUT},
      {OF("5.0", "0.0", "%s = fsqrt f32 %a\n%r = f2i i32 %s"), EXACT},
      {OF("4.0", "0.0", "%s = fsqrt f32 %a\n%r = f2i i32 %s"), LEFT_OUT},
      {OF("2.0", "3.0", "%r = fdot f32 %a[xxx], %b[xxx]"), EXACT},
      {OF("0.1", "0.3", "%r = fdot f32 %a[xxx], %b[xxx]"), NEAR},
   };
   for (size_t i = 0; i < GN_COUNT_OF(rows); i++) {
      if (fate_of(*state, "", rows[i].body) != rows[i].expected)
         fail_msg("%s", rows[i].body);
   }
}

#define THREADS "threads 2 1 1"
#define GROUPS "groups 2 1 1"
#define ID "\n%r = mov i32 %id"

static void races_are_left_out(void **state)
{
   static const struct {
      const char *heading, *body;
      fate expected;
   } rows[] = {
      {THREADS, "%r = load i32 buffer0, %seven", EXACT},
      {THREADS, "%r = load i32 buffer0, %other", LEFT_OUT},
      {THREADS, "%r = load i32 buffer0, %other\nbarrier", EXACT},
      {GROUPS, "%r = load i32 buffer0, %other\nbarrier", LEFT_OUT},
      {THREADS, "store buffer0, %seven, %one" ID, EXACT},
      {THREADS, "store buffer0, %seven, %id" ID, LEFT_OUT},
      {THREADS, "%old = atomic iadd i32 buffer0, %seven, %id" ID, EXACT},
      {THREADS, "%old = atomic mov i32 buffer0, %seven, %id" ID, LEFT_OUT},
      {THREADS, "%r = atomic iadd i32 buffer0, %seven, %one", LEFT_OUT},
      {THREADS, "store_global g0, %id, %one\n%r = load_global i32 g0, %other", LEFT_OUT},
      {THREADS, "store_global g0, %id, %one\nbarrier\n%r = load_global i32 g0, %other", EXACT},
      {GROUPS, "store_global g0, %one, %id\n%r = load_global i32 g0, %one", EXACT},
      {THREADS "\nformat format0 \"\", i32", "print format0, %id" ID, LEFT_OUT},
   };
   for (size_t i = 0; i < GN_COUNT_OF(rows); i++) {
      if (fate_of(*state, rows[i].heading, rows[i].body) != rows[i].expected)
         fail_msg("%s: %s", rows[i].heading, rows[i].body);
   }
}

static void print_vector(FILE *out, const void *subject, gn_context *scratch)
{
   const gn_case *fuzz_case = subject;
   gn_export_vector(out, "generated", fuzz_case,
                    gn_compile(scratch, fuzz_case->shader, NULL, scratch), scratch);
}

static void run_vector(gn_context *scratch, void *vector)
{
   gn_run_vector(scratch, vector);
}

static void exported_vectors_pass(void **state)
{
   unsigned expecting = 0;
   for (uint64_t seed = 0; seed < 100; seed++, gn_heap_reset(*state)) {
      gn_bytes bytes = gn_generate(*state, seed, GN_USUAL_BLOCKS);
      gn_text text =
         gn_printed(*state, print_vector, gn_case_decode(*state, bytes.items, bytes.count));
      gn_test_vector *vector = gn_read_vectors(*state, text.chars, text.size)->items;
      must_succeed(*state, run_vector, vector);
      expecting += strstr(text.chars, "\nexpect ") != NULL;
   }
   assert_true(expecting >= 25);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(floats_are_expected_only_as_far_as_they_are_known),
      heap_test(races_are_left_out),
      heap_test(exported_vectors_pass),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
