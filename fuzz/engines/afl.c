/* Feedback on shapes, for AFL++. */
#include "fuzz/engines/harness.h"

/* The compiler gives each call a place of its own in the coverage map, in place of `id`. AFL++
 * tells values there apart as it does hit counts: roughly, by powers of two. */
void __afl_coverage_interesting(uint8_t value, uint32_t id);
void __afl_coverage_discard(void);

void gn_harness_feed_back(const gn_shape *shape)
{
   uint8_t depth = GN_MIN(shape->loop_depth, UINT8_MAX);
   uint8_t spills = GN_MIN(shape->spills, UINT8_MAX);
   __afl_coverage_interesting(GN_MIN(shape->blocks, UINT8_MAX), 0);
   __afl_coverage_interesting(shape->irreducible ? 0 : depth, 0);
   __afl_coverage_interesting(shape->irreducible ? depth : 0, 0);
   __afl_coverage_interesting(spills, 0);
   __afl_coverage_interesting(spills ? depth : 0, 0);
}

void gn_harness_hide_coverage(void)
{
   __afl_coverage_discard();
}
