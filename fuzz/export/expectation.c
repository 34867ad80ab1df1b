#include "fuzz/export/expectation.h"

#include <stdlib.h>
#include <string.h>

#include "fuzz/export/doubts.h"
#include "fuzz/export/portable.h"
#include "fuzz/export/serialize.h"
#include "fuzz/oracles/execution.h"
#include "fuzz/round_trip.h"
#include "ir/formats/export/harness.h"
#include "ir/formats/export/identifier.h"

#define WRONG_RESULT "outside/wrong-result"
#define WRONG_WORD "on input %u, word %u of %s is 0x%x, and should be 0x%x"

enum {
   /* How many blocks a compiled program may enter for each of the original's, arrays apart. */
   FUEL_SCALE = 256
};

static gn_run run_of(const gn_shader *shader, const gn_memory *input, gn_execution *execution)
{
   gn_run run = {.fuel_used = execution->fuel_used};
   for (uint32_t i = 0; i < shader->info->buffer_count; i++) {
      gn_area *area = &run.areas[run.area_count++];
      *area = (gn_area){"bufferN", input->buffers[i].words, execution->memory.buffers[i].words,
                        input->buffers[i].count};
      area->name[strlen("buffer")] = (char)('0' + i);
   }
   gn_buffer uniforms = execution->memory.uniforms;
   if (shader->info->uniform_words)
      run.areas[run.area_count++] =
         (gn_area){"uniforms", uniforms.words, uniforms.words, uniforms.count};
   if (shader->format_count)
      run.areas[run.area_count++] =
         (gn_area){"mailbox", gn_array(execution, uint32_t, GN_MAILBOX_WORDS),
                   gn_final_mailbox(execution).words, GN_MAILBOX_WORDS};
   return run;
}

gn_expectation *gn_expect(void *owner, const gn_export_format *format, const gn_case *fuzz_case)
{
   gn_expectation *expectation = gn_new(owner, gn_expectation);
   *expectation = (gn_expectation){.format = format, .fuzz_case = fuzz_case};
   for (uint32_t i = 0; i < fuzz_case->inputs.count; i++) {
      const gn_memory *input = &fuzz_case->inputs.items[i];
      gn_doubting_run *run = gn_run_with_doubts(expectation, format, fuzz_case->shader, input);
      if (run->doubt) {
         expectation->left_out = run->doubt;
         gn_free(run);
      } else {
         gn_push(expectation, &expectation->runs, run_of(fuzz_case->shader, input, run->execution));
         gn_last(&expectation->runs).input = i;
      }
   }
   return expectation;
}

void gn_export_expected(gn_exporter *exporter, const gn_expectation *expectation,
                        gn_context *scratch)
{
   const gn_shader *shader =
      gn_serialize_for(scratch, expectation->format, expectation->fuzz_case->shader, scratch);
   const char *symbol = gn_export(exporter, shader, scratch);
   if (expectation->format->harness)
      gn_export_runs(exporter, symbol, &expectation->runs);
}

void gn_write_whole_program(FILE *out, const gn_expectation *expectation, gn_context *scratch)
{
   gn_context *working = gn_context_create(scratch);
   gn_exporter *exporter = gn_exporter_create(working, expectation->format, out);
   gn_export_expected(exporter, expectation, working);
   if (expectation->format->harness)
      gn_export_main(exporter);
   gn_free(working);
}

/* ---- What a whole program printed ---- */

static void print_expected(FILE *out, const void *subject, gn_context *scratch)
{
   const gn_expectation *expectation = subject;
   const char *symbol = gn_safe_identifier(scratch, expectation->fuzz_case->shader->info->name);
   gn_foreach(run, &expectation->runs) {
      for (const gn_area *area = run->areas; area < run->areas + run->area_count; area++) {
         gn_print_label(out, symbol, run, area);
         gn_print_words(out, area->after, area->count, " ", "");
         fputc('\n', out);
      }
   }
}

