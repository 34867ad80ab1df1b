#include "ir/formats/export/harness.h"

#define LABEL "%s input %u %s:"

void gn_print_label(FILE *out, const char *symbol, const gn_run *run, const gn_area *area)
{
   fprintf(out, LABEL, symbol, run->input, area->name);
}

/* This is far quicker than printf. */
void gn_print_words(FILE *out, const uint32_t *words, uint32_t count, const char *prefix,
                    const char *separator)
{
   for (uint32_t i = 0; i < count; i++) {
      fputs_unlocked(i ? separator : "", out);
      fputs_unlocked(prefix, out);
      for (int shift = (31 - __builtin_clz(words[i] | 1)) & ~3; shift >= 0; shift -= 4)
         putc_unlocked("0123456789abcdef"[words[i] >> shift & 15], out);
   }
}

/* ---- C ---- */

static void write_c_array(FILE *out, const uint32_t *words, uint32_t count)
{
   fprintf(out, "[%u] = {", GN_MAX(count, 1));
   while (count > 0 && words[count - 1] == 0)
      count--;
   gn_print_words(out, words, count, "0x", ", ");
   fputs(count ? "};\n" : "0};\n", out);
}

/* The arrays are not static, so a compiler cannot run the program for itself. */
static void write_c_run(FILE *out, const char *symbol, const gn_run *run, uint32_t number)
{
   const gn_area *areas = run->areas, *end = areas + run->area_count;
   for (const gn_area *area = areas; area < end; area++) {
      fprintf(out, "\nuint32_t gnarl_run%u_%s", number, area->name);
      write_c_array(out, area->before, area->count);
      fprintf(out, "const uint32_t gnarl_run%u_%s_expected", number, area->name);
      write_c_array(out, area->after, area->count);
   }
   fprintf(out, "\nstatic int gnarl_run%u(void)\n{\n   %s(", number, symbol);
   for (const gn_area *area = areas; area < end; area++)
      fprintf(out, "%sgnarl_run%u_%s", area > areas ? ", " : "", number, area->name);
   fputs(");\n   int wrong = 0;\n", out);
   for (const gn_area *area = areas; area < end; area++) {
      fputs("   wrong |= gnarl_show(\"", out);
      gn_print_label(out, symbol, run, area);
      fprintf(out, "\", gnarl_run%u_%s, gnarl_run%u_%s_expected, %u);\n", number, area->name,
              number, area->name, area->count);
   }
   fputs("   return wrong;\n}\n", out);
}

static void write_c_main(FILE *out, uint32_t run_count)
{
   fputs("\nint main(void)\n{\n   int wrong = 0;\n", out);
   for (uint32_t i = 0; i < run_count; i++)
      fprintf(out, "   wrong |= gnarl_run%u();\n", i);
   fputs("   return wrong;\n}\n", out);
}

/* <stdio.h> would take names that a program may have. */
const gn_harness gn_harness_c = {
   .support = "\nint printf(const char *, ...);\n"
              "\nint gnarl_show(const char *label, const uint32_t *words,"
              " const uint32_t *expected, uint32_t count)\n{\n"
              "   static const char *const endings[] = {\"\", \" (wrong)\"};\n"
              "   int wrong = 0;\n"
              "   printf(\"%s\", label);\n"
              "   for (; count; count--, words++, expected++) {\n"
              "      printf(\" %lx\", (unsigned long)*words);\n"
              "      wrong |= *words != *expected;\n"
              "   }\n"
              "   printf(\"%s\\n\", endings[wrong]);\n"
              "   return wrong;\n"
              "}\n",
   .write_run = write_c_run,
   .write_main = write_c_main,
};

/* ---- LLVM IR ---- */

static void write_llvm_array(FILE *out, const uint32_t *words, uint32_t count)
{
   fprintf(out, " [%u x i32] [", count);
   gn_print_words(out, words, count, "i32 u0x", ", ");
   fputs("]\n", out);
}

