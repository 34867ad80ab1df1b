/* What tests/fuzz/shaders.c cannot show: modules that glslang does not write, and bad ones. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/generator/random.h"
#include "ir/formats/spirv/import.h"
#include "ir/interpret.h"
#include "tests/support/tools.h"

typedef struct {
   gn_context *heap;
   uint8_t *bytes;
   size_t size;
   gn_shader *shader;
} module;

/* A kernel of two buffers of %type, which has `bits` bits. */
static module assemble(gn_context *heap, unsigned bits, const char *declarations, const char *code)
{
   module m = {.heap = heap};

   require_tool("spirv-as");
   FILE *file = create_file("module.txt");
   fprintf(file,
           "%%glsl = OpExtInstImport \"GLSL.std.450\"\n"
           "OpEntryPoint Kernel %%main \"main\"\n"
           "%%void = OpTypeVoid\n %%bool = OpTypeBool\n %%type = OpTypeInt %u 0\n"
           "%%zero = OpConstant %%type 0\n"
           "%%pointer = OpTypePointer CrossWorkgroup %%type\n"
           "%%plain = OpTypeFunction %%void\n"
           "%%kernel = OpTypeFunction %%void %%pointer %%pointer\n %s\n"
           "%%main = OpFunction %%void None %%kernel\n"
           "%%in = OpFunctionParameter %%pointer\n %%out = OpFunctionParameter %%pointer\n"
           "%%entry = OpLabel\n %s\n OpReturn\n OpFunctionEnd\n",
           bits, declarations, code);
   fclose(file);
   assert_runs("spirv-as module.txt -o module.spv");
   m.bytes = (uint8_t *)read_file(heap, "module.spv", &m.size);
   return m;
}

static void import(gn_context *scratch, void *data)
{
   module *m = data;
   m->shader = gn_give(m->heap, gn_import_spirv(scratch, m->bytes, m->size, "test", NULL));
}

static gn_shader *imported(module m)
{
   must_succeed(m.heap, import, &m);
   assert_valid(m.heap, m.shader);
   return m.shader;
}

static void assert_refused(module m, gn_failure failure, const char *cause)
{
   gn_error error = must_fail(m.heap, import, &m);

   if (!strstr(error.message, cause))
      fail_msg("expected '%s' in '%s'", cause, error.message);
   assert_int_equal(error.failure, failure);
}

/* Runs it on two numbers, and returns the first that it stores. */
static uint64_t result_of(const gn_shader *shader, unsigned bits, uint64_t a, uint64_t b)
{
   uint32_t in[4] = {0}, out[2] = {0};
   memcpy(in, &a, bits / 8);
   memcpy((char *)in + bits / 8, &b, bits / 8);

   gn_execution *run =
      gn_interpret(gn_owner_of(shader), shader, &(gn_memory){.buffers = {{in, 4}, {out, 2}}}, 1000);
   uint64_t result = 0;
   assert_int_equal(run->outcome, GN_FINISHED);
   memcpy(&result, run->memory.buffers[1].words, bits / 8);
   gn_free(run);
   return result;
}

#define LOAD_A_AND_B                                                        \
   "%a = OpLoad %type %in\n %second = OpPtrAccessChain %pointer %in %one\n" \
   "%b = OpLoad %type %second\n"

typedef enum {
   UDIV,
   UMOD,
   SDIV,
   SREM,
   SMOD,
   DIVISION_COUNT
} division;

static uint64_t divided(division kind, unsigned bits, uint64_t a, uint64_t b)
{
   __int128 x = (int64_t)(a << (64 - bits)) >> (64 - bits);
   __int128 y = (int64_t)(b << (64 - bits)) >> (64 - bits);
   const uint64_t results[] = {a / b, a % b, x / y, x % y, (x % y + y) % y};
   return results[kind] & gn_lane_mask(bits);
}

/* Of any length, and often next to a power of two or to the largest. */
static uint64_t awkward_number(gn_random *random, unsigned bits)
{
   uint64_t number = gn_chance(random, 50) ? gn_random_bits(random) : UINT64_MAX;
   number = (number & gn_lane_mask(bits)) >> (gn_chance(random, 30) ? 0 : gn_below(random, bits));
   return (number + gn_below(random, 5) - 2) & gn_lane_mask(bits);
}

static void division_is_exact_at_every_width(void **state)
{
   static const char *const names[] = {"UDiv", "UMod", "SDiv", "SRem", "SMod"};
   gn_random random = {1};
   char code[256];

   for (unsigned bits = 8; bits <= 64; bits *= 2) {
      for (division kind = 0; kind < DIVISION_COUNT; kind++) {
         snprintf(code, sizeof(code), "%s %%c = Op%s %%type %%a %%b\n OpStore %%out %%c",
                  LOAD_A_AND_B, names[kind]);
         gn_shader *shader = imported(assemble(*state, bits, "%one = OpConstant %type 1", code));
         for (unsigned i = 0; i < 1000; i++) {
            uint64_t a = awkward_number(&random, bits), b = awkward_number(&random, bits);
            if (b != 0)
               assert_int_equal(result_of(shader, bits, a, b), divided(kind, bits, a, b));
         }
         gn_heap_reset(*state);
      }
   }
}

static const char two_entries[] =
   LOAD_A_AND_B "OpSwitch %a %left 7 %right 9 %right\n"
                "%left = OpLabel\n %x = OpPhi %type %b %entry %more %right %a %dead\n"
                "%twice = OpIAdd %type %x %x\n OpBranch %right\n"
                "%right = OpLabel\n %y = OpPhi %type %twice %left %b %entry\n"
                "%more = OpIAdd %type %y %one\n %small = OpULessThan %bool %more %a\n"
                "OpBranchConditional %small %left %end\n"
                "%dead = OpLabel\n OpStore %out %more\n OpBranch %left\n"
                "%end = OpLabel\n OpStore %out %more";

