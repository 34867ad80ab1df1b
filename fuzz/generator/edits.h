/* The edits. Each needs a settled sketch, does nothing if it finds no place, and leaves the
 * editor's function to be mended. Those that shrink make do with a settled flow. */
#pragma once

#include "fuzz/generator/editor.h"

typedef void gn_edit(gn_editor *editor);

typedef enum {
   GN_SHRINKS = 1 << 0,
   GN_KEEPS = 1 << 1,
   GN_GROWS = 1 << 2,
   GN_ANY_GROWTH = GN_SHRINKS | GN_KEEPS | GN_GROWS,
} gn_growth;

typedef struct {
   gn_edit *edit;
   gn_growth growth; /* what it tends to do to the program's size */
   uint32_t weight;
} gn_edit_info;

extern const gn_edit_info gn_edits[];
extern const uint32_t gn_edit_count;

/* By weight, among those with one of the `growths`. */
gn_edit *gn_choose_edit(gn_random *random, unsigned growths);

/* Steers and settles a sketch after an edit, which makes it fit for the next. Registers that
 * are not among the old ones may become SSA values. */
void gn_mend(gn_editor *editor, uint32_t old_registers);
/* An edit, and then that. */
void gn_apply(gn_editor *editor, gn_edit *edit);

/* edit_edges.c. These keep the blocks, and make do with a flow that was settled some edges ago. */
gn_edit gn_add_edge, gn_add_case, gn_add_loop, gn_deepen_nest, gn_add_loop_exit, gn_add_loop_entry;
gn_edit gn_remove_edge, gn_move_edge, gn_swap_edges, gn_untangle;

/* edit_blocks.c */
gn_edit gn_add_endless_loop, gn_add_unreachable_block; /* each adds exactly one block */
gn_edit gn_split_block, gn_split_edge, gn_add_return, gn_remove_block, gn_shuffle_blocks;
gn_edit gn_change_hint, gn_renew_condition, gn_renew_conditions;
/* Leads the last block that cannot come to a return to one. Returns whether there was any. */
bool gn_add_way_out(gn_editor *editor);
/* Moves some of the blocks of `donor`, which the editor's draft must own, into an edge. */
void gn_graft_blocks(gn_editor *editor, gn_sketch_function *donor);

/* edit_code.c */
gn_edit gn_add_statement, gn_add_operation, gn_add_phi;
gn_edit gn_pass_through_register, gn_promote_register, gn_repeat_instr, gn_move_instr;
gn_edit gn_change_op, gn_change_swizzle, gn_change_operand, gn_change_immediate, gn_change_name;
gn_edit gn_bypass_instr, gn_remove_effect;
/* Makes constants of them. That leaves a settled function settled. */
void gn_define_undefs(gn_editor *editor, gn_sketch_function *function);
/* Moves a run of the instructions of `donor`, likewise. */
void gn_graft_code(gn_editor *editor, gn_sketch_function *donor);

/* edit_regions.c and counted_loop.c. Each adds exactly `blocks` blocks at the cursor. */
#define GN_SMALL_REGION 2u
#define GN_LARGE_REGION 4u
typedef void gn_region_edit(gn_editor *editor, uint32_t blocks);
gn_region_edit gn_insert_choice, gn_insert_return, gn_insert_spin, gn_insert_unreachable_blocks;
/* The second has no result, and mostly no effect either. */
gn_region_edit gn_insert_counted_loop, gn_insert_idle_loop;
/* A choice or a counted loop, anywhere and of any size. */
gn_edit gn_add_choice, gn_add_counted_loop;
gn_edit gn_add_long_lived_values;

/* idioms.c */
gn_edit gn_add_distant_use, gn_add_rotation, gn_add_twins, gn_add_copies;
gn_edit gn_add_affine_tree, gn_pack_constants;
gn_edit gn_add_gather, gn_add_constant_code, gn_add_patterns, gn_add_inexact_patterns;

