/* Proves that each original edge still arrives.
 *
 * A traveller sets out from the end of each original block, standing for every value that the
 * block's decision can have. It passes through added blocks, and must come to the original block
 * that those values led to. A test of the decision cuts a traveller's range in two; a test of the
 * routing value sends it one way, by its key. Any other test is a failure.
 *
 * Travellers move in crowds, so an edge costs nothing at the levels that it only passes through:
 * crowds merge where control merges, and a test splits one at its threshold. A crowd knows which
 * SSA value its keys are the contents of, and follows that value through phis.
 *
 * Phis that carry the program's own values are not checked. So in an added block, a test is taken
 * to be of the decision if phis link its subject to the decision.
 */

#include "fuzz/oracles/proof/snapshot.h"
#include "fuzz/oracles/proof/travellers.h"

#include <stdio.h>

enum {
   /* Each round lets travellers take one more back edge. No edge has a use for more than a few. */
   MAX_ROUNDS = 32
};

/* In place of an original block. */
#define CALLER (GN_NONE - 1)

typedef struct {
   gn_traveller *keyed, *unkeyed;
   const gn_instr *holder; /* of the keys */
} crowd;

typedef struct {
   crowd waiting;
   const gn_instr *phi; /* of the routing value */
} station;

typedef struct {
   gn_traveller *traveller;
   const gn_instr *value;
} evaluation;

typedef struct {
   gn_edge_proof *proof;
   const gn_function *function;
   uint32_t *kin;     /* by index: union-find over values that may be copies of each other */
   bool *is_routing;  /* by the index of a family's root */
   station *stations; /* by block of the result */
   GN_VECTOR(evaluation) evaluations;
   uint32_t first_waiting; /* among the blocks that this round has passed */
} journey;

/* Whether `subject` is below `threshold` decides between two things. */
typedef struct {
   const gn_instr *subject;
   uint64_t threshold;
   unsigned if_below; /* 0 for the first of the two, which `true` takes */
   bool in_original;
} test;

/* ---- Where travellers should go ---- */

static uint32_t edge_count_of(const gn_edge_proof *proof, uint32_t source)
{
   return source == CALLER ? 1 : proof->first_edge[source + 1] - proof->first_edge[source];
}

static uint32_t edge_for(const gn_edge_proof *proof, uint32_t source, uint32_t value)
{
   if (source != CALLER && proof->originals[source].branches)
      return !value;
   return GN_MIN(value, edge_count_of(proof, source) - 1);
}

static uint32_t goal_for(const gn_edge_proof *proof, uint32_t source, uint32_t value)
{
   if (source == CALLER)
      return 0;
   return edge_count_of(proof, source)
             ? proof->targets[proof->first_edge[source] + edge_for(proof, source, value)]
             : CALLER;
}

__attribute__((noreturn)) static void fail(const gn_edge_proof *proof, const char *rule,
                                           uint32_t source, uint32_t value, const char *instead)
{
   uint32_t goal = goal_for(proof, source, value);
   if (source == CALLER)
      gn_fail_rule(proof, rule, "the start should reach b0 but %s", instead);
   if (goal == CALLER)
      gn_fail_rule(proof, rule, "b%u should return but %s", source, instead);
   gn_fail_rule(proof, rule, "edge %u of b%u should reach b%u but %s",
                edge_for(proof, source, value), source, goal, instead);
}

static gn_traveller *everyone(crowd group)
{
   return gn_travellers_merge(group.keyed, group.unkeyed);
}

static void arrive(const gn_edge_proof *proof, crowd group, uint32_t reached)
{
   gn_traveller *set = everyone(group);
   for (const gn_traveller *at; (at = gn_travellers_take(&set));) {
      uint32_t value = at->low,
               last = GN_MIN(at->high, GN_MAX(edge_count_of(proof, at->source), 1) - 1);
      while (value < last && goal_for(proof, at->source, value) == reached)
         value++;
      if (goal_for(proof, at->source, value) != reached) {
         char instead[32] = "returns";
         if (reached != CALLER)
            snprintf(instead, sizeof(instead), "reaches b%u", reached);
         fail(proof, "proof/wrong-target", at->source, value, instead);
      }
   }
}

/* ---- Which values route ---- */

static uint32_t family_of(const journey *way, const gn_instr *value)
{
   uint32_t *kin = way->kin, at = value->index;
   for (; kin[at] != at; at = kin[at])
      kin[at] = kin[kin[at]];
   return at;
}

static bool is_routing(const journey *way, const gn_instr *value)
{
   return way->is_routing[family_of(way, value)];
}

static bool sets_route(const journey *way, const gn_instr *value)
{
   return (value->op == GN_OP_CONST || value->op == GN_OP_SELECT) && is_routing(way, value);
}

