/* A sketch is a shader in plain arrays, which need not be valid.
 *
 *    bytes <─> sketch <─> IR
 *
 * One function, gn_sketch_settle, turns any sketch into a valid one. That is what makes the
 * decoder total, and it lets the generator and the mutator edit without minding any rule.
 *
 * An operand says what it wants in two ways: as a pointer to a value, and as a rank among the
 * values of its type that are available there, where 0 is the nearest. The pointer wins if that
 * value is available, so data flow outlives an edit wherever it can; otherwise the rank, wrapped
 * round, decides. In a settled sketch the two agree. Only ranks are stored.
 */
#pragma once

#include "ir/formats/bytes.h"
#include "ir/ir.h"

typedef struct gn_sketch_instr gn_sketch_instr;
typedef struct gn_sketch_block gn_sketch_block;

typedef struct {
   gn_sketch_instr *value; /* may be NULL */
   gn_sketch_block *from;  /* of a phi: the predecessor, or NULL to go by position */
   uint32_t rank;
} gn_sketch_operand;

struct gn_sketch_instr {
   gn_sketch_operand *operands; /* with room for at least GN_MAX_ARITY */
   const char *name;            /* optional */
   uint64_t immediate;          /* a constant's value, a buffer or a register */
   uint32_t operand_count;
   uint8_t op;  /* gn_op */
   gn_type any; /* the type in the operation's ANY slots */

   /* Set by settling. */
   uint32_t index; /* dense, and below instr_count */
   uint32_t block;
   uint32_t depth; /* how many values of its type are available ahead of it */
};

typedef GN_VECTOR(gn_sketch_instr *) gn_sketch_instrs;

struct gn_sketch_block {
   gn_sketch_instrs instrs;
   GN_VECTOR(gn_sketch_block *) successors; /* blocks of the sketch */
   uint32_t index;                          /* set by settling */
};

/* It owns all its parts, and whatever edits leave behind. */
typedef struct {
   const char *name;
   uint32_t buffer_count;
   GN_VECTOR(gn_type) registers;
   GN_VECTOR(gn_sketch_block *) blocks;
   gn_outline *outline; /* optional; dropped unless it implies exactly the edges */

   /* Set by settling. */
   gn_graph *graph;
   gn_dominance *dominance;
   uint32_t instr_count;
} gn_sketch;

gn_sketch *gn_sketch_create(void *owner);
/* Appends an empty block. */
gn_sketch_block *gn_sketch_add_block(gn_sketch *sketch);
/* Puts `instr` at `position` in `block`. */
void gn_sketch_place(gn_sketch *sketch, gn_sketch_block *block, uint32_t position,
                     gn_sketch_instr *instr);
/* Puts a new instruction there. Its operands ask for the nearest values. */
gn_sketch_instr *gn_sketch_insert(gn_sketch *sketch, gn_sketch_block *block, uint32_t position,
                                  gn_op op, gn_type any);
/* Gives a phi `count` new operands. */
void gn_sketch_reset_phi(gn_sketch *sketch, gn_sketch_instr *phi, uint32_t count);

/* Makes a sketch valid, in linear time, and leaves a valid one as it is. */
void gn_sketch_settle(gn_sketch *sketch);
/* The first part of that: the edges, the blocks' indices, the graph and its dominators. */
void gn_sketch_settle_flow(gn_sketch *sketch);

/* These return a settled sketch. Reading accepts any bytes. */
gn_sketch *gn_sketch_read(void *owner, gn_reader *reader);
gn_sketch *gn_sketch_of_shader(void *owner, const gn_shader *shader);

/* These need one. */
void gn_sketch_write(gn_writer *writer, const gn_sketch *sketch);
gn_shader *gn_sketch_to_shader(void *owner, const gn_sketch *sketch);

static inline bool gn_sketch_has_immediate(const gn_sketch_instr *instr)
{
   return instr->op == GN_OP_CONST || gn_ops[instr->op].space != GN_SPACE_NONE;
}

static inline gn_type gn_sketch_result_type(const gn_sketch_instr *instr)
{
   return gn_slot_type(gn_ops[instr->op].result, instr->any);
}

static inline gn_type gn_sketch_operand_type(const gn_sketch_instr *instr, uint32_t position)
{
   return instr->op == GN_OP_PHI ? instr->any
                                 : gn_slot_type(gn_ops[instr->op].operands[position], instr->any);
}

/* `item` is each element of an array of pointers in turn. */
#define GN_FOREACH_POINTER(item, vector)                                         \
   for (__typeof__(*(vector)->items) item,                                       \
        *item##_at = (vector)->items,                                            \
        *item##_end = (vector)->count ? item##_at + (vector)->count : item##_at; \
        item##_at != item##_end && (item = *item##_at, 1); item##_at++)

/* The body must not add to what is being walked. */
#define gn_foreach_sketch_block(block, sketch) GN_FOREACH_POINTER(block, &(sketch)->blocks)
#define gn_foreach_sketch_instr(instr, block) GN_FOREACH_POINTER(instr, &(block)->instrs)
