/* What a campaign says: progress on stderr, findings and the summary on stdout. */
#pragma once

#include "cli/campaign/campaign.h"

void announce_plan(const campaign_plan *plan);
/* The caller releases it. */
json_t *finding_as_json(void *owner, const ledger *book, const filed_finding *filed);
/* A finding_handler, whose data is the campaign. */
void announce_finding(const filed_finding *filed, void *data);

/* Rewrites one line on a terminal; elsewhere prints a line now and then. Call it often. */
void show_status(campaign *job);

/* Returns the number of executions. */
uint64_t print_summary(campaign *job);
