/* Every operation and every kind of state keeps its meaning in each export. bench/agree.c does the
 * same for generated programs. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/export/expectation.h"
#include "fuzz/export/floats.h"
#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/formats/spirv/import.h"
#include "tests/support/passes.h"
#include "tests/support/tools.h"

enum {
   WIDTHS = 5,
   EDGES = 21,
};

/* ---- Every operation, at every width ---- */

static const unsigned widths[WIDTHS] = {1, 8, 16, 32, 64};

static uint64_t edge_value(unsigned bits, unsigned number)
{
   static const double floats[] = {1.5,  -2.5,  0.3,   -0.5, 0x1p-14,  2049,
                                   -129, 65519, 65520, 3e9,  INFINITY, -INFINITY};
   uint64_t mask = gn_lane_mask(bits);
   const uint64_t integers[EDGES - GN_COUNT_OF(floats)] = {
      0, 1, 3, bits - 1, bits, mask / 2, mask / 2 + 1, mask, 0x9e3779b97f4a7c15};
   return number < GN_COUNT_OF(integers)
             ? integers[number] & mask
             : gn_float_encode(bits == 16 ? 16 : 32, floats[number - GN_COUNT_OF(integers)]) & mask;
}

/* `pairs` has two values of each width. The operation reads them as (x, y) and (y, x). */
static gn_instr *build_operation(gn_builder *builder, gn_op op, gn_instr *const *pairs,
                                 unsigned width, unsigned source)
{
   const gn_op_info *info = &gn_ops[op];
   gn_widths sources = gn_source_widths(info->operands[0]);
   if (!gn_op_is(op, GN_ALU) || op == GN_OP_VEC || !(info->widths & widths[width]) ||
       (sources ? !(sources & widths[source]) : source != width))
      return NULL;

   gn_instr *operands[GN_MAX_ARITY] = {pairs[op == GN_OP_SELECT ? 0 : source], pairs[source],
                                       pairs[source]};
   gn_type type = gn_slot_type(info->result, (gn_type){widths[width], 1});
   gn_instr *result = gn_build_instr(builder, op, type, 0, operands, info->arity);
   result->variant = gn_op_is(op, GN_REDUCES) ? 2 : 0;
   if (info->arity > 1)
      memcpy(result->operands[1].swizzle, (uint8_t[]){1, 0}, 2);
   return result;
}

/* Stores each result as 64 bits. Returns how many. */
static uint32_t build_all_operations(gn_function *function, bool for_spirv)
{
   gn_builder builder = gn_at_end(function, function->blocks[0]);
   gn_instr *pairs[WIDTHS];
   for (unsigned i = 0; i < WIDTHS; i++) {
      gn_instr *index = gn_build_word(&builder, 2 * i);
      gn_instr *pair = gn_build_instr(&builder, GN_OP_LOAD, (gn_type){64, 2}, 0, &index, 1);
      gn_instr *zeros = gn_build_const(&builder, pair->type, 0);
      pairs[i] = i ? gn_build_conversion(&builder, GN_OP_ZEXT, widths[i], pair)
                   : gn_build(&builder, GN_OP_INE, pair, zeros, NULL);
   }
   uint32_t count = 0;
   for (unsigned i = 0; i < GN_OP_COUNT * WIDTHS * WIDTHS; i++) {
      gn_op op = i / WIDTHS / WIDTHS;
      if (gn_is_table_function(op) && for_spirv)
         continue;
      gn_instr *result = build_operation(&builder, op, pairs, i / WIDTHS % WIDTHS, i % WIDTHS);
      /* A conversion may keep the bits of a NaN. */
      if (result && for_spirv && op == GN_OP_F2F)
         result = gn_build(&builder, GN_OP_FMIN, result, result, NULL);
      if (result)
         gn_build_store(&builder, 1, gn_build_word(&builder, count++),
                        gn_build_conversion(&builder, GN_OP_ZEXT, 64, result));
   }
   return count;
}

