#include "fuzz/targets/target.h"

static void plan(void *owner, gn_schedule *schedule)
{
   gn_schedule_require(owner, schedule, GN_STEP_MIDGARD, schedule->count);
}

const gn_target gn_target_midgard = {
   .name = "midgard",
   .summary = "The backend, against the interpreter",
   .plan = plan,
   .oracles = GN_ORACLE_EXECUTION,
};
