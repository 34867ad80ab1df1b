#include "fuzz/case_text.h"

#include <inttypes.h>
#include <string.h>

#include "ir/formats/text.h"
#include "passes/own.h"

enum {
   WORDS_PER_LINE = 24,
   /* How many zeros at the end of a buffer may go unwritten. It keeps a case's size in proportion
    * to its text. */
   MAX_IMPLIED_WORDS = 16384,
};

static const struct {
   const char *keyword;
   size_t offset;
} record_fields[] = {
   {"note", offsetof(gn_record, note)},           {"target", offsetof(gn_record, target)},
   {"kind", offsetof(gn_record, kind)},           {"step", offsetof(gn_record, step)},
   {"signature", offsetof(gn_record, signature)}, {"sanitizer", offsetof(gn_record, sanitizer)},
   {"version", offsetof(gn_record, version)},
};

static const char **record_field(const gn_record *record, size_t field)
{
   return (const char **)((const char *)record + record_fields[field].offset);
}

/* ---- Printing ---- */

static void print_record(FILE *out, const gn_record *record)
{
   for (size_t field = 0; field < GN_COUNT_OF(record_fields); field++) {
      const char *value = *record_field(record, field);
      if (value) {
         fprintf(out, "%s ", record_fields[field].keyword);
         gn_print_string(out, value);
         fputc('\n', out);
      }
   }
}

static void print_schedule(FILE *out, const gn_schedule *schedule)
{
   fputs("schedule", out);
   gn_foreach(step, schedule) {
      fprintf(out, " %s", gn_step_name(step->number));
      if (step->option == GN_EVERY_ALLOCATION)
         fputs("=every", out);
      else if (step->option)
         fprintf(out, "=%" PRIu32, step->option);
   }
   fputc('\n', out);
}

/* The rest of a line that says whose words they are. */
static void print_words(FILE *out, gn_buffer buffer)
{
   uint32_t written = buffer.count;
   while (written > 0 && buffer.words[written - 1] == 0 &&
          buffer.count - written < MAX_IMPLIED_WORDS)
      written--;

   fprintf(out, " size %" PRIu32 ":", buffer.count);
   for (uint32_t i = 0; i < written; i++) {
      if (i > 0 && i % WORDS_PER_LINE == 0)
         fputs("\n   ", out);
      fprintf(out, buffer.words[i] <= UINT16_MAX ? " %" PRIu32 : " 0x%" PRIx32, buffer.words[i]);
   }
   fputc('\n', out);
}

static void print_input(FILE *out, const gn_memory *input, const gn_info *info)
{
   fputs("input\n", out);
   for (uint32_t buffer = 0; buffer < info->buffer_count; buffer++) {
      if (input->buffers[buffer].count > 0) {
         fprintf(out, "  buffer %" PRIu32, buffer);
         print_words(out, input->buffers[buffer]);
      }
   }
   if (input->uniforms.count > 0 && info->uniform_words > 0) {
      fputs("  uniforms", out);
      print_words(out, input->uniforms);
   }
}

void gn_print_case(FILE *out, const gn_case *fuzz_case, gn_context *scratch)
{
   fprintf(out, "gnarl %d\n", GN_TEXT_VERSION);
   print_record(out, &fuzz_case->record);
   print_schedule(out, &fuzz_case->schedule);
   gn_print_shader(out, fuzz_case->shader, scratch);
   gn_foreach(input, &fuzz_case->inputs)
      print_input(out, input, fuzz_case->shader->info);
   if (fuzz_case->awaits_default_inputs && fuzz_case->default_words)
      fprintf(out, "input default size %" PRIu32 "\n", fuzz_case->default_words);
   else if (fuzz_case->awaits_default_inputs)
      fputs("input default\n", out);
}

/* ---- Parsing ---- */

static bool comes_next(const gn_lexer *lexer, const char *keyword)
{
   gn_lexer ahead = *lexer;
   return gn_lex_take_keyword(&ahead, keyword);
}

