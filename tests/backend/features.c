/* Storage, threads, calls and modifiers, against the interpreter. In the programs `$` stands for
 * each type in turn. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/machine/decode.h"
#include "backend/machine/disassemble.h"
#include "tests/support/compiled.h"

enum {
   WORDS = 512,
   FUEL = 4096
};

static gn_buffer noise(gn_context *heap, uint32_t seed)
{
   gn_buffer buffer = {gn_array(heap, uint32_t, WORDS), WORDS};

   for (uint32_t word = 0; word < WORDS; word++)
      buffer.words[word] = word == 0 ? 2 : (seed * WORDS + word) * 2654435761u;
   return buffer;
}

/* `main` has loaded %two, which the compiler cannot know, and has the constants %0, %1 and %9. */
static gn_shader *shader_of(gn_context *heap, const char *heading, const char *declarations,
                            const char *body, const char *type)
{
   char *pattern, *text;
   size_t size;
   FILE *out = open_memstream(&text, &size);

   assert_true(asprintf(&pattern,
                        "shader test\nbuffers 3\n%s\nfunction main {\n%s\nstart:\n"
                        "%%0 = const i32 0\n%%1 = const i32 1\n%%9 = const i32 9\n"
                        "%%two = load i32 buffer0, %%0\n%s\n}",
                        heading, declarations, body) > 0);
   for (const char *at = pattern; *at; at++)
      *at == '$' ? fputs(type, out) : fputc(*at, out);
   fclose(out);
   gn_shader *shader = shader_from(heap, text);
   free(pattern);
   free(text);
   return shader;
}

/* Returns the program for the widest limit. */
static gn_program *check(gn_context *heap, const gn_shader *shader)
{
   static const uint32_t limits[] = {3, 4, 16};
   gn_memory input = {{noise(heap, 0), noise(heap, 1), noise(heap, 2)}, noise(heap, 3)};
   gn_program *program = NULL;

   input.uniforms.count = shader->info->uniform_words;
   for (unsigned i = 0; i < GN_COUNT_OF(limits); i++) {
      program = compile_checked(heap, shader, limits[i]);
      assert_true(assert_same_stores(heap, shader, program, &input, FUEL) > 0);
   }
   return program;
}

static void check_each_type(gn_context *heap, const char *heading, const char *declarations,
                            const char *body)
{
   for (uint32_t number = 0; number < GN_TYPE_COUNT; number++) {
      gn_type type = gn_type_numbered(number);
      if (type.bits > 1)
         check(heap, shader_of(heap, heading, declarations, body, gn_type_name(type)));
   }
}

static void arrays_start_as_zeros_and_keep_their_elements(void **state)
{
   check_each_type(*state, "private g0 $[3]\nshared g1 $[5][7]", "local v0 $[40]\nregister r0 $[3]",
                   "%v = load $ buffer1, %1\n"
                   "store_global g0, %two, %v\nstore_global g1, %9, %v\n"
                   "store_local v0, %two, %v\nwrite_at r0, %1, %v\n"
                   "%a = load_global $ g0, %two\n%b = load_global $ g0, %1\n"
                   "%c = load_global $ g1, %9\n%d = load_global $ g1, %two\n"
                   "%e = load_local $ v0, %two\n%f = load_local $ v0, %9\n"
                   "%g = read_at $ r0, %1\n%h = read_at $ r0, %two\n"
                   "store buffer2, %0, %a\nstore buffer2, %1, %b\nstore buffer2, %9, %c\n"
                   "store buffer2, %0, %d\nstore buffer2, %1, %e\nstore buffer2, %9, %f\n"
                   "store buffer2, %0, %g\nstore buffer2, %two, %h\nreturn");
}

