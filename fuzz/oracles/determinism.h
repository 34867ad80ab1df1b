/* A step's result depends on the program alone: not on addresses or unset memory, and not on what
 * a copy leaves behind, such as garbage, cached analyses, indices and the order of uses. */
#pragma once

#include "fuzz/oracles/portrait.h"
#include "fuzz/step.h"

/* `twin` is a copy from before the step that made `program` and `product`. This takes the step on
 * it, with another fill in unset memory and with addresses in the opposite order, and compares.
 * Fails with a rule named "determinism/...". */
void gn_check_determinism(gn_subject twin, gn_step step, gn_portrait program,
                          const gn_product *product, gn_context *scratch);
