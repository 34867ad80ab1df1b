/* Liveness, register allocation, and the lowering of values to lanes.
 *
 * Point p is the moment just after instruction p. A value is live from the point of its definition
 * up to, but not at, the point of its last use, so a result may take the lane of an operand.
 */
#pragma once

#include "backend/compile/mir.h"

typedef struct {
   uint32_t first, end;
} mir_span;

typedef struct {
   /* By value: which segments are its own. None for a value that is never defined, and none for a
    * crowded one, which crosses a block that far more values cross than registers can hold. */
   mir_span *ranges;
   GN_VECTOR(mir_span) segments; /* points, within one block */
   gn_indices crowded;
} mir_liveness;

mir_liveness *gn_mir_liveness(gn_context *scratch, const mir_code *code);

/* A home below MIR_WORK_LANES is a lane. The rest are the words of local storage, in order. */
typedef struct {
   uint32_t *homes;     /* by value */
   mir_lanes *occupied; /* by point: the lanes of all that is live there */
   uint32_t spill_count;
} mir_allocation;

/* No value has lane 0, and if any is spilled, none has a lane of register 0. */
mir_allocation *gn_mir_allocate(gn_context *scratch, const mir_code *code,
                                const mir_liveness *liveness, uint32_t register_limit);

/* Code on lanes, with the moves that phis, spills and the load/store unit need. It has no values
 * and no copies. */
mir_code *gn_mir_lower(gn_context *scratch, const mir_code *code, const mir_allocation *allocation);
