/* Work on findings that are filed: whether they still fail, and making them small. */
#pragma once

#include <sys/types.h>

#include "cli/campaign/triage.h"

/* Replays the reproducers of these targets, on all cores, and marks each open or fixed. Hangs take
 * long, and are left for a visit. */
void recheck_findings(triage *desk, const strings *targets);

/* A `gnarl reduce` or a `gnarl replay` on one finding, which takes one core. The reducer is built
 * from the code under test, so it is kept out of the process that has to last. */
typedef struct {
   filed_finding *filed;
   bool reduces;
   pid_t pid; /* 0 once it has ended */
   double started;
} visit;

typedef struct {
   triage *desk;
   const strings *targets;
   double reducing_seconds; /* for one finding; 0 for no reduction */
   GN_VECTOR(visit) all;    /* in this run */
   uint32_t running;
   double spent; /* seconds, in those that have ended */
} visits;

/* Starts the next visit that is due. Returns false if none is. */
bool start_visit(visits *round);
/* Files the results of those that have ended. */
void tend_visits(visits *round);
void end_visits(visits *round);
