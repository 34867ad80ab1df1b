/* Reads and writes test vectors. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "backend/machine/vector.h"
#include "ir/formats/lexer.h"

/* The header's lines of numbers. */
typedef struct {
   const char *keyword;
   size_t offset; /* in gn_program */
   unsigned count;
   uint32_t min, max;
} header_line;

static const header_line header_lines[] = {
   {"first_tag", offsetof(gn_program, first_tag), 1, 0, 0xF},
   {"work_regs", offsetof(gn_program, work_registers), 1, 0, GN_MAX_WORK_REGISTERS},
   {"uniform_regs", offsetof(gn_program, uniform_registers), 1, 0, GN_MAX_UNIFORM_REGISTERS},
   {"tls_size", offsetof(gn_program, tls_size), 1, 0, UINT32_MAX},
   {"shared_size", offsetof(gn_program, shared_size), 1, 0, UINT32_MAX},
   {"local_size", offsetof(gn_program, local_size), 3, 1, UINT32_MAX},
   {"groups", offsetof(gn_program, groups), 3, 1, UINT32_MAX},
};

enum {
   WORD_BYTES = sizeof(uint32_t),
   MAX_CODE_BYTES = 1 << 30,
};

/* What a case's uniforms hold until a line sets them. */
#define UNSET_UNIFORM 0xD5

void gn_write_vector(FILE *out, const char *name, const char *remarks, const gn_program *program)
{
   fputs("name ", out);
   gn_print_string(out, name);
   fprintf(out, "\n%s", remarks);
   for (size_t i = 0; i < GN_COUNT_OF(header_lines); i++) {
      const uint32_t *numbers = (const uint32_t *)program + header_lines[i].offset / WORD_BYTES;
      fputs(header_lines[i].keyword, out);
      for (unsigned j = 0; j < header_lines[i].count; j++)
         fprintf(out, " %x", numbers[j]);
      fputc('\n', out);
   }

   for (uint32_t at = 0; at + GN_QUADWORD <= program->size; at += GN_QUADWORD) {
      uint64_t halves[2];
      memcpy(halves, program->code + at, GN_QUADWORD);
      fprintf(out, "code %016" PRIx64 "%016" PRIx64 "\n", __builtin_bswap64(halves[0]),
              __builtin_bswap64(halves[1]));
   }
}

/* Neighbours share a line. With no keyword, the words are those of uniform buffers. */
static void write_words(FILE *out, const char *keyword, const gn_vector_words *words)
{
   for (uint32_t i = 0; i < words->count; fputc('\n', out)) {
      const gn_vector_word *first = &words->items[i];
      if (keyword)
         fprintf(out, "%s %" PRIx64, first->near ? "near" : keyword, first->address);
      else
         fprintf(out, "ubo %x %x", (uint32_t)(first->address >> 32), (uint32_t)first->address);
      for (size_t n = 0; n < GN_LANES && i < words->count && first[n].near == first->near &&
                         first[n].address == first->address + n * WORD_BYTES;
           n++, i++)
         fprintf(out, " %08x", first[n].word);
   }
}

void gn_write_vector_case(FILE *out, const gn_program *program, const gn_vector_case *test)
{
   fprintf(out, "case %x\n", test->number);
   for (uint32_t i = 0; i < program->uniform_registers; i++) {
      const uint32_t *words = test->uniforms[i].words;
      fprintf(out, "uniform %x %08x %08x %08x %08x\n", i, words[0], words[1], words[2], words[3]);
   }
   write_words(out, NULL, &test->uniform_buffers);
   write_words(out, "mem", &test->memory);
   write_words(out, "expect", &test->expected);
   fputs("end\n", out);
}

static bool comes_next(const gn_lexer *lexer, const char *keyword)
{
   gn_lexer ahead = *lexer;
   return gn_lex_take_keyword(&ahead, keyword);
}

/* Takes the line if it comes next. */
static bool take_numbers(gn_lexer *lexer, const header_line *line, uint32_t *numbers, bool *seen)
{
   gn_position position = gn_lex_position(lexer);
   if (!gn_lex_take_keyword(lexer, line->keyword))
      return false;
   if (*seen)
      gn_fail_input(lexer->scratch, position, "a second `%s` line", line->keyword);
   *seen = true;
   for (unsigned i = 0; i < line->count; i++) {
      position = gn_lex_position(lexer);
      numbers[i] = (uint32_t)gn_lex_hex(lexer, line->max, "a hexadecimal number");
      if (numbers[i] < line->min)
         gn_fail_input(lexer->scratch, position, "`%s` must be at least %u", line->keyword,
                       line->min);
   }
   return true;
}

