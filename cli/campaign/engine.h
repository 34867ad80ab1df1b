/* How to start each fuzzing engine, and where it leaves what it finds.
 *
 * An engine runs in a folder of its own, and is given only plain names within it. So no engine
 * ever reads a path of the user's, in which it might take a comma or an `@@` for something else.
 */
#pragma once

#include "cli/campaign/state.h"
#include "cli/system/process.h"
#include "cli/workers/pool.h"

/* Within a run's folder. Both are there when it starts. */
#define SEEDS_FOLDER "seeds"
#define FAILURES_FOLDER "failures"
#define LOG_FILE "log"

/* One run of an engine. It goes on until it is stopped, has used its runs, or crashes. */
typedef struct {
   const char *target;
   const char *folder;
   bool has_whole_corpus;
   uint64_t runs; /* 0 for no limit */
   uint32_t seed; /* not 0 */
   run_limits limits;
} engine_run;

typedef struct {
   const char *name;
   const char *build;    /* the folder of its programs */
   double weight;        /* of its part of a target's time */
   double runs_per_seed; /* that it spends before it mutates any */
   /* Readies the run's folder, and fills in the arguments, the environment and the signal. */
   void (*prepare)(void *owner, const engine_run *run, const char *program, launch *child);
   bool ends_on_failure;

   /* These are within the run's folder, and optional. */
   const char *queue;                    /* where it keeps new inputs */
   const char *failures[3];              /* besides FAILURES_FOLDER; ended by NULL */
   const char *edges_file, *edges_label; /* the last such label is followed by its coverage */

   /* Only for one that does a job and ends: called when it has ended, however that came about. */
   void (*conclude)(void *owner, const engine_run *run, const state_folder *state);
} engine;

extern const engine libfuzzer_engine, afl_engine;
/* Drops the inputs of a corpus that add nothing to the coverage of smaller ones. */
extern const engine pruning_engine;

/* Starts the arguments of a libFuzzer program with its limits, and sets the rest of the launch. */
void prepare_libfuzzer(void *owner, const engine_run *run, const char *program, launch *child);