static void parse_version(gn_lexer *lexer)
{
   gn_position position = gn_lex_position(lexer);
   uint64_t version = gn_lex_number(lexer, UINT32_MAX, "a format version");

   if (version != GN_TEXT_VERSION)
      gn_fail_input(lexer->scratch, position,
                    "format version %" PRIu64 " is %s; this gnarl reads version %d", version,
                    version > GN_TEXT_VERSION ? "too new" : "unknown", GN_TEXT_VERSION);
   gn_lex_end_line(lexer);
}

/* Returns false if the line is not one of the record's. */
static bool parse_record_line(gn_case *fuzz_case, gn_lexer *lexer)
{
   gn_position position = gn_lex_position(lexer);

   for (size_t field = 0; field < GN_COUNT_OF(record_fields); field++) {
      if (!gn_lex_take_keyword(lexer, record_fields[field].keyword))
         continue;
      const char **value = record_field(&fuzz_case->record, field);
      if (*value)
         gn_fail_input(fuzz_case, position, "a second '%s' line", record_fields[field].keyword);
      *value = gn_lex_string(lexer, fuzz_case, "a word, or text in quotes");
      gn_lex_end_line(lexer);
      return true;
   }
   return false;
}

static const char *advice_on_steps(const gn_record *record)
{
   bool own = record->target && strcmp(record->target, GN_OWN_PASS_TARGET) == 0;
   return own ? "; use the gnarl that gnarl-cc made with that pass" : "";
}

static void parse_schedule(gn_case *fuzz_case, gn_lexer *lexer)
{
   while (!gn_lex_at_line_end(lexer)) {
      gn_token name = gn_lex_word(lexer, "a step");
      gn_step step = {.number = gn_step_named(name.text, name.length)};

      if (step.number == GN_NONE)
         gn_fail_input(fuzz_case, name.position, "no step is called '%.*s'%s", GN_TOKEN_ARGS(name),
                       advice_on_steps(&fuzz_case->record));
      if (gn_lex_take(lexer, '=')) {
         uint32_t max = gn_step_max_option(step.number);
         if (max == 0)
            gn_fail_input(fuzz_case, name.position, "'%.*s' takes no option", GN_TOKEN_ARGS(name));
         bool every = gn_step_fails_allocation(step.number) && gn_lex_take_keyword(lexer, "every");
         step.option =
            every ? GN_EVERY_ALLOCATION : (uint32_t)gn_lex_number(lexer, max, "the step's option");
      }
      gn_push(fuzz_case, &fuzz_case->schedule, step);
   }
   gn_lex_end_line(lexer);
}

/* The lines ahead of the shader. */
static void parse_heading(gn_case *fuzz_case, gn_lexer *lexer)
{
   bool has_schedule = false;

   if (gn_lex_take_keyword(lexer, "gnarl"))
      parse_version(lexer);
   else if (!comes_next(lexer, "shader"))
      gn_lex_expected(lexer, "'gnarl' or 'shader'");

   while (!comes_next(lexer, "shader")) {
      gn_position position = gn_lex_position(lexer);
      if (gn_lex_take_keyword(lexer, "schedule")) {
         if (has_schedule)
            gn_fail_input(fuzz_case, position, "a second 'schedule' line");
         parse_schedule(fuzz_case, lexer);
         has_schedule = true;
      } else if (!parse_record_line(fuzz_case, lexer)) {
         gn_lex_expected(lexer, "'shader', 'schedule' or a line of a finding's record");
      }
   }
   if (!has_schedule)
      fuzz_case->schedule = gn_default_schedule(fuzz_case);
}

/* They go on over every line that begins with a digit. */
static gn_indices parse_words(gn_lexer *lexer, uint32_t size)
{
   gn_indices words = {0};

   do {
      while (!gn_lex_at_line_end(lexer)) {
         gn_position position = gn_lex_position(lexer);
         uint32_t word = (uint32_t)gn_lex_number(lexer, UINT32_MAX, "a 32-bit word");
         if (words.count == size)
            gn_fail_input(lexer->scratch, position, "more words than the size, %" PRIu32, size);
         gn_push(lexer->scratch, &words, word);
      }
      gn_lex_end_line(lexer);
   } while (!gn_lex_at_end(lexer) && *lexer->at >= '0' && *lexer->at <= '9');
   return words;
}