static void link_sources(journey *way, const gn_instr *merge, uint32_t first_operand)
{
   uint32_t family = family_of(way, merge);
   for (uint32_t i = first_operand; i < merge->operand_count; i++) {
      if (gn_operand(merge, i)->op != GN_OP_UNDEF) {
         uint32_t other = family_of(way, gn_operand(merge, i));
         way->is_routing[other] |= way->is_routing[family];
         family = way->kin[family] = other;
      }
   }
}

/* The routing values are those that phis and added selects link to the pass's own constants. */
static void find_routing_values(journey *way)
{
   for (uint32_t i = 0; i < way->function->index_count; i++)
      way->kin[i] = i;
   gn_foreach_block(block, way->function) {
      gn_foreach_instr(instr, block) {
         if (instr->op == GN_OP_PHI)
            link_sources(way, instr, 0);
         else if (gn_is_added(way->proof, instr) && instr->op == GN_OP_SELECT)
            link_sources(way, instr, 1);
         else if (gn_is_added(way->proof, instr) && instr->op == GN_OP_CONST)
            way->is_routing[family_of(way, instr)] = true;
      }
   }
   gn_foreach_block(block, way->function) {
      gn_foreach_phi(phi, block) {
         if (is_routing(way, phi))
            way->stations[block->index].phi = phi;
      }
   }
}

/* ---- Tests ---- */

/* Of a branch or a select. */
static test test_of(const journey *way, const gn_instr *user)
{
   const gn_instr *condition = gn_operand(user, 0);
   bool in_original = way->proof->original_of[user->block->index] != GN_NONE;
   if (gn_is_added(way->proof, condition) && condition->op == GN_OP_ULT &&
       gn_operand(condition, 1)->op == GN_OP_CONST)
      return (test){gn_operand(condition, 0), gn_const_value(gn_operand(condition, 1)), 0,
                    in_original};
   return (test){condition, 1, 1, in_original};
}

__attribute__((noreturn)) static void fail_untracked(const journey *way, const gn_traveller *lost)
{
   fail(way->proof, "proof/untracked-value", lost->source, lost->low,
        "meets a test of a value that was not set on its way");
}

static bool tests_decision(const journey *way, test by, uint32_t source)
{
   if (source == CALLER || edge_count_of(way->proof, source) < 2)
      return false;
   const gn_instr *decision = way->proof->originals[source].decision;
   return !decision || by.subject == decision ||
          (!by.in_original && family_of(way, by.subject) == family_of(way, decision));
}

/* Gives the parts of one traveller that take the first and the second way. Either may be NULL. */
static void cut(journey *way, gn_traveller *whole, test by, gn_traveller *parts[2])
{
   if (!tests_decision(way, by, whole->source))
      fail_untracked(way, whole);
   gn_traveller *below = whole->low < by.threshold ? whole : NULL;
   gn_traveller *above = whole->high >= by.threshold ? whole : NULL;
   if (below && above) {
      above = gn_copy(way->proof, GN_KIND_DATA, whole, sizeof(*whole));
      above->low = (uint32_t)by.threshold;
      below->high = above->low - 1;
   }
   parts[by.if_below] = below;
   parts[!by.if_below] = above;
}

/* Works out a tree of selects for one traveller, and adds its parts to `group`. */
static void evaluate(journey *way, gn_traveller *traveller, const gn_instr *value, crowd *group)
{
   gn_push(way->proof, &way->evaluations, (evaluation){traveller, value});
   while (way->evaluations.count) {
      evaluation next = gn_pop(&way->evaluations);
      if (!sets_route(way, next.value)) {
         group->unkeyed = gn_travellers_merge(group->unkeyed, next.traveller);
      } else if (next.value->op == GN_OP_CONST) {
         next.traveller->key = (uint32_t)gn_const_value(next.value);
         group->keyed = gn_travellers_merge(group->keyed, next.traveller);
      } else {
         gn_traveller *parts[2];
         cut(way, next.traveller, test_of(way, next.value), parts);
         for (unsigned i = 0; i < 2; i++) {
            if (parts[i])
               gn_push(way->proof, &way->evaluations,
                       (evaluation){parts[i], gn_operand(next.value, 1 + i)});
         }
      }
   }
}

static crowd keyed_by(journey *way, crowd group, const gn_instr *value)
{
   if (group.holder != value)
      group = (crowd){NULL, everyone(group), value};
   if (sets_route(way, value)) {
      gn_traveller *set = group.unkeyed;
      group.unkeyed = NULL;
      for (gn_traveller *one; (one = gn_travellers_take(&set));)
         evaluate(way, one, value, &group);
   }
   return group;
}

