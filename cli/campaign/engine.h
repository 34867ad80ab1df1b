/* How to start each fuzzing engine, and where it leaves what it finds. */
#pragma once

#include "cli/system/process.h"
#include "cli/workers/pool.h"

/* One run of an engine. It goes on until it is stopped, has used its runs, or crashes. */
typedef struct {
   const char *target;
   const char *corpus; /* shared with other runs */
   const char *folder; /* its own, and empty */
   double seconds;     /* that it can expect to have */
   uint64_t runs;      /* 0 for no limit */
   uint32_t seed;      /* not 0 */
   run_limits limits;
} engine_run;

typedef struct {
   const char *name; /* also that of its build's folder */
   /* Readies the run's folder, and fills in the arguments, the environment and the signal. */
   void (*prepare)(void *owner, const engine_run *run, const char *program, launch *child);
   /* Within the run's folder, and ended by NULL: the folders of failing inputs. */
   const char *failures[3];
   /* Where it keeps new inputs; NULL if it adds them to the corpus itself. */
   const char *queue;
   bool ends_on_failure;
} engine;

extern const engine libfuzzer_engine, afl_engine;
