#include <stdlib.h>

#include "ir/formats/sketch.h"
#include "tests/support/support.h"

enum {
   MOST_BLOCKS = 40
};

static gn_graph *random_graph(gn_context *heap, unsigned *seed)
{
   uint32_t count = 1 + (uint32_t)rand_r(seed) % MOST_BLOCKS;
   uint32_t first_edge[MOST_BLOCKS + 1] = {0}, targets[3 * MOST_BLOCKS];
   for (uint32_t block = 0; block < count; block++) {
      first_edge[block + 1] = first_edge[block] + (uint32_t)(rand_r(seed) % 7 + 1) / 2;
      for (uint32_t edge = first_edge[block]; edge < first_edge[block + 1]; edge++) {
         uint32_t reach = rand_r(seed) % 4 ? 4 : count;
         targets[edge] = (block + (uint32_t)rand_r(seed) % reach) % count;
      }
   }
   return gn_graph_create(heap, count, first_edge, targets);
}

static uint64_t reached_avoiding(const gn_graph *graph, uint32_t avoided)
{
   uint64_t reached = avoided != 0;
   for (uint32_t round = 0; round < graph->block_count; round++) {
      for (uint32_t block = 0; block < graph->block_count; block++) {
         gn_foreach_successor(successor, graph, block)
            reached |= (reached >> block & (successor != avoided)) << successor;
      }
   }
   return reached;
}

static void dominators_are_the_blocks_that_cannot_be_avoided(void **state)
{
   for (unsigned round = 0, seed = 1; round < 1000; round++) {
      gn_graph *graph = random_graph(*state, &seed);
      gn_dominance *dominance = gn_dominance_create(*state, graph);
      uint64_t reachable = reached_avoiding(graph, GN_NONE);
      for (uint32_t above = 0; above < graph->block_count; above++) {
         uint64_t cut_off = reachable & ~reached_avoiding(graph, above);
         assert_int_equal(gn_is_reachable(dominance, above), reachable >> above & 1);
         for (uint32_t below = 0; below < graph->block_count; below++)
            assert_int_equal(gn_dominates(dominance, above, below),
                             above == 0 || above == below || (cut_off >> below & 1));
      }
   }
}

static void a_sketch_gets_the_same_tree(void **state)
{
   for (unsigned round = 0, seed = 3; round < 1000; round++) {
      gn_graph *graph = random_graph(*state, &seed);
      gn_dominance *due = gn_dominance_create(*state, graph);
      gn_dominance *made = gn_sketch_dominance(*state, graph);
      assert_int_equal(made->reachable_count, due->reachable_count);
      assert_memory_equal(made + 1, due + 1, gn_size_of(due) - sizeof(*due));
   }
}

static void phi_slots_lead_back_to_the_source(void **state)
{
   for (unsigned round = 0, seed = 2; round < 200; round++) {
      gn_graph *graph = random_graph(*state, &seed);
      for (uint32_t block = 0; block < graph->block_count; block++) {
         gn_foreach_edge(edge, graph, block)
            assert_int_equal(gn_predecessors(graph, graph->target[edge])[graph->phi_slot[edge]],
                             block);
         for (uint32_t i = 1; i < gn_predecessor_count(graph, block); i++)
            assert_true(gn_predecessors(graph, block)[i - 1] < gn_predecessors(graph, block)[i]);
      }
   }
}

static bool is_irreducible(gn_context *heap, const char *text)
{
   gn_function *function = shader_from(heap, text)->main;
   return gn_is_irreducible(function->graph, gn_dominance_of(function));
}

static void only_reachable_loops_with_two_entries_are_irreducible(void **state)
{
   assert_true(is_irreducible(*state, "cfg g\n0: 1 2\n1: 2\n2: 1"));
   assert_false(is_irreducible(*state, "cfg g\n0: 1\n1: 2\n2: 1 2"));
   assert_false(is_irreducible(*state, "cfg g\n0:\n1: 2 3\n2: 3\n3: 2"));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(dominators_are_the_blocks_that_cannot_be_avoided),
      heap_test(a_sketch_gets_the_same_tree),
      heap_test(phi_slots_lead_back_to_the_source),
      heap_test(only_reachable_loops_with_two_entries_are_irreducible),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
