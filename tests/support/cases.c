#include "tests/support/cases.h"

#include <string.h>

typedef struct {
   gn_loader *loader;
   gn_loaded loaded;
} loading;

static void load(gn_context *scratch, void *data)
{
   loading *l = data;
   gn_load_next(gn_owner_of(scratch), l->loader, &l->loaded);
}

gn_loaded load_next(gn_context *heap, gn_loader *loader)
{
   loading l = {.loader = loader};
   must_succeed(heap, load, &l);
   return l.loaded;
}

gn_case *case_from(gn_context *heap, const char *text)
{
   gn_case *fuzz_case =
      load_next(heap, &(gn_loader){.bytes = text, .size = strlen(text)}).fuzz_case;
   assert_non_null(fuzz_case);
   return fuzz_case;
}

gn_verdict must_pass(gn_context *heap, const gn_case *fuzz_case, const gn_target *target)
{
   gn_verdict verdict = gn_run_case(heap, fuzz_case, &(gn_run_options){.target = target});
   if (verdict.result != GN_PASSED)
      fail_msg("%s: %s: %s", fuzz_case->shader->info->name, verdict.finding.signature,
               verdict.finding.message);
   return verdict;
}

gn_instr *named(const gn_shader *shader, const char *name)
{
   gn_foreach_block(block, shader->main) {
      gn_foreach_instr(instr, block) {
         if (instr->name && strcmp(instr->name, name) == 0)
            return instr;
      }
   }
   fail_msg("no value is called %s", name);
   return NULL;
}
