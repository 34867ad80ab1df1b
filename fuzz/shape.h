/* Facts about a case, for feedback and statistics. */
#pragma once

#include "ir/ir.h"

typedef struct {
   uint32_t blocks, instructions;
   uint32_t loop_depth; /* an estimate if the graph is irreducible */
   bool irreducible;
   uint32_t spills; /* the most in any midgard step */
} gn_shape;

/* All but `spills`. It leaves each function with a dominator tree. */
gn_shape gn_measure_shape(gn_shader *shader, gn_context *scratch);
