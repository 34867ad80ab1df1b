/* No result depends on addresses, on unset memory, or on which analyses happen to be cached. */
#pragma once

#include "fuzz/step.h"

/* `twin` has been through the same steps as `shader` but for the last, which gave `product`. This
 * takes that step with another fill in unset memory and with addresses in the opposite order, and
 * compares. Fails with a rule named "determinism/...". */
void gn_check_determinism(gn_subject *twin, gn_step step, const gn_shader *shader,
                          const gn_product *product, gn_context *scratch);
