/* Removes control flow that decides nothing.
 *
 * A block is hollow if nobody can tell that it ran: it has no effect, no value that another block
 * uses, and only one destination. The destination of an edge is the first block along it that is
 * not hollow, or that it goes back to, so no cycle is ever taken for hollow. A branch whose edges
 * have one destination keeps just one of them. A loop that is hollow as a whole and is known to end
 * leaves in its first trip. So the graph only loses edges, and an outline only shrinks.
 *
 * The edge that stays may lead through hollow blocks that would not have run, where an index could
 * be out of range or a condition undefined. So those lose all their instructions.
 */

#include "passes/dead_flow.h"

#include "ir/rewire.h"
#include "passes/pass.h"
#include "passes/trip_count.h"

typedef struct {
   gn_link destination; /* if it is hollow; a return has the target GN_NONE */
   bool is_hollow;
   bool in_hollow_loop;
} verdict;

typedef struct {
   gn_function *function;
   const gn_graph *graph;
   const gn_dominance *dominance;
   verdict *verdicts;   /* by block */
   uint32_t *only_edge; /* by block: the one that it keeps of several, or GN_NONE */
} judge;

static bool goes_back(const judge *j, uint32_t from, uint32_t to)
{
   return j->dominance->rank[to] <= j->dominance->rank[from];
}

static gn_link destination_of(const judge *j, uint32_t block, uint32_t edge)
{
   const verdict *next = &j->verdicts[j->graph->target[edge]];
   return !goes_back(j, block, j->graph->target[edge]) && next->is_hollow
             ? next->destination
             : gn_link_of(j->graph, edge);
}

static bool are_alike(const judge *j, gn_link a, gn_link b)
{
   if (a.target != b.target || a.phi_slot == b.phi_slot)
      return a.target == b.target;
   gn_foreach_phi(phi, j->function->blocks[a.target]) {
      if (gn_operand(phi, a.phi_slot) != gn_operand(phi, b.phi_slot))
         return false;
   }
   return true;
}

/* Whether the block has no effect, and no value that is used outside `loop`, or outside the block
 * if that is GN_NONE. */
static bool keeps_to_itself(const judge *j, const gn_block *block, uint32_t loop)
{
   for (const gn_instr *instr = block->last; instr; instr = instr->previous) {
      if (gn_op_is(instr->op, GN_EFFECT) && !gn_op_is(instr->op, GN_ENDS_BLOCK))
         return false;
      gn_foreach_use(use, instr) {
         const gn_instr *user = gn_use_instr(use);
         if (loop == GN_NONE ? user->block != block
                             : !gn_loop_holds(j->function->loops, loop, user->block->index))
            return false;
      }
   }
   return true;
}

/* The edge that a block with several can do with; GN_NONE if there is none. */
static uint32_t find_only_edge(const judge *j, const gn_instr *exit)
{
   uint32_t block = exit->block->index, first = j->graph->first_edge[block];
   const gn_instr *choice = gn_operand(exit, 0);
   if (choice->op == GN_OP_CONST) {
      uint32_t value = (uint32_t)gn_const_value(choice);
      uint32_t last = gn_successor_count(j->graph, block) - 1;
      return first + (exit->op == GN_OP_BRANCH ? !value : GN_MIN(value, last));
   }
   gn_link destination = destination_of(j, block, first);
   gn_foreach_edge(edge, j->graph, block) {
      if (!are_alike(j, destination, destination_of(j, block, edge)))
         return GN_NONE;
   }
   return first;
}

static void judge_block(judge *j, const gn_block *block)
{
   verdict *self = &j->verdicts[block->index];
   const gn_instr *exit = gn_block_exit(block);
   uint32_t edge = exit ? find_only_edge(j, exit) : j->graph->first_edge[block->index];
   j->only_edge[block->index] = exit ? edge : GN_NONE;
   self->is_hollow = edge != GN_NONE && keeps_to_itself(j, block, GN_NONE);
   if (self->is_hollow)
      self->destination = gn_successor_count(j->graph, block->index) > 0
                             ? destination_of(j, block->index, edge)
                             : (gn_link){GN_NONE, 0};
}