/* What the interpreter gives, even where the format would allow something else. */
static gn_expectation *all_operations(gn_context *heap, const gn_export_format *format)
{
   gn_case *all = gn_case_create(heap);
   all->shader = shader_from(heap, GOTO_SHADER("b0:\nreturn\n"));
   uint32_t words = 2 * build_all_operations(all->shader->main, format == &gn_export_spirv);
   assert_valid(heap, all->shader);

   gn_expectation *expectation = gn_new(heap, gn_expectation);
   *expectation = (gn_expectation){.format = format, .fuzz_case = all};
   for (unsigned i = 0; i < EDGES * EDGES; i++) {
      uint64_t pairs[WIDTHS][2];
      for (unsigned width = 0; width < WIDTHS; width++) {
         pairs[width][0] = edge_value(widths[width], i / EDGES);
         pairs[width][1] = edge_value(widths[width], i % EDGES);
      }
      const gn_memory *input = gn_case_add_input(all);
      uint32_t *in = memcpy(gn_case_add_buffer(all, 0, 4 * WIDTHS), pairs, sizeof(pairs));
      uint32_t *out = gn_case_add_buffer(all, 1, words);
      const gn_execution *run = gn_interpret(heap, all->shader, input, 1);
      assert_int_equal(run->outcome, GN_FINISHED);
      gn_push(heap, &expectation->runs,
              (gn_run){{{"buffer0", in, in, 4 * WIDTHS},
                        {"buffer1", out, run->memory.buffers[1].words, words}},
                       2,
                       i,
                       1});
   }
   return expectation;
}

/* ---- Every kind of state ---- */

static const char state_text[] =
   "shader state\nbuffers 2\nuniforms 3\ndata 0x11223344 0x55667788 0x99\n"
   "private g0 i64x2[2] = {(1, 2), (0x300000004, 5)}\nshared g1 i32[3] = {7, 8, 9}\n"
   "format format0 \"%u\", i64x2, bool, i8x2\n"
   "function main {\nregister r0 i8x2[3]\nregister r1 bool\nb0:\n"
   "%one = const i32 1\n%two = const i32 2\n%six = const i32 6\n"
   "%bytes = load_data i8x2 %six\nwrite_at r0, %two, %bytes\n%again = read_at i8x2 r0, %two\n"
   "store buffer0, %one, %again\n%halves = load_uniform i16x3 %two\nstore buffer0, %six, %halves\n"
   "%flag = read bool r1\n%set = not bool %flag\nwrite r1, %set\n"
   "%first = call i64x2 function1, %set, %one\n%second = call i64x2 function1, %set, %one\n"
   "%none = call i64x2 function1, %flag, %one\nstore buffer1, %two, %second\n"
   "%both = vec i64x2 %first[y], %none[x]\nbarrier\n%id = global_id i32 axis1\n"
   "%old = atomic_global iadd i32 g1, %two, %six\n%new = load_global i32 g1, %two\n"
   "%was = atomic mov i32 buffer1, %id, %new\n%least = atomic umin i32 buffer1, %one, %old\n"
   "print format0, %both, %set, %again\nreturn\n}\n"
   "function step {\nreturns i64x2\nparameter p0 bool\nparameter p1 i32\n"
   "local v0 i64x2[2] = {(0, 0), (10, 0x2000000000)}\nb0:\n"
   "%go = parameter bool p0\n%i = parameter i32 p1\nbranch %go, b1, b2\n"
   "b1:\n%g = load_global i64x2 g0, %i\n%l = load_local i64x2 v0, %i\n"
   "%sum = iadd i64x2 %g, %l[yx]\nstore_global g0, %i, %sum\nstore_local v0, %i, %sum\n"
   "result %sum\nreturn\nb2:\nreturn\n}\n"
   "function unused {\nb0:\nreturn\n}\n";

static gn_expectation *all_state(gn_context *heap, const gn_export_format *format)
{
   static const uint32_t words[] = {~0U, 50, ~0U, ~0U, ~0U, 6, 7, 8};
   static const uint32_t uniforms[] = {1, 0x20003, 0x40005};
   gn_case *all = gn_case_create(heap);
   all->shader = shader_from(heap, state_text);
   gn_case_add_input(all);
   for (uint32_t buffer = 0; buffer < 2; buffer++)
      memcpy(gn_case_add_buffer(all, buffer, GN_COUNT_OF(words)), words, sizeof(words));
   memcpy(gn_case_add_uniforms(all, GN_COUNT_OF(uniforms)), uniforms, sizeof(uniforms));
   gn_expectation *expectation = gn_expect(heap, format, all);
   assert_int_equal(expectation->runs.count, 1);
   return expectation;
}

/* ---- The formats ---- */

static void write_program(gn_context *heap, const gn_expectation *expectation, const char *path)
{
   FILE *out = create_file(path);
   gn_write_whole_program(out, expectation, heap);
   fclose(out);
}

static void check_printed(gn_context *scratch, void *expectation)
{
   size_t size;
   const char *text = read_file(scratch, "printed", &size);
   gn_check_printed(expectation, text, size, scratch);
}

