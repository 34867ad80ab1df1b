/* Exit statuses, and what is said on stderr. */
#pragma once

#include "ir/memory/error.h"

enum {
   STATUS_CLEAN,
   STATUS_FINDINGS, /* or failed cases */
   STATUS_TROUBLE,  /* bad usage, unreadable input or a broken set-up */
};

#define PRINTF_LIKE(index) __attribute__((format(printf, index, index + 1)))

/* Prints "gnarl: ..." as a line. */
PRINTF_LIKE(1) void note(const char *format, ...);
/* The same, and exits with STATUS_TROUBLE. */
PRINTF_LIKE(1) _Noreturn void die(const char *format, ...);
/* Dies with "cannot ACTION PATH: " and errno's text. */
_Noreturn void die_of_errno(const char *action, const char *path);

/* A line of progress that each call rewrites, and any message clears. Only a terminal has one. */
bool has_live_line(void);
void show_live_line(const char *text);
void clear_live_line(void);

/* Prints a failure of the library, as "PLACE:LINE:COLUMN: cause" if it has a position.
 * Returns the exit status that it calls for. */
int report_error(const char *place, const gn_error *error);

PRINTF_LIKE(2) char *text_of(void *owner, const char *format, ...);
/* `text` as one word for a shell. */
char *shell_word(void *owner, const char *text);
/* With each control character but tabs and line ends as \xNN, so that none acts on a terminal. */
char *without_controls(void *owner, const char *text);
/* For "%s" after a noun. */
const char *plural(uint64_t count);
