/* Usage: agree TOOL SEED COUNT
 *
 * Puts generated programs through a tool that nobody here wrote, until COUNT have been compared
 * with the interpreter. Prints a line "NUMBER<tab>WHAT" for those, for those that differ, and for
 * each reason to leave one out. Works in the folder TOOL, and keeps there each program that went
 * wrong.
 */
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/workload.h"
#include "fuzz/case_bytes.h"
#include "fuzz/case_text.h"
#include "fuzz/export/expectation.h"
#include "fuzz/export/fit.h"
#include "fuzz/round_trip.h"
#include "ir/builder.h"
#include "ir/formats/spirv/import.h"
#include "passes/pass.h"
#include "tests/support/vulkan.h"

#define TOOL_FAILED "agree/tool-failed"
#define UBSAN " -O1 -w -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all"

enum {
   BATCH = 100, /* programs in a file */
   MAX_REASONS = 16,
   STATUS_SKIPPED = 77,
};

typedef struct survey survey;
typedef GN_VECTOR(const gn_expectation *) batch;

typedef struct {
   const char *name, *is_installed; /* the second is a command */
   const gn_export_format *format;
   const char *command; /* which reads `in` and writes `out` */
   gn_task *check;      /* of the survey's current program */
} tool;

struct survey {
   const tool *tool;
   uint64_t seed, wanted, compared, differing, crashes, contradictions;
   struct {
      const char *text;
      uint64_t count;
   } reasons[MAX_REASONS];
   const gn_expectation *current;
   gn_text printed; /* by the batch: what no check has taken yet */
   vulkan *device;
};

static void leave_out(survey *s, const char *reason)
{
   size_t i = 0;
   while (i + 1 < MAX_REASONS && s->reasons[i].text && strcmp(s->reasons[i].text, reason) != 0)
      i++;
   s->reasons[i].text = reason;
   s->reasons[i].count++;
}

/* ---- Files ---- */

static FILE *open_file(void *node, const char *path, const char *mode)
{
   FILE *file = fopen(path, mode);
   if (!file)
      gn_fail(node, GN_BAD_INPUT, "cannot open %s", path);
   return file;
}

static void print_file(FILE *out, const void *path, gn_context *scratch)
{
   FILE *file = open_file(scratch, path, "r");
   for (int c; (c = getc(file)) != EOF;)
      putc(c, out);
   fclose(file);
}

static void print_module(FILE *out, const void *expectation, gn_context *scratch)
{
   gn_write_whole_program(out, expectation, scratch);
}

static bool run_on_module(const survey *s, const char *command, gn_context *scratch)
{
   gn_text module = gn_printed(scratch, print_module, s->current);
   FILE *in = open_file(scratch, "in", "w");
   fwrite(module.chars, 1, module.size, in);
   return fclose(in) == 0 && system(command) == 0;
}

/* ---- The checks of one program ---- */

static void check_printed(gn_context *scratch, void *data)
{
   survey *s = data;
   const char *text = s->printed.chars;
   for (uint32_t lines = s->current->runs.count * s->current->runs.items[0].area_count;
        lines > 0 && *s->printed.chars; s->printed.chars++)
      lines -= *s->printed.chars == '\n';
   gn_check_printed(s->current, text, s->printed.chars - text, scratch);
}

static void check_valid(gn_context *scratch, void *data)
{
   const survey *s = data;
   if (!run_on_module(s,
                      gn_is_all_structured(s->current->fuzz_case->shader)
                         ? "spirv-val --target-env vulkan1.0 in >&2"
                         : "spirv-val --target-env opencl1.2 in >&2",
                      scratch))
      gn_fail_rule(scratch, "outside/invalid", "the module is not valid");
}

static void check_optimised(gn_context *scratch, void *data)
{
   survey *s = data;
   if (!run_on_module(s, s->tool->command, scratch)) {
      check_valid(scratch, s);
      gn_fail_rule(scratch, TOOL_FAILED, "the tool crashed, or made a valid module invalid");
   }
   gn_text module = gn_printed(scratch, print_file, "out");
   gn_check_imported(
      s->current, gn_import_spirv(scratch, module.chars, module.size, "optimised", NULL), scratch);
}

