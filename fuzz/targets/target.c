#include "fuzz/targets/target.h"

#include <string.h>

#define TARGET_ENTRY(id) &gn_target_##id,
const gn_target *const gn_targets[] = {GN_TARGETS(TARGET_ENTRY)};
const uint32_t gn_target_count = GN_COUNT_OF(gn_targets);

const gn_target *gn_target_named(const char *name)
{
   for (uint32_t i = 0; i < gn_target_count; i++) {
      if (strcmp(gn_targets[i]->name, name) == 0)
         return gn_targets[i];
   }
   return NULL;
}
