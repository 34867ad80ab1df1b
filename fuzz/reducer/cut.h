/* A cut is one try at making a case smaller: one kind of edit, at a run of its places.
 *
 * It works on a sketch, so it minds no rule of the IR, and it need not keep the program's meaning.
 * Nor must it make the case smaller: a candidate that is not is never tested.
 */
#pragma once

#include "fuzz/draft.h"
#include "fuzz/reducer/halving.h"
#include "ir/memory/map.h"

/* What becomes of an instruction. */
typedef struct {
   bool leaves;            /* its block */
   gn_sketch_operand heir; /* what its users read instead, if that has a value */
} gn_fate;

typedef struct {
   const gn_case *original;
   gn_sketch *sketch; /* settled when the edit begins */
   gn_case *settings; /* a copy of the original's inputs and schedule */
   gn_context *scratch;
   gn_places *places;
   uint32_t way; /* which of the edit's variations */

   gn_sketch_function *function; /* in hand */
   /* For edits of instructions, in that function. */
   gn_fate *fates;            /* by index */
   gn_sketch_instrs prologue; /* goes to the start of the entry */
   gn_sketch_instr *zero;     /* see gn_zero_word */
   gn_map *memo;              /* for the edit, from keys of its own to places in `remembered` */
   gn_sketch_instrs remembered;
} gn_cut;

static inline bool gn_takes(gn_cut *cut)
{
   return gn_take_place(cut->places);
}

typedef void gn_cut_part(gn_cut *cut);
typedef void gn_cut_instr(gn_cut *cut, gn_sketch_instr *instr);

/* Its parts are optional, and are called in this order. */
typedef struct {
   gn_cut_part *on_case;
   gn_cut_part *on_function; /* for each */
   gn_cut_instr *on_instr;   /* for each, and first for those that it uses, unless it is a phi */
   uint32_t more_ways;       /* than one */
   bool repeats;             /* as long as it helps, since it gains little at a time */
   bool singly;              /* see gn_try_by_halves */
} gn_cutter;

/* ---- cutters.c ---- */

/* Those that gain most for a trial come first. */
extern const gn_cutter gn_cutters[];
extern const uint32_t gn_cutter_count;

/* ---- cut.c ---- */

/* The case after a cut, or NULL if that took no place. `cut` has `original`, `places` and `way`,
 * and a `scratch` that comes to own the result. With no cutter, there is no edit. A tidy case also
 * loses the blocks, code and declarations that nothing needs. */
gn_case *gn_make_cut(gn_cut *cut, const gn_cutter *cutter, bool tidy);

/* A new number for each of `count` items, or GN_NONE if the cut takes it. It is not asked about
 * those ahead of `first`. */
const uint32_t *gn_new_numbers(gn_cut *cut, uint32_t first, uint32_t count);
/* Moves items to their new numbers, and returns how many are left. */
uint32_t gn_close_gaps(void *items, uint32_t count, size_t item_size, const uint32_t *numbers);
#define GN_CLOSE_GAPS(vector, numbers)                                        \
   ((vector)->count = gn_close_gaps((void *)(vector)->items, (vector)->count, \
                                    sizeof(__typeof__(*(vector)->items)), numbers))

/* A constant that is available everywhere in the function. */
gn_sketch_instr *gn_zero_word(gn_cut *cut);
/* A place for an instruction of the function, which is NULL at first. */
gn_sketch_instr **gn_remembered(gn_cut *cut, uint64_t key);

/* ---- cut_graph.c ---- */

gn_cut_part gn_cut_edges, gn_bypass_blocks, gn_merge_blocks, gn_sort_blocks;
/* Of a function in goto form whose flow is settled. */
void gn_drop_unreachable_blocks(gn_cut *cut);

/* Moves the code of `from` to the end of `to`. Its phis become what they took from `source`. */
void gn_move_code(gn_sketch_block *to, gn_sketch_block *from, const gn_sketch_block *source);
/* `heirs` is by block: itself if it stays, or else the one that phis now have in its place. */
void gn_keep_blocks(gn_cut *cut, gn_sketch_block *const *heirs);

/* ---- cut_outline.c ---- */

gn_cut_part gn_cut_constructs, gn_cut_marks;

/* ---- cut_code.c ---- */

gn_cut_instr gn_cut_effect, gn_cut_value, gn_forward_operand, gn_forward_variable;
gn_cut_instr gn_share_constant, gn_use_observed_constant, gn_load_observed_value;
gn_cut_part gn_observe_values, gn_store_one_value;

/* ---- cut_values.c ---- */

gn_cut_instr gn_cut_lanes, gn_cut_marks_of_instr, gn_cut_swizzles, gn_lower_constant;
gn_cut_part gn_use_words, gn_cut_hints;
/* Makes a number smaller in one of GN_WAYS_TO_LOWER, if that can be done and the cut takes it. */
uint64_t gn_lowered(gn_cut *cut, uint64_t number);
#define GN_WAYS_TO_LOWER 4

/* ---- cut_declarations.c ---- */

gn_cut_part gn_make_main, gn_cut_declarations, gn_cut_parameters, gn_simplify_declarations;
gn_cut_part gn_cut_threads, gn_cut_data;

/* ---- cut_settings.c ---- */

gn_cut_part gn_cut_steps, gn_lower_options, gn_cut_inputs, gn_shorten_buffers, gn_lower_words;
