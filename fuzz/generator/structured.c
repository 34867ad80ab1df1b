/* Random ifs and loops, with breaks, continues and early returns. */
#include "fuzz/generator/editor.h"

enum {
   MAX_STRANDED_BLOCKS = 3,
   WRAPPER_BLOCKS = 2,
   WRAPPER_PERCENT = 15,
};

typedef enum {
   FIRST_ARM,
   LAST_ARM,
   ARM_AFTER_JUMP, /* if it jumps too, the code after the if is stranded */
   LOOP_TESTED_FIRST,
   LOOP_TESTED_LAST,
} construct;

typedef struct {
   gn_random *random;
   gn_sketch_function *function;
   gn_bytes marks;
   GN_VECTOR(construct) open;
   uint32_t block_count;
   uint32_t blocks_left; /* not counting those set aside for the return and for closing loops */
   uint32_t loop_depth;
} planner;

static void put(planner *plan, gn_mark mark)
{
   gn_push(plan->function, &plan->marks, mark);
}

static void put_block(planner *plan)
{
   put(plan, GN_MARK_BLOCK);
   plan->blocks_left--;
}

static void put_if(planner *plan)
{
   if (gn_last(&plan->marks) != GN_MARK_BLOCK)
      put_block(plan);
   put(plan, gn_chance(plan->random, 70) ? GN_MARK_IF : GN_MARK_IF_NOT);
}

static void put_loop_test(planner *plan)
{
   put_if(plan);
   put(plan, GN_MARK_BREAK);
   put(plan, GN_MARK_END_IF);
}

static void open_if(planner *plan)
{
   put_if(plan);
   gn_push(plan->function, &plan->open, FIRST_ARM);
   if (plan->blocks_left && gn_chance(plan->random, 70))
      put_block(plan);
}

static void open_loop(planner *plan)
{
   put(plan, GN_MARK_LOOP);
   plan->loop_depth++;
   bool tested_first = gn_chance(plan->random, 50);
   gn_push(plan->function, &plan->open, tested_first ? LOOP_TESTED_FIRST : LOOP_TESTED_LAST);
   if (tested_first)
      put_loop_test(plan);
   else
      plan->blocks_left--;
}

static bool maybe_jump(planner *plan)
{
   if (plan->loop_depth && gn_chance(plan->random, 45)) {
      put(plan, gn_chance(plan->random, 60) ? GN_MARK_BREAK : GN_MARK_CONTINUE);
      return true;
   }
   if (gn_last(&plan->marks) != GN_MARK_BLOCK || gn_below(plan->random, plan->block_count) != 0)
      return false;
   put(plan, GN_MARK_RETURN);
   return true;
}

static void close_innermost(planner *plan)
{
   construct closing = gn_pop(&plan->open);
   if (closing == LOOP_TESTED_FIRST || closing == LOOP_TESTED_LAST) {
      if (closing == LOOP_TESTED_LAST) {
         plan->blocks_left++;
         put_loop_test(plan);
      }
      put(plan, GN_MARK_END_LOOP);
      plan->loop_depth--;
      return;
   }
   bool may_strand = plan->blocks_left < MAX_STRANDED_BLOCKS && gn_chance(plan->random, 15);
   bool jumped = (closing != ARM_AFTER_JUMP || may_strand) && maybe_jump(plan);
   if (closing == FIRST_ARM && plan->blocks_left && gn_chance(plan->random, 50)) {
      put(plan, GN_MARK_ELSE);
      gn_push(plan->function, &plan->open, jumped ? ARM_AFTER_JUMP : LAST_ARM);
      put_block(plan);
   } else {
      put(plan, GN_MARK_END_IF);
   }
}

static void plan_marks(planner *plan)
{
   uint32_t closing_percent = gn_between(plan->random, 35, 65);
   put_block(plan);
   if (plan->blocks_left) {
      plan->blocks_left--;
      while (plan->blocks_left || plan->open.count) {
         bool may_close = plan->open.count && gn_last(&plan->marks) != GN_MARK_LOOP;
         if (!plan->blocks_left || (may_close && gn_chance(plan->random, closing_percent)))
            close_innermost(plan);
         else if (gn_chance(plan->random, 10))
            put_block(plan);
         else if (gn_chance(plan->random, 60))
            open_if(plan);
         else
            open_loop(plan);
      }
      put(plan, GN_MARK_BLOCK);
   }
   put(plan, GN_MARK_RETURN);
}

/* Inside two loops that never repeat: one holds the entry, and only a return leaves the other. */
static void plan_wrapped_marks(planner *plan)
{
   plan->blocks_left--;
   put(plan, GN_MARK_LOOP);
   put_loop_test(plan);
   put(plan, GN_MARK_LOOP);
   plan_marks(plan);
   put(plan, GN_MARK_END_LOOP);
   put(plan, GN_MARK_END_LOOP);
   put(plan, GN_MARK_BLOCK);
   put(plan, GN_MARK_RETURN);
}

void gn_make_structured_shape(gn_editor *editor, uint32_t block_count)
{
   gn_sketch_function *function = editor->function;
   planner plan = {.random = &editor->random,
                   .function = function,
                   .block_count = block_count,
                   .blocks_left = block_count};
   bool wraps = block_count > WRAPPER_BLOCKS && gn_chance(plan.random, WRAPPER_PERCENT);
   (wraps ? plan_wrapped_marks : plan_marks)(&plan);
   function->outline = gn_outline_create(function, plan.marks.items, plan.marks.count);

   gn_outline_fault fault;
   gn_graph *graph = gn_outline_graph(function, function->outline, &fault);
   if (!graph)
      gn_fail_rule(function, "generator/outline", "at mark %u: %s", fault.mark, fault.cause);
   for (uint32_t i = 0; i < graph->block_count; i++)
      gn_sketch_add_block(function);
   gn_foreach_sketch_block(block, function) {
      gn_foreach_successor(target, graph, block->index)
         gn_push(function, &block->successors, function->blocks.items[target]);
   }
   gn_free(graph);
}
