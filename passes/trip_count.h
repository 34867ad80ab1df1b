/* Finds how often a loop runs, where constants decide that. */
#pragma once

#include "ir/analysis/loops.h"

typedef struct {
   uint32_t count;      /* the trip in which the test leaves the loop, from 1; 0 if none is known */
   uint32_t block;      /* ends in the test; every trip that repeats has passed it */
   uint32_t stay, exit; /* its two edges */
} gn_trips;

/* Looks at up to `limit` trips. Other exits may end the loop sooner. */
gn_trips gn_count_trips(gn_function *function, uint32_t loop, uint32_t limit);
