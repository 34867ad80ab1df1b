/* Between the parts of lowering: lower.c walks the code, arguments.c looks after the load/store
 * unit, and copies.c turns the copies of an edge into moves. */
#pragma once

#include "backend/compile/allocate.h"

/* What A1 is known to hold. Either may be GN_NONE. */
typedef struct {
   uint32_t index;   /* a scalar value */
   uint32_t pointer; /* the uniform lane that it came from */
} mir_arguments;

#define MIR_UNKNOWN_ARGUMENTS ((mir_arguments){GN_NONE, GN_NONE})

enum {
   MIR_VECTOR_LANE = MIR_LANE_NUMBER(GN_REG_A0, 0),
   MIR_INDEX_LANE = MIR_LANE_NUMBER(GN_REG_A1, 0),
   MIR_DATA_LANE = MIR_LANE_NUMBER(GN_REG_A1, 1),
   MIR_POINTER_LANE = MIR_LANE_NUMBER(GN_REG_A1, 2),
};

typedef struct {
   const mir_code *in;
   mir_code *out;
   const mir_allocation *allocation;
   uint32_t *producers; /* by value: the instruction of `out` that computes it, plus 1 */

   uint32_t resident_uniform; /* the register that A0 is a copy of, or 0 */
   mir_arguments arguments;
   /* By lane, from MIR_VECTOR_LANE: nothing in the block touches what begins there from this
    * instruction on. */
   uint32_t idle_since[MIR_POINTER_LANE - MIR_VECTOR_LANE];

   /* For copies.c. The tables are by home, and all zero between edges. */
   uint32_t *readers; /* how many unmade copies read it */
   uint32_t *writers; /* the unmade copy that writes it, plus 1 */
   uint32_t first_move;
} mir_lowering;

static inline bool mir_is_spilled(uint32_t home)
{
   return home >= MIR_WORK_LANES;
}

static inline uint32_t mir_home_of(const mir_lowering *l, mir_operand value)
{
   return l->allocation->homes[value.number];
}

/* Where `count` words wait to be stored. */
static inline uint32_t mir_data_lane(unsigned count)
{
   return count == 1 ? MIR_DATA_LANE : MIR_VECTOR_LANE;
}

static inline void mir_append(const mir_lowering *l, const mir_instr *instr)
{
   gn_push(l->out, &l->out->instrs, *instr);
}

static inline void mir_append_move(const mir_lowering *l, mir_operand dest, mir_operand source)
{
   gn_push(l->out, &l->out->instrs, mir_move(dest, source));
   gn_mir_inline_constant(&gn_last(&l->out->instrs));
}

/* Chooses a uniform for A0, if that is free, and appends the move that puts it there. */
void gn_mir_pin_pointers(mir_lowering *l);
/* Appends what sets up the arguments of an access, and gives the access lanes for its sources. The
 * caller appends it next. */
void gn_mir_lower_access(mir_lowering *l, mir_instr *access);
/* Appends a load of `words` from their spilled value's home to any lanes, from `lane` on. */
void gn_mir_fill(mir_lowering *l, uint32_t lane, uint32_t home, mir_operand words);
/* Appends a store of neighbouring `words` from their data lanes to their spilled value's home. */
void gn_mir_spill(mir_lowering *l, uint32_t home, mir_operand words);

/* Appends the moves for an edge's copies. */
void gn_mir_lower_copies(mir_lowering *l, const mir_edge *edge);
/* The lanes that are live ahead of those moves. */
mir_lanes gn_mir_live_on_edge(const mir_lowering *l, const mir_edge *edge);