static void divide(journey *way, crowd group, test by, crowd sides[2])
{
   if (is_routing(way, by.subject)) {
      group = keyed_by(way, group, by.subject);
      if (group.unkeyed)
         fail_untracked(way, group.unkeyed);
      sides[by.if_below] =
         (crowd){gn_travellers_split(&group.keyed, by.threshold), NULL, by.subject};
      sides[!by.if_below] = group;
      return;
   }
   sides[0] = sides[1] = (crowd){0};
   gn_traveller *set = everyone(group), *parts[2];
   for (gn_traveller *one; (one = gn_travellers_take(&set));) {
      cut(way, one, by, parts);
      for (unsigned i = 0; i < 2; i++)
         sides[i].unkeyed = gn_travellers_merge(sides[i].unkeyed, parts[i]);
   }
}

/* ---- Moving ---- */

static bool is_empty(crowd group)
{
   return !group.keyed && !group.unkeyed;
}

static void enter(journey *way, crowd group, uint32_t block, uint32_t phi_slot)
{
   if (way->proof->original_of[block] != GN_NONE) {
      arrive(way->proof, group, way->proof->original_of[block]);
      return;
   }
   station *here = &way->stations[block];
   if (here->phi) {
      group = keyed_by(way, group, gn_operand(here->phi, phi_slot));
      group.holder = here->phi;
   } else if (group.keyed && (group.holder->block->index == block ||
                              (here->waiting.keyed && here->waiting.holder != group.holder))) {
      group = (crowd){.unkeyed = everyone(group)};
   }
   if (group.keyed)
      here->waiting.holder = group.holder;
   here->waiting.keyed = gn_travellers_merge(here->waiting.keyed, group.keyed);
   here->waiting.unkeyed = gn_travellers_merge(here->waiting.unkeyed, group.unkeyed);
}

static void leave(journey *way, crowd group, const gn_block *block)
{
   const gn_graph *graph = way->function->graph;
   uint32_t count = gn_successor_count(graph, block->index);
   crowd sides[2] = {group};
   if (count == 0)
      arrive(way->proof, group, CALLER);
   else if (count > 1 && block->last->op != GN_OP_BRANCH)
      gn_fail_rule(way->proof, "proof/not-structured", "the result still has a switch");
   else if (count > 1)
      divide(way, group, test_of(way, block->last), sides);

   for (uint32_t i = 0, edge = graph->first_edge[block->index]; i < count; i++, edge++) {
      uint32_t target = graph->target[edge];
      if (is_empty(sides[i]))
         continue;
      enter(way, sides[i], target, graph->phi_slot[edge]);
      if (target <= block->index && way->proof->original_of[target] == GN_NONE)
         way->first_waiting = GN_MIN(way->first_waiting, target);
   }
}

static crowd set_out(gn_edge_proof *proof, gn_traveller *traveller, uint32_t source)
{
   uint32_t high = edge_count_of(proof, source) < 2    ? 0
                   : proof->originals[source].branches ? 1
                                                       : UINT32_MAX;
   *traveller = (gn_traveller){.source = source, .high = high};
   return (crowd){.unkeyed = traveller};
}

static void move_crowds(journey *way, uint32_t first_block, gn_traveller *new_travellers)
{
   way->first_waiting = GN_NONE;
   for (uint32_t block = first_block; block < way->function->graph->block_count; block++) {
      uint32_t source = way->proof->original_of[block];
      crowd group = way->stations[block].waiting;
      way->stations[block].waiting = (crowd){0};
      if (source != GN_NONE && new_travellers)
         group = set_out(way->proof, &new_travellers[source], source);
      if (!is_empty(group))
         leave(way, group, way->function->blocks[block]);
   }
}

void gn_prove_routing(gn_edge_proof *proof)
{
   const gn_function *function = proof->function;
   journey way = {
      .proof = proof,
      .function = function,
      .kin = gn_array_unset(proof, uint32_t, function->index_count),
      .is_routing = gn_array(proof, bool, function->index_count),
      .stations = gn_array(proof, station, function->graph->block_count),
   };
   gn_traveller *travellers = gn_array_unset(proof, gn_traveller, proof->block_count + 1);
   find_routing_values(&way);

   enter(&way, set_out(proof, &travellers[proof->block_count], CALLER), 0, 0);
   move_crowds(&way, 0, travellers);
   for (unsigned round = 1; way.first_waiting != GN_NONE; round++) {
      if (round == MAX_ROUNDS) {
         const gn_traveller *lost = everyone(way.stations[way.first_waiting].waiting);
         fail(proof, "proof/endless-routing", lost->source, lost->low,
              "keeps circling in the routing");
      }
      move_crowds(&way, way.first_waiting, NULL);
   }
}