static void initializers_are_stored_or_copied(void **state)
{
   const gn_program *program = check(
      *state,
      shader_of(*state,
                "data 5 6 7\nprivate g0 boolx2[3] = {(true, true), (true, true), (false, true)}\n"
                "shared g1 i64x3[3] = {(1, 2, 3), (4, 5, 6), (7, 0x800000009, 10)}",
                "local v0 i8[3] = {1, 2, 255}",
                "%a = load_global boolx2 g0, %two\n%wide = sext i16x2 %a\n"
                "%b = load_global i64x3 g1, %two\n%c = load_local i8 v0, %two\n"
                "%d = load_data i32 %two\nstore buffer2, %0, %wide\nstore buffer2, %1, %b\n"
                "store buffer2, %9, %c\nstore buffer2, %9, %d\nreturn",
                ""));
   assert_int_equal(program->constant_words, 3 + 20);
   assert_int_equal(program->setup_rounds, 5);
}

static void uniforms_and_data_are_read_at_any_index(void **state)
{
   check_each_type(*state, "uniforms 80\ndata 0x01020304 0x85868788 3 4 5 6 7 8 9 10 11 12", "",
                   "%far = const i32 26\n%a = load_uniform $ %0\n%b = load_uniform $ %two\n"
                   "%c = load_uniform $ %far\n%d = load_uniform $ %1\n%e = load_data $ %two\n"
                   "%f = load_data $ %1\n%sum = iadd $ %a, %d\n"
                   "store buffer2, %0, %sum\nstore buffer2, %1, %b\nstore buffer2, %9, %c\n"
                   "store buffer2, %0, %d\nstore buffer2, %1, %e\nstore buffer2, %9, %f\nreturn");
}

static void print_fills_the_mailbox(void **state)
{
   check_each_type(*state, "format format0 \"%d\", bool, $, i32", "",
                   "%v = load $ buffer1, %1\n%less = ult bool %1, %two\n"
                   "print format0, %less, %v, %two\nreturn");
}

static void vectors_go_round_a_loop_in_a_cycle(void **state)
{
   check_each_type(*state, "", "",
                   "%p = load $ buffer1, %0\n%q = load $ buffer1, %9\n%r = load $ buffer0, %9\n"
                   "jump loop\nloop:\n%i = phi i32 start: %0, loop: %next\n"
                   "%a = phi $ start: %p, loop: %b\n%b = phi $ start: %q, loop: %c\n"
                   "%c = phi $ start: %r, loop: %a\n%d = phi $ start: %r, loop: %e\n"
                   "%e = imul $ %d, %a\nstore buffer2, %i, %e\n%next = iadd i32 %i, %1\n"
                   "%again = ult bool %next, %9\nbranch %again, loop, end\n"
                   "end:\nstore buffer2, %0, %b\nstore buffer2, %9, %p\nreturn");
}

static void vectors_spill_beyond_the_reach_of_an_offset(void **state)
{
   const gn_shader *shader = shader_of(
      *state, "", "local v0 i32x4[8200]",
      "%v = load i32x4 buffer1, %0\nstore_local v0, %two, %v\n%p = load i32x3 buffer1, %9\n"
      "%q = load_local i32x4 v0, %two\n%less = ult boolx4 %q[wzyx], %v\n"
      "%r = select i32x4 %less, %v, %q[yxwz]\n%s = vec i32x3 %r[w], %p[x], %v[y]\n"
      "store buffer2, %two, %s\nstore buffer2, %9, %p\nstore buffer2, %0, %r\nreturn",
      "");

   check(*state, shader);
   assert_true(compile_checked(*state, shader, 3)->spill_count > 1);
}

static void a_call_starts_with_fresh_locals(void **state)
{
   check_each_type(*state, "", "",
                   "%v = load $ buffer1, %1\n%a = call $ function1, %v, %two\n"
                   "%b = call $ function1, %a, %two\nstore buffer2, %0, %b\nreturn\n}\n"
                   "function add {\nreturns $\nparameter p0 $\nparameter p1 i32\n"
                   "local v0 $[3]\nstart:\n%x = parameter $ p0\n"
                   "%i = parameter i32 p1\n%old = load_local $ v0, %i\n"
                   "store_local v0, %i, %x\n%sum = iadd $ %old, %x\nresult %sum\nreturn");
}

