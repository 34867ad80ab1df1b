/* Exported programs, run by cc and by lli, leave in their buffers what the interpreter does. */

#include "fuzz/case_bytes.h"
#include "fuzz/generate.h"
#include "ir/builder.h"
#include "ir/formats/export.h"
#include "tests/support/passes.h"
#include "tests/support/tools.h"

enum {
   SEED_COUNT = 40
};

typedef struct {
   gn_context *heap;
   gn_exporter *exporter;
   FILE *driver; /* a C program that calls them all */
   uint32_t run_count;
} bundle;

static void write_array(FILE *out, const char *name, uint32_t number, const gn_buffer *buffer)
{
   fprintf(out, "static uint32_t %s%u[] = {", name, number);
   for (uint32_t i = 0; i < buffer->count; i++)
      fprintf(out, "%uu,", buffer->words[i]);
   fputs("0};\n", out);
}

static void add_run(bundle *all, const gn_shader *shader, const char *symbol,
                    const gn_memory *input)
{
   gn_execution *expected =
      gn_interpret(all->heap, shader, input, gn_fuel_for(shader->main->graph));
   uint32_t count = shader->info->buffer_count;
   if (expected->outcome != GN_FINISHED)
      return;
   fputs("{\n", all->driver);
   for (uint32_t i = 0; i < count; i++) {
      write_array(all->driver, "actual", i, &input->buffers[i]);
      write_array(all->driver, "expected", i, &expected->memory.buffers[i]);
   }
   fprintf(all->driver, "extern void %s(%s", symbol, count ? "" : "void");
   for (uint32_t i = 0; i < count; i++)
      fprintf(all->driver, "%suint32_t *", i ? ", " : "");
   fprintf(all->driver, ");\n%s(", symbol);
   for (uint32_t i = 0; i < count; i++)
      fprintf(all->driver, "%sactual%u", i ? ", " : "", i);
   fputs(");\n", all->driver);
   for (uint32_t i = 0; i < count; i++)
      fprintf(
         all->driver,
         "if (memcmp(actual%u, expected%u, sizeof(actual%u))) return puts(\"%s differs\"), 1;\n", i,
         i, i, symbol);
   fputs("}\n", all->driver);
   all->run_count++;
}

static void add_case(bundle *all, const gn_case *fuzz_case)
{
   const char *symbol = gn_export(all->exporter, fuzz_case->shader, all->heap);
   add_run(all, fuzz_case->shader, symbol, &fuzz_case->inputs.items[0]);
}

/* Stores the result of each operation on the first two input words. Returns how many. */
static uint32_t build_all_operations(gn_function *function)
{
   gn_builder builder = gn_at_end(function, function->blocks[0]);
   gn_instr *zero = gn_build_word(&builder, 0), *one = gn_build_word(&builder, 1);
   gn_instr *words[] = {gn_build_load(&builder, 0, zero), gn_build_load(&builder, 0, one), one};
   gn_instr *bools[] = {gn_build(&builder, GN_OP_ULT, words[0], words[1], NULL),
                        gn_build(&builder, GN_OP_ILT, words[0], words[1], NULL),
                        gn_build(&builder, GN_OP_ULT, words[0], one, NULL)};
   uint32_t count = 0;
   for (uint32_t i = 0; i < 2 * GN_OP_COUNT; i++) {
      gn_op op = i / 2;
      gn_instr *operands[GN_MAX_ARITY] = {0};
      if (!gn_op_is(op, GN_ALU))
         continue;
      for (unsigned j = 0; j < gn_ops[op].arity; j++) {
         gn_type type = gn_slot_type(gn_ops[op].operands[j], i % 2 ? GN_BOOL : GN_WORD);
         operands[j] = gn_same_type(type, GN_BOOL) ? bools[j] : words[j];
      }
      gn_instr *result = gn_build(&builder, op, operands[0], operands[1], operands[2]);
      if (gn_same_type(result->type, GN_BOOL))
         result = gn_build(&builder, GN_OP_SELECT, result, one, zero);
      gn_build_store(&builder, 1, gn_build_word(&builder, count++), result);
   }
   return count;
}

static void add_all_operations(bundle *all)
{
   static const uint32_t values[] = {0, 1, 3, 31, 32, 0x12345, 0x7fffffff, 0x80000000, 0xffffffff};
   gn_shader *shader = shader_from(all->heap, GOTO_SHADER("b0:\nreturn\n"));
   uint32_t count = build_all_operations(shader->main), *out = gn_array(all->heap, uint32_t, count);
   const char *symbol = gn_export(all->exporter, shader, all->heap);
   for (size_t i = 0; i < GN_COUNT_OF(values); i++) {
      for (size_t j = 0; j < GN_COUNT_OF(values); j++)
         add_run(all, shader, symbol,
                 &(gn_memory){{{(uint32_t[]){values[i], values[j]}, 2}, {out, count}}});
   }
}

static void write_bundle(gn_context *heap, const gn_export_format *format, const char *path)
{
   FILE *programs = create_file(path);
   bundle all = {heap, gn_exporter_create(heap, format, programs), create_file("driver.c"), 0};
   fputs("#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\nint main(void)\n{\n",
         all.driver);
   add_all_operations(&all);

   all.run_count = 0;
   for (uint64_t seed = 0; seed < SEED_COUNT; seed++) {
      gn_bytes bytes = gn_generate(heap, seed, GN_USUAL_BLOCKS);
      gn_case *fuzz_case = gn_case_decode(heap, bytes.items, bytes.count);
      if (seed % 4 == 3)
         gn_run_pass(&gn_pass_from_ssa, fuzz_case->shader, heap);
      add_case(&all, fuzz_case);
      gn_run_pass(&gn_pass_structurize, fuzz_case->shader, heap);
      add_case(&all, fuzz_case);
   }
   assert_true(all.run_count >= SEED_COUNT / 2);
   fputs("}\n", all.driver);
   fclose(all.driver);
   fclose(programs);
   assert_runs("cc -fPIC -c driver.c");
}

static void c_agrees_with_the_interpreter(void **state)
{
   write_bundle(*state, &gn_export_c, "programs.c");
   assert_runs("cc -std=c11 -pedantic -Wall -Wextra -Werror -Wno-tautological-compare "
               "-fsanitize=undefined -fsanitize-undefined-trap-on-error programs.c driver.o");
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
