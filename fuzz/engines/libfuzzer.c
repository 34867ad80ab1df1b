/* Feedback on shapes, for libFuzzer. */
#include <string.h>

#include "fuzz/engines/harness.h"

enum {
   DEPTHS = 12,
   MAGNITUDES = 12,
};

/* libFuzzer clears this before each run, and takes every byte that is set as a feature. */
__attribute__((used, section("__libfuzzer_extra_counters"))) static struct {
   uint8_t by_blocks[2][DEPTHS][MAGNITUDES];
   uint8_t by_spills[2][DEPTHS][MAGNITUDES];
} seen;

static uint32_t magnitude(uint32_t count)
{
   return count ? GN_MIN(32 - (uint32_t)__builtin_clz(count), MAGNITUDES - 1) : 0;
}

void gn_harness_feed_back(const gn_shape *shape)
{
   uint32_t depth = GN_MIN(shape->loop_depth, DEPTHS - 1);
   seen.by_blocks[shape->irreducible][depth][magnitude(shape->blocks)] = 1;
   seen.by_spills[shape->irreducible][depth][magnitude(shape->spills)] = 1;
}

/* The linker marks the ends of the section that has the compiler's counters. */
__attribute__((weak)) extern uint8_t __start___sancov_cntrs[], __stop___sancov_cntrs[];

void gn_harness_hide_coverage(void)
{
   if (__start___sancov_cntrs)
      memset(__start___sancov_cntrs, 0, (size_t)(__stop___sancov_cntrs - __start___sancov_cntrs));
}
