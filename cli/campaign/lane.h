/* A lane is one engine on one target. Lanes take turns on the cores, and in each turn a lane starts
 * its engine afresh from the target's corpus, which is how engines learn from each other. */
#pragma once

#include "cli/campaign/engine.h"
#include "cli/campaign/triage.h"
#include "fuzz/engines/protocol.h"

typedef struct {
   const engine *engine;
   const char *target;
   const char *program;
   gn_counts *counts; /* over all its turns */
   uint64_t runs;     /* its share of the campaign's; 0 for no limit */
   uint64_t seed;

   const char *folder;
   uint32_t starts;
   uint32_t turns;
   double turn_end; /* 0 while it waits for a turn */
   pid_t pid;       /* 0 unless its engine is running */
   uint64_t executions_at_start, executions_seen;
   double last_progress;
   bool progressing; /* between the last two looks */
} lane;

/* Dies if the engine's program for the target is missing. */
lane create_lane(void *owner, const triage *desk, const engine *fuzzer, const char *target,
                 uint32_t number);

bool has_runs_left(const lane *track);
void start_engine(lane *track, triage *desk);

/* Passes on the failures that the engine has found, and notes whether it has ended. Returns false,
 * having said why, if it has died for no failure or has stopped making progress. */
bool watch_engine(lane *track, triage *desk);

/* Ends the engine, if it is running. */
void halt_engine(lane *track);
/* Keeps what an engine that was halted has found. */
void collect_results(const lane *track, triage *desk);
