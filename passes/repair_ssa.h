/* Keeps values flowing through edits that break SSA form.
 *
 * To demote a value is to send it through a new register. Its blocks may then be copied or rerouted
 * freely, since a read finds whichever copy of the definition ran last. gn_promote_registers
 * (to_ssa.h) turns those registers back into values, with the phis that the new graph needs.
 */
#pragma once

#include "ir/ir.h"

/* Replaces the block's phis by reads of what its predecessors write. */
void gn_demote_phis(gn_function *function, gn_block *block);

typedef bool gn_use_test(const gn_function *function, const gn_use *use, const void *data);

/* Demotes those uses of the block's values that pass the test. */
void gn_demote_uses(gn_function *function, gn_block *block, gn_use_test *test, const void *data);

/* Demotes each use that its value does not dominate. */
void gn_demote_undominated_uses(gn_function *function, gn_context *scratch);
