/* What a program must compute once it is exported, whichever correct compiler it goes through.
 *
 * To test a compiler on a case: gn_expect, gn_write_whole_program, and then gn_check_printed on the
 * output of the executable (C, LLVM IR) or gn_check_imported on the module (SPIR-V).
 */
#pragma once

#include "fuzz/case.h"
#include "ir/formats/export.h"

/* It borrows the case. */
typedef struct {
   const gn_export_format *format;
   const gn_case *fuzz_case;
   gn_runs runs;         /* one for each input on which the format defines the result */
   const char *left_out; /* a literal: why some input has no run; NULL if all have one */
} gn_expectation;

/* For any valid case. With no run, nothing can be checked. The result owns its parts. */
gn_expectation *gn_expect(void *owner, const gn_export_format *format, const gn_case *fuzz_case);

/* Writes a file with only this program. In C and LLVM IR it has a `main`, which prints the memory
 * after each run and returns 0 if that is as expected, or else 1. A fitted case needs no -lm.
 * Fails as gn_export does. */
void gn_write_whole_program(FILE *out, const gn_expectation *expectation, gn_context *scratch);

/* The same for a file of many programs, which the caller ends with gn_export_main. */
void gn_export_expected(gn_exporter *exporter, const gn_expectation *expectation,
                        gn_context *scratch);

/* The checks need at least one run. They fail with GN_BROKEN_RULE. */

/* Judges all that the program printed: "outside/wrong-result" if some word differs, and
 * "outside/wrong-output" if the text is not a result at all. Its exit status is for the caller to
 * look at afterwards, and must be 0. */
void gn_check_printed(const gn_expectation *expectation, const char *text, size_t size,
                      gn_context *scratch);

/* Interprets a valid shader that was imported from SPIR-V, having given it the case's workgroups,
 * which a module does not hold. "outside/wrong-result" if it leaves other words, strays or runs far
 * longer than the original. */
void gn_check_imported(const gn_expectation *expectation, gn_shader *imported, gn_context *scratch);

/* For a module that runs elsewhere: the binding of a run's area, and the check of the words that it
 * is left with. */
uint32_t gn_binding_of(const gn_expectation *expectation, uint32_t area);
void gn_check_area(const gn_expectation *expectation, const gn_run *run, const gn_area *area,
                   const uint32_t *words);
