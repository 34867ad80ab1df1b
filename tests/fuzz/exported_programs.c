/* Exported programs, run by cc and by lli, leave in their buffers what the interpreter does. */

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "fuzz/case_bytes.h"
#include "fuzz/generate.h"
#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/formats/export.h"
#include "tests/support/passes.h"
#include "tests/support/tools.h"

enum {
   SEED_COUNT = 24,
   WIDTHS = 5,
   EDGES = 18,
};

typedef struct {
   gn_context *heap;
   gn_exporter *exporter;
   FILE *driver; /* a C program that calls them all */
   uint32_t run_count;
} bundle;

/* The driver has the same function. */
#define FOLD(hash, word) (((hash) ^ (word)) * 0x100000001b3u + ((hash) >> 40))
#define QUOTED(text) #text
#define EXPANDED(text) QUOTED(text)

static const char driver_preamble[] =
   "#include <stdint.h>\n#include <stdio.h>\n"
   "static uint64_t hash;\n"
   "static void add(const uint32_t *words, uint32_t count)\n"
   "{\nwhile (count--) hash = " EXPANDED(FOLD(hash, words[count])) ";\n}\n"
                                                                   "int main(void)\n{\n";

/* Declares an array as `before`, and returns a hash of it as it should be after. */
static uint64_t write_array(FILE *out, unsigned number, gn_buffer before, gn_buffer after,
                            uint64_t hash)
{
   while (before.count > 0 && before.words[before.count - 1] == 0)
      before.count--;
   fprintf(out, "static uint32_t a%u[%u] = {", number, after.count + 1);
   for (uint32_t i = 0; i < GN_MIN(before.count, after.count); i++)
      fprintf(out, "%uu,", before.words[i]);
   fputs("0};\n", out);
   while (after.count--)
      hash = FOLD(hash, after.words[after.count]);
   return hash;
}

static gn_buffer mailbox_after(gn_execution *run)
{
   gn_buffer mailbox = {gn_array(run, uint32_t, GN_MAILBOX_WORDS), GN_MAILBOX_WORDS};
   gn_foreach(store, &run->stores) {
      if (store->buffer == GN_MAILBOX)
         mailbox.words[store->index] = store->value;
   }
   return mailbox;
}

static void add_run(bundle *all, const gn_shader *shader, const char *symbol,
                    const gn_memory *input)
{
   gn_execution *run = gn_interpret(all->heap, shader, input, gn_fuel_for_shader(shader));
   gn_buffer before[GN_MAX_BUFFERS + 2] = {0}, after[GN_MAX_BUFFERS + 2];
   unsigned count = 0;
   if (run->outcome != GN_FINISHED)
      return;
   for (; count < shader->info->buffer_count; count++)
      before[count] = input->buffers[count], after[count] = run->memory.buffers[count];
   if (shader->info->uniform_words)
      before[count] = input->uniforms, after[count++] = run->memory.uniforms;
   if (shader->format_count)
      after[count++] = mailbox_after(run);

   uint64_t hash = 0;
   fputs("{\n", all->driver);
   for (unsigned i = 0; i < count; i++)
      hash = write_array(all->driver, i, before[i], after[i], hash);
   fprintf(all->driver, "extern void %s();\nhash = 0;\n%s(", symbol, symbol);
   for (unsigned i = 0; i < count; i++)
      fprintf(all->driver, "%sa%u", i ? ", " : "", i);
   fputs(");\n", all->driver);
   for (unsigned i = 0; i < count; i++)
      fprintf(all->driver, "add(a%u, %u);\n", i, after[i].count);
   fprintf(all->driver,
           "if (hash != %" PRIu64 "u) return puts(\"run %u, of %s, differs\"), 1;\n}\n", hash,
           all->run_count++, symbol);
   gn_free(run);
}

static void add_case(bundle *all, const gn_case *fuzz_case)
{
   const char *symbol = gn_export(all->exporter, fuzz_case->shader, all->heap);
   add_run(all, fuzz_case->shader, symbol, &fuzz_case->inputs.items[0]);
}

/* ---- Every operation, at every width ---- */

static const unsigned widths[WIDTHS] = {1, 8, 16, 32, 64};

