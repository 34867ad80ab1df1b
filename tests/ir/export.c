#include <string.h>

#include "ir/formats/export.h"
#include "tests/support/passes.h"
#include "tests/support/tools.h"

static const char *export_to(gn_context *heap, const char *format, const char *text)
{
   FILE *out = create_file("exported");
   gn_export(gn_exporter_create(heap, gn_export_format_named(format), out), shader_from(heap, text),
             heap);
   fclose(out);
   return read_file(heap, "exported", NULL);
}

static void structured_c_has_the_control_flow_of_the_program(void **state)
{
   const char *c = export_to(*state, "c",
                             "shader count\nbuffers 2\nstructured function main {\n"
                             "b0:\n"
                             "   %0 = const i32 1\n"
                             "   loop {\n"
                             "   b1:\n"
                             "      %1 = phi i32 b0: %0, b1: %2\n"
                             "      %2 = load i32 buffer0, %1\n"
                             "      %3 = ult bool %1, %2\n"
                             "      if not %3 {\n"
                             "         break\n"
                             "      }\n"
                             "   }\n"
                             "b2:\n"
                             "   store buffer1, %0, %1\n"
                             "   return\n"
                             "}\n");
   assert_non_null(strstr(c, "\nvoid count(const uint32_t *in, uint32_t *out)\n"));
   assert_string_equal(strstr(c, "   v0 = "), "   v0 = 1u;\n"
                                              "   next_v1 = v0;\n"
                                              "   for (;;) {\n"
                                              "      v1 = next_v1;\n"
                                              "      v2 = in[v1];\n"
                                              "      v3 = v1 < v2;\n"
                                              "      next_v1 = v2;\n"
                                              "      if (!v3) {\n"
                                              "         break;\n"
                                              "      }\n"
                                              "   }\n"
                                              "   out[v0] = v1;\n"
                                              "   return;\n"
                                              "}\n");
}

static void a_store_to_the_first_buffer_changes_the_signature(void **state)
{
   const char *c =
      export_to(*state, "c", GOTO_SHADER("b0:\n%0 = const i32 0\nstore buffer0, %0, %0\nreturn\n"));
   assert_non_null(strstr(c, "\nvoid s(uint32_t *buffer0, uint32_t *buffer1)\n"));
}

static const struct {
   char *name;
   const char *symbol;
} names[] = {
   {"plain_Name9", "plain_Name9"},
   {"plain_Name9_2", "plain_Name9_2"},
   {"plain_Name9", "plain_Name9_3"},
   {"in", "in"},
   {"v1", "v1"},
   {"graph", "graph"},
   {"wrong", "wrong"},
   {"run0", "run0"},
   {"printf", "gn_printf"},
   {"%s%n", "gn__s_n"},
   {"main", "gn_main"},
   {"int", "gn_int"},
   {"if", "gn_if"},
   {"exit", "gn_exit"},
   {"sinf", "gn_sinf"},
   {"uint32_t", "gn_uint32_t"},
   {"UINT8_MAX", "gn_UINT8_MAX"},
   {"gnarl_clamp", "gn_gnarl_clamp"},
   {"9", "gn_9"},
   {"", "gn_"},
   {"a\"b", "a_b"},
   {"a\\b", "a_b_2"},
   {"$(x)", "gn___x_"},
   {"llvm.abs.i32", "llvm_abs_i32"},
   {"<b>&lt;\\N", "gn__b__lt__N"},
   {"x\n\xff\\", "x___"},
};

/* One program under each name, with a repeated edge, a switch and an unreachable block. */
static void export_under_all_names(gn_context *heap, const gn_export_format *format,
                                   const char *path)
{
   gn_shader *shader = shader_from(heap, "cfg g\n0: 1 1 2\n1: 2 2\n2: 1 3\n3:\n4: 3\n");
   gn_run run = {.areas = {{.name = "buffer0"}, {.name = "buffer1"}}, .area_count = 2};
   FILE *out = create_file(path);
   gn_exporter *exporter = gn_exporter_create(heap, format, out);
   for (size_t i = 0; i < GN_COUNT_OF(names); i++) {
      shader->info->name = names[i].name;
      gn_instr_set_name(shader->main->blocks[0]->first, names[i].name);
      assert_string_equal(gn_export(exporter, shader, heap), names[i].symbol);
      if (format->harness)
         gn_export_runs(exporter, names[i].symbol, &(gn_runs){&run, 1, 1});
   }
   if (format->harness)
      gn_export_main(exporter);
   fclose(out);
}

