/* The one target of the programs that gnarl-cc links. It is not in the library. */
#include "fuzz/engines/harness.h"
#include "passes/own.h"

/* The mutator puts the pass at varied places. A seed has yet to get it. */
static void plan(void *owner, gn_schedule *schedule)
{
   gn_schedule_remove(schedule, GN_STEP_MIDGARD);
   gn_schedule_require(owner, schedule, gn_pass_step(&gn_pass_own).number, schedule->count);
}

static const gn_target own_pass = {
   .name = GN_OWN_PASS_TARGET,
   .summary = "Your pass among the others, under every oracle, with no backend",
   .plan = plan,
   .oracles = GN_ALL_ORACLES,
};

const gn_target *const gn_targets[] = {&own_pass};
const uint32_t gn_target_count = GN_COUNT_OF(gn_targets);
const gn_target *const gn_harness_target = &own_pass;
