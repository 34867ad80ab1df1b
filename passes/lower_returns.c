/* Leaves a function with one return, at its end.
 *
 * Gotos simply jump there. A structured function is wrapped in a loop that never repeats, and its
 * returns become breaks. Those in further loops set a flag, which a guard behind each loop tests.
 * The structurizer cannot do this, since it puts a return wherever that needs the fewest tests.
 */

#include "ir/builder.h"
#include "passes/pass.h"
#include "passes/repair_ssa.h"
#include "passes/reshape.h"
#include "passes/to_ssa.h"

typedef struct {
   gn_function *function;
   gn_context *scratch;
   GN_VECTOR(uint8_t) marks;
   GN_VECTOR(gn_block *) blocks;
   GN_VECTOR(bool) loops; /* those that are open: whether each has a return so far */
   uint32_t next_block, flag;
} wrapper;

static void add_mark(wrapper *w, gn_mark mark)
{
   gn_push(w->scratch, &w->marks, mark);
}

static void add_block(wrapper *w, gn_block *block)
{
   add_mark(w, GN_MARK_BLOCK);
   gn_push(w->scratch, &w->blocks, block);
}

static void set_flag(const wrapper *w, bool is_returning)
{
   gn_builder b = gn_at_end(w->function, gn_last(&w->blocks));
   gn_build_write(&b, w->flag, gn_build_const(&b, GN_BOOL, is_returning));
}

static void add_break(wrapper *w)
{
   add_mark(w, GN_MARK_BREAK);
   if (w->loops.count > 0)
      gn_last(&w->loops) = true;
}

static void add_guard(wrapper *w)
{
   add_block(w, gn_block_create(w->function));
   gn_builder b = gn_at_end(w->function, gn_last(&w->blocks));
   gn_build(&b, GN_OP_BRANCH, gn_build_read(&b, w->flag), NULL, NULL);
   add_mark(w, GN_MARK_IF);
   add_break(w);
   add_mark(w, GN_MARK_END_IF);
}

static void translate(wrapper *w, gn_mark mark, gn_mark previous)
{
   if (mark == GN_MARK_BLOCK) {
      add_block(w, w->function->blocks[w->next_block++]);
      /* It is false already. Saying so saves a phi in each loop around a guard. */
      if (previous == GN_MARK_LOOP)
         set_flag(w, false);
   } else if (mark == GN_MARK_RETURN) {
      if (w->loops.count > 0)
         set_flag(w, true);
      add_break(w);
   } else {
      add_mark(w, mark);
      if (mark == GN_MARK_LOOP)
         gn_push(w->scratch, &w->loops, false);
      else if (mark == GN_MARK_END_LOOP && gn_pop(&w->loops))
         add_guard(w);
   }
}

static void wrap_outline(wrapper *w, const gn_outline *outline)
{
   /* A guard may lead to the end of a loop that never repeated, and the entry must not repeat. */
   if (outline->marks[0] == GN_MARK_LOOP)
      add_block(w, gn_block_create(w->function));
   add_mark(w, GN_MARK_LOOP);
   for (uint32_t i = 0; i < outline->count; i++)
      translate(w, outline->marks[i], i > 0 ? outline->marks[i - 1] : GN_MARK_BLOCK);
   if (gn_last(&w->marks) != GN_MARK_BREAK)
      add_mark(w, GN_MARK_BREAK);
   add_mark(w, GN_MARK_END_LOOP);
   add_block(w, gn_block_create(w->function));
   add_mark(w, GN_MARK_RETURN);
}

static void lower_structured(gn_function *function, gn_context *scratch)
{
   wrapper w = {.function = function, .scratch = scratch};
   w.flag = gn_register_create(function, GN_BOOL);
   gn_foreach_block(block, function)
      gn_demote_phis(function, block);
   wrap_outline(&w, function->outline);

   gn_outline_fault fault;
   gn_outline *outline = gn_outline_create(scratch, w.marks.items, w.marks.count);
   gn_graph *graph = gn_outline_graph(scratch, outline, &fault);
   if (!graph)
      gn_fail_rule(scratch, "lower-returns/outline", "at mark %u: %s", fault.mark, fault.cause);
   gn_function_set_flow(function, graph, outline, w.blocks.items);
   gn_demote_undominated_uses(function, scratch);
   gn_promote_registers(function, w.flag, scratch);
}

static void lower_gotos(gn_function *function, gn_context *scratch)
{
   gn_reshaping reshaping = gn_reshape_begin(function, scratch);
   gn_link to_end = {gn_rewire_add_block(&reshaping.draft, 0)->index, 0};
   gn_foreach_block(block, function) {
      if (gn_successor_count(function->graph, block->index) == 0)
         gn_rewire_jump(&reshaping.draft, block->index, to_end);
   }
   gn_reshape_finish(&reshaping);
}

static bool returns_early(const gn_function *function)
{
   const gn_outline *outline = function->outline;
   bool ends_in_return = !outline || outline->marks[outline->count - 1] == GN_MARK_RETURN;
   for (uint32_t block = 0; block < function->graph->block_count - ends_in_return; block++) {
      if (gn_successor_count(function->graph, block) == 0)
         return true;
   }
   return false;
}

static bool lower_returns(gn_function *function, gn_context *scratch)
{
   if (!returns_early(function))
      return false;
   (function->outline ? lower_structured : lower_gotos)(function, scratch);
   return true;
}

const gn_pass gn_pass_lower_returns = {
   .name = "lower-returns",
   .summary = "Leave each function with one return, at its end",
   .run = lower_returns,
};
