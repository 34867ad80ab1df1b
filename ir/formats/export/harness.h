/* What makes an exported file a whole program, which runs its functions and checks them.
 *
 * After each run it prints a line for each area, as gn_print_label begins it, with a space and a
 * hexadecimal number for each word, and " (wrong)" if any is not the expected one.
 *
 * It has no arithmetic, `if` or conditional branch. A compiler that gets one of those wrong can
 * then still be tested.
 */
#pragma once

#include "ir/formats/export.h"

struct gn_harness {
   const char *support; /* once in a file, ahead of the first run */
   /* Runs are numbered from 0 in a file. */
   void (*write_run)(FILE *out, const char *symbol, const gn_run *run, uint32_t number);
   void (*write_main)(FILE *out, uint32_t run_count);
};

extern const gn_harness gn_harness_c, gn_harness_llvm;

void gn_print_label(FILE *out, const char *symbol, const gn_run *run, const gn_area *area);
/* Each word in hexadecimal. `separator` goes between two, and `prefix` ahead of each. */
void gn_print_words(FILE *out, const uint32_t *words, uint32_t count, const char *prefix,
                    const char *separator);