static gn_buffer parse_contents(gn_case *fuzz_case, gn_lexer *lexer)
{
   gn_lex_keyword(lexer, "size");
   gn_position position = gn_lex_position(lexer);
   uint32_t size = (uint32_t)gn_lex_number(lexer, UINT32_MAX, "a number of words");
   gn_lex_symbol(lexer, ':');
   gn_indices given = parse_words(lexer, size);
   if (size - given.count > MAX_IMPLIED_WORDS)
      gn_fail_input(fuzz_case, position, "the size may exceed the words given by at most %d",
                    MAX_IMPLIED_WORDS);

   gn_buffer contents = {gn_array(fuzz_case, uint32_t, size), size};
   for (uint32_t i = 0; i < given.count; i++)
      contents.words[i] = given.items[i];
   gn_free(given.items);
   return contents;
}

static gn_buffer *parse_buffer_number(gn_case *fuzz_case, gn_lexer *lexer)
{
   gn_position position = gn_lex_position(lexer);
   uint32_t number = (uint32_t)gn_lex_number(lexer, UINT32_MAX, "a buffer's number");

   if (number >= GN_MIN(fuzz_case->shader->info->buffer_count, GN_MAX_BUFFERS))
      gn_fail_input(fuzz_case, position, "the shader has no buffer %" PRIu32, number);
   if (gn_last(&fuzz_case->inputs).buffers[number].words)
      gn_fail_input(fuzz_case, position, "this input has buffer %" PRIu32 " twice", number);
   return &gn_last(&fuzz_case->inputs).buffers[number];
}

/* Returns false if the line is not one of an input's. */
static bool parse_input_line(gn_case *fuzz_case, gn_lexer *lexer)
{
   gn_position position = gn_lex_position(lexer);
   gn_buffer *place = &gn_last(&fuzz_case->inputs).uniforms;

   if (gn_lex_take_keyword(lexer, "buffer"))
      place = parse_buffer_number(fuzz_case, lexer);
   else if (!gn_lex_take_keyword(lexer, "uniforms"))
      return false;
   else if (place->words)
      gn_fail_input(fuzz_case, position, "this input has uniforms twice");
   else if (fuzz_case->shader->info->uniform_words == 0)
      gn_fail_input(fuzz_case, position, "the shader has no uniforms");
   *place = parse_contents(fuzz_case, lexer);
   return true;
}

static void parse_input(gn_case *fuzz_case, gn_lexer *lexer)
{
   bool is_default = gn_lex_take_keyword(lexer, "default");

   if (is_default && gn_lex_take_keyword(lexer, "size"))
      fuzz_case->default_words =
         (uint32_t)gn_lex_number(lexer, GN_MAX_DEFAULT_WORDS, "a number of words");
   gn_lex_end_line(lexer);
   if (is_default) {
      fuzz_case->awaits_default_inputs = true;
      return;
   }
   gn_case_add_input(fuzz_case);
   while (parse_input_line(fuzz_case, lexer))
      continue;
}

gn_case *gn_parse_case(void *owner, gn_lexer *lexer, gn_rules rules)
{
   gn_case *fuzz_case = gn_case_create(owner);

   parse_heading(fuzz_case, lexer);
   fuzz_case->shader = gn_parse_shader(fuzz_case, lexer, rules);
   while (gn_lex_take_keyword(lexer, "input"))
      parse_input(fuzz_case, lexer);
   /* A stray line must fail the case that it was meant for, and not just the next. */
   if (!gn_lex_at_end(lexer) && !comes_next(lexer, "gnarl") && !comes_next(lexer, "shader"))
      gn_lex_expected(lexer, "'input', or the next case");
   return fuzz_case;
}
