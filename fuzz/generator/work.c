/* Draws code and the passes that act on it together.
 *
 * Were they drawn apart, a form of code that is in one case of ten would meet its pass in one of a
 * hundred, and often only after other passes had spoilt it. The code is often wrapped in
 * loops or ifs of its own, since what is right once is often wrong the second time round.
 */
#include "fuzz/generator/edits.h"

enum {
   MAX_PASSES = 3,
   WRAP_PERCENT = 28, /* for each of the wrappers that a row does not ask for */
   PHI_PERCENT = 80,
   STRAY_PERCENT = 15,
   PACK_PERCENT = 12,
};

typedef struct {
   uint32_t weight;
   gn_edit *edit; /* it adds no block to the function; or else */
   gn_region_edit *region;
   const gn_pass *passes[MAX_PASSES]; /* none stands for any, ahead of all other steps */
   uint32_t wrappers;                 /* at least, as far as there are blocks for them */
   gn_region_edit *wrapper;           /* or NULL for any */
} work;

static const work works[] = {
   {10, .region = gn_insert_choice,
    .passes = {&gn_pass_if_to_select, &gn_pass_remove_phis, &gn_pass_dead_flow}},
   {6, .region = gn_insert_choice,
    .passes = {&gn_pass_remove_phis, &gn_pass_repair_ssa, &gn_pass_cse}},
   {9, .region = gn_insert_counted_loop, .passes = {&gn_pass_unroll, &gn_pass_loop_closed_ssa}},
   {5, .region = gn_insert_idle_loop, .passes = {&gn_pass_dead_flow}},
   {1, .region = gn_insert_spin, .passes = {&gn_pass_dead_flow}, .wrappers = 1,
    .wrapper = gn_insert_idle_loop},
   {3, .region = gn_insert_return, .passes = {&gn_pass_lower_returns}, .wrappers = 1},
   {4, .region = gn_insert_unreachable_blocks},
   {4, gn_add_distant_use, .passes = {&gn_pass_repair_ssa, &gn_pass_loop_closed_ssa}},
   {5, gn_add_distant_use, .passes = {&gn_pass_structurize, &gn_pass_lower_returns}},
   {4, gn_add_rotation, .passes = {&gn_pass_from_ssa}},
   {2, gn_add_rotation, .passes = {&gn_pass_to_ssa, &gn_pass_unroll}, .wrappers = 1},
   {4, gn_add_second_read, .passes = {&gn_pass_cse}},
   {4, gn_add_twins, .passes = {&gn_pass_cse}},
   {2, gn_add_copies, .passes = {&gn_pass_copy_prop}},
   {1, gn_add_gather, .passes = {&gn_pass_copy_prop}},
   {2, gn_add_affine_tree, .passes = {&gn_pass_algebraic}},
   {1, gn_add_constant_code, .passes = {&gn_pass_fold}},
   {1, gn_add_data, .passes = {&gn_pass_fold}},
   {9, gn_add_patterns, .passes = {&gn_pass_algebraic}},
   {3, gn_add_inexact_patterns, .passes = {&gn_pass_algebraic_inexact}},
   {2, gn_add_array, .passes = {&gn_pass_vars_to_ssa, &gn_pass_remove_variables}},
   {3, gn_add_second_call, .passes = {&gn_pass_inline}},
   {3, gn_add_function, .passes = {&gn_pass_inline, &gn_pass_lower_returns}, .wrappers = 1},
};

static const work *choose_work(gn_random *random, bool with_region)
{
   const work *chosen = NULL;
   uint32_t total = 0;
   for (const work *row = works; row < works + GN_COUNT_OF(works); row++) {
      if (row->region && !with_region)
         continue;
      total += row->weight;
      if (gn_below(random, total) < row->weight)
         chosen = row;
   }
   return chosen;
}

gn_work gn_plan_work(gn_editor *editor, uint32_t spare_blocks)
{
   gn_random *random = &editor->random;
   const work *chosen = choose_work(random, spare_blocks >= GN_SMALL_REGION);
   gn_work plan = {.row = (uint32_t)(chosen - works)};
   uint32_t least = chosen->region ? GN_SMALL_REGION : 0;
   while (least + GN_SMALL_REGION * (plan.wrappers + 1) <= spare_blocks &&
          (plan.wrappers < chosen->wrappers || gn_chance(random, WRAP_PERCENT)))
      plan.wrappers++;
   plan.blocks = GN_SMALL_REGION * plan.wrappers;
   plan.strays = least + plan.blocks > 0 && least + plan.blocks < spare_blocks &&
                 gn_chance(random, STRAY_PERCENT);
   plan.blocks += plan.strays;
   if (chosen->region)
      plan.blocks += gn_between(random, least, GN_MIN(spare_blocks - plan.blocks, GN_LARGE_REGION));
   return plan;
}

/* What follows mostly goes in its last block, which is an arm or a loop's body. */
static void add_region(gn_editor *editor, gn_region_edit *region, uint32_t blocks)
{
   uint32_t old_registers = editor->function->registers.count;
   gn_move_anywhere(editor);
   region(editor, blocks);
   gn_mend(editor, old_registers);
   editor->focus = gn_last(&editor->function->blocks);
}

/* A block that nothing reaches, which leads to one of the last `count`. */
static void add_stray(gn_editor *editor, uint32_t count)
{
   gn_sketch_function *function = editor->function;
   uint32_t target = function->blocks.count - 1 - gn_below(&editor->random, count);
   gn_sketch_block *stray = gn_sketch_add_block(function);
   gn_lead(stray, function->blocks.items[target]);
   gn_mend(editor, function->registers.count);
}

static void schedule_passes(gn_editor *editor, const work *chosen)
{
   for (uint32_t i = 0; i < MAX_PASSES; i++) {
      if (!chosen->passes[0])
         gn_schedule_any_first(editor);
      else if (chosen->passes[i] && gn_chance(&editor->random, i == 0 ? 80 : 45))
         gn_schedule_early(editor, chosen->passes[i]);
   }
}

void gn_do_work(gn_editor *editor, gn_work plan)
{
   gn_random *random = &editor->random;
   const work *chosen = &works[plan.row];
   if (gn_chance(random, PHI_PERCENT))
      editor->style.phi_percent = 100;
   for (uint32_t i = 0; i < plan.wrappers; i++) {
      /* Threads would part at an if, and the code may hold a barrier. */
      bool loops = editor->style.lockstep || gn_chance(random, 70);
      gn_region_edit *any = loops ? gn_insert_counted_loop : gn_insert_choice;
      add_region(editor, chosen->wrapper ? chosen->wrapper : any, GN_SMALL_REGION);
   }
   uint32_t reachable = plan.blocks - plan.strays;
   if (chosen->region)
      add_region(editor, chosen->region, reachable - GN_SMALL_REGION * plan.wrappers);
   else
      gn_apply(editor, chosen->edit);
   editor->focus = NULL;
   if (plan.strays)
      add_stray(editor, reachable);
   /* The index into a thread's slice must stay plain, or it would be masked. */
   if (!gn_has_threads(editor) && gn_chance(random, PACK_PERCENT))
      gn_apply(editor, gn_pack_constants);
   schedule_passes(editor, chosen);
}
