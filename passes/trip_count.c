/* Runs the few instructions that a test depends on, trip by trip. Unlike a formula, that is right
 * for any step, width and comparison, and where a counter wraps around.
 */
#include "passes/trip_count.h"

#include "ir/evaluate.h"

enum {
   MAX_TERMS = 16,
   MAX_TESTS = 16,
};

typedef struct {
   const gn_instr *instr;
   const gn_instr *repeated;       /* of a phi: its operand on the back edges */
   uint8_t operands[GN_MAX_LANES]; /* terms; for a phi, that of `repeated` */
   gn_lanes value, next;
} term;

typedef struct {
   const gn_function *function;
   const gn_loops *loops;
   uint32_t loop;
   term terms[MAX_TERMS]; /* each but a phi comes after its operands */
   unsigned count;
} slice;

/* Takes a phi of the header that starts as one constant and repeats with one value. */
static bool describe_counter(const slice *s, term *counter)
{
   const gn_instr *phi = counter->instr, *first = NULL;
   if (phi->op != GN_OP_PHI || phi->block->index != s->loops->items[s->loop].header)
      return false;
   gn_foreach_operand(use, phi) {
      bool repeats = gn_loop_holds(s->loops, s->loop, gn_use_block(s->function, use));
      const gn_instr **source = repeats ? &counter->repeated : &first;
      if (*source && *source != use->value)
         return false;
      *source = use->value;
   }
   if (!first || first->op != GN_OP_CONST)
      return false;
   counter->value = gn_const_lanes(first);
   return true;
}

/* Returns whether constants decide the value, and sets `place` to its term. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_TERMS */
static bool add_term(slice *s, const gn_instr *instr, unsigned depth, uint8_t *place)
{
   for (*place = 0; *place < s->count; ++*place) {
      if (s->terms[*place].instr == instr)
         return true;
   }
   term added = {.instr = instr};
   if (instr->op == GN_OP_CONST) {
      added.value = gn_const_lanes(instr);
   } else if (gn_op_is(instr->op, GN_ALU) && depth < MAX_TERMS) {
      gn_foreach_operand(use, instr) {
         if (!add_term(s, use->value, depth + 1, &added.operands[use->position]))
            return false;
      }
   } else if (!describe_counter(s, &added)) {
      return false;
   }
   if (s->count == MAX_TERMS)
      return false;
   *place = (uint8_t)s->count++;
   s->terms[*place] = added;
   return true;
}

static void evaluate(slice *s)
{
   for (term *t = s->terms; t < s->terms + s->count; t++) {
      if (!gn_op_is(t->instr->op, GN_ALU))
         continue;
      const gn_lanes *operands[GN_MAX_LANES] = {0};
      for (uint32_t i = 0; i < t->instr->operand_count; i++)
         operands[i] = &s->terms[t->operands[i]].value;
      t->value = gn_evaluate_instr(t->instr, operands);
   }
}

static void repeat(slice *s)
{
   for (term *t = s->terms; t < s->terms + s->count; t++)
      t->next = t->repeated ? s->terms[t->operands[0]].value : t->value;
   for (term *t = s->terms; t < s->terms + s->count; t++)
      t->value = t->next;
}

/* The first trip in which `condition` is `wanted`, or 0. */
static uint32_t first_trip_with(slice *s, const gn_instr *condition, bool wanted, uint32_t limit)
{
   uint8_t root;
   s->count = 0;
   if (!add_term(s, condition, 0, &root))
      return 0;
   for (term *t = s->terms; t < s->terms + s->count; t++) {
      if (t->repeated && !add_term(s, t->repeated, 0, &t->operands[0]))
         return 0;
   }
   for (uint32_t trip = 1; trip <= limit; trip++) {
      evaluate(s);
      if (s->terms[root].value.lanes[0] == wanted)
         return trip;
      repeat(s);
   }
   return 0;
}

/* The first and last latch in preorder: what dominates these two dominates them all. */
static void find_outer_latches(const slice *s, const gn_dominance *dominance, uint32_t *latches)
{
   uint32_t first = GN_NONE, last = 0;
   gn_foreach_predecessor(source, s->function->graph, s->loops->items[s->loop].header) {
      if (gn_loop_holds(s->loops, s->loop, source)) {
         first = GN_MIN(first, dominance->tree_index[source]);
         last = GN_MAX(last, dominance->tree_index[source]);
      }
   }
   latches[0] = dominance->preorder[first];
   latches[1] = dominance->preorder[last];
}

gn_trips gn_count_trips(gn_function *function, uint32_t loop, uint32_t limit)
{
   const gn_graph *graph = function->graph;
   const gn_dominance *dominance = gn_dominance_of(function);
   slice s = {.function = function, .loops = gn_loops_of(function), .loop = loop};
   uint32_t latches[2], tests = 0;
   find_outer_latches(&s, dominance, latches);

   gn_trips best = {0};
   gn_foreach_loop_block(block, s.loops, loop)
   {
      const gn_instr *test = gn_block_exit(function->blocks[block]);
      if (s.loops->loop_of[block] != loop || tests == MAX_TESTS)
         break;
      if (!test || test->op != GN_OP_BRANCH || !gn_dominates(dominance, block, latches[0]) ||
          !gn_dominates(dominance, block, latches[1]))
         continue;
      uint32_t edge = graph->first_edge[block];
      bool exits_if_true = !gn_loop_holds(s.loops, loop, graph->target[edge]);
      if (!exits_if_true && gn_loop_holds(s.loops, loop, graph->target[edge + 1]))
         continue;
      tests++;
      uint32_t count = first_trip_with(&s, gn_operand(test, 0), exits_if_true, limit);
      if (count) {
         best = (gn_trips){count, block, edge + exits_if_true, edge + !exits_if_true};
         limit = count - 1;
      }
   }
   return best;
}
