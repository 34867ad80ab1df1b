/* From a failing input to a small reproducer with the same signature. */
#pragma once

#include "cli/workers/pool.h"

typedef struct {
   /* Text with a record, or else the bytes of a raw input: if the target takes those, or if no text
    * shows the finding. */
   source input;
   gn_finding finding;            /* its message is this input's */
   const char *output;            /* of its trial, such as a sanitizer's report */
   uint32_t blocks, instructions; /* 0 if it is raw */
   uint64_t trials;               /* so far */
   bool finished;                 /* no edit helps, so it was not cut short */
} reproducer;

/* Runs a candidate, which is one case, for at most that long. Only `verdict`, `output` and
 * `abandoned` are read. */
typedef trial *judge(void *owner, const source *candidate, double seconds, void *data);
/* Called after each trial. `best` lasts only for the call. */
typedef void reduction_watcher(const reproducer *best, bool improved, void *data);

typedef struct {
   const char *target; /* as for a trial */
   worker_pool *pool;  /* runs the candidates, unless there is a judge; it must be idle */
   judge *judge;
   void *judge_data;
   reduction_watcher *watch; /* optional */
   void *data;               /* for that */
   /* By now(); 0 for none. No trial starts after it, nor after stop_requested(), but for the two
    * that turn the input into text. */
   double deadline;
   /* With a judge: its time limit, and one that is ample for a small case that does not hang. */
   double seconds, ample_seconds;
} reduction_request;

/* `failing` holds one case, and `failure` is the trial in which it gave GN_FOUND. The result owns
 * its parts, and is at worst a copy of the input. */
reproducer *reduce_failure(void *owner, const reduction_request *request, const source *failing,
                           const trial *failure);

/* A case that has failed, as it is, with the record that a reduction would give it. */
reproducer *recorded_reproducer(void *owner, const reduction_request *request,
                                const gn_case *fuzz_case, const trial *failure);