static int hex_digit(char character)
{
   return isdigit(character) ? character - '0' : tolower(character) - 'a' + 10;
}

static void read_code(gn_lexer *lexer, gn_test_vector *vector)
{
   gn_token token = gn_lex_word(lexer, "32 hexadecimal digits");
   bool valid = token.length == (size_t)2 * GN_QUADWORD;
   for (size_t i = 0; i < token.length; i++)
      valid = valid && isxdigit((unsigned char)token.text[i]);
   if (!valid)
      gn_fail_input(vector->program, token.position, "expected 32 hexadecimal digits, found `%.*s`",
                    GN_TOKEN_ARGS(token));

   size_t size = vector->program->size;
   if (size == MAX_CODE_BYTES)
      gn_fail_input(vector->program, token.position, "the code is over the limit of %d MiB",
                    MAX_CODE_BYTES >> 20);
   if (sizeof(gn_program) + size == gn_size_of(vector->program))
      vector->program = gn_resize(vector->program, sizeof(gn_program) + 2 * size + GN_QUADWORD);
   for (size_t i = 0; i < GN_QUADWORD; i++)
      vector->program->code[size + i] =
         hex_digit(token.text[2 * i]) << 4 | hex_digit(token.text[2 * i + 1]);
   vector->program->size += GN_QUADWORD;
}

static void read_header_line(gn_lexer *lexer, gn_test_vector *vector, bool *seen)
{
   if (gn_lex_take_keyword(lexer, "code")) {
      read_code(lexer, vector);
      return;
   }
   if (gn_lex_take_keyword(lexer, "desc") || gn_lex_take_keyword(lexer, "origin") ||
       gn_lex_take_keyword(lexer, "needs")) {
      gn_lex_rest_of_line(lexer);
      return;
   }
   for (size_t i = 0; i < GN_COUNT_OF(header_lines); i++) {
      uint32_t *numbers = (uint32_t *)vector->program + header_lines[i].offset / WORD_BYTES;
      if (take_numbers(lexer, &header_lines[i], numbers, &seen[i]))
         return;
   }
   gn_lex_expected(lexer, "a line of a vector's header, or `case`");
}

static void read_header(gn_lexer *lexer, void *owner, gn_test_vector *vector)
{
   gn_position start = gn_lex_position(lexer);
   gn_lex_keyword(lexer, "name");
   vector->name = gn_lex_string(lexer, owner, "the vector's name");
   gn_lex_end_line(lexer);

   bool seen[GN_COUNT_OF(header_lines)] = {0};
   vector->program = gn_alloc(owner, GN_KIND_PROGRAM, sizeof(gn_program));
   while (!gn_lex_at_end(lexer) && !comes_next(lexer, "case") && !comes_next(lexer, "name")) {
      read_header_line(lexer, vector, seen);
      gn_lex_end_line(lexer);
   }
   vector->program = gn_resize(vector->program, sizeof(gn_program) + vector->program->size);
   for (size_t i = 0; i < GN_COUNT_OF(header_lines); i++) {
      if (!seen[i])
         gn_fail_input(owner, start, "the vector has no `%s` line", header_lines[i].keyword);
   }
}

static void read_uniform(gn_lexer *lexer, gn_vector_case *test, unsigned *seen)
{
   gn_position position = gn_lex_position(lexer);
   unsigned number = gn_lex_hex(lexer, GN_MAX_UNIFORM_REGISTERS - 1, "a uniform's number");
   if (*seen >> number & 1)
      gn_fail_input(lexer->scratch, position, "uniform %x is given twice", number);
   *seen |= 1U << number;
   for (unsigned lane = 0; lane < GN_LANES; lane++)
      test->uniforms[number].words[lane] = gn_lex_hex(lexer, UINT32_MAX, "a hexadecimal word");
}

/* An address of at most `last`, counted from `origin`, and the words there. */
static void read_words(gn_lexer *lexer, void *owner, gn_vector_words *words, uint64_t origin,
                       uint64_t last, bool near)
{
   uint64_t address = origin + gn_lex_hex(lexer, last - GN_QUADWORD, "a hexadecimal address");
   unsigned count = 0;
   do {
      gn_position position = gn_lex_position(lexer);
      uint32_t word = gn_lex_hex(lexer, UINT32_MAX, "a hexadecimal word");
      gn_push(owner, words, (gn_vector_word){address, word, near, position});
      address += WORD_BYTES;
   } while (++count < GN_LANES && !gn_lex_at_line_end(lexer));
}

