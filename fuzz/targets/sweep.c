#include "fuzz/targets/target.h"

static void plan(void *owner, gn_schedule *schedule)
{
   gn_schedule_remove(schedule, GN_STEP_MIDGARD);
   gn_schedule_require(owner, schedule, gn_pass_step(&gn_pass_sweep).number, schedule->count);
}

const gn_target gn_target_sweep = {
   .name = "sweep",
   .summary = "Who owns what, through passes and sweeps, with no backend",
   .plan = plan,
   .oracles = GN_ORACLE_OWNERSHIP | GN_ORACLE_ANALYSES | GN_ORACLE_EXECUTION,
};
