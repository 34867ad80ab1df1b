/* A shader written out and read back. `owner` gets the new one, and the old one is unchanged. */
#pragma once

#include <stdio.h>

#include "fuzz/case.h"

typedef struct {
   char *chars; /* terminated */
   size_t size;
} gn_text;

typedef void gn_printer(FILE *out, const void *subject, gn_context *scratch);

/* What `print` writes. The text is `owner`'s. */
gn_text gn_printed(void *owner, gn_printer *print, const void *subject);
gn_text gn_case_as_text(void *owner, const gn_case *fuzz_case);
/* Runs a task that parses printed text. If that calls the text bad input, this fails with the rule
 * "round-trip/unreadable". */
void gn_read_back(gn_context *scratch, gn_task *parse, void *data);

gn_shader *gn_through_text(void *owner, const gn_shader *shader, gn_context *scratch);
gn_shader *gn_through_binary(void *owner, const gn_shader *shader, gn_context *scratch);
