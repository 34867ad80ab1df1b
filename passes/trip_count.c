/* Runs the few instructions that a test depends on, trip by trip. Unlike a formula, that is right
 * for any step, width and comparison, and where a counter wraps around.
 */
#include "passes/trip_count.h"

#include "ir/evaluate.h"

enum {
   MAX_TERMS = 16,
   MAX_TESTS = 16,
   MAX_TRIPS_OF_PROOF = 64,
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

static bool is_header_phi(const slice *s, const gn_instr *instr)
{
   return instr->op == GN_OP_PHI && instr->block->index == s->loops->items[s->loop].header;
}

/* What a phi of the header gets on all back edges, or on all others; NULL if that varies. */
static const gn_instr *only_operand(const slice *s, const gn_instr *phi, bool on_back_edges)
{
   const gn_instr *only = NULL;
   gn_foreach_operand(use, phi) {
      if (gn_loop_holds(s->loops, s->loop, gn_use_block(s->function, use)) != on_back_edges)
         continue;
      if (only && only != use->value)
         return NULL;
      only = use->value;
   }
   return only;
}

/* Takes a phi of the header that starts as one constant and repeats with one value. */
static bool describe_counter(const slice *s, term *counter)
{
   const gn_instr *phi = counter->instr;
   const gn_instr *first = is_header_phi(s, phi) ? only_operand(s, phi, false) : NULL;
   if (!first || first->op != GN_OP_CONST)
      return false;
   counter->value = gn_const_lanes(first);
   counter->repeated = only_operand(s, phi, true);
   return counter->repeated != NULL;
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

/* Lists the branches out of the loop that each trip must pass to repeat, and returns how many. */
static unsigned find_tests(const slice *s, const gn_dominance *dominance, gn_trips *tests)
{
   const gn_graph *graph = s->function->graph;
   uint32_t latches[2];
   unsigned count = 0;
   find_outer_latches(s, dominance, latches);
   gn_foreach_loop_block(block, s->loops, s->loop) {
      const gn_instr *exit = gn_block_exit(s->function->blocks[block]);
      if (s->loops->loop_of[block] != s->loop || count == MAX_TESTS)
         break;
      if (!exit || exit->op != GN_OP_BRANCH || !gn_dominates(dominance, block, latches[0]) ||
          !gn_dominates(dominance, block, latches[1]))
         continue;
      for (uint32_t side = 0; side < 2; side++) {
         if (!gn_loop_holds(s->loops, s->loop, gn_successors(graph, block)[side]))
            tests[count++] = (gn_trips){.block = block, .exit_side = side};
      }
   }
   return count;
}

static const gn_instr *condition_of(const gn_function *function, gn_trips test)
{
   return gn_operand(function->blocks[test.block]->last, 0);
}

gn_trips gn_count_trips(gn_function *function, uint32_t loop, uint32_t limit)
{
   slice s = {.function = function, .loops = gn_loops_of(function), .loop = loop};
   gn_trips tests[MAX_TESTS], best = {0};
   for (unsigned i = 0, count = find_tests(&s, gn_dominance_of(function), tests); i < count; i++) {
      gn_trips test = tests[i];
      test.count = first_trip_with(&s, condition_of(function, test), test.exit_side == 0, limit);
      if (test.count) {
         best = test;
         limit = test.count - 1;
      }
   }
   return best;
}

/* ---- Loops that end, though nobody knows when ---- */

/* What a scalar adds an odd constant to, or subtracts one from; otherwise NULL. */
static const gn_instr *ahead_of_odd_step(const gn_instr *value)
{
   unsigned orders = value->op == GN_OP_IADD ? 2 : value->op == GN_OP_ISUB;
   for (unsigned i = 0; i < orders; i++) {
      const gn_instr *base = gn_operand(value, i), *step = gn_operand(value, !i);
      if (step->op == GN_OP_CONST && step->type.lanes == 1 && gn_const_value(step) % 2)
         return base;
   }
   return NULL;
}

/* A counter with an odd step takes every value of its width in time. */
static bool takes_every_value(const slice *s, const gn_instr *value)
{
   const gn_instr *base = ahead_of_odd_step(value), *phi = base ? base : value;
   const gn_instr *repeated = is_header_phi(s, phi) ? only_operand(s, phi, true) : NULL;
   return phi->type.lanes == 1 && repeated && ahead_of_odd_step(repeated) == phi;
}

/* Whether it compares such a counter with a fixed bound, and is `wanted` when they meet. */
static bool comes_to_be(const slice *s, const gn_instr *condition, bool wanted)
{
   const gn_op_info *info = &gn_ops[condition->op];
   if (info->result != GN_SLOT_TRUTH || info->widths != GN_WIDTHS_INT ||
       gn_evaluate(condition->op, 1, gn_operand(condition, 0)->type.bits, 0, 0, 0) != wanted)
      return false;
   for (unsigned i = 0; i < 2; i++) {
      const gn_instr *bound = gn_operand(condition, !i);
      if ((bound->op == GN_OP_CONST || !gn_loop_holds(s->loops, s->loop, bound->block->index)) &&
          takes_every_value(s, gn_operand(condition, i)))
         return true;
   }
   return false;
}

gn_trips gn_prove_ending(gn_function *function, uint32_t loop)
{
   slice s = {.function = function, .loops = gn_loops_of(function), .loop = loop};
   gn_trips tests[MAX_TESTS];
   for (unsigned i = 0, count = find_tests(&s, gn_dominance_of(function), tests); i < count; i++) {
      if (comes_to_be(&s, condition_of(function, tests[i]), tests[i].exit_side == 0))
         return (gn_trips){GN_NONE, tests[i].block, tests[i].exit_side};
   }
   return gn_count_trips(function, loop, MAX_TRIPS_OF_PROOF);
}
