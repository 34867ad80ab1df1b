/* What the generator and the mutator share: a draft being edited, and the ways to add code. */
#pragma once

#include "fuzz/draft.h"
#include "fuzz/generator/random.h"

typedef struct {
   uint8_t items[GN_OP_COUNT]; /* gn_op */
   uint32_t count;
} gn_op_list;

/* Each case uses a random subset of the features and operations. Whatever is in it is then dense
 * enough to interact, and whatever would hide a fault is sometimes absent. */
typedef struct {
   bool names, switches, undefined, dead_code, boundaries, counters, hints, constant_branches;
   bool floats, rules, twins;
   bool thread_ops; /* ids, atomics and barriers, even with one thread */
   bool lockstep;   /* all threads take the same path, so a barrier may stand anywhere */
   gn_op_list alu;
   unsigned widths; /* gn_widths */
   uint32_t max_lanes;
   uint32_t exact_percent;
   uint32_t phi_percent;   /* of variables that become SSA values, and do not stay registers */
   uint32_t delay_percent; /* of branches on cycles that act on the test of their last visit */
   uint32_t patience;      /* how readily a branch leads away from the return */
} gn_style;

typedef struct {
   gn_random random;
   gn_style style;
   gn_op_list reads, effects; /* all that can start an expression, and all that can end one */
   gn_draft *draft;
   gn_sketch *sketch;            /* the draft's */
   gn_sketch_function *function; /* the one that edits apply to */
   gn_sketch_block *block;       /* new code goes here, */
   uint32_t position;            /* ahead of this instruction */
   gn_sketch_block *focus;       /* if it is the function's: "anywhere" mostly means there */
   bool only_constants;          /* for the sources of expressions */
} gn_editor;

typedef gn_sketch_instr *gn_value;

/* ---- editor.c ---- */

/* It starts in main, which a new draft gets here. */
gn_editor gn_editor_start(gn_draft *draft, uint64_t seed);
/* Prunes a settled sketch, settles the draft, and returns its canonical bytes. */
gn_bytes gn_editor_finish(gn_editor *editor, void *owner);

/* Moves the cursor to the end of a block, ahead of its branch or switch. */
void gn_move_to_end(gn_editor *editor, gn_sketch_block *block);
/* To the top of the entry. */
void gn_move_to_start(gn_editor *editor);
/* These need a flow that was settled, at most some added blocks ago. */
void gn_move_anywhere(gn_editor *editor);
void gn_move_late(gn_editor *editor);
/* To the end of a block that the cursor's dominates. */
void gn_move_below(gn_editor *editor);

/* Adds an instruction at the cursor and moves past it, as everything called gn_emit does.
 * `a` and `b` are its first operands, or NULL. */
gn_value gn_emit(gn_editor *editor, gn_op op, gn_type any, gn_value a, gn_value b);
/* With `lane` in every lane. */
gn_value gn_emit_splat(gn_editor *editor, gn_type type, uint64_t lane);
gn_value gn_emit_word(gn_editor *editor, uint32_t word);
/* On two values of one type. */
gn_value gn_emit_binary(gn_editor *editor, gn_op op, gn_value a, gn_value b);
/* Mixes `value` into `sum`, which has its type, losing nothing of either. */
gn_value gn_emit_fold(gn_editor *editor, gn_value sum, gn_value value);

/* A new register. */
uint32_t gn_add_variable(gn_editor *editor, gn_type type);
gn_value gn_emit_read(gn_editor *editor, uint32_t reg);
/* Returns `value`. */
gn_value gn_emit_write(gn_editor *editor, uint32_t reg, gn_value value);

/* ---- choices.c: all within the style ---- */

gn_style gn_random_style(gn_random *random);
/* One of `widths`, which is outside the style only if all are. */
uint8_t gn_random_width(gn_editor *editor, unsigned widths);
gn_type gn_random_type(gn_editor *editor, unsigned widths);
/* If `floating`, mostly a float, where the width has any. */
uint64_t gn_random_lane(gn_editor *editor, unsigned bits, bool floating);
/* For memory, which may be read at any width. */
uint32_t gn_random_word(gn_editor *editor);
/* Often the identity. */
uint8_t gn_random_swizzle(gn_editor *editor);
gn_hint gn_random_hint(gn_editor *editor);
gn_op gn_random_combiner(gn_editor *editor);
char *gn_random_name(gn_editor *editor);

/* ---- earlier.c: these add nothing, and return NULL if they find nothing ---- */

/* The immediate dominator; the entry, for a block that is newer than the tree. */
gn_sketch_block *gn_block_above(const gn_sketch_function *function, const gn_sketch_block *block);
/* With any lanes, and no constant. */
gn_value gn_earlier_value(gn_editor *editor, unsigned bits);
/* A constant. */
gn_value gn_earlier_word_below(gn_editor *editor, uint32_t limit);

/* ---- access.c ---- */

/* An operation that names something or has an index. A declared type overrides `any`.
 * `given` is the operand after the index, if there is to be one, or NULL. */
gn_value gn_emit_access(gn_editor *editor, gn_op op, gn_type any, uint32_t immediate,
                        gn_value given);
/* One of `ops` on something that is declared, with no operand but its index. Its generic type is
 * `type`, but for the lanes, and anything if that is void. NULL if none was found. */
