/* Runs a program that cannot be trusted to end, or to leave nothing behind. */
#pragma once

#include "cli/system/process.h"

typedef enum {
   RUN_ENDED,
   RUN_TIMED_OUT,
   RUN_BLOATED,   /* it took too much memory */
   RUN_FLOODED,   /* it printed more than anyone could want */
   RUN_ABANDONED, /* because a stop was requested */
} run_ending;

typedef struct {
   run_ending ending;
   int wait_status;         /* if it ended */
   contents output, errors; /* what it printed on stdout and on stderr */
} bounded_run;

/* Its whole process group is ended with it, and also if this process is killed. The limit
 * on memory is for what is resident in all of that group. */
bounded_run run_bounded(void *owner, strings arguments, double seconds, uint64_t megabytes);
