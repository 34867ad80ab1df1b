/* What the parts of the edge proof share. */
#pragma once

#include "fuzz/oracles/edge_proof.h"

typedef struct {
   gn_block *block;    /* NULL if it was unreachable */
   gn_instr *decision; /* its condition or selector; NULL if its edges all have one target */
   gn_instr *witness;  /* optional: a mov whose operand is what the decision has become */
   uint32_t first_instr, end_instr;
   bool branches;
} gn_original_block;

struct gn_edge_proof {
   gn_function *function;
   gn_original_block *originals;
   gn_instr **instrs;              /* of the originals, but for phis, branches and switches */
   uint32_t *first_edge, *targets; /* the original graph */
   uint32_t *original_of;          /* by block of the result: GN_NONE if the pass added it */
   uint32_t block_count;
   uint32_t index_count; /* instructions from this index on are the pass's */
};

static inline bool gn_is_added(const gn_edge_proof *proof, const gn_instr *instr)
{
   return instr->index >= proof->index_count;
}

/* Fails unless every original edge still arrives, through added blocks alone. */
void gn_prove_routing(gn_edge_proof *proof);