/* Whether the loop holds no other cycle, keeps to itself, and has one destination. */
static bool is_hollow_loop(const judge *j, const gn_loops *loops, uint32_t loop,
                           gn_link *destination)
{
   bool has_exit = false;
   gn_foreach_loop_block(block, loops, loop) {
      if (!keeps_to_itself(j, j->function->blocks[block], loop))
         return false;
      gn_foreach_edge(edge, j->graph, block) {
         uint32_t target = j->graph->target[edge];
         if (gn_loop_holds(loops, loop, target)) {
            if (target != loops->items[loop].header && goes_back(j, block, target))
               return false;
            continue;
         }
         if (has_exit && !are_alike(j, *destination, destination_of(j, block, edge)))
            return false;
         *destination = destination_of(j, block, edge);
         has_exit = true;
      }
   }
   return has_exit;
}

static void judge_loop(judge *j, const gn_loops *loops, uint32_t loop)
{
   gn_link destination = {0};
   if (loops->items[loop].inner_count > 0 || !is_hollow_loop(j, loops, loop, &destination))
      return;
   gn_trips trips = gn_prove_ending(j->function, loop);
   if (!trips.count)
      return;
   j->verdicts[loops->items[loop].header] =
      (verdict){.destination = destination, .is_hollow = true};
   /* Every trip passes the test that ends the loop, so any choice ahead of that one will do. */
   gn_foreach_loop_block(block, loops, loop) {
      j->verdicts[block].in_hollow_loop = true;
      if (gn_successor_count(j->graph, block) > 1)
         j->only_edge[block] = j->graph->first_edge[block];
   }
   j->only_edge[trips.block] = j->graph->first_edge[trips.block] + trips.exit_side;
}

static judge judge_function(gn_function *function, gn_context *scratch)
{
   const gn_graph *graph = function->graph;
   const gn_loops *loops = gn_loops_of(function);
   judge j = {function, graph, gn_dominance_of(function),
              gn_array(scratch, verdict, graph->block_count),
              gn_array_of_none(scratch, graph->block_count)};
   for (uint32_t rank = j.dominance->reachable_count; rank-- > 0;) {
      uint32_t block = j.dominance->order[rank], loop = loops->loop_of[block];
      judge_block(&j, function->blocks[block]);
      if (loop != GN_NONE && loops->items[loop].header == block)
         judge_loop(&j, loops, loop);
   }
   return j;
}

static bool loses_edges(gn_function *function, const uint32_t *only_edge)
{
   for (uint32_t block = 0; block < function->graph->block_count; block++) {
      if (only_edge[block] != GN_NONE)
         return true;
   }
   return gn_dominance_of(function)->reachable_count < function->graph->block_count;
}

static bool has_blocks_to_join(const gn_graph *graph)
{
   for (uint32_t block = 0; block < graph->block_count; block++) {
      if (gn_successor_count(graph, block) == 1 &&
          gn_predecessor_count(graph, gn_successors(graph, block)[0]) == 1)
         return true;
   }
   return false;
}

static bool prune(const judge *j, gn_context *scratch)
{
   gn_function *function = j->function;
   const uint32_t *only_edge = j->only_edge;
   const gn_graph *graph = function->graph;
   const gn_outline *outline = function->outline;
   gn_pruned_outline pruned = {0};
   if (outline)
      pruned = gn_prune_outline(scratch, outline, graph, only_edge);
   if (outline ? pruned.outline->count == outline->count
               : !loses_edges(function, only_edge) && !has_blocks_to_join(graph))
      return false;

   gn_rewiring draft = gn_rewire_begin(function, scratch);
   for (uint32_t block = 0; block < graph->block_count; block++) {
      if (only_edge[block] != GN_NONE)
         gn_rewire_jump(&draft, block, gn_link_of(graph, only_edge[block]));
      while ((j->verdicts[block].is_hollow || j->verdicts[block].in_hollow_loop) &&
             function->blocks[block]->first)
         gn_instr_remove(function->blocks[block]->first);
   }
   gn_rewire_finish(&draft, outline ? &pruned : NULL);
   return true;
}

bool gn_remove_dead_branches(gn_function *function, gn_context *scratch)
{
   judge j = judge_function(function, scratch);
   return loses_edges(function, j.only_edge) && prune(&j, scratch);
}

static bool remove_dead_flow(gn_function *function, gn_context *scratch)
{
   judge j = judge_function(function, scratch);
   return prune(&j, scratch);
}

const gn_pass gn_pass_dead_flow = {
   .name = "dead-flow",
   .summary = "Remove branches, blocks and loops that decide nothing",
   .run = remove_dead_flow,
};