/* work.c: some code, and steps in the schedule that have work to do on it. */
typedef struct {
   uint32_t row;
   uint32_t wrappers; /* loops or ifs around it */
   bool strays;       /* an unreachable block leads into them, or into the code */
   uint32_t blocks;   /* that the function gains in all */
} gn_work;
gn_work gn_plan_work(gn_editor *editor, uint32_t spare_blocks);
/* It leaves the function mended. */
void gn_do_work(gn_editor *editor, gn_work plan);

/* kernel.c */
gn_edit gn_add_kernel;

/* edit_declarations.c. Each that adds something uses it too. */
gn_edit gn_add_array, gn_add_uniforms, gn_add_data, gn_add_print, gn_add_function;
gn_edit gn_change_info;
/* A new local, global or register of the editor's function, which may have no axis. */
uint32_t gn_declare_array(gn_editor *editor, gn_space space, uint32_t long_percent);
#define GN_LONG_ARRAY_PERCENT 4u

/* state.c */
gn_edit gn_add_second_read, gn_add_second_call;
/* Calls a new function that reads and then changes a variable of its own. */
gn_edit gn_emit_call_with_state;

/* threads.c. The first is for a draft with no inputs yet. */
gn_edit gn_make_threads, gn_add_cooperation;
/* For main, with the buffers of threads. It must come last: later code could use a value that
 * depends on their order. */
gn_edit gn_add_read_across_barrier;

/* edit_settings.c */
gn_edit gn_make_inputs, gn_make_schedule;
gn_edit gn_change_word, gn_change_inputs, gn_change_schedule;
/* The steps that multiply a case's cost are drawn anew each time, or engines would breed them out.
 */
gn_edit gn_renew_costly_steps;
/* Puts a pass ahead of all cleanup. */
void gn_schedule_early(gn_editor *editor, const gn_pass *pass);
/* Puts a step ahead of all others. */
void gn_schedule_first(gn_editor *editor, uint32_t number);
gn_edit gn_schedule_any_first;
/* Gives the original its fuel at least that many times more. */
void gn_grant_fuel(gn_editor *editor, uint32_t times);

/* For the edits themselves. */

/* Adds an edge at a random place among the successors, and calls for a new condition. */
void gn_link(gn_editor *editor, gn_sketch_block *from, gn_sketch_block *to);
/* Adds it last, and leaves the condition. */
void gn_lead(gn_sketch_block *from, gn_sketch_block *to);
void gn_sink_at_start(gn_editor *editor, gn_sketch_block *block, uint32_t reg);

/* Moves what is behind the cursor, and the edges, to a new block, which nothing leads to yet. */
gn_sketch_block *gn_cut_block(gn_editor *editor);
void gn_fill_words(gn_editor *editor, uint32_t *words, uint32_t count);

static inline gn_sketch_block *gn_any_block(gn_editor *editor)
{
   return gn_any_item(&editor->random, &editor->function->blocks);
}

/* Any but the entry, unless there is no other. */
static inline gn_sketch_block *gn_any_target(gn_editor *editor)
{
   uint32_t count = editor->function->blocks.count;
   return editor->function->blocks.items[count - 1 - gn_below(&editor->random, count - 1)];
}

/* Removes item `position` of a vector, keeping the order. */
#define gn_erase(vector, position)                                      \
   do {                                                                 \
      for (uint32_t at_ = (position) + 1; at_ < (vector)->count; at_++) \
         (vector)->items[at_ - 1] = (vector)->items[at_];               \
      (vector)->count--;                                                \
   } while (0)

/* Swaps item `position` of a vector with a random one from `first` on. */
#define gn_swap_with_any(random, vector, position, first)               \
   do {                                                                 \
      uint32_t here_ = (position);                                      \
      uint32_t there_ = gn_between(random, first, (vector)->count - 1); \
      __typeof__(*(vector)->items) item_ = (vector)->items[here_];      \
      (vector)->items[here_] = (vector)->items[there_];                 \
      (vector)->items[there_] = item_;                                  \
   } while (0)
