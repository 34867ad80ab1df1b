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

/* A home below MIR_WORK_LANES is a lane. The rest are the spill slots, a word each. A value's parts
 * are at its home and those that follow, and never in two registers. */
typedef struct {
   uint32_t *homes;     /* by value */
   mir_lanes *occupied; /* by point: the lanes of all that is live there */
   uint32_t spill_count, slot_count;
} mir_allocation;

/* The spilled sources of an instruction, or of a condition and its select, are filled into the
 * lowest lanes in turn. Returns where `count` words go, if the lanes below `*end` are taken. */
static inline uint32_t mir_next_fill(uint32_t *end, unsigned count)
{
   if (*end % GN_LANES + count > GN_LANES)
      *end += GN_LANES - *end % GN_LANES;
   *end += count;
   return *end - count;
}

/* No value has lane 0, nor, if any is spilled, a lane that a fill may need. The fills alone may go
 * beyond the register limit. */
mir_allocation *gn_mir_allocate(gn_context *scratch, const mir_code *code,
                                const mir_liveness *liveness, uint32_t register_limit);

/* Code on lanes, with the moves that phis, spills and the load/store unit need. It takes over the
 * lists of copies and constants. */
mir_code *gn_mir_lower(gn_context *scratch, const mir_code *code, const mir_allocation *allocation);
