/* From failing inputs to findings: one for each signature, confirmed and written as a reproducer.
 */
#pragma once

#include "cli/campaign/state.h"
#include "cli/workers/pool.h"

typedef struct {
   gn_finding finding;
   const char *target;
   const char *finder;  /* an engine's name, or "corpus" */
   const char *file;    /* the reproducer */
   const char *command; /* that replays it */
   bool known;
   bool confirmed; /* it failed again when it was replayed */
   uint64_t hits;
} filed_finding;

typedef void finding_handler(const filed_finding *filed, void *data);

typedef struct {
   const state_folder *state;
   run_limits limits;
   strings known; /* signatures */
   finding_handler *announce;
   void *data;

   GN_VECTOR(filed_finding) findings;
   uint32_t new_count;  /* of those that are not known */
   uint32_t unexamined; /* failing inputs left for the next run, because of a stop */
   worker_pool *screeners, *examiner;
} triage;

/* `settings` has the fields down to `data`. */
triage *start_triage(void *owner, const triage *settings);
void end_triage(triage *desk);

/* Stocks a target's corpus from `seeds`, and replays it up to the time `until`, first what failed
 * before. Files what fails, and holds those inputs back from the engines. Returns false if even the
 * simplest input fails, so that no engine could start. */
bool screen_corpus(triage *desk, const char *target, const char *seeds, double until);

/* Files an input on which an engine saw a failure, and takes the file away. `log` is the file that
 * the engine prints to. */
void examine_failure(triage *desk, const char *target, const char *engine_name, const char *path,
                     const char *log);
