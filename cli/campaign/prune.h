/* Keeping a corpus small enough to start from. */
#pragma once

#include "cli/campaign/triage.h"

/* If a target's corpus has doubled since it was last pruned, drops the inputs that add nothing to
 * the coverage of the others, and holds those that fail. It drops none unless it has seen them all
 * by the time `until`. */
void prune_corpus(triage *desk, const char *target, double until);
