/* Makes a failing input small. docs/triage.md says how.
 *
 * The reducer runs nothing itself: a test says whether each candidate still fails in the same way.
 * The last candidate of which it said so is always the best so far.
 */
#pragma once

#include "fuzz/round_trip.h"

typedef enum {
   GN_FAILS_ALIKE,
   GN_DIFFERS,
   GN_STOP_REDUCING, /* the test is not asked again */
} gn_answer;

/* A candidate is valid, has an input and no record, and lasts only for the call. It may leave its
 * buffers or never end. `text` is how it prints. */
typedef gn_answer gn_case_test(const gn_case *candidate, gn_text text, void *data);
typedef gn_answer gn_bytes_test(gn_span candidate, void *data);

/* These return when no edit helps, or the test says to stop. The case must have an input. */
void gn_reduce_case(const gn_case *failing, gn_case_test *test, void *data, gn_context *scratch);
void gn_reduce_bytes(gn_span failing, gn_bytes_test *test, void *data, gn_context *scratch);
