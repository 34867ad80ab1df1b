/* Rebuilds a function in the shape of a structure. */
#pragma once

#include "ir/ir.h"
#include "passes/structurizer/structure.h"

/* Drops the blocks that the structure lacks, keeps the phis right, and frees the items.
 * Returns whether dominance may need repair, which takes routing on the way out of a loop. */
bool gn_apply_structure(gn_function *function, gn_structure structure, gn_context *scratch);

/* Gives phis to values that routing has cut off from their uses. */
void gn_repair_dominance(gn_function *function, gn_context *scratch);

/* ---- Between apply.c and carry.c ---- */

/* An edge of the old graph. */
typedef struct {
   const gn_block *target;
   uint32_t phi_slot;
   uint32_t route;
} gn_old_edge;

/* What a block of the new graph does. */
typedef struct {
   gn_old_edge edges[2];
   gn_instr *select; /* where both old edges start on one new edge: it chooses their route */
   uint32_t bound;   /* not 0 in a routing block, which tests next < bound and starts no old edge */
} gn_role;

/* Gives every phi operands for its new predecessors, and each routing block its test. */
void gn_carry_values(gn_function *function, const gn_role *roles, gn_context *scratch);
