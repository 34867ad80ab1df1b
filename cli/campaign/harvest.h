/* Taking in what a lane's engine leaves in its folder and its counts. */
#pragma once

#include "cli/campaign/lane.h"

/* Adds new inputs to the corpus, examines failing ones, and counts repeats. Call it often while the
 * engine runs, and once when it has ended. Returns how many failures the engine itself has saved.
 */
uint32_t harvest(lane *track, triage *desk);
