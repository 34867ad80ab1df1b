/* The structurizer's public interface, checked by walking its items. */
#include "passes/structurizer/structure.h"

#include "fuzz/generator/random.h"
#include "tests/support/enumerate.h"
#include "tests/support/support.h"

typedef struct {
   const gn_graph *graph;
   const gn_item *items;
   uint32_t count;
   /* By item: an if's else or end, an else's or a loop's end, and the loop that an end, a break
    * or a continue belongs to. */
   uint32_t *partner;
} walker;

static void match_items(gn_context *scratch, walker *w)
{
   gn_indices ifs = {0}, loops = {0};
   w->partner = gn_array_of_none(scratch, w->count);
   for (uint32_t i = 0; i < w->count; i++) {
      gn_item_kind kind = w->items[i].kind;
      if (kind == GN_ITEM_ELSE || kind == GN_ITEM_END_IF)
         w->partner[ifs.count ? gn_pop(&ifs) : i] = i;
      if (kind == GN_ITEM_IF_CHOICE || kind == GN_ITEM_IF_NEXT || kind == GN_ITEM_ELSE)
         gn_push(scratch, &ifs, i);
      if (kind == GN_ITEM_LOOP)
         gn_push(scratch, &loops, i);
      if (kind == GN_ITEM_END_LOOP || kind == GN_ITEM_BREAK || kind == GN_ITEM_CONTINUE)
         w->partner[i] = loops.count ? gn_last(&loops) : i;
      if (kind == GN_ITEM_END_LOOP && loops.count)
         w->partner[gn_pop(&loops)] = i;
      assert_int_not_equal(w->partner[i], i);
   }
   assert_int_equal(ifs.count + loops.count, 0);
}

/* The way from one block to the next. It may rely on no earlier value of `next`. */
typedef struct {
   uint32_t block, choice, next, edges_taken;
} journey;

static void take_edge(const walker *w, journey *j, const gn_item *edge)
{
   assert_int_equal(edge->kind, GN_ITEM_EDGE);
   assert_int_equal(edge->block, j->block);
   assert_true(edge->number <= j->choice);
   const uint32_t *successors = gn_successors(w->graph, j->block);
   for (uint32_t i = edge->number; i < j->choice; i++)
      assert_int_equal(successors[i], successors[j->choice]);
   j->next = edge->route;
   j->edges_taken++;
}

/* Runs item `at`, and returns the one after which control goes on. */
static uint32_t step(const walker *w, journey *j, uint32_t at)
{
   const gn_item *item = &w->items[at];
   switch ((gn_item_kind)item->kind) {
   case GN_ITEM_IF_CHOICE:
      assert_int_equal(item->block, j->block);
      return (j->choice < item->number) != item->negated ? at : w->partner[at];
   case GN_ITEM_IF_NEXT:
      assert_int_not_equal(j->next, GN_UNROUTED);
      return (j->next < item->number) != item->negated ? at : w->partner[at];
   case GN_ITEM_SELECT: take_edge(w, j, item + (j->choice < item->number ? 1 : 2)); return at + 2;
   case GN_ITEM_EDGE: take_edge(w, j, item); return at;
   case GN_ITEM_ELSE:
   case GN_ITEM_END_LOOP:
   case GN_ITEM_CONTINUE: return w->partner[at];
   case GN_ITEM_BREAK: return w->partner[w->partner[at]];
   default: assert_int_not_equal(item->kind, GN_ITEM_RETURN); return at;
   }
}

static uint32_t block_reached(const walker *w, journey *j, uint32_t at)
{
   for (uint32_t steps = 0; at < w->count && steps < w->count; steps++) {
      if (w->items[at].kind == GN_ITEM_BLOCK)
         return w->items[at].block;
      at = step(w, j, at) + 1;
   }
   return GN_NONE;
}

static void walk_from_block(const walker *w, uint32_t at)
{
   uint32_t block = w->items[at].block, choices = gn_successor_count(w->graph, block);
   assert_int_equal(choices == 0, w->items[at + 1].kind == GN_ITEM_RETURN);
   for (uint32_t choice = 0; choice < choices; choice++) {
      journey j = {block, choice, GN_UNROUTED, 0};
      assert_int_equal(block_reached(w, &j, at + 1), gn_successors(w->graph, block)[choice]);
      assert_int_equal(j.edges_taken, 1);
   }
}

static void walk_every_edge(gn_context *scratch, gn_graph *graph, void *unused)
{
   (void)unused;
   gn_structure *structure =
      gn_structurize(graph->block_count, graph->first_edge, graph->target, NULL);
   assert_non_null(structure);
   walker w = {graph, structure->items, structure->count, NULL};
   match_items(scratch, &w);
   assert_int_equal(block_reached(&w, &(journey){GN_NONE, 0, GN_UNROUTED, 0}, 0), 0);

   uint32_t *copies = gn_array(scratch, uint32_t, graph->block_count);
   for (uint32_t at = 0; at < w.count; at++) {
      if (w.items[at].kind == GN_ITEM_BLOCK) {
         copies[w.items[at].block]++;
         walk_from_block(&w, at);
      }
   }
   const gn_dominance *dominance = gn_dominance_create(scratch, graph);
   for (uint32_t block = 0; block < graph->block_count; block++)
      assert_int_equal(copies[block], gn_is_reachable(dominance, block));
   gn_structure_free(structure);
}

