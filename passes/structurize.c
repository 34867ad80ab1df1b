/* Turns any graph into ifs and loops, copying no code. See docs/structurizer.md. */
#include "passes/pass.h"
#include "passes/structurizer/apply.h"
#include "passes/structurizer/plan.h"

static bool structurize(gn_function *function, gn_context *scratch)
{
   gn_structure structure = gn_plan_structure(scratch, function->graph, gn_add_hubs);
   if (gn_apply_structure(function, structure, scratch))
      gn_repair_dominance(function, scratch);
   return true;
}

const gn_pass gn_pass_structurize = {
   .name = "structurize",
   .summary = "Turn any graph into ifs and loops, with few added tests",
   .run = structurize,
   .keeps = GN_ANALYSIS_DOMINANCE,
};
