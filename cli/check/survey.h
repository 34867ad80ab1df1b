/* Tests a compiler on generated programs, and files what it gets wrong. */
#pragma once

#include "cli/check/compiler.h"

typedef struct {
   outside_compiler *compiler; /* prepared */
   const char *state;
   uint64_t seed, count, most_findings;
   uint32_t jobs;
   bool json;
} survey_plan;

/* It starts with the findings that the folder has for this compiler, and ends early if a stop is
 * requested. Prints the findings and a summary, and returns the exit status. */
int run_survey(void *owner, const survey_plan *plan);
