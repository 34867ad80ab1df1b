/* Records in the info record what the code uses, whether or not that code can run. */

#include <string.h>

#include "passes/pass.h"

static uint32_t feature_of(const gn_function *function, const gn_instr *instr)
{
   switch (gn_ops[instr->op].space) {
   case GN_SPACE_AXIS: return GN_USES_IDS;
   case GN_SPACE_FORMAT: return GN_USES_PRINT;
   case GN_SPACE_GLOBAL: return gn_variable_of(function, instr)->shared ? GN_USES_SHARED : 0;
   default:
      return instr->op == GN_OP_LOAD_UNIFORM ? GN_USES_UNIFORMS
             : instr->op == GN_OP_BARRIER    ? GN_USES_BARRIER
                                             : 0;
   }
}

static void gather_function(const gn_function *function, gn_usage *usage)
{
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         usage->features |= feature_of(function, instr);
         if (gn_ops[instr->op].space != GN_SPACE_BUFFER)
            continue;
         usage->buffers_read |= (uint32_t)gn_has_result(instr) << instr->immediate;
         usage->buffers_written |= (uint32_t)gn_op_is(instr->op, GN_EFFECT) << instr->immediate;
      }
   }
}

static bool gather_info(gn_shader *shader, gn_context *scratch)
{
   (void)scratch;
   gn_usage old = shader->info->usage, *usage = &shader->info->usage;
   *usage = (gn_usage){0};
   gn_foreach_function(function, shader)
      gather_function(function, usage);
   return memcmp(&old, usage, sizeof(old)) != 0;
}

const gn_pass gn_pass_gather_info = {
   .name = "gather-info",
   .summary = "Record which buffers and features the code uses",
   .run_on_shader = gather_info,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS | GN_ANALYSIS_LIVENESS,
};
