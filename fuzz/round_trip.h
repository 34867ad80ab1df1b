/* Programs written out in memory, and read back. */
#pragma once

#include <stdio.h>

#include "fuzz/case.h"

typedef struct {
   char *chars; /* terminated */
   size_t size;
} gn_text;

typedef struct {
   const void *bytes;
   size_t size;
} gn_span;

#define GN_NO_DIFFERENCE SIZE_MAX
size_t gn_first_difference(gn_span a, gn_span b);

typedef void gn_printer(FILE *out, const void *subject, gn_context *scratch);

/* Of a shader. */
gn_printer gn_print_dot;

/* What `print` writes. The text is `owner`'s. */
gn_text gn_printed(void *owner, gn_printer *print, const void *subject);
gn_text gn_case_as_text(void *owner, const gn_case *fuzz_case);
/* Runs a task that parses printed text. If that calls the text bad input, this fails with the rule
 * "round-trip/unreadable". */
void gn_read_back(gn_context *scratch, gn_task *parse, void *data);

gn_span gn_shader_as_text(void *owner, const gn_shader *shader);
gn_span gn_shader_as_bytes(void *owner, const gn_shader *shader);
/* Of what gn_shader_as_text gave. It fails as gn_read_back does, and does not validate. */
gn_shader *gn_shader_from_text(void *owner, gn_span text, gn_context *scratch);
