/* What the compiler meant each register lane and spill slot to hold, as plain data for a checker.
 *
 * A *place* holds one word. A *name* stands for one word of one value in SSA form: 4 times the
 * value's number, plus the lane. A place may hold several names at once. At the start, lane i of
 * uniform k holds the name 4k + i, and no other place holds any.
 *
 * The code is right if, on every path, each read finds its name in its place.
 */
#pragma once

#include "backend/isa.h"
#include "ir/memory/vector.h"

/* Places are 4 times a register's number plus the lane, with A0 and A1 as registers 26 and 27, and
 * from here on the spill slots. The condition and the constants are left out. */
#define GN_FIRST_SLOT_PLACE (GN_REG_COUNT * GN_LANES)

typedef struct {
   uint32_t place;
   uint32_t name; /* GN_NONE in a move, and in a read that may find anything */
} gn_holding;

/* One instruction. Those of one bundle and stage all read before any of them writes. */
typedef struct {
   uint32_t bundle; /* counted from the start of the code */
   uint8_t slot;    /* a gn_unit, or which word of a load/store bundle */
   uint8_t stage;   /* 1 or 2 */
   uint8_t read_count, write_count;
   /* A spill, a fill or a move: the place of write i gets all the names that the place of read i
    * holds. Otherwise each write defines its name anew, and no other place holds it any more. */
   bool moves;
   gn_holding reads[2 * GN_LANES], writes[GN_LANES];
} gn_intent_step;

/* A phi, on one edge. After the edge, `to` is in just those places that held `from` before it.
 * The renamings of an edge happen all at once. */
typedef struct {
   uint32_t to;
   uint32_t from; /* GN_NONE if it is undefined, so that any place will do */
} gn_renaming;

typedef struct {
   uint32_t target; /* a block, or GN_NONE where the thread ends */
   uint32_t first_renaming, end_renaming;
} gn_intent_edge;

/* A block may have no steps, and then it has no code either. */
typedef struct {
   uint32_t first_step, end_step; /* in order of bundle and slot */
   uint32_t edge_count;
   gn_intent_edge edges[2];
} gn_intent_block;

/* It owns its lists. */
typedef struct {
   GN_VECTOR(gn_intent_block) blocks; /* the first is the entry */
   GN_VECTOR(gn_intent_step) steps;
   GN_VECTOR(gn_renaming) renamings;
   uint32_t place_count, name_count;
   uint32_t first_slot_byte; /* where in local storage the spill slots begin */
} gn_intent;