static void write_llvm_run(FILE *out, const char *symbol, const gn_run *run, uint32_t number)
{
   const gn_area *areas = run->areas, *end = areas + run->area_count;
   for (const gn_area *area = areas; area < end; area++) {
      fprintf(out, "\n@gnarl_run%u_%s = global", number, area->name);
      write_llvm_array(out, area->before, area->count);
      fprintf(out, "@gnarl_run%u_%s_expected = constant", number, area->name);
      write_llvm_array(out, area->after, area->count);
      fprintf(out, "@gnarl_run%u_%s_label = private constant [%d x i8] c\"", number, area->name,
              snprintf(NULL, 0, LABEL, symbol, run->input, area->name) + 1);
      gn_print_label(out, symbol, run, area);
      fputs("\\00\"\n", out);
   }
   fprintf(out, "\ndefine internal i1 @gnarl_run%u(i1 %%wrong0) {\n  call void @%s(", number,
           symbol);
   for (const gn_area *area = areas; area < end; area++)
      fprintf(out, "%sptr @gnarl_run%u_%s", area > areas ? ", " : "", number, area->name);
   fputs(")\n", out);
   for (uint32_t i = 0; i < run->area_count; i++) {
      const char *name = areas[i].name;
      fprintf(out,
              "  %%wrong%u = call i1 @gnarl_show(i1 %%wrong%u, ptr @gnarl_run%u_%s_label,"
              " ptr @gnarl_run%u_%s, ptr @gnarl_run%u_%s_expected, i64 %u)\n",
              i + 1, i, number, name, number, name, number, name, areas[i].count);
   }
   fprintf(out, "  ret i1 %%wrong%u\n}\n", run->area_count);
}

static void write_llvm_main(FILE *out, uint32_t run_count)
{
   fputs("\ndefine i32 @main() {\n  %wrong0 = bitcast i1 false to i1\n", out);
   for (uint32_t i = 0; i < run_count; i++)
      fprintf(out, "  %%wrong%u = call i1 @gnarl_run%u(i1 %%wrong%u)\n", i + 1, i, i);
   fprintf(out, "  %%status = zext i1 %%wrong%u to i32\n  ret i32 %%status\n}\n", run_count);
}

const gn_harness gn_harness_llvm = {
   .support = "\ndeclare i32 @printf(ptr, ...)\n"
              "@gnarl_text = private constant [3 x i8] c\"%s\\00\"\n"
              "@gnarl_word = private constant [4 x i8] c\" %x\\00\"\n"
              "@gnarl_endings = private constant [2 x [10 x i8]]"
              " [[10 x i8] c\"\\0A\\00        \", [10 x i8] c\" (wrong)\\0A\\00\"]\n"
              "\ndefine internal i1 @gnarl_show(i1 %earlier, ptr %label, ptr %words, ptr %expected,"
              " i64 %count) noinline {\n"
              "entry:\n"
              "  call i32 (ptr, ...) @printf(ptr @gnarl_text, ptr %label)\n"
              "  %end = getelementptr i32, ptr %words, i64 %count\n"
              "  br label %test\n"
              "test:\n"
              "  %at = phi ptr [ %words, %entry ], [ %next.at, %word ]\n"
              "  %wanted = phi ptr [ %expected, %entry ], [ %next.wanted, %word ]\n"
              "  %wrong = phi i1 [ false, %entry ], [ %next.wrong, %word ]\n"
              "  %more = icmp ne ptr %at, %end\n"
              "  switch i1 %more, label %word [ i1 false, label %done ]\n"
              "word:\n"
              "  %got = load i32, ptr %at\n"
              "  %want = load i32, ptr %wanted\n"
              "  call i32 (ptr, ...) @printf(ptr @gnarl_word, i32 %got)\n"
              "  %differs = icmp ne i32 %got, %want\n"
              "  %next.wrong = or i1 %wrong, %differs\n"
              "  %next.at = getelementptr i32, ptr %at, i64 1\n"
              "  %next.wanted = getelementptr i32, ptr %wanted, i64 1\n"
              "  br label %test\n"
              "done:\n"
              "  %which = zext i1 %wrong to i64\n"
              "  %ending = getelementptr [10 x i8], ptr @gnarl_endings, i64 %which\n"
              "  call i32 (ptr, ...) @printf(ptr @gnarl_text, ptr %ending)\n"
              "  %any = or i1 %earlier, %wrong\n"
              "  ret i1 %any\n"
              "}\n",
   .write_run = write_llvm_run,
   .write_main = write_llvm_main,
};
