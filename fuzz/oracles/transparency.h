/* A step that only copies, stores, sweeps or compiles a program leaves it exactly as it was. */
#pragma once

#include "fuzz/step.h"

bool gn_is_transparent(gn_step step);

/* The whole program written out, in a format that is not the step's own. `owner` owns it. */
gn_span gn_portrait(void *owner, const gn_shader *shader, gn_step step);

/* `before` is the portrait from before the step. Fails with the rule "transparency/changed". */
void gn_check_transparency(gn_span before, const gn_shader *shader, gn_step step,
                           gn_context *scratch);