static uint64_t edge_value(unsigned bits, unsigned number)
{
   static const double floats[] = {1.5, -2.5, 0.3, 2049, -129, 65519, 3e9, INFINITY, -INFINITY};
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
static uint32_t build_all_operations(gn_function *function)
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
      gn_instr *result =
         build_operation(&builder, i / WIDTHS / WIDTHS, pairs, i / WIDTHS % WIDTHS, i % WIDTHS);
      if (result)
         gn_build_store(&builder, 1, gn_build_word(&builder, count++),
                        gn_build_conversion(&builder, GN_OP_ZEXT, 64, result));
   }
   return count;
}

static void add_all_operations(bundle *all)
{
   gn_shader *shader = shader_from(all->heap, GOTO_SHADER("b0:\nreturn\n"));
   uint32_t words = 2 * build_all_operations(shader->main);
   uint32_t *out = gn_array(all->heap, uint32_t, words);
   assert_valid(all->heap, shader);
   const char *symbol = gn_export(all->exporter, shader, all->heap);
   for (unsigned i = 0; i < EDGES * EDGES; i++) {
      uint64_t pairs[WIDTHS][2];
      for (unsigned width = 0; width < WIDTHS; width++) {
         pairs[width][0] = edge_value(widths[width], i / EDGES);
         pairs[width][1] = edge_value(widths[width], i % EDGES);
      }
      gn_buffer in = {gn_copy(shader, GN_KIND_DATA, pairs, sizeof(pairs)), 4 * WIDTHS};
      add_run(all, shader, symbol, &(gn_memory){.buffers = {in, {out, words}}});
   }
   assert_int_equal(all->run_count, EDGES * EDGES);
}

/* ---- Every kind of state ---- */

static const char all_state[] =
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

static void add_all_state(bundle *all)
{
   uint32_t words[] = {~0U, 50, ~0U, ~0U, ~0U, 6, 7, 8}, uniforms[] = {1, 0x20003, 0x40005};
   gn_shader *shader = shader_from(all->heap, all_state);
   all->run_count = 0;
   add_run(all, shader, gn_export(all->exporter, shader, all->heap),
           &(gn_memory){{{words, 8}, {words, 8}}, {uniforms, 3}});
   assert_int_equal(all->run_count, 1);
}

static void write_bundle(gn_context *heap, const gn_export_format *format, const char *path)
{
   FILE *programs = create_file(path);
   bundle all = {heap, gn_exporter_create(heap, format, programs), create_file("driver.c"), 0};
   fputs(driver_preamble, all.driver);
   add_all_operations(&all);
   add_all_state(&all);

   for (uint64_t seed = 0; seed < SEED_COUNT; seed++) {
      gn_bytes bytes = gn_generate(heap, seed, GN_USUAL_BLOCKS);
      gn_case *fuzz_case = gn_case_decode(heap, bytes.items, bytes.count);
      gn_info *info = fuzz_case->shader->info;
      for (unsigned axis = 0; axis < GN_AXES; axis++)
         info->threads[axis] = info->groups[axis] = 1;
      if (seed % 4 == 3)
         gn_run_pass(&gn_pass_from_ssa, fuzz_case->shader, heap);
      if (seed % 2 == 0)
         gn_run_pass(&gn_pass_structurize, fuzz_case->shader, heap);
      add_case(&all, fuzz_case);
   }
   assert_true(all.run_count >= SEED_COUNT / 2);
   fputs("}\n", all.driver);
   fclose(all.driver);
   fclose(programs);
   assert_runs("cc -std=c11 -w -fPIC -c driver.c");
}

static void c_agrees_with_the_interpreter(void **state)
{
   write_bundle(*state, &gn_export_c, "programs.c");
   assert_runs("cc -std=c11 -pedantic -Wall -Wextra -Werror -Wno-tautological-compare "
               "-fsanitize=undefined,float-cast-overflow -fsanitize-undefined-trap-on-error "
               "programs.c driver.o -lm");
   assert_runs("./a.out");
}

static void llvm_agrees_with_the_interpreter(void **state)
{
   require_tool("lli-19");
   write_bundle(*state, &gn_export_llvm, "programs.ll");
   assert_runs("lli-19 --extra-object=driver.o programs.ll");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      folder_test(c_agrees_with_the_interpreter),
      folder_test(llvm_agrees_with_the_interpreter),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