static void every_edge_of_every_small_graph_arrives(void **state)
{
   for (uint32_t blocks = 1; blocks <= 4; blocks++)
      assert_true(enumerate_graphs(*state, blocks, walk_every_edge, NULL) > 0);
}

static void unreachable_blocks_are_left_out(void **state)
{
   const uint32_t first_edge[] = {0, 1, 3, 4, 4}, targets[] = {3, 2, 0, 1};
   walk_every_edge(*state, gn_graph_create(*state, 4, first_edge, targets), NULL);
}

/* Most edges lead a little way on, so that loops nest and follow each other. */
static gn_graph *random_graph(gn_context *scratch, gn_random *random)
{
   uint32_t blocks = gn_between(random, 2, 120), reach = gn_between(random, 1, 12);
   gn_indices first_edge = {0}, targets = {0};
   gn_push(scratch, &first_edge, 0);
   for (uint32_t block = 0; block < blocks; block++) {
      uint32_t successors = gn_chance(random, 3) ? 0 : 1 + gn_few(random);
      for (uint32_t i = 0; i < successors; i++) {
         uint32_t near = gn_between(random, block - GN_MIN(block, reach), block + reach);
         gn_push(scratch, &targets, (gn_chance(random, 50) ? block + 1 : near) % blocks);
      }
      gn_push(scratch, &first_edge, targets.count);
   }
   gn_push(scratch, &targets, 0); /* so that there is an array even with no edges */
   return gn_graph_create(scratch, blocks, first_edge.items, targets.items);
}

static void random_graphs_with_switches_are_walked_and_proved(void **state)
{
   gn_random random = {1};
   for (int i = 0; i < 1500; i++) {
      gn_graph *graph = random_graph(*state, &random);
      walk_every_edge(*state, graph, NULL);
      assert_true(prove_both_structurizers(*state, graph));
      gn_heap_reset(*state);
   }
}

static void malformed_graphs_are_refused_with_a_cause(void **state)
{
   (void)state;
   static const struct {
      uint32_t blocks, first_edge[3], targets[2];
      const char *cause;
   } graphs[] = {
      {0, {0}, {0}, "the graph has no blocks"},
      {1, {1, 1}, {0}, "first_edge does not start at 0"},
      {2, {0, 2, 1}, {1, 1}, "first_edge does not ascend"},
      {2, {0, 1, 2}, {1, 2}, "a target is not a block"},
   };
   for (size_t i = 0; i < GN_COUNT_OF(graphs); i++) {
      const char *cause = "";
      assert_null(
         gn_structurize(graphs[i].blocks, graphs[i].first_edge, graphs[i].targets, &cause));
      assert_string_equal(cause, graphs[i].cause);
      assert_null(gn_structurize(graphs[i].blocks, graphs[i].first_edge, graphs[i].targets, NULL));
   }
}

static void too_many_blocks_are_refused(void **state)
{
   const char *cause = "";
   const uint32_t *zeros = gn_array(*state, uint32_t, GN_MAX_BLOCKS + 2);
   assert_null(gn_structurize(GN_MAX_BLOCKS + 1, zeros, zeros, &cause));
   assert_string_equal(cause, "the graph is too large");
}

static void a_million_nested_loops_fit_the_stack(void **state)
{
   const uint32_t loops = 1000000, last = 2 * loops;
   gn_indices first_edge = {0}, targets = {0};
   gn_push(*state, &first_edge, 0);
   for (uint32_t block = 0; block <= last; block++) {
      if (block < last)
         gn_push(*state, &targets, block + 1);
      if (block >= loops && block < last)
         gn_push(*state, &targets, last - 1 - block);
      gn_push(*state, &first_edge, targets.count);
   }

   gn_structure *structure = gn_structurize(last + 1, first_edge.items, targets.items, NULL);
   assert_non_null(structure);
   uint32_t counts[GN_ITEM_SELECT + 1] = {0};
   gn_foreach(item, structure)
      counts[item->kind]++;
   gn_structure_free(structure);
   assert_int_equal(counts[GN_ITEM_LOOP], loops);
   assert_int_equal(counts[GN_ITEM_IF_CHOICE], loops);
   assert_int_equal(counts[GN_ITEM_IF_NEXT], 0);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(every_edge_of_every_small_graph_arrives),
      heap_test(unreachable_blocks_are_left_out),
      heap_test(random_graphs_with_switches_are_walked_and_proved),
      heap_test(malformed_graphs_are_refused_with_a_cause),
      heap_test(too_many_blocks_are_refused),
      heap_test(a_million_nested_loops_fit_the_stack),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
