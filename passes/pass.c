#include "passes/pass.h"

#include <string.h>
#include <strings.h>

#include "passes/own.h"

#define ROW(id, number) [number] = &gn_pass_##id,
const gn_pass *const gn_passes[] = {[GN_OWN_PASS_NUMBER] = &gn_pass_own, GN_PASSES(ROW)};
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
   bool whole_changed = pass->run_on_shader && pass->run_on_shader(shader, own);
   bool progress = whole_changed;
   gn_free(own);

   gn_foreach_function(function, shader) {
      bool changed = whole_changed;
      if (pass->run) {
         own = gn_context_create(scratch);
         changed = pass->run(function, own);
         gn_free(own);
      }
      if (changed)
         function->valid_analyses &= pass->keeps;
      progress |= changed;
   }
   return progress;
}
