/* Someone else's compiler, as a shell command, and one case's way through it. See docs/checking.md.
 */
#pragma once

#include <argp.h>

#include "cli/triage/reduction.h"
#include "ir/formats/export.h"

typedef struct {
   /* From the options. */
   const gn_export_format *format; /* NULL if there is no such compiler */
   const char *command, *lli;
   bool structured; /* it gets each program structurized */

   /* Set by prepare_compiler. */
   double seconds;       /* the time limit of the command, and of what it makes */
   uint64_t megabytes;   /* likewise */
   double ample_seconds; /* for a small program */
   const char *folder;   /* for {in} and {out}; it goes when this process ends */
   const char *target;   /* for a reproducer to record */
} outside_compiler;

/* ---- setup.c ---- */

/* Parses --via, --with, --structured and --lli into the outside_compiler that is its input. */
extern const struct argp compiler_parser;

/* Dies unless the compiler gets a trivial program right. */
void prepare_compiler(void *owner, outside_compiler *compiler, run_limits limits);
/* The words of a command line, from "check" on, that run a file through it. */
strings checking_words(void *owner, const outside_compiler *compiler);
/* With all but `watch` and `deadline`. It borrows the compiler. */
reduction_request reduction_with(outside_compiler *compiler);

/* ---- compiler.c ---- */

/* How the signatures of its findings end, so that two compilers can share a state folder. */
char *compiler_mark(void *owner, const outside_compiler *compiler);

/* The verdict is GN_REFUSED if the format cannot express the case or define its result, or if the
 * compiler's output is valid but beyond what can be read. The output is all that was printed. */
trial *try_compiler(void *owner, const outside_compiler *compiler, const gn_case *fuzz_case,
                    double seconds);
/* The same for a case in a file. `compiler` is an outside_compiler. */
judge try_compiler_on_file;
