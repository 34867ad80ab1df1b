/* The result is a program in its own right, and the original of all later comparisons. It need not
 * do what the small one does, only be valid and keep its indices in range. Both follow from keeping
 * every block's dominators: new code only ever goes on an edge, or behind a return.
 */
#include "fuzz/enlarge.h"

#include "ir/clone.h"
#include "ir/clone_region.h"

static uint32_t size_of(const gn_function *function)
{
   return function->index_count + function->graph->block_count;
}

/* ---- Copies ---- */

/* Where in reverse postorder the next copy is nested: the last block that does not return. Most
 * values have been made by then, and most loops entered. GN_NONE if there is none. */
static uint32_t nesting_rank(const gn_graph *graph, const gn_dominance *dominance)
{
   uint32_t rank = dominance->reachable_count - 1;
   while (rank != GN_NONE && gn_successor_count(graph, dominance->order[rank]) == 0)
      rank--;
   return rank;
}

static void lead_returns_to(gn_rewiring *draft, uint32_t first, uint32_t count, gn_link onward)
{
   for (uint32_t block = first; block < first + count; block++) {
      if (gn_link_count(draft, block) == 0)
         gn_rewire_jump(draft, block, onward);
   }
}

/* Each copy runs behind the one before, or else on an edge of it. The old blocks are left behind
 * but for the entry, so that all copies are numbered alike. */
static void multiply(gn_function *function, uint32_t copies, bool nests, gn_context *scratch)
{
   const gn_dominance *dominance = gn_dominance_of(function);
   uint32_t count = dominance->reachable_count;
   uint32_t host = nests ? nesting_rank(function->graph, dominance) : GN_NONE;
   gn_rewiring draft = gn_rewire_begin(function, scratch);
   gn_cloner cloner = gn_cloner_create(scratch, function);
   uint32_t first = gn_clone_region(&draft, &cloner, dominance->order, count);

   for (uint32_t last = first; --copies; last += count) {
      gn_link entry = {gn_clone_region(&draft, &cloner, dominance->order, count), 0};
      if (host == GN_NONE) {
         lead_returns_to(&draft, last, count, entry);
      } else {
         lead_returns_to(&draft, entry.target, count, *gn_links(&draft, last + host));
         *gn_links(&draft, last + host) = entry;
      }
   }
   gn_rewire_jump(&draft, 0, (gn_link){first, 0});
   gn_rewire_finish(&draft, NULL);
}

/* ---- Empty blocks ---- */

static gn_outline *stretched_outline(gn_function *function, const uint32_t *starts,
                                     gn_context *scratch)
{
   GN_VECTOR(uint8_t) marks = {0};
   for (uint32_t i = 0, block = 0; i < function->outline->count; i++) {
      uint8_t mark = function->outline->marks[i];
      uint32_t times = mark == GN_MARK_BLOCK ? starts[block + 1] - starts[block] : 1;
      block += mark == GN_MARK_BLOCK;
      while (times--)
         gn_push(scratch, &marks, mark);
   }
   return gn_outline_create(scratch, marks.items, marks.count);
}

static gn_graph *stretched_graph(const gn_graph *graph, const uint32_t *starts, gn_context *scratch)
{
   gn_indices first_edge = {0}, targets = {0};
   for (uint32_t block = 0; block < graph->block_count; block++) {
      gn_push(scratch, &first_edge, targets.count);
      for (uint32_t next = starts[block] + 1; next < starts[block + 1]; next++) {
         gn_push(scratch, &targets, next);
         gn_push(scratch, &first_edge, targets.count);
      }
      gn_foreach_successor(target, graph, block)
         gn_push(scratch, &targets, starts[target]);
   }
   gn_push(scratch, &first_edge, targets.count);
   return gn_graph_create(scratch, first_edge.count - 1, first_edge.items, targets.items);
}

static void move_exit(gn_block *from, gn_block *to)
{
   gn_instr *exit = gn_block_exit(from);
   if (!exit)
      return;
   gn_instr *choice = gn_operand(exit, 0);
   gn_instr_remove(exit);
   gn_use_set(&exit->operands[0], choice);
   gn_instr_insert(exit, to, NULL);
}

/* Each reachable block becomes a straight run. Blocks keep their order, and so phis stay right. */
static void stretch(gn_function *function, uint32_t added, gn_context *scratch)
{
   const gn_dominance *dominance = gn_dominance_of(function);
   uint32_t count = function->graph->block_count, each = added / dominance->reachable_count;
   uint32_t *starts = gn_array(scratch, uint32_t, count + 1);
   gn_block **blocks = gn_array_unset(scratch, gn_block *, count + added);

   for (uint32_t block = 0, end = 0; block < count; starts[++block] = end) {
      blocks[end++] = function->blocks[block];
      for (uint32_t left = gn_is_reachable(dominance, block) ? each : 0; left; left--)
         blocks[end++] = gn_block_create(function);
      move_exit(function->blocks[block], blocks[end - 1]);
   }
   gn_function_set_flow(function, stretched_graph(function->graph, starts, scratch),
                        function->outline ? stretched_outline(function, starts, scratch) : NULL,
                        blocks);
}

static void enlarge(gn_function *function, gn_step step, gn_context *scratch)
{
   uint32_t size = size_of(function), room = GN_MAX_ENLARGED - GN_MIN(size, GN_MAX_ENLARGED);
   uint32_t copies = GN_MIN(step.option, room / size);
   if (step.number == GN_STEP_STRETCH)
      stretch(function, GN_MIN(step.option, room), scratch);
   else if (copies > 1)
      multiply(function, copies, step.number == GN_STEP_NEST, scratch);
}

const gn_shader *gn_enlarge(void *owner, const gn_shader *shader, const gn_schedule *schedule)
{
   gn_shader *large = NULL;
   gn_foreach(step, schedule) {
      if (!gn_step_enlarges(step->number))
         continue;
      gn_context *scratch = gn_context_create(owner);
      large = large ? large : gn_clone_shader(owner, shader, scratch);
      enlarge(large->main, *step, scratch);
      gn_free(scratch);
   }
   return large ? large : shader;
}
