/* A static proof that a structurizer kept every edge of the graph:
 *
 *    gn_edge_proof *proof = gn_edge_proof_begin(scratch, shader->main);
 *    gn_run_pass(&gn_pass_structurize, shader, scratch);
 *    gn_edge_proof_finish(proof);
 */
#pragma once

#include "ir/ir.h"

typedef struct gn_edge_proof gn_edge_proof;

/* Takes a snapshot of a valid function. To see what becomes of branch conditions it may add `mov`
 * instructions, which do not change what the program does. */
gn_edge_proof *gn_edge_proof_begin(void *owner, gn_function *function);

/* Call after the one pass, with no sweep or clone in between. The proof takes valid SSA as given,
 * so run the validator too, preferably first. Frees the added instructions and `proof`.
 * Fails with a rule named "proof/...", and names blocks by the numbers that they had before. */
void gn_edge_proof_finish(gn_edge_proof *proof);
