/* Runs a case under gdb. */
#pragma once

#include "cli/workers/pool.h"

/* This process becomes gdb, on a worker that has been started on the case, and stops at a broken
 * rule or after a sanitizer's report. Of the limits, only the sanitizer counts. */
_Noreturn void become_debugger(void *owner, const run_limits *limits, const source *input,
                               const char *target);
