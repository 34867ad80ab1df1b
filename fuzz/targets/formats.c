/* Reads the bytes as SPIR-V if they begin like it, or else as text or .cfg cases, as test vectors
 * and as a binary case. A parser may reject them, naming a line if they are text; what it accepts
 * must be valid, and print the same after being printed and parsed; it also goes to every export;
 * and nothing may stay allocated. It counts the cases and vectors that were read from text or
 * SPIR-V.
 */
#include <ctype.h>
#include <string.h>
#include <xxhash.h>

#include "backend/compile.h"
#include "backend/machine/vector.h"
#include "fuzz/case_bytes.h"
#include "fuzz/case_text.h"
#include "fuzz/export/case_vector.h"
#include "fuzz/load.h"
#include "fuzz/oracles/balance.h"
#include "fuzz/oracles/graph_text.h"
#include "fuzz/oracles/public_structurizer.h"
#include "fuzz/oracles/refusals.h"
#include "fuzz/round_trip.h"
#include "fuzz/targets/target.h"
#include "ir/formats/binary.h"
#include "ir/formats/export.h"
#include "ir/formats/spirv/import.h"
#include "ir/memory/heap.h"
#include "ir/validate.h"

static void require_same(gn_context *scratch, gn_text before, gn_text after)
{
   if (before.size != after.size || memcmp(before.chars, after.chars, before.size) != 0)
      gn_fail_rule(scratch, "round-trip/changed", "what was read back prints differently");
}

static void reread_case(gn_context *scratch, void *data)
{
   const gn_text *text = data;
   gn_lexer lexer = gn_lexer_start(scratch, text->chars, text->size);
   gn_case *copy = gn_parse_case(scratch, &lexer, GN_ALL_RULES);
   require_same(scratch, *text, gn_case_as_text(scratch, copy));
}

typedef struct {
   const gn_export_format *format;
   const gn_shader *shader;
} export_job;

static void print_export(FILE *out, const void *subject, gn_context *scratch)
{
   const export_job *job = subject;
   gn_export(gn_exporter_create(scratch, job->format, out), job->shader, scratch);
}

static void write_export(gn_context *scratch, void *job)
{
   gn_printed(scratch, print_export, job);
}

/* A format may be unable to express the program. */
static void export_every_way(gn_context *scratch, const gn_shader *shader)
{
   gn_error error;
   for (uint32_t i = 0; i < gn_export_format_count; i++) {
      if (!gn_try(scratch, write_export, &(export_job){gn_export_formats[i], shader}, &error) &&
          error.failure != GN_OVER_LIMIT)
         gn_raise(scratch, &error);
   }
}

/* Returns the case as text. */
static gn_text check_case(gn_context *scratch, const gn_case *fuzz_case)
{
   gn_validate(fuzz_case->shader, scratch, NULL);
   gn_text text = gn_case_as_text(scratch, fuzz_case);
   gn_read_back(scratch, reread_case, &text);
   export_every_way(scratch, fuzz_case->shader);
   return text;
}

static void read_cases(gn_context *scratch, void *data)
{
   gn_raw_input *input = data;
   /* Inputs for a module would mean running it. */
   gn_loader loader = {.bytes = input->bytes,
                       .size = input->size,
                       .skip_inputs = gn_is_spirv(input->bytes, input->size)};
   for (gn_loaded loaded; gn_load_next(scratch, &loader, &loaded); input->accepted++) {
      gn_case *fuzz_case = loaded.fuzz_case;
      gn_text text = check_case(scratch, fuzz_case);
      gn_span binary = gn_shader_as_bytes(scratch, fuzz_case->shader);
      fuzz_case->shader = gn_shader_decode(fuzz_case, binary.bytes, binary.size);
      require_same(scratch, text, gn_case_as_text(scratch, fuzz_case));
   }
}

static void print_vector(FILE *out, const void *subject, gn_context *scratch)
{
   const gn_test_vector *vector = subject;
   (void)scratch;
   gn_write_vector(out, vector->name, "", vector->program);
   gn_foreach(test, &vector->cases)
      gn_write_vector_case(out, vector->program, test);
}

