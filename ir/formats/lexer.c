#include "ir/formats/lexer.h"

#include <string.h>

#include "ir/memory/vector.h"

static bool is_blank(char c)
{
   return c == ' ' || c == '\t';
}

static bool is_newline(char c)
{
   return c == '\n' || c == '\r';
}

static char lower(char c)
{
   return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

/* Not isalnum, whose answer depends on the locale. */
static bool is_word_character(char c)
{
   return (lower(c) >= 'a' && lower(c) <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '.' ||
          c == '-';
}

/* 16 if it is no digit. */
static unsigned digit_value(char c)
{
   return c >= '0' && c <= '9'                 ? (unsigned)(c - '0')
          : lower(c) >= 'a' && lower(c) <= 'f' ? (unsigned)(lower(c) - 'a' + 10)
                                               : 16;
}

static void move_to(gn_lexer *lexer, const char *at)
{
   while (at < lexer->end && is_blank(*at))
      at++;
   if (at < lexer->end && *at == '#') {
      while (at < lexer->end && !is_newline(*at))
         at++;
   }
   lexer->at = at;
}

static bool starts_with(const gn_lexer *lexer, const char *at, const char *bytes)
{
   size_t length = strlen(bytes);
   return (size_t)(lexer->end - at) >= length && memcmp(at, bytes, length) == 0;
}

/* Any line may have a byte-order mark, since files get concatenated. */
static void start_line(gn_lexer *lexer, const char *at)
{
   static const char mark[] = "\xef\xbb\xbf";
   lexer->line++;
   lexer->line_start = starts_with(lexer, at, mark) ? at + strlen(mark) : at;
   move_to(lexer, lexer->line_start);
}

static void skip_empty_lines(gn_lexer *lexer)
{
   while (lexer->at < lexer->end && is_newline(*lexer->at))
      start_line(lexer, lexer->at + (starts_with(lexer, lexer->at, "\r\n") ? 2 : 1));
}

gn_lexer gn_lexer_start(gn_context *scratch, const char *text, size_t size)
{
   text = size ? text : "";
   gn_lexer lexer = {.scratch = scratch, .end = text + size};
   if (starts_with(&lexer, text, "\xff\xfe") || starts_with(&lexer, text, "\xfe\xff"))
      gn_fail_input(scratch, (gn_position){1, 1}, "the file is in UTF-16; save it as UTF-8");
   start_line(&lexer, text);
   skip_empty_lines(&lexer);
   return lexer;
}

gn_position gn_lex_position(const gn_lexer *lexer)
{
   return (gn_position){lexer->line, (uint32_t)(lexer->at - lexer->line_start) + 1};
}

bool gn_lex_at_end(const gn_lexer *lexer)
{
   return lexer->at == lexer->end;
}

bool gn_lex_at_line_end(const gn_lexer *lexer)
{
   return gn_lex_at_end(lexer) || is_newline(*lexer->at);
}

void gn_lex_end_line(gn_lexer *lexer)
{
   if (!gn_lex_at_line_end(lexer))
      gn_lex_expected(lexer, "the end of the line");
   skip_empty_lines(lexer);
}

/* Empty if no word comes next. */
static gn_token peek_word(const gn_lexer *lexer)
{
   const char *end = lexer->at;
   while (end < lexer->end && is_word_character(*end))
      end++;
   return (gn_token){lexer->at, (size_t)(end - lexer->at), gn_lex_position(lexer)};
}

void gn_lex_expected(const gn_lexer *lexer, const char *what)
{
   gn_token found = peek_word(lexer);
   if (gn_lex_at_line_end(lexer))
      gn_fail_input(lexer->scratch, found.position, "expected %s, found the end of the %s", what,
                    gn_lex_at_end(lexer) ? "file" : "line");
   unsigned char first = (unsigned char)*lexer->at;
   if (first < ' ' || first > '~')
      gn_fail_input(lexer->scratch, found.position, "expected %s, found the byte 0x%02x", what,
                    first);
   found.length = GN_MAX(found.length, 1);
   gn_fail_input(lexer->scratch, found.position, "expected %s, found '%.*s'", what,
                 GN_TOKEN_ARGS(found));
}

bool gn_lex_take(gn_lexer *lexer, char symbol)
{
   if (gn_lex_at_end(lexer) || *lexer->at != symbol)
      return false;
   move_to(lexer, lexer->at + 1);
   return true;
}

bool gn_lex_take_keyword(gn_lexer *lexer, const char *keyword)
{
   const char *at = lexer->at;
   for (; *keyword; keyword++, at++) {
      if (at == lexer->end || lower(*at) != *keyword)
         return false;
   }
   if (at < lexer->end && is_word_character(*at))
      return false;
   move_to(lexer, at);
   return true;
}

void gn_lex_symbol(gn_lexer *lexer, char symbol)
{
   if (!gn_lex_take(lexer, symbol))
      gn_lex_expected(lexer, (char[]){'\'', symbol, '\'', '\0'});
}

void gn_lex_keyword(gn_lexer *lexer, const char *keyword)
{
   if (!gn_lex_take_keyword(lexer, keyword)) {
      char quoted[64];
      snprintf(quoted, sizeof(quoted), "'%s'", keyword);
      gn_lex_expected(lexer, quoted);
   }
}

gn_token gn_lex_word(gn_lexer *lexer, const char *what)
{
   gn_token word = peek_word(lexer);
   if (word.length == 0)
      gn_lex_expected(lexer, what);
   move_to(lexer, word.text + word.length);
   return word;
}

static uint64_t read_digits(gn_lexer *lexer, size_t skipped, unsigned base, uint64_t max,
                            const char *what)
{
   gn_token word = peek_word(lexer);
   if (word.length <= skipped)
      gn_lex_expected(lexer, what);
   uint64_t value = 0;
   bool too_large = false;
   for (size_t i = skipped; i < word.length; i++) {
      unsigned digit = digit_value(word.text[i]);
      if (digit >= base)
         gn_lex_expected(lexer, what);
      too_large |= __builtin_mul_overflow(value, base, &value);
      too_large |= __builtin_add_overflow(value, digit, &value);
   }
   if (too_large || value > max)
      gn_fail_input(lexer->scratch, word.position,
                    base == 16 ? "%.*s is too large for %s: the limit is 0x%llx"
                               : "%.*s is too large for %s: the limit is %llu",
                    GN_TOKEN_ARGS(word), what, (unsigned long long)max);
   move_to(lexer, word.text + word.length);
   return value;
}

uint64_t gn_lex_number(gn_lexer *lexer, uint64_t max, const char *what)
{
   bool hex = starts_with(lexer, lexer->at, "0x") || starts_with(lexer, lexer->at, "0X");
   return read_digits(lexer, hex ? 2 : 0, hex ? 16 : 10, max, what);
}

uint64_t gn_lex_hex(gn_lexer *lexer, uint64_t max, const char *what)
{
   return read_digits(lexer, 0, 16, max, what);
}

gn_token gn_lex_rest_of_line(gn_lexer *lexer)
{
   gn_token rest = {lexer->at, 0, gn_lex_position(lexer)};
   while (!gn_lex_at_line_end(lexer)) {
      rest.length = (size_t)(lexer->at + 1 - rest.text);
      move_to(lexer, lexer->at + 1);
   }
   return rest;
}

static char read_quoted_character(gn_lexer *lexer)
{
   const char *at = lexer->at;
   if (gn_lex_at_line_end(lexer) || *at == '\0')
      gn_lex_expected(lexer, "a closing quote");
   if (*at != '\\')
      return *lexer->at++;
   if (lexer->end - at < 4 || lower(at[1]) != 'x' ||
       (digit_value(at[2]) | digit_value(at[3])) > 15 || (at[2] == '0' && at[3] == '0'))
      gn_fail_input(lexer->scratch, gn_lex_position(lexer), "an escape is \\x01 to \\xff");
   lexer->at += 4;
   return (char)(16 * digit_value(at[2]) + digit_value(at[3]));
}

char *gn_lex_string(gn_lexer *lexer, void *owner, const char *what)
{
   if (!starts_with(lexer, lexer->at, "\"")) {
      gn_token word = gn_lex_word(lexer, what);
      return gn_copy_string(owner, GN_KIND_STRING, word.text, word.length);
   }
   GN_VECTOR(char) text = {0};
   for (lexer->at++; !starts_with(lexer, lexer->at, "\"");)
      gn_push(lexer->scratch, &text, read_quoted_character(lexer));
   move_to(lexer, lexer->at + 1);
   char *string = gn_copy_string(owner, GN_KIND_STRING, text.items, text.count);
   gn_free(text.items);
   return string;
}

void gn_print_string(FILE *out, const char *text)
{
   const char *at = text;
   while (is_word_character(*at))
      at++;
   if (at > text && !*at) {
      fputs_unlocked(text, out);
      return;
   }
   fputc('"', out);
   for (at = text; *at; at++) {
      if (*at < ' ' || *at > '~' || *at == '"' || *at == '\\')
         fprintf(out, "\\x%02x", (unsigned char)*at);
      else
         fputc(*at, out);
   }
   fputc('"', out);
}
