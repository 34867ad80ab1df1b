/* The part of the text format that is not code. Private to the printer and the parser. */
#pragma once

#include "ir/formats/lexer.h"
#include "ir/ir.h"

/* From the `shader` line up to the first function. */
void gn_print_heading(FILE *out, const gn_shader *shader);
gn_shader *gn_parse_heading(void *owner, gn_lexer *lexer);

/* The lines of a function ahead of its first block. */
void gn_print_declarations(FILE *out, const gn_function *function);
void gn_parse_declarations(gn_function *function, gn_lexer *lexer);

/* One number, or several in brackets. */
void gn_print_lanes(FILE *out, gn_type type, const gn_lanes *value);
gn_lanes gn_parse_lanes(gn_lexer *lexer, gn_type type);

gn_type gn_parse_type(gn_lexer *lexer);
/* A word such as r3 or buffer0, whose number must be below `count`. */
uint32_t gn_parse_reference(gn_lexer *lexer, gn_space space, uint32_t count);