/* Fails if `got`, which equals `wanted` up to `place`, has another number there. */
static void blame_word(const gn_expectation *expectation, const char *wanted, const char *got,
                       size_t place)
{
   uint32_t line = 0, words = GN_NONE; /* that the line has begun, after its label */
   size_t start = 0;
   for (size_t i = 0; i < place; i++) {
      line += wanted[i] == '\n';
      if (wanted[i] == '\n' || wanted[i] == ':')
         words = wanted[i] == ':' ? 0 : GN_NONE;
      if (wanted[i] == ' ' && words != GN_NONE)
         words++, start = i + 1;
   }
   if (words == 0 || words == GN_NONE)
      return;
   uint32_t count = expectation->runs.items[0].area_count;
   const gn_run *run = &expectation->runs.items[line / count];
   const gn_area *area = &run->areas[line % count];
   size_t digits = strspn(&got[start], "0123456789abcdef");
   uint32_t word = (uint32_t)strtoul(&got[start], NULL, 16), expected = area->after[words - 1];
   if (digits > 0 && got[start + digits] && word != expected)
      gn_fail_rule(expectation, WRONG_RESULT, WRONG_WORD, run->input, words - 1, area->name, word,
                   expected);
}

void gn_check_printed(const gn_expectation *expectation, const char *text, size_t size,
                      gn_context *scratch)
{
   gn_text wanted = gn_printed(scratch, print_expected, expectation);
   size_t place = gn_first_difference((gn_span){wanted.chars, wanted.size}, (gn_span){text, size});
   if (place == GN_NO_DIFFERENCE)
      return;
   if (size == 0)
      gn_fail_rule(scratch, "outside/wrong-output", "the program printed nothing");
   blame_word(expectation, wanted.chars, gn_copy_string(scratch, GN_KIND_STRING, text, size),
              place);
   gn_fail_rule(scratch, "outside/wrong-output",
                "from byte %zu on, the program did not print its results", place);
}

/* ---- A module that came back ---- */

void gn_check_area(const gn_expectation *expectation, const gn_run *run, const gn_area *area,
                   const uint32_t *words)
{
   for (uint32_t i = 0; i < area->count; i++) {
      if (words[i] != area->after[i])
         gn_fail_rule(expectation, WRONG_RESULT, WRONG_WORD, run->input, i, area->name, words[i],
                      area->after[i]);
   }
}

uint32_t gn_binding_of(const gn_expectation *expectation, uint32_t area)
{
   const gn_info *info = expectation->fuzz_case->shader->info;
   return area == info->buffer_count && info->uniform_words ? GN_UNIFORMS_BINDING
                                                            : GN_MIN(area, info->buffer_count);
}

static void check_run(const gn_expectation *expectation, const gn_run *run,
                      const gn_shader *imported, gn_context *scratch)
{
   gn_memory input = {0};
   for (uint32_t i = 0; i < run->area_count; i++) {
      uint32_t binding = gn_binding_of(expectation, i);
      gn_buffer before = {(uint32_t *)run->areas[i].before, run->areas[i].count};
      if (binding == GN_UNIFORMS_BINDING)
         input.uniforms = before;
      else if (binding < GN_MAX_BUFFERS)
         input.buffers[binding] = before;
   }
   uint64_t scale = FUEL_SCALE + gn_array_elements(expectation->fuzz_case->shader);
   gn_execution *execution = gn_interpret(scratch, imported, &input, run->fuel_used * scale);
   if (execution->outcome != GN_FINISHED)
      gn_fail_rule(scratch, WRONG_RESULT, "on input %u, %s", run->input,
                   gn_doubt_of_outcome(execution->outcome));

   /* An optimiser removes the bindings that are not used. */
   for (uint32_t i = 0; i < run->area_count; i++) {
      uint32_t binding = gn_binding_of(expectation, i);
      gn_check_area(expectation, run, &run->areas[i],
                    binding < imported->info->buffer_count
                       ? execution->memory.buffers[binding].words
                       : run->areas[i].before);
   }
   gn_free(execution);
}

void gn_check_imported(const gn_expectation *expectation, gn_shader *imported, gn_context *scratch)
{
   memcpy(imported->info->groups, expectation->fuzz_case->shader->info->groups,
          sizeof(imported->info->groups));
   gn_foreach(run, &expectation->runs)
      check_run(expectation, run, imported, scratch);
}
