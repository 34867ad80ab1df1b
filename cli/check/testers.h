/* Processes that put generated programs through a compiler, and send back those that fail. */
#pragma once

#include <stdatomic.h>

#include "cli/check/compiler.h"

/* In memory that all share. */
typedef struct {
   _Atomic uint64_t started, passed, unread; /* the last gave output that cannot be read */
   _Atomic uint64_t own_microseconds;        /* of processor time, once the testers have ended */
   /* A program gets only this long, so that hangs are cheap. Who receives a time-out must try it
    * again under the real limit, and may then raise this. */
   _Atomic double seconds;
   char unread_cause[sizeof(((gn_finding *)0)->message)]; /* the first */
} tester_counts;

typedef struct {
   const outside_compiler *compiler;
   uint64_t seed, count;
   uint32_t jobs;

   tester_counts *counts;
   int socket;
   pid_t *pids;
} testers;

typedef struct {
   uint64_t number;
   gn_finding finding;
   bool hurried; /* it had less than the real time limit */
   char output[4096];
} failed_program;

/* `crew` has the fields down to `jobs`. They stop when a stop is requested. */
void start_testers(void *owner, testers *crew);
/* Waits a moment for a failure. Returns whether there may be more; `failed` has no signature if
 * none came. */
bool next_failure(testers *crew, failed_program *failed);
/* Ends any that are left. Dies if one has died. */
void end_testers(testers *crew);

gn_case *numbered_program(void *owner, const testers *crew, uint64_t number);
