/* A fuzzing campaign: its lanes, the work on its findings, and when it is all over. */
#pragma once

#include "cli/campaign/history.h"
#include "cli/campaign/revisit.h"
#include "cli/campaign/rota.h"

typedef struct {
   const char *state;
   strings targets;
   engine_list engines;
   strings known;
   run_limits limits;
   uint64_t seed;
   uint64_t reducing_seconds; /* for one finding */
   /* Each is 0 for no limit. */
   double seconds;
   uint64_t runs, findings;
   bool json;
} campaign_plan;

typedef struct {
   const campaign_plan *plan;
   triage *desk;
   rota *turns;
   visits *round;
   history *past;
   double next_status;
} campaign;

/* Fuzzes, prints the findings and a summary, and returns the exit status. */
int run_campaign(void *owner, const campaign_plan *plan);