static void a_loop_may_have_two_entries_and_either_byte_order(void **state)
{
   module m = assemble(*state, 32, "%one = OpConstant %type 1", two_entries);
   gn_shader *shader = imported(m);

   assert_true(gn_is_irreducible(shader->main->graph, gn_dominance_of(shader->main)));
   assert_int_equal(result_of(shader, 32, 8, 1), 15);
   assert_int_equal(result_of(shader, 32, 9, 1), 11);
   for (uint32_t *word = (uint32_t *)m.bytes; (uint8_t *)word < m.bytes + m.size; word++)
      *word = __builtin_bswap32(*word);
   assert_string_equal(text_of(*state, imported(m)), text_of(*state, shader));
}

static void a_callee_initializes_its_variables_at_each_call(void **state)
{
   gn_shader *shader = imported(assemble(
      *state, 32,
      "%one = OpConstant %type 1\n %local = OpTypePointer Function %type\n"
      "%count = OpFunction %type None %plain\n %start = OpLabel\n"
      "%v = OpVariable %local Function %one\n %old = OpLoad %type %v\n"
      "%new = OpIAdd %type %old %one\n OpStore %v %new\n OpReturnValue %new\n OpFunctionEnd",
      "%x = OpFunctionCall %type %count\n %y = OpFunctionCall %type %count\n OpStore %out %y"));
   assert_int_equal(result_of(shader, 32, 0, 0), 2);
}

static void each_refusal_names_its_cause(void **state)
{
   static const struct {
      gn_failure failure;
      const char *declarations, *code, *cause;
   } rows[] = {
      {GN_OVER_LIMIT, "%t = OpTypeSampler", "", "OpTypeSampler is not supported"},
      {GN_OVER_LIMIT, "", "%x = OpDPdx %type %zero", "OpDPdx is not supported"},
      {GN_OVER_LIMIT, "", "%x = OpExtInst %type %glsl PackDouble2x32 %zero",
       "GLSLstd450PackDouble2x32 is not supported"},
      {GN_OVER_LIMIT, "%t = OpTypeFloat 64", "", "OpTypeFloat: a width of 64 bits"},
      {GN_OVER_LIMIT, "%v = OpVariable %pointer Output", "", "StorageClassOutput"},
      {GN_OVER_LIMIT, "OpDecorate %v BuiltIn SubgroupSize\n %v = OpVariable %pointer Input",
       "%x = OpLoad %type %v", "BuiltInSubgroupSize"},
      {GN_OVER_LIMIT, "OpExecutionMode %main LocalSize 32 33 1", "", "at most 1024 threads"},
      {GN_OVER_LIMIT,
       "%n = OpConstant %type 1000000000\n %t = OpTypeArray %type %n\n %c = OpConstantNull %t", "",
       "over the limit"},
      {GN_OVER_LIMIT,
       "%n = OpConstant %type 70000\n %t = OpTypeArray %type %n\n %p = OpTypePointer Private %t\n"
       "%v = OpVariable %p Private",
       "", "at most 65536 elements"},
      {GN_BAD_INPUT, "", "%x = OpIAdd %type %zero %missing", "is not defined, and must be a value"},
      {GN_BAD_INPUT, "", "%x = OpFOrdEqual %type %zero %zero", "cannot give a result of the type"},
      {GN_BAD_INPUT, "", "%x = OpFunctionCall %void %main %in %out", "may not call itself"},
      {GN_BAD_INPUT, "", "OpBranch %nowhere\n %l = OpLabel", "is not a block of the function"},
      {GN_BAD_INPUT, "", "%l = OpLabel", "has not ended"},
      {GN_BAD_INPUT, "", "OpBranch %l\n %l = OpLabel\n %x = OpPhi %type %zero %l", "OpPhi"},
      {GN_BAD_INPUT, "",
       "OpSwitch %zero %l 1 %m\n %l = OpLabel\n %x = OpLoad %type %in\n OpBranch %m\n"
       "%m = OpLabel\n OpStore %out %x",
       "does not dominate"},
   };

   for (size_t i = 0; i < GN_COUNT_OF(rows); i++)
      assert_refused(assemble(*state, 32, rows[i].declarations, rows[i].code), rows[i].failure,
                     rows[i].cause);
}

static void calls_that_double_at_each_level_are_refused(void **state)
{
   char functions[8192], *end = functions;

   for (int i = 0; i < 40; i++) {
      end += sprintf(end, "%%f%d = OpFunction %%void None %%plain\n %%l%d = OpLabel\n", i, i);
      for (int call = 0; call < 2 && i > 0; call++)
         end += sprintf(end, "%%c%d_%d = OpFunctionCall %%void %%f%d\n", i, call, i - 1);
      end += sprintf(end, "OpReturn\n OpFunctionEnd\n");
   }
   assert_refused(assemble(*state, 32, functions, "%x = OpFunctionCall %void %f39"), GN_OVER_LIMIT,
                  "over the limit");
}

static void no_beginning_of_a_module_is_accepted(void **state)
{
   module m = assemble(*state, 32, "%one = OpConstant %type 1", two_entries);

   while (m.size-- > 0)
      assert_refused(m, GN_BAD_INPUT, "");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      folder_test(division_is_exact_at_every_width),
      folder_test(a_loop_may_have_two_entries_and_either_byte_order),
      folder_test(a_callee_initializes_its_variables_at_each_call),
      folder_test(each_refusal_names_its_cause),
      folder_test(calls_that_double_at_each_level_are_refused),
      folder_test(no_beginning_of_a_module_is_accepted),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
