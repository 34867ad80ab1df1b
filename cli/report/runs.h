/* The parts of the report that come from the history of runs. */
#pragma once

#include "cli/campaign/state.h"
#include "cli/report/html.h"

/* An array, the oldest first. The caller releases it. */
json_t *read_runs(void *owner, const state_folder *state);

/* These need at least one run. */
void put_last_run(const page *doc, const json_t *runs);
void put_progress(const page *doc, const json_t *runs);
void put_generated(const page *doc, const json_t *runs);
void put_run_table(const page *doc, const json_t *runs);
