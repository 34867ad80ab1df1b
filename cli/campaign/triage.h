/* From failing inputs to findings: one for each signature, confirmed, written as text and reduced.
 */
#pragma once

#include "cli/campaign/ledger.h"

typedef void finding_handler(const filed_finding *filed, void *data);

typedef struct {
   const state_folder *state;
   run_limits limits;
   strings known;   /* patterns of signatures */
   double deadline; /* by now(); what is found after it is filed, but not explained */
   /* Called when this run first meets a group, and again if it then meets a member that is not
    * known in a group that was. */
   finding_handler *announce;
   void *data;

   ledger *book;
   uint32_t unexamined; /* failing inputs left for the next run, because of a stop */
   uint32_t fixed;      /* in this run */
   worker_pool *examiner;
} triage;

/* `settings` has the fields down to `data`. */
triage *start_triage(void *owner, const triage *settings);
/* Saves the hits. */
void save_findings(const triage *desk);
void end_triage(triage *desk);

/* Those for an engine on a target. Once it is known to hang, the time limit is short. */
run_limits engine_limits(const triage *desk, const char *target);

/* Counts hits of a finding that is filed, and announces it if that is due. */
void meet_finding(triage *desk, filed_finding *filed, uint64_t hits);

typedef struct {
   const char *target, *finder;
   const char *log;        /* the path of what the engine has printed; optional */
   const gn_finding *seen; /* by the engine's program; optional */
   /* If so, it is filed even if a replay passes. */
   bool is_sure;
} suspicion;

/* Replays an input, and files it or counts a hit. Returns its finding, or NULL if it has none or
 * there was no time to tell. Until then it is held, and so not lost however this process ends. */
filed_finding *examine_input(triage *desk, const suspicion *why, contents input);
/* Examines what an earlier run has held, and the simplest input. Returns false if that one ends
 * its process, so that no engine could start. */
bool examine_target(triage *desk, const char *target);

/* Puts a reproducer and its explanation in a finding's files, and gives the finding its cause.
 * `failure` is its trial; if that is NULL it is tried here, and dropped unless it fails alike. */
void document_finding(triage *desk, filed_finding *filed, reproducer best, const trial *failure);
