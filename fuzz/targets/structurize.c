#include "fuzz/targets/target.h"

static void plan(void *owner, gn_schedule *schedule)
{
   gn_schedule_remove(schedule, GN_STEP_MIDGARD);
   gn_schedule_require(owner, schedule, gn_pass_step(&gn_pass_structurize).number, schedule->count);
}

const gn_target gn_target_structurize = {
   .name = "structurize",
   .summary = "The structurizer among the other passes, with no backend",
   .plan = plan,
   .oracles = GN_ALL_ORACLES,
};
