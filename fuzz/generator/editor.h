/* What the generator and the mutator share: a draft being edited, and the edits. */
#pragma once

#include "fuzz/draft.h"
#include "fuzz/generator/random.h"

/* Each case uses a random subset of the features and operations. Whatever is in it is then dense
 * enough to interact, and whatever would hide a fault is sometimes absent. */
typedef struct {
   bool names, switches, undefined, dead_code, boundaries, bools, counters;
   bool ops[GN_OP_COUNT];
   uint32_t phi_percent; /* of variables that become SSA values, and do not stay registers */
   uint32_t patience;    /* how readily a branch leads away from the return */
} gn_style;

typedef struct {
   gn_random random;
   gn_style style;
   gn_draft *draft;
   gn_sketch *sketch;      /* the draft's */
   gn_sketch_block *block; /* new code goes here, */
   uint32_t position;      /* ahead of this instruction */
} gn_editor;

/* ---- editor.c ---- */

gn_editor gn_editor_start(gn_draft *draft, uint64_t seed);
uint32_t gn_random_word(gn_editor *editor);
const char *gn_random_name(gn_editor *editor);
/* Prunes a settled sketch, settles the draft, and returns its canonical bytes. */
gn_bytes gn_editor_finish(gn_editor *editor, void *owner);

/* ---- shapes.c: gives an empty sketch exactly that many blocks, and their edges ---- */

void gn_make_shape(gn_editor *editor, uint32_t block_count);
/* The part of it that makes ifs and loops, and their outline. */
void gn_make_structured_shape(gn_editor *editor, uint32_t block_count);

/* ---- code.c: each adds code at the cursor, and moves the cursor past it ---- */

typedef gn_sketch_operand gn_value;

/* `operands` has one entry for each that the operation takes. */
gn_value gn_emit(gn_editor *editor, gn_op op, gn_type any, uint64_t immediate,
                 const gn_value *operands);
gn_value gn_emit_word(gn_editor *editor, uint32_t word);
gn_value gn_emit_binary(gn_editor *editor, gn_op op, gn_value a, gn_value b);
gn_value gn_emit_read(gn_editor *editor, uint32_t reg);
/* Returns `value`. */
gn_value gn_emit_write(gn_editor *editor, uint32_t reg, gn_value value);
gn_value gn_emit_load(gn_editor *editor);
void gn_emit_store(gn_editor *editor, gn_value word);
/* A value that is there already, a constant, a variable or a load. */
gn_value gn_emit_leaf(gn_editor *editor, gn_type type);
/* A random operation that uses `value`. */
gn_value gn_emit_use(gn_editor *editor, gn_value value, gn_type from, gn_type to);
gn_value gn_emit_expression(gn_editor *editor, gn_type type);
/* An expression that is stored, or written to a variable. */
void gn_emit_statement(gn_editor *editor);
/* Mixes `word` into `sum`, losing nothing of either. */
gn_value gn_emit_fold(gn_editor *editor, gn_value sum, gn_value word);

/* Moves the cursor to the end of a block, ahead of its branch or switch. */
void gn_move_to_end(gn_editor *editor, gn_sketch_block *block);
/* A new register. */
uint32_t gn_add_variable(gn_editor *editor, gn_type type);

/* ---- steer.c ---- */

/* Gives a condition to each block that needs one and has none. This may add variables. */
void gn_steer(gn_editor *editor);
/* Takes a block's condition away, for gn_steer to make anew. */
void gn_unsteer(gn_sketch_block *block);

static inline bool gn_has_condition(const gn_sketch_block *block)
{
   return block->instrs.count && gn_op_is(gn_last(&block->instrs)->op, GN_ENDS_BLOCK);
}

/* ---- promote.c and prune.c. Each needs a settled sketch. ---- */

/* Turns a register into SSA values and phis. The sketch is then fit for another such call,
 * and otherwise must be settled. */
void gn_promote(gn_editor *editor, uint32_t reg);
/* Does so for the style's share of the registers from `first` on, and settles. */
void gn_promote_some(gn_editor *editor, uint32_t first);
/* Drops the instructions and registers that no store or branch needs, and settles. */
void gn_prune(gn_sketch *sketch);
