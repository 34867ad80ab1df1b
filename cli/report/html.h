/* Writing a page so that no text can become markup. */
#pragma once

#include <stdio.h>

#include "cli/system/message.h"

typedef struct {
   FILE *out;
   gn_context *scratch; /* for what is needed until the page is written */
} page;

/* The format is markup. It may hold %%, %u, %.Nf, and %s, whose text is always escaped. */
PRINTF_LIKE(2) void put(const page *doc, const char *format, ...);
/* A figure in a box, within an element of the class "tiles". */
void put_tile(const page *doc, const char *figure, const char *label);

/* For people, such as "1,234", "1.2 M", "3 h 20 min" and "2027-01-31 04:00 UTC". */
char *count_text(const page *doc, double count);
char *short_count_text(const page *doc, double count);
char *duration_text(const page *doc, double seconds);
char *date_text(const page *doc, int64_t seconds);

extern const char PAGE_STYLE[];
