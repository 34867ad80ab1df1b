#include "passes/reshape.h"

#include "passes/pass.h"
#include "passes/to_ssa.h"

gn_reshaping gn_reshape_begin(gn_function *function, gn_context *scratch)
{
   gn_context *own = gn_context_create(scratch);
   return (gn_reshaping){gn_rewire_begin(function, own), own, function->register_count};
}

void gn_reshape_finish(gn_reshaping *reshaping)
{
   gn_function *function = reshaping->draft.function;
   bool was_structured = function->outline != NULL;
   gn_rewire_finish(&reshaping->draft, NULL);
   gn_promote_registers(function, reshaping->first_temporary, reshaping->scratch);
   if (was_structured)
      gn_pass_structurize.run(function, reshaping->scratch);
   gn_free(reshaping->scratch);
}
