/* A shader as text, from its `shader` line to the end of its last function. See docs/ir.md. */
#pragma once

#include "ir/formats/lexer.h"
#include "ir/validate.h"

/* Blocks and values are numbered in order, so equal programs print alike. */
void gn_print_shader(FILE *out, const gn_shader *shader, gn_context *scratch);

/* Reads one shader and leaves the lexer on the line after it. A program that breaks one of the
 * validator's `rules` is bad input at the line to blame. */
gn_shader *gn_parse_shader(void *owner, gn_lexer *lexer, gn_rules rules);
