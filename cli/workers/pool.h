/* Runs cases in sanitized worker processes. A crash, a time-out or a memory blow-up is a finding
 * of the case that caused it, and the next case gets a new worker. */
#pragma once

#include "cli/sources.h"
#include "cli/workers/protocol.h"

enum {
   MOST_JOBS = 1024
};

/* As `--sanitizer` and a reproducer name them. The first is the default. */
#define ADDRESS_SANITIZER "address-undefined"
#define MEMORY_SANITIZER "memory"

typedef struct {
   double seconds; /* for one case */
   uint64_t megabytes;
   uint32_t jobs;
   bool memory_sanitizer;
} run_limits;

/* The path of a program in an engine's build with that sanitizer. Dies if it is missing. */
char *sanitized_program(void *owner, const run_limits *limits, const char *engine_name,
                        const char *name);
char *worker_program(void *owner, const run_limits *limits);
/* `target` is as for a trial. */
worker_request request_for(const source *input, const char *target);

typedef struct {
   const char *name, *path;
   const char *target; /* NULL for the case's own schedule; it must outlive the trial */
   gn_verdict verdict;
   const char *output; /* what the worker printed, such as a sanitizer's report */
   bool abandoned;     /* because a stop was overdue: there is no verdict */
   double seconds;
   uint32_t step_count; /* how many began */
   source input;        /* if it was submitted and did not pass */
} trial;

/* Whether it is a time-out or a memory blow-up. */
bool breaks_limit(const gn_finding *finding);

typedef struct worker_pool worker_pool;
typedef void trial_handler(const trial *done, void *data);

/* Workers start as they are needed. Dies if the worker program is missing or does not work. */
worker_pool *create_pool(void *owner, run_limits limits);
/* Ends the workers too. */
void destroy_pool(worker_pool *pool);
run_limits limits_of_pool(const worker_pool *pool);

/* `input` holds one case, and is not needed after the call. The trial is handled in a later call,
 * in the order of submission, and then freed. A handler must not use the same pool. */
void submit_trial(worker_pool *pool, const source *input, const char *name, const char *target,
                  trial_handler *handle, void *data);
/* Handles all that were submitted. */
void drain_pool(worker_pool *pool);

/* Runs one trial, and waits for it. */
trial *run_trial(void *owner, worker_pool *pool, const source *input, const char *target);
/* The same with a special request. */
trial *run_errand(void *owner, worker_pool *pool, const source *input, const char *target,
                  errand task);
