#include "fuzz/round_trip.h"

#include <stdlib.h>
#include <string.h>

#include "fuzz/case_text.h"
#include "ir/formats/binary.h"
#include "ir/formats/export.h"
#include "ir/formats/text.h"

size_t gn_first_difference(gn_span a, gn_span b)
{
   const char *x = a.bytes, *y = b.bytes;
   size_t place = 0;

   if (a.size == b.size && (a.size == 0 || memcmp(x, y, a.size) == 0))
      return GN_NO_DIFFERENCE;
   while (place < a.size && place < b.size && x[place] == y[place])
      place++;
   return place;
}

typedef struct {
   void *owner;
   gn_printer *print;
   const void *subject;
   FILE *stream;
   char *buffer; /* the stream's */
   gn_text text;
} printing;

static void print_and_copy(gn_context *scratch, void *data)
{
   printing *job = data;

   job->print(job->stream, job->subject, scratch);
   if (fflush(job->stream) != 0 || ferror(job->stream))
      gn_fail(scratch, GN_OUT_OF_MEMORY, "out of memory");
   job->text.chars = gn_copy_string(job->owner, GN_KIND_STRING, job->buffer, job->text.size);
}

gn_text gn_printed(void *owner, gn_printer *print, const void *subject)
{
   printing job = {.owner = owner, .print = print, .subject = subject};
   gn_error error;

   job.stream = open_memstream(&job.buffer, &job.text.size);
   if (!job.stream)
      gn_fail(owner, GN_OUT_OF_MEMORY, "out of memory");
   bool succeeded = gn_try(owner, print_and_copy, &job, &error);
   fclose(job.stream);
   free(job.buffer);
   if (!succeeded)
      gn_raise(owner, &error);
   return job.text;
}

void gn_print_dot(FILE *out, const void *shader, gn_context *scratch)
{
   gn_export(gn_exporter_create(scratch, &gn_export_dot, out), shader, scratch);
}

static void print_case(FILE *out, const void *fuzz_case, gn_context *scratch)
{
   gn_print_case(out, fuzz_case, scratch);
}

gn_text gn_case_as_text(void *owner, const gn_case *fuzz_case)
{
   return gn_printed(owner, print_case, fuzz_case);
}

void gn_read_back(gn_context *scratch, gn_task *parse, void *data)
{
   gn_error error;

   if (gn_try(scratch, parse, data, &error))
      return;
   if (error.failure == GN_BAD_INPUT)
      gn_fail_rule(scratch, "round-trip/unreadable", "the printed program, at %u:%u: %s",
                   error.position.line, error.position.column, error.message);
   gn_raise(scratch, &error);
}

typedef struct {
   void *owner;
   gn_span text;
   gn_shader *copy;
} text_trip;

static void print_shader(FILE *out, const void *shader, gn_context *scratch)
{
   gn_print_shader(out, shader, scratch);
}

static void parse_shader(gn_context *scratch, void *data)
{
   text_trip *trip = data;
   gn_lexer lexer = gn_lexer_start(scratch, trip->text.bytes, trip->text.size);

   trip->copy = gn_parse_shader(trip->owner, &lexer, GN_NO_RULES);
   if (!gn_lex_at_end(&lexer))
      gn_lex_expected(&lexer, "the end");
}

gn_span gn_shader_as_text(void *owner, const gn_shader *shader)
{
   gn_text text = gn_printed(owner, print_shader, shader);
   return (gn_span){text.chars, text.size};
}

gn_span gn_shader_as_bytes(void *owner, const gn_shader *shader)
{
   gn_bytes bytes = {0};

   gn_shader_encode(owner, &bytes, shader);
   return (gn_span){bytes.items, bytes.count};
}

gn_shader *gn_shader_from_text(void *owner, gn_span text, gn_context *scratch)
{
   text_trip trip = {.owner = owner, .text = text};

   gn_read_back(scratch, parse_shader, &trip);
   return trip.copy;
}
