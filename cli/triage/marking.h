/* Marks where two listings of a program differ. */
#pragma once

#include "cli/system/files.h"

/* Without their ends. */
strings split_lines(void *owner, const char *text);

typedef struct {
   strings lines;
   char *marks; /* for each: a space, or what is to stand ahead of it */
} listing;

listing unmarked_listing(void *owner, const char *text);
/* Marks the lines that only one has, with '-' and '+'. Values and blocks that merely have other
 * numbers make no difference. */
void mark_changes(listing *before, listing *after, gn_context *scratch);
/* Marks an instruction with '>'. */
void mark_place(listing *program, uint32_t function, uint32_t block, uint32_t position);
char *marked_text(void *owner, const listing *program);
