/* What went wrong with a program that ran, in words that group its failures. */
#pragma once

#include "cli/system/bounded.h"

typedef struct {
   const char *rule;    /* as for gn_make_finding; NULL if it exited with status 0 */
   const char *message; /* what follows the program's name in a sentence */
   bool exited;         /* of its own accord */
} symptom;

/* For a run that was not abandoned, and had those limits. */
symptom symptom_of(void *owner, const bounded_run *run, double seconds, uint64_t megabytes);
