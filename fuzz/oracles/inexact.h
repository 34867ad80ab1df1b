/* An inexact rewrite changes no result that its rules promise to keep. See docs/oracles.md. */
#pragma once

#include "fuzz/oracles/execution.h"

/* Call before the step, on a valid shader. Returns a copy in which all that no inexact rule may
 * touch is `exact`, or NULL if that is everything, so that the step must be exact too. */
gn_shader *gn_mark_untouchable(void *owner, const gn_shader *shader, gn_context *scratch);

/* Call after it, with that copy, in place of gn_check_execution. Of the reference it reads only the
 * input and the fuel. Fails with a rule named "inexact/...". */
void gn_check_inexact(const gn_reference *reference, const gn_shader *marked,
                      const gn_shader *shader, gn_context *scratch);
