/* The part of the report that shows the findings. */
#pragma once

#include "cli/campaign/ledger.h"
#include "cli/report/html.h"

/* What a reader is to make of a finding, the most urgent first. */
typedef enum {
   STANDS_OPEN,
   STANDS_UNCONFIRMED,
   STANDS_KNOWN,
   STANDS_FIXED,
   STANDING_COUNT
} standing;

/* A group stands as its most urgent member does. */
uint32_t count_groups(const ledger *book, standing wanted);

void put_findings(const page *doc, const ledger *book);