static void any_name_compiles_as_c(void **state)
{
   export_under_all_names(*state, &gn_export_c, "all.c");
   assert_runs("cc -std=c11 -pedantic -Wall -Wextra -Werror -c all.c");
}

static void any_name_is_valid_llvm(void **state)
{
   require_tool("opt-19");
   export_under_all_names(*state, &gn_export_llvm, "all.ll");
   assert_runs("opt-19 -passes=verify -disable-output all.ll");
}

static void any_name_is_valid_spirv(void **state)
{
   require_tool("spirv-val");
   gn_shader *shader = shader_from(*state, GOTO_SHADER("b0:\nreturn\n"));
   char *endless = memset(gn_array(*state, char, 300001), 'x', 300000);
   char *const hostile[] = {"", "main", "x\n\xff\"\\", endless};
   for (size_t i = 0; i < GN_COUNT_OF(hostile); i++) {
      FILE *out = create_file("named.spv");
      shader->info->name = hostile[i];
      gn_export(gn_exporter_create(*state, &gn_export_spirv, out), shader, *state);
      fclose(out);
      assert_runs("spirv-val --target-env opencl1.2 named.spv");
   }
}

static void a_read_of_nothing_is_still_valid(void **state)
{
   static const char text[] =
      GOTO_SHADER("b0:\n%0 = const i32 0\n%1 = load_data i32 %0\n"
                  "%2 = load_uniform i8x2 %1\nstore buffer1, %0, %2\nreturn\n");
   export_to(*state, "c", text);
   assert_runs("cc -x c -fsyntax-only exported");
   require_tool("spirv-val");
   export_to(*state, "spirv", text);
   assert_runs("spirv-val exported");
}

static void graphviz_shows_names_as_they_are(void **state)
{
   require_tool("dot");
   export_under_all_names(*state, &gn_export_dot, "all.dot");
   assert_runs("dot -Tsvg all.dot >all.svg 2>warnings");
   assert_string_equal(read_file(*state, "warnings", NULL), "");
   const char *svg = read_file(*state, "all.svg", NULL);
   assert_non_null(strstr(svg, ">a&quot;b</text>"));
   assert_non_null(strstr(svg, "# &lt;b&gt;&amp;lt;\\N</text>"));
   assert_non_null(strstr(svg, ">x\\x0a\\xff\\</text>"));
   assert_non_null(strstr(svg, " = load buffer0 %"));
}

static const char wide[] = "shader wide\nbuffers 1\nthreads 2 3 1\n"
                           "function main {\nb0:\n%0 = call i16x2 function1\n"
                           "%1 = exact fadd f16x2 %0[yx], %0\nreturn\n}\n"
                           "function pair {\nreturns i16x2\nb0:\n%0 = const i16x2 (1, 2)\n"
                           "result %0\nreturn\n}\n";

static void graphviz_shows_every_function(void **state)
{
   const char *dot = export_to(*state, "dot", wide);
   assert_non_null(strstr(dot, "%1 = exact fadd i16x2 %0[yx], %0\\l"));
   assert_non_null(strstr(dot, "label=\"function1: pair\""));
   assert_non_null(strstr(dot, "%0 = const i16x2 1 2\\l"));
   require_tool("dot");
   assert_runs("dot -Tsvg exported >wide.svg");
}

static void export_wide(gn_context *scratch, void *exporter)
{
   gn_export(exporter, shader_from(scratch, wide), scratch);
}

static void several_threads_are_refused_by_name(void **state)
{
   FILE *out = create_file("refused");
   gn_error error = must_fail(*state, export_wide, gn_exporter_create(*state, &gn_export_c, out));
   assert_string_equal(error.message, "it has 6 threads, and the format 'c' can express only one");
   error = must_fail(*state, export_wide, gn_exporter_create(*state, &gn_export_llvm, out));
   assert_int_equal(error.failure, GN_OVER_LIMIT);
   fclose(out);
   assert_null(strstr(read_file(*state, "refused", NULL), "wide"));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      folder_test(structured_c_has_the_control_flow_of_the_program),
      folder_test(a_store_to_the_first_buffer_changes_the_signature),
      folder_test(any_name_compiles_as_c),
      folder_test(any_name_is_valid_llvm),
      folder_test(any_name_is_valid_spirv),
      folder_test(a_read_of_nothing_is_still_valid),
      folder_test(graphviz_shows_names_as_they_are),
      folder_test(graphviz_shows_every_function),
      folder_test(several_threads_are_refused_by_name),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
