/* Work that calls the code under test, kept out of a process that has to last. */
#pragma once

#include <stdio.h>

#include "cli/system/files.h"

/* Returns an exit status. It may fail through gn_fail, which is reported. */
typedef int isolated_work(gn_context *scratch, FILE *out, void *data);

typedef struct {
   contents output; /* as far as it was flushed */
   int wait_status;
} isolated_run;

/* Does the work in a fork, which is killed once it has written nothing for `seconds`, or when a
 * stop is overdue. `place` is for messages. */
isolated_run run_isolated(void *owner, const char *place, isolated_work *work, void *data,
                          double seconds);
