#include "fuzz/round_trip.h"

#include <stdlib.h>

#include "ir/formats/binary.h"
#include "ir/formats/text.h"

typedef struct {
   void *owner;
   const gn_shader *shader;
   FILE *stream;
   char *text;
   size_t size;
   gn_shader *copy;
} text_trip;

static void print_and_parse(gn_context *scratch, void *data)
{
   text_trip *trip = data;

   gn_print_shader(trip->stream, trip->shader, scratch);
   if (fflush(trip->stream) != 0 || ferror(trip->stream))
      gn_fail(scratch, GN_OUT_OF_MEMORY, "out of memory");

   gn_lexer lexer = gn_lexer_start(scratch, trip->text, trip->size);
   trip->copy = gn_parse_shader(trip->owner, &lexer, false);
   if (!gn_lex_at_end(&lexer))
      gn_lex_expected(&lexer, "the end");
}

gn_shader *gn_through_text(void *owner, const gn_shader *shader, gn_context *scratch)
{
   text_trip trip = {.owner = owner, .shader = shader};
   gn_error error;

   trip.stream = open_memstream(&trip.text, &trip.size);
   if (!trip.stream)
      gn_fail(scratch, GN_OUT_OF_MEMORY, "out of memory");
   bool succeeded = gn_try(scratch, print_and_parse, &trip, &error);
   fclose(trip.stream);
   free(trip.text);

   if (succeeded)
      return trip.copy;
   if (error.failure == GN_BAD_INPUT)
      gn_fail_rule(scratch, "round-trip/unreadable", "the printed program, at %u:%u: %s",
                   error.position.line, error.position.column, error.message);
   gn_raise(scratch, &error);
}

gn_shader *gn_through_binary(void *owner, const gn_shader *shader, gn_context *scratch)
{
   gn_bytes bytes = {0};

   gn_shader_encode(scratch, &bytes, shader);
   return gn_shader_decode(owner, bytes.items, bytes.count);
}
