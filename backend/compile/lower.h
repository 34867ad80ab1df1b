/* Between the parts of lowering: lower.c walks the code, arguments.c looks after the load/store
 * unit, and copies.c turns the copies of an edge into moves. */
#pragma once

#include "backend/compile/allocate.h"

/* What A1 is known to hold. A0 holds one uniform from start to end. */
typedef struct {
   uint32_t index_root, index_offset; /* as in mir_value; the root is GN_NONE if unknown */
   uint32_t pointer;                  /* the uniform lane that it came from, or GN_NONE */
} mir_arguments;

#define MIR_UNKNOWN_ARGUMENTS ((mir_arguments){GN_NONE, 0, GN_NONE})

enum {
   MIR_INDEX_LANE = MIR_LANE_NUMBER(GN_REG_A1, 0),
   MIR_DATA_LANE = MIR_LANE_NUMBER(GN_REG_A1, 1),
   MIR_POINTER_LANE = MIR_LANE_NUMBER(GN_REG_A1, 2),
};

typedef struct {
   const mir_code *in;
   mir_code *out;
   const mir_allocation *allocation;
   uint32_t *producers; /* by value: the instruction of `out` that computes it, plus 1 */

   uint32_t resident_uniform; /* the register that A0 is a copy of */
   mir_arguments arguments;
   /* For the index and data lanes: nothing in the block touches it from this instruction on. */
   uint32_t idle_since[2];

   /* By home, for copies.c. Both are all zero between edges. */
   uint32_t *readers; /* how many unmade copies read it */
   uint32_t *writers; /* the unmade copy that writes it, plus 1 */
} mir_lowering;

static inline bool mir_is_spilled(uint32_t home)
{
   return home >= MIR_WORK_LANES;
}

static inline uint32_t mir_home_of(const mir_lowering *l, mir_operand value)
{
   return l->allocation->homes[value.number];
}

static inline void mir_append(const mir_lowering *l, mir_instr instr)
{
   gn_push(l->out, &l->out->instrs, instr);
}

/* Chooses the uniform for A0, and appends the move that puts it there. */
void gn_mir_pin_pointers(mir_lowering *l);
/* Appends what sets up the arguments of an access to a buffer, and returns the access with lanes
 * for its sources. The caller appends it next. */
mir_instr gn_mir_lower_access(mir_lowering *l, mir_instr access);
/* Appends a load from a spilled value's home to any lane. */
void gn_mir_fill(mir_lowering *l, uint32_t lane, uint32_t home);
/* Appends a store of MIR_DATA_LANE to a spilled value's home. */
void gn_mir_spill(mir_lowering *l, uint32_t home);

/* Appends the moves for an edge's copies. */
void gn_mir_lower_copies(mir_lowering *l, const mir_edge *edge);
/* The lanes that are live ahead of those moves. */
mir_lanes gn_mir_live_on_edge(const mir_lowering *l, const mir_edge *edge);