static void threads_meet_at_a_barrier(void **state)
{
   static const char *const combiners[] = {"mov",  "iadd", "and",  "or",  "xor",
                                           "imin", "umin", "imax", "umax"};

   for (unsigned i = 0; i < GN_COUNT_OF(combiners); i++)
      check(*state,
            shader_of(*state, "threads 2 3 1\ngroups 1 2 2\nshared g0 i32[2] = {7, 0xF0F0}", "",
                      "%x = local_id i32 axis0\n%y = global_id i32 axis1\n%z = group_id i32 axis2\n"
                      "%v = load i32 buffer1, %y\n%old = atomic_global $ i32 g0, %x, %v\n"
                      "%unused = atomic $ i32 buffer2, %z, %old\nbarrier\n"
                      "%all = load_global i32 g0, %1\nstore buffer2, %9, %all\nreturn",
                      combiners[i]));
}

static char *listing_of(gn_context *heap, const gn_program *program)
{
   char *text;
   size_t size;
   FILE *out = open_memstream(&text, &size);

   gn_disassemble(out, gn_decode(heap, program), "");
   fclose(out);
   char *copy = gn_copy_string(heap, GN_KIND_DATA, text, size);
   free(text);
   return copy;
}

static void modifiers_halves_and_uniforms_take_no_instruction(void **state)
{
   const gn_program *program = check(
      *state, shader_of(*state, "uniforms 4", "",
                        "%u = load_uniform i32x4 %0\n%size = fabs f32x4 %u[wzyx]\n"
                        "%minus = fneg f32x4 %size\n%factor = const f32 0xBF400000\n"
                        "%product = fmul f32x4 %minus, %factor[xxxx]\n%unit = fsat f32x4 %product\n"
                        "store buffer0, %0, %unit\nreturn",
                        ""));
   assert_non_null(strstr(listing_of(*state, program), "fmul a0.xyzw.unit, -|u2.wzyx|, -0.75"));
   assert_int_equal(program->bundle_count, 2);
}

/* This is the one half whose result would differ if it were rounded only once. */
static void table_functions_of_halves_run_in_32_bits(void **state)
{
   const gn_program *program =
      check(*state, shader_of(*state, "data 0 0x11c5", "",
                              "%a = load_data i16 %two\n%b = fexp2 f16 %a\n"
                              "store buffer0, %0, %b\nreturn",
                              ""));
   assert_non_null(strstr(listing_of(*state, program), "fexp2 "));
}

static void loads_rely_on_nothing_beyond_their_own_bytes(void **state)
{
   const gn_program *program =
      check(*state, shader_of(*state, "data 1 2 3 4 5", "",
                              "%a = load i8 buffer1, %two\n%word = zext i32 %a\n"
                              "%last = load_data i32x3 %two\n"
                              "store buffer0, %0, %word\nstore buffer0, %1, %last\nreturn",
                              ""));
   const char *listing = listing_of(*state, program);

   assert_non_null(strstr(listing, " and "));
   assert_null(strstr(listing, "ld_ubo_128"));
}

static void a_steady_load_shares_a_bundle_with_an_access(void **state)
{
   const gn_program *program =
      check(*state, shader_of(*state, "data 1 2", "",
                              "%a = load_data i32 %1\nstore buffer0, %two, %a\nreturn", ""));
   assert_int_equal(program->bundle_count, 3);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(arrays_start_as_zeros_and_keep_their_elements),
      heap_test(initializers_are_stored_or_copied),
      heap_test(uniforms_and_data_are_read_at_any_index),
      heap_test(print_fills_the_mailbox),
      heap_test(vectors_go_round_a_loop_in_a_cycle),
      heap_test(vectors_spill_beyond_the_reach_of_an_offset),
      heap_test(a_call_starts_with_fresh_locals),
      heap_test(threads_meet_at_a_barrier),
      heap_test(modifiers_halves_and_uniforms_take_no_instruction),
      heap_test(table_functions_of_halves_run_in_32_bits),
      heap_test(loads_rely_on_nothing_beyond_their_own_bytes),
      heap_test(a_steady_load_shares_a_bundle_with_an_access),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
