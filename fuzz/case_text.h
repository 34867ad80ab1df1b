/* A case as the text that people read, write and commit. docs/oracles.md gives the format. */
#pragma once

#include "fuzz/case.h"
#include "ir/formats/text.h"

#define GN_TEXT_VERSION 1

/* Cases printed one after another make a valid file. */
void gn_print_case(FILE *out, const gn_case *fuzz_case, gn_context *scratch);

/* Reads one case, and leaves the lexer at the next or at the end. A case that states no schedule
 * gets the default one; one that states no input has none. `rules` is as for gn_parse_shader. */
gn_case *gn_parse_case(void *owner, gn_lexer *lexer, gn_rules rules);
