/* Makes a large program of a small one, so that a case of a few hundred bytes can stand for it. */
#pragma once

#include "fuzz/schedule.h"

/* No step takes `main` beyond this many instructions and blocks. */
#define GN_MAX_ENLARGED (1u << 17)

static inline bool gn_step_enlarges(uint32_t number)
{
   return number == GN_STEP_REPEAT || number == GN_STEP_NEST || number == GN_STEP_STRETCH;
}

/* What the schedule's `repeat`, `nest` and `stretch` steps, in their order, make of a valid shader:
 * a valid copy that `owner` owns, or `shader` itself if there are none. */
const gn_shader *gn_enlarge(void *owner, const gn_shader *shader, const gn_schedule *schedule);