static void check_on_device(gn_context *scratch, void *data)
{
   const survey *s = data;
   gn_text module = gn_printed(scratch, print_module, s->current);
   vulkan_job job = {.module = (const uint32_t *)module.chars, .module_size = module.size};
   memcpy(job.groups, s->current->fuzz_case->shader->info->groups, sizeof(job.groups));
   gn_foreach(run, &s->current->runs) {
      job.buffer_count = run->area_count;
      for (uint32_t i = 0; i < run->area_count; i++) {
         const gn_area *area = &run->areas[i];
         uint32_t binding = gn_binding_of(s->current, i);
         job.buffers[i] = (vulkan_buffer){
            binding, binding == GN_UNIFORMS_BINDING,
            gn_copy(scratch, GN_KIND_DATA, area->before, area->count * sizeof(uint32_t)),
            area->count};
      }
      vulkan_run(s->device, &job);
      for (uint32_t i = 0; i < run->area_count; i++)
         gn_check_area(s->current, run, &run->areas[i], job.buffers[i].words);
   }
}

/* LLVM 19 crashes on a few valid programs in the pass that -disable-cgp turns off. */
static const tool tools[] = {
   {"gcc", "hash gcc", &gn_export_c, "gcc" UBSAN " -x c in && timeout 60 ./a.out >out",
    check_printed},
   {"clang", "hash clang", &gn_export_c, "clang" UBSAN " -x c in && timeout 60 ./a.out >out",
    check_printed},
   {"lli", "hash lli-19", &gn_export_llvm, "timeout 600 lli-19 -disable-cgp in >out",
    check_printed},
   {"spirv-val", "hash spirv-val", &gn_export_spirv, NULL, check_valid},
   {"spirv-opt", "hash spirv-opt", &gn_export_spirv,
    "exec 2>log; timeout 60 spirv-opt -O in -o out && spirv-val out", check_optimised},
   {"lavapipe", "true", &gn_export_spirv, NULL, check_on_device},
};

/* ---- Whose fault it is ---- */

static void hide_constant(gn_function *function, gn_instr *constant, uint32_t zero_word)
{
   gn_builder builder = gn_before(function, constant), *b = &builder;
   gn_instr *index = gn_build_word(b, zero_word);
   gn_instr *zero = gn_build_instr(b, GN_OP_LOAD_UNIFORM, GN_WORD, 0, &index, 1);
   zero = constant->type.bits == 1 ? gn_build(b, GN_OP_INE, zero, gn_build_word(b, 0), NULL)
                                   : gn_build_conversion(b, GN_OP_ZEXT, constant->type.bits, zero);
   zero = gn_build_swizzle(b, zero, (uint8_t[GN_MAX_LANES]){0}, constant->type.lanes);
   gn_lanes value = gn_const_lanes(constant);
   gn_instr_replace(constant,
                    gn_build(b, GN_OP_XOR, zero, gn_build_lanes(b, constant->type, &value), NULL));
}

/* Checks the program again, with each constant mixed with a uniform that is 0. */
static void check_with_hidden_constants(gn_context *scratch, void *data)
{
   survey *s = data;
   gn_case *fuzz_case = (gn_case *)s->current->fuzz_case;
   gn_info *info = fuzz_case->shader->info;
   gn_foreach(input, &fuzz_case->inputs)
      input->uniforms.count = GN_MIN(input->uniforms.count, info->uniform_words);
   gn_foreach_function(function, fuzz_case->shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr_safe(instr, block) {
            if (instr->op == GN_OP_CONST)
               hide_constant(function, instr, info->uniform_words);
         }
      }
   }
   info->uniform_words++;
   s->current = gn_expect(fuzz_case, s->tool->format, fuzz_case);
   s->tool->check(scratch, s);
}

/* Checks the program again, as one function with one loop around one dispatch. */
static void check_as_one_loop(gn_context *scratch, void *data)
{
   survey *s = data;
   gn_shader *shader = s->current->fuzz_case->shader;
   gn_run_pass(&gn_pass_inline, shader, scratch);
   shader->main->outline = NULL;
   gn_run_pass(&gn_pass_structurize_dispatch, shader, scratch);
   s->tool->check(scratch, s);
}

/* Why the tool is at fault, or NULL if it may be we. */
static const char *blame_tool(survey *s, const gn_error *error, gn_context *scratch)
{
   gn_error second;
   if (error->failure != GN_BROKEN_RULE || s->tool->format->harness ||
       s->tool->check == check_valid)
      return NULL;
   if (strcmp(error->rule, TOOL_FAILED) == 0)
      return "the tool crashes, or writes an invalid module";
   if (gn_try(scratch, check_with_hidden_constants, s, &second))
      return "the tool contradicts itself, and agrees once it cannot see the constants";
   if (s->device && gn_try(scratch, check_as_one_loop, s, &second))
      return "the tool contradicts itself, and agrees once the control flow is one loop";
   return NULL;
}