/* `command` runs the file `program`, which has a main that must notice a wrong result too. */
static void assert_agrees(gn_context *heap, const gn_export_format *format, const char *command)
{
   gn_expectation *both[] = {all_operations(heap, format), all_state(heap, format)};
   for (size_t i = 0; i < GN_COUNT_OF(both); i++) {
      write_program(heap, both[i], "program");
      assert_runs(command);
      must_succeed(heap, check_printed, both[i]);
   }
   ((uint32_t *)both[1]->runs.items[0].areas[1].after)[7]++;
   write_program(heap, both[1], "program");
   assert_int_equal(WEXITSTATUS(system(command)), 1);
   assert_non_null(strstr(read_file(heap, "printed", NULL), " (wrong)\nstate input 0 uniforms: 1"));
}

static void c_agrees_with_the_interpreter(void **state)
{
   assert_agrees(*state, &gn_export_c,
                 "cc -std=c11 -pedantic -Wall -Wextra -Werror -Wno-tautological-compare "
                 "-fsanitize=undefined,float-cast-overflow -fsanitize-undefined-trap-on-error "
                 "-x c program -lm && ./a.out >printed");
}

static void llvm_agrees_with_the_interpreter(void **state)
{
   require_tool("lli-19");
   assert_agrees(*state, &gn_export_llvm, "lli-19 -O0 program >printed");
}

static void check_module(gn_context *scratch, void *expectation)
{
   size_t size;
   const char *module = read_file(scratch, "module", &size);
   gn_check_imported(expectation, gn_import_spirv(scratch, module, size, "back", NULL), scratch);
}

static void spirv_is_valid_and_reads_back_in_both_flavours(void **state)
{
   require_tool("spirv-val");
   gn_expectation *both[] = {all_operations(*state, &gn_export_spirv),
                             all_state(*state, &gn_export_spirv)};
   for (size_t i = 0; i < GN_COUNT_OF(both); i++) {
      write_program(*state, both[i], "module");
      assert_runs("spirv-val --target-env opencl1.2 module");
      must_succeed(*state, check_module, both[i]);
      gn_run_pass(&gn_pass_structurize, both[i]->fuzz_case->shader, *state);
      write_program(*state, both[i], "module");
      assert_runs("spirv-val --target-env vulkan1.0 module");
      must_succeed(*state, check_module, both[i]);
   }
   ((uint32_t *)both[1]->runs.items[0].areas[3].after)[1]++;
   assert_non_null(strstr(must_fail(*state, check_module, both[1]).message, "word 1 of mailbox"));
}

static const char tables_text[] =
   "shader tables\nbuffers 1\nfunction main {\nb0:\n%0 = const i32 0\n%4 = const i32 4\n"
   "%x = load i32 buffer0, %0\n%a = frcp f32 %x\n%b = fsqrt f32 %x\n%c = frsqrt f32 %x\n"
   "%d = fexp2 f32 %x\n%e = flog2 f32 %x\n%f = fsinpi f32 %x\n%g = fcospi f32 %x\n"
   "%low = vec i32x4 %a, %b, %c, %d\n%high = vec i32x3 %e, %f, %g\n"
   "store buffer0, %0, %low\nstore buffer0, %4, %high\nreturn\n}\n";

static void table_functions_in_spirv_are_near(void **state)
{
   gn_case tables = {.shader = shader_from(*state, tables_text)};
   gn_memory input = {.buffers = {{(uint32_t[7]){gn_float_encode(32, 101.3)}, 7}}};
   const uint32_t *wanted = gn_interpret(*state, tables.shader, &input, 1)->memory.buffers[0].words;
   for (int flavour = 0; flavour < 2; flavour++) {
      size_t size;
      write_program(*state, gn_expect(*state, &gn_export_spirv, &tables), "module");
      const char *module = read_file(*state, "module", &size);
      const gn_shader *back = gn_import_spirv(*state, module, size, "back", NULL);
      const uint32_t *got = gn_interpret(*state, back, &input, 100)->memory.buffers[0].words;
      for (unsigned i = 0; i < 7; i++)
         assert_in_range(got[i], wanted[i] - 8, wanted[i] + 8);
      gn_run_pass(&gn_pass_structurize, tables.shader, *state);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      folder_test(c_agrees_with_the_interpreter),
      folder_test(llvm_agrees_with_the_interpreter),
      folder_test(spirv_is_valid_and_reads_back_in_both_flavours),
      folder_test(table_functions_in_spirv_are_near),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
