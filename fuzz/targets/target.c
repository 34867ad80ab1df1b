#include "fuzz/targets/target.h"

#include <string.h>

const gn_target *gn_target_named(const char *name)
{
   for (uint32_t i = 0; i < gn_target_count; i++) {
      if (strcmp(gn_targets[i]->name, name) == 0)
         return gn_targets[i];
   }
   return NULL;
}
