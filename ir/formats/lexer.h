/* Splits the line-based formats into words, and reports errors with their position.
 *
 * A byte-order mark, CRLF, tabs, blank lines, `#` comments and a missing last newline make no
 * difference, and keywords match in either case. Every failure is a GN_BAD_INPUT.
 */
#pragma once

#include <stdio.h>

#include "ir/memory/error.h"

typedef struct {
   const char *text; /* not terminated */
   size_t length;
   gn_position position;
} gn_token;

/* For printf: "%.*s" */
#define GN_TOKEN_ARGS(token) (int)((token).length < 60 ? (token).length : 60), (token).text

/* A plain value: copy it to look ahead. `at` is always on a token or at the end of a line. */
typedef struct {
   gn_context *scratch;
   const char *at, *end, *line_start;
   uint32_t line;
} gn_lexer;

/* Starts at the first token of `text`, which must outlive the lexer. */
gn_lexer gn_lexer_start(gn_context *scratch, const char *text, size_t size);

gn_position gn_lex_position(const gn_lexer *lexer);
bool gn_lex_at_end(const gn_lexer *lexer);
bool gn_lex_at_line_end(const gn_lexer *lexer);
/* Requires the end of a line, and moves to the next token. */
void gn_lex_end_line(gn_lexer *lexer);

/* Fails with "expected WHAT, found ...". */
__attribute__((noreturn)) void gn_lex_expected(const gn_lexer *lexer, const char *what);

/* These take a symbol or a keyword if it comes next. */
bool gn_lex_take(gn_lexer *lexer, char symbol);
bool gn_lex_take_keyword(gn_lexer *lexer, const char *keyword);

/* These require it. `what` is for the message. */
void gn_lex_symbol(gn_lexer *lexer, char symbol);
void gn_lex_keyword(gn_lexer *lexer, const char *keyword);
/* Letters, digits, `_`, `.` and `-`. */
gn_token gn_lex_word(gn_lexer *lexer, const char *what);
/* Decimal, or hexadecimal after 0x. */
uint64_t gn_lex_number(gn_lexer *lexer, uint64_t max, const char *what);
/* Hexadecimal with no prefix. */
uint64_t gn_lex_hex(gn_lexer *lexer, uint64_t max, const char *what);
/* Everything up to a comment or the end of the line, less trailing blanks. It may be empty. */
gn_token gn_lex_rest_of_line(gn_lexer *lexer);
/* A word, or text in double quotes with \xNN escapes. The result is terminated, and `owner`'s. */
char *gn_lex_string(gn_lexer *lexer, void *owner, const char *what);

/* Writes `text` so that gn_lex_string reads it back. */
void gn_print_string(FILE *out, const char *text);
