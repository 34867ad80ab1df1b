/* A fuzzing campaign: which lane runs when, and when it is all over. */
#pragma once

#include "cli/campaign/lane.h"

typedef struct {
   const char *state;
   GN_VECTOR(const char *) targets;
   GN_VECTOR(const engine *) engines;
   strings known;
   run_limits limits;
   uint64_t seed;
   /* Each is 0 for no limit. */
   double seconds;
   uint64_t runs, findings;
   bool json;
} campaign_plan;

typedef struct {
   const campaign_plan *plan;
   triage *desk;
   GN_VECTOR(lane) lanes;
   double started;
   double next_status;
} campaign;

/* Fuzzes, prints the findings and a summary, and returns the exit status. */
int run_campaign(void *owner, const campaign_plan *plan);
