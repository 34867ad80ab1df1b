/* Alone in its file, so that the linker can take the table of own_pass.c in its place. */
#include "fuzz/targets/target.h"

#define TARGET_ENTRY(id) &gn_target_##id,
const gn_target *const gn_targets[] = {GN_TARGETS(TARGET_ENTRY)};
const uint32_t gn_target_count = GN_COUNT_OF(gn_targets);