gn_value gn_emit_any_access(gn_editor *editor, const gn_op_list *ops, gn_type type);
/* Neither takes bools. */
gn_value gn_emit_load(gn_editor *editor, gn_type type);
void gn_emit_store(gn_editor *editor, gn_value value);

/* ---- expressions.c ---- */

gn_value gn_emit_constant(gn_editor *editor, gn_type type, bool floating);
/* A value that is there already, a constant or a read. It has the width, but maybe other lanes. */
gn_value gn_emit_source(gn_editor *editor, gn_type type, bool floating);
/* The same, but no constant if that can be helped. */
gn_value gn_emit_unknown(gn_editor *editor, gn_type type, bool floating);
/* A `mov` of random lanes of a value that has the width. */
gn_value gn_emit_shuffle(gn_editor *editor, gn_value value, gn_type type);
/* A source with exactly that type. */
gn_value gn_emit_leaf(gn_editor *editor, gn_type type);
/* A random operation that uses `value`. It has the type `to`, unless that is void. */
gn_value gn_emit_use(gn_editor *editor, gn_value value, gn_type to);
/* Likewise, `type` may be void. */
gn_value gn_emit_expression(gn_editor *editor, gn_type type);
/* The same in a block that dominates the cursor's, if there is one. The cursor stays. */
gn_value gn_emit_above(gn_editor *editor, gn_type type);

/* ---- statements.c ---- */

/* Gives expressions to the operands that the instruction just behind the cursor lacks, and sinks
 * its result. */
void gn_complete(gn_editor *editor, gn_sketch_instr *instr);
/* Stores a value, or writes it to a variable. */
void gn_emit_sink(gn_editor *editor, gn_value value);
/* Stores a value of any type. */
void gn_emit_output(gn_editor *editor, gn_value value);
/* The same instruction again, or nearly: a swizzle, a flag or the order of operands may differ. */
gn_value gn_emit_twin(gn_editor *editor, const gn_sketch_instr *instr);
/* An expression, its twin, and a sink for both. */
void gn_emit_twins(gn_editor *editor);
/* What an algebraic rule looks for, or nearly; if `inexact`, an inexact rule. */
gn_value gn_emit_pattern(gn_editor *editor, bool inexact);
void gn_emit_statement(gn_editor *editor);

/* ---- threads.c ---- */

/* How a program with several threads uses its buffers. */
enum {
   GN_COMMON_BUFFER,    /* only read */
   GN_SLICED_BUFFER,    /* each thread has GN_SLICE_WORDS of it to itself */
   GN_CONTENDED_BUFFER, /* only for atomics that commute, whose results go unused */
   GN_THREADED_BUFFERS,
   GN_SLICE_WORDS = 8,
   GN_CONTENDED_WORDS = 16, /* at least one for each way to combine */
};

bool gn_has_threads(const gn_editor *editor);
/* The thread's number among all, or in its workgroup. */
gn_value gn_emit_thread_number(gn_editor *editor, bool among_all);
/* An index for an access of that type to the thread's slice. */
gn_value gn_emit_slice_index(gn_editor *editor, gn_type type);
/* A new shared variable. */
uint32_t gn_declare_shared(gn_editor *editor, gn_type type, uint32_t length);
bool gn_needs_lockstep(const gn_editor *editor);
/* Threads write a shared variable, and read it behind a barrier. All must come to the cursor. */
void gn_emit_exchange(gn_editor *editor, bool may_repeat);

/* ---- shapes.c: gives an empty function exactly that many blocks, and their edges ---- */

void gn_make_shape(gn_editor *editor, uint32_t block_count);
/* The part of it that makes ifs and loops, and their outline. */
void gn_make_structured_shape(gn_editor *editor, uint32_t block_count);

/* ---- body.c: between these two, edits may add to a function that has a shape ---- */

void gn_begin_body(gn_editor *editor);
/* It leaves the function settled. */
void gn_end_body(gn_editor *editor);

/* ---- steer.c ---- */

/* Gives a condition to each block that needs one and has none. This may add variables. */
void gn_steer(gn_editor *editor);
/* Takes a block's condition away, for gn_steer to make anew. */
void gn_unsteer(gn_sketch_block *block);
/* By block: the edges to the nearest return, or GN_NONE. */
uint32_t *gn_distances_to_return(void *owner, const gn_graph *graph);
/* Ends the cursor's block. */
void gn_emit_branch(gn_editor *editor, gn_value condition);

static inline bool gn_has_condition(const gn_sketch_block *block)
{
   return block->instrs.count && gn_op_is(gn_last(&block->instrs)->op, GN_ENDS_BLOCK);
}

/* ---- promote.c and prune.c. Each needs settled code. ---- */

/* Turns a register into SSA values and phis, unless it is an array. The function is then fit for
 * another such call, and otherwise must be settled. */
void gn_promote(gn_editor *editor, uint32_t reg);
/* Does so for the style's share of the registers from `first` on, and settles. */
void gn_promote_some(gn_editor *editor, uint32_t first);
/* Drops the instructions that no effect needs, and the declarations that nothing names. The sketch
 * stays fit for edits, but its ranks are stale until it is settled. */
void gn_prune(gn_sketch *sketch);
