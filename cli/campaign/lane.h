/* A lane is one engine on one target. Lanes take turns on the cores, and in each turn a lane starts
 * its engine afresh from the target's corpus, which is how engines learn from each other. */
#pragma once

#include "cli/campaign/engine.h"
#include "cli/campaign/triage.h"
#include "fuzz/engines/protocol.h"

/* What has become of an entry of a program's table of sightings. */
typedef struct {
   filed_finding *filed; /* NULL until it has been examined */
   uint64_t counted;     /* of its repeats */
} sighting_record;

typedef struct {
   const engine *engine;
   const char *target;
   const char *program;
   const char *folder;
   gn_counts *counts; /* over all its turns */
   sighting_record *sightings;
   uint64_t runs; /* its share of the campaign's; 0 for no limit */
   uint64_t seed;
   uint64_t edges; /* the most that its engine has told of */

   /* For rota.c. */
   double share; /* of the time */
   double spent; /* seconds, in turns that have ended */
   double turn_start;
   double turn_end; /* 0 while it waits for a turn */
   double last_round;

   pid_t pid; /* 0 unless its engine is running */
   engine_run run;
   uint32_t starts;
   uint32_t crashes; /* in this turn */
   uint64_t executions_at_start, executions_seen;
   double last_progress;
   bool progressing; /* between the last two looks */
   time_t harvested; /* new inputs from before this time are in the corpus */
} lane;

/* Dies if the engine's program for the target is missing. */
lane create_lane(void *owner, const triage *desk, const engine *fuzzer, const char *target,
                 uint32_t number);

bool is_fuzzing_lane(const lane *track);
bool has_runs_left(const lane *track);
void start_engine(lane *track, triage *desk);

/* Passes on what the engine has found, and notes whether it has ended. Returns false, having said
 * why, if it has died for no failure or has stopped making progress. */
bool watch_engine(lane *track, triage *desk);

/* For the end of a campaign, which may come before watch_engine would give up. Returns false,
 * having said so, if the engine has run for long and executed nothing. */
bool has_got_going(const lane *track, triage *desk);

/* Asks the engine to end, if it is running, and does not wait. */
void warn_engine(const lane *track);
/* Ends the engine, if it is running, and keeps what it has found. */
void halt_engine(lane *track, triage *desk);
