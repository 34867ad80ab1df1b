#include "fuzz/oracles/transparency.h"

bool gn_is_transparent(gn_step step)
{
   const gn_pass *pass = gn_step_pass(step.number);
   return !pass || pass == &gn_pass_sweep;
}

/* Printing costs several times more than encoding. */
gn_span gn_portrait(void *owner, const gn_shader *shader, gn_step step)
{
   return step.number == GN_STEP_BINARY ? gn_shader_as_text(owner, shader)
                                        : gn_shader_as_bytes(owner, shader);
}

void gn_check_transparency(gn_span before, const gn_shader *shader, gn_step step,
                           gn_context *scratch)
{
   size_t place = gn_first_difference(before, gn_portrait(scratch, shader, step));

   if (place != GN_NO_DIFFERENCE)
      gn_fail_rule(scratch, "transparency/changed",
                   "the program is not what it was: its %s form differs from byte %zu on",
                   step.number == GN_STEP_BINARY ? "text" : "binary", place);
}