static int compare_words(const void *left, const void *right)
{
   const gn_vector_word *a = left, *b = right;
   if (a->address != b->address)
      return a->address < b->address ? -1 : 1;
   return (a->position.line > b->position.line) - (a->position.line < b->position.line);
}

static void sort_words(void *owner, gn_vector_words *words)
{
   if (words->count > 1)
      qsort(words->items, words->count, sizeof(gn_vector_word), compare_words);
   for (uint32_t i = 1; i < words->count; i++) {
      const gn_vector_word *word = &words->items[i];
      if (word->address - word[-1].address < WORD_BYTES)
         gn_fail_input(owner, word->position, "this word overlaps one on line %u",
                       word[-1].position.line);
   }
}

static void check_expectations(void *owner, const gn_vector_case *test)
{
   uint32_t at = 0;
   gn_foreach(word, &test->expected) {
      while (at < test->memory.count && test->memory.items[at].address < word->address)
         at++;
      if (at == test->memory.count || test->memory.items[at].address != word->address)
         gn_fail_input(owner, word->position, "no `mem` line has a word at %" PRIx64,
                       word->address);
   }
}

static void read_case_line(gn_lexer *lexer, void *owner, gn_vector_case *test, unsigned *uniforms)
{
   if (gn_lex_take_keyword(lexer, "uniform")) {
      read_uniform(lexer, test, uniforms);
   } else if (gn_lex_take_keyword(lexer, "ubo")) {
      uint8_t buffer = gn_lex_hex(lexer, UINT8_MAX, "a uniform buffer's number");
      read_words(lexer, owner, &test->uniform_buffers, gn_ubo_address(buffer, 0), UINT32_MAX,
                 false);
   } else if (gn_lex_take_keyword(lexer, "mem")) {
      read_words(lexer, owner, &test->memory, 0, UINT64_MAX, false);
   } else if (gn_lex_take_keyword(lexer, "expect")) {
      read_words(lexer, owner, &test->expected, 0, UINT64_MAX, false);
   } else if (gn_lex_take_keyword(lexer, "near")) {
      read_words(lexer, owner, &test->expected, 0, UINT64_MAX, true);
   } else {
      gn_lex_expected(lexer, "`uniform`, `ubo`, `mem`, `expect`, `near` or `end`");
   }
}

static void read_case(gn_lexer *lexer, void *owner, gn_vector_case *test)
{
   gn_position start = gn_lex_position(lexer);
   gn_lex_keyword(lexer, "case");
   test->number = gn_lex_hex(lexer, UINT32_MAX, "the case's number");
   gn_lex_end_line(lexer);

   unsigned uniforms = 0;
   memset(test->uniforms, UNSET_UNIFORM, sizeof(test->uniforms));
   while (!gn_lex_take_keyword(lexer, "end")) {
      read_case_line(lexer, owner, test, &uniforms);
      gn_lex_end_line(lexer);
   }
   gn_lex_end_line(lexer);

   sort_words(owner, &test->uniform_buffers);
   sort_words(owner, &test->memory);
   sort_words(owner, &test->expected);
   check_expectations(owner, test);
   if (test->memory.count == 0)
      gn_fail_input(owner, start, "the case has no `mem` line, so it would check nothing");
}

gn_test_vectors *gn_read_vectors(void *owner, const char *text, size_t size)
{
   gn_test_vectors *vectors = gn_new(owner, gn_test_vectors);
   gn_context *scratch = gn_context_create(vectors);
   gn_lexer lexer = gn_lexer_start(scratch, text, size);
   do {
      gn_push(vectors, vectors, (gn_test_vector){0});
      gn_test_vector *vector = &gn_last(vectors);
      read_header(&lexer, vectors, vector);
      while (!gn_lex_at_end(&lexer) && !comes_next(&lexer, "name")) {
         gn_push(vectors, &vector->cases, (gn_vector_case){0});
         read_case(&lexer, vectors, &gn_last(&vector->cases));
      }
   } while (!gn_lex_at_end(&lexer));
   gn_free(scratch);
   return vectors;
}
