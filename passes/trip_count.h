/* Finds how often a loop runs, or at least that it ends. */
#pragma once

#include "ir/analysis/loops.h"

typedef struct {
   uint32_t count;     /* the trip in which the test leaves the loop, from 1; 0 if none is known */
   uint32_t block;     /* ends in the test; every trip that repeats has passed it */
   uint32_t exit_side; /* which of its two edges leaves */
} gn_trips;

/* Looks at up to `limit` trips. Other exits may end the loop sooner. */
gn_trips gn_count_trips(gn_function *function, uint32_t loop, uint32_t limit);
/* The same, but where it can only show that the test must leave in time, the count is GN_NONE. */
gn_trips gn_prove_ending(gn_function *function, uint32_t loop);
