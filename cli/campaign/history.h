/* What each run has done over time, for the report. docs/fuzzing.md gives the keys. */
#pragma once

#include "cli/campaign/rota.h"

#define HISTORY_FOLDER "history"

typedef struct history history;

/* Sums over the lanes that fuzz. */
typedef struct {
   uint64_t executions, rejected, corpus;
   uint64_t cases, irreducible, blocks, instructions, out_of_fuel, no_verdict;
   double seconds;
} totals;

totals add_up(const rota *turns);
/* An array, with an object for each lane that fuzzes. The caller releases it. */
json_t *lanes_as_json(const rota *turns);

history *start_history(void *owner, uint64_t seed);
/* Call it often. Now and then it takes a sample; returns whether it has also saved the run. */
bool keep_history(history *past, const rota *turns);
void end_history(history *past, const rota *turns);

/* Removes all but the latest runs. */
void trim_history(void *owner, const state_folder *state);