/* ---- Batches ---- */

static const gn_expectation *next_program(survey *s, gn_context *scratch)
{
   for (;;) {
      uint64_t seed = s->seed++;
      gn_bytes bytes = gn_generate(scratch, seed, GN_USUAL_BLOCKS);
      gn_case *fuzz_case = gn_case_decode(scratch, bytes.items, bytes.count);
      size_t room = sizeof("seed18446744073709551615");
      char *name = fuzz_case->shader->info->name =
         gn_alloc(fuzz_case->shader->info, GN_KIND_STRING, room);
      snprintf(name, room, "seed%" PRIu64, seed);
      if (s->device || seed % 2)
         gn_run_pass(&gn_pass_structurize, fuzz_case->shader, scratch);
      const char *reason = gn_fit_case(fuzz_case, s->tool->format, scratch);
      if (!reason)
         return gn_expect(scratch, s->tool->format, fuzz_case);
      leave_out(s, reason);
   }
}

/* Returns whether the whole program succeeded. */
static bool run_batch(survey *s, const batch *programs, gn_context *scratch)
{
   FILE *in = open_file(scratch, "in", "w");
   gn_exporter *exporter = gn_exporter_create(scratch, s->tool->format, in);
   gn_foreach(program, programs)
      gn_export_expected(exporter, *program, scratch);
   gn_export_main(exporter);
   remove("out");
   bool succeeded = fclose(in) == 0 && system(s->tool->command) == 0;
   s->printed = gn_printed(scratch, print_file, "out");
   return succeeded;
}

static void judge(survey *s, const gn_expectation *program, gn_context *scratch)
{
   gn_error error;
   s->current = program;
   if (gn_try(scratch, s->tool->check, s, &error)) {
      s->compared++;
      return;
   }
   char path[64];
   snprintf(path, sizeof(path), "%s.gnarl", program->fuzz_case->shader->info->name);
   FILE *out = open_file(scratch, path, "w");
   gn_print_case(out, program->fuzz_case, scratch);
   fclose(out);

   const char *reason = blame_tool(s, &error, scratch);
   if (reason) {
      leave_out(s, reason);
      ++*(strcmp(error.rule, TOOL_FAILED) == 0 ? &s->crashes : &s->contradictions);
   } else {
      warnx("%s/%s: %s", s->tool->name, path, error.message);
      s->compared++;
      s->differing++;
   }
}

static void compare_batch(gn_context *scratch, void *data)
{
   survey *s = data;
   batch programs = {0};
   uint64_t differing = s->differing;
   while (programs.count < GN_MIN(BATCH, s->wanted - s->compared))
      gn_push(scratch, &programs, next_program(s, scratch));
   bool succeeded = !s->tool->format->harness || run_batch(s, &programs, scratch);
   gn_foreach(program, &programs)
      judge(s, *program, scratch);
   if (!succeeded && s->differing == differing)
      gn_fail(scratch, GN_BAD_INPUT, "the results are right, but the program failed");
   if (s->crashes > 1 + s->wanted / 10 || s->contradictions > 1 + s->wanted / 100)
      gn_fail(scratch, GN_BAD_INPUT, "too many programs go wrong for the tool to be at fault");
}

int main(int argc, char **argv)
{
   survey s = {0};
   for (size_t i = 0; argc == 4 && i < GN_COUNT_OF(tools); i++) {
      if (strcmp(argv[1], tools[i].name) == 0)
         s = (survey){&tools[i], .seed = strtoull(argv[2], NULL, 10), strtoull(argv[3], NULL, 10)};
   }
   if (!s.wanted)
      errx(2, "usage: agree gcc|clang|lli|spirv-val|spirv-opt|lavapipe SEED COUNT");
   if (system(s.tool->is_installed) != 0 ||
       (s.tool->check == check_on_device && !(s.device = vulkan_open())))
      errx(STATUS_SKIPPED, "%s is not installed", s.tool->name);
   mkdir(s.tool->name, 0777);
   if (chdir(s.tool->name) != 0)
      err(2, "%s", s.tool->name);

   while (s.compared < s.wanted)
      run_in_heap(GN_HEAP_FAST, compare_batch, &s);
   printf("%" PRIu64 "\tcompared\n%" PRIu64 "\tdiffer\n", s.compared, s.differing);
   for (size_t i = 0; i < MAX_REASONS && s.reasons[i].text; i++)
      printf("%" PRIu64 "\tleft out: %s\n", s.reasons[i].count, s.reasons[i].text);
   return s.differing > 0;
}
