#include "fuzz/targets/target.h"

static void plan(void *owner, gn_schedule *schedule)
{
   uint32_t place = gn_schedule_require(owner, schedule, GN_STEP_MIDGARD, schedule->count);

   place = gn_schedule_require(owner, schedule, gn_pass_step(&gn_pass_sweep).number, place);
   gn_schedule_require(owner, schedule, gn_pass_step(&gn_pass_structurize).number, place);
}

const gn_target gn_target_pipeline = {
   .name = "pipeline",
   .summary = "Structurize, sweep and Midgard, under every oracle",
   .plan = plan,
   .oracles = GN_ALL_ORACLES,
};
