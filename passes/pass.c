#include "passes/pass.h"

#include <string.h>
#include <strings.h>

#define ROW(id, number) [number] = &gn_pass_##id,
const gn_pass *const gn_passes[] = {GN_PASSES(ROW)};
const uint32_t gn_pass_count = GN_COUNT_OF(gn_passes);

const gn_pass *gn_pass_named(const char *name, size_t length)
{
   for (uint32_t i = 0; i < gn_pass_count; i++) {
      const gn_pass *pass = gn_passes[i];
      if (pass && strlen(pass->name) == length && strncasecmp(pass->name, name, length) == 0)
         return pass;
   }
   return NULL;
}

bool gn_run_pass(const gn_pass *pass, gn_shader *shader, gn_context *scratch)
{
   gn_context *own = gn_context_create(scratch);
   bool progress = pass->run ? pass->run(shader->main, own) : pass->run_on_shader(shader, own);
   if (progress)
      shader->main->valid_analyses &= pass->keeps;
   gn_free(own);
   return progress;
}