static void reread_vector(gn_context *scratch, void *data)
{
   const gn_text *text = data;
   gn_test_vectors *copy = gn_read_vectors(scratch, text->chars, text->size);
   require_same(scratch, *text, gn_printed(scratch, print_vector, copy->items));
}

static void read_vectors(gn_context *scratch, void *data)
{
   gn_raw_input *input = data;
   gn_test_vectors *vectors = gn_read_vectors(scratch, (const char *)input->bytes, input->size);
   gn_foreach(vector, vectors) {
      gn_text text = gn_printed(scratch, print_vector, vector);
      gn_read_back(scratch, reread_vector, &text);
      input->accepted++;
   }
}

static void export_vector(FILE *out, const void *subject, gn_context *scratch)
{
   const gn_case *fuzz_case = subject;
   gn_export_vector(out, "case", fuzz_case, gn_compile(scratch, fuzz_case->shader, NULL, scratch),
                    scratch);
}

static void run_vector(gn_context *scratch, void *data)
{
   const gn_text *text = data;
   gn_run_vector(scratch, gn_read_vectors(scratch, text->chars, text->size)->items);
}

static void read_binary(gn_context *scratch, void *data)
{
   const gn_raw_input *input = data;
   gn_case *fuzz_case = gn_case_decode(scratch, input->bytes, input->size);
   gn_bytes canonical = gn_case_encode(scratch, fuzz_case);
   gn_case *copy = gn_case_decode(scratch, canonical.items, canonical.count);
   gn_text text = check_case(scratch, fuzz_case);
   require_same(scratch, text, gn_case_as_text(scratch, copy));

   /* Only so are there a vector and a graph that are known to be valid, and what they must do. */
   gn_span given = {input->bytes, input->size}, written = {canonical.items, canonical.count};
   if (gn_first_difference(given, written) == GN_NO_DIFFERENCE) {
      text = gn_printed(scratch, export_vector, fuzz_case);
      gn_read_back(scratch, run_vector, &text);
      gn_check_graph_text(fuzz_case->shader->main->graph, scratch);
      gn_check_public_structurizer(fuzz_case->shader->main->graph, scratch);
   }
}

static void read_as(gn_context *scratch, gn_raw_input *input, const char *step, gn_task *read)
{
   size_t nodes = gn_heap_live_nodes(scratch);
   gn_error error;
   input->step = step;
   if (!gn_try(scratch, read, input, &error)) {
      if (error.failure == GN_BROKEN_RULE)
         gn_raise(scratch, &error);
      bool has_lines = !gn_is_spirv(input->bytes, input->size);
      if (read == read_binary ||
          (has_lines && error.failure == GN_BAD_INPUT && error.position.line == 0))
         gn_fail_rule(scratch, "formats/no-position", "rejected at no line: %s", error.message);
   }
   gn_check_balance(scratch, nodes, gn_heap_live_nodes(scratch));
}

/* A text seldom ends within a line, where a reader is likeliest to look beyond its end. */
static void read_beginning(gn_context *scratch, gn_raw_input *input)
{
   size_t size = XXH3_64bits(input->bytes, input->size) % (input->size + 1);

   while (size < input->size && isalnum(input->bytes[size]))
      size++;
   gn_raw_input whole = *input;
   input->bytes = gn_copy(scratch, GN_KIND_DATA, whole.bytes, size);
   input->size = size;
   read_as(scratch, input, "text", read_cases);
   read_as(scratch, input, "vector", read_vectors);
   *input = whole;
}

static void read_every_way(gn_context *scratch, void *data)
{
   gn_raw_input *input = data;
   if (gn_is_spirv(input->bytes, input->size)) {
      read_as(scratch, input, "spirv", read_cases);
      return;
   }
   /* An empty line has nothing else to show, and a campaign seldom comes back to it. */
   if (input->size == 1 && input->bytes[0] == '\n')
      gn_check_refusals(scratch);
   read_as(scratch, input, "text", read_cases);
   read_as(scratch, input, "vector", read_vectors);
   read_as(scratch, input, "binary", read_binary);
   if (input->size > 0)
      read_beginning(scratch, input);
}

const gn_target gn_target_formats = {
   .name = "formats",
   .summary = "Raw bytes into every parser and decoder",
   .take_bytes = read_every_way,
};
