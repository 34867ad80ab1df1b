/* Both structurizers on every small graph. */

#include "tests/support/enumerate.h"
#include "tests/support/support.h"

typedef struct {
   gn_graph *graph;
   const gn_pass *pass;
} attempt;

static void prove(gn_context *scratch, void *data)
{
   const attempt *on = data;
   prove_structurizer(scratch, shader_of_graph(scratch, on->graph), on->pass);
}

static void check_graph(gn_context *scratch, gn_graph *graph, void *irreducible_count)
{
   const gn_pass *passes[] = {&gn_pass_structurize, &gn_pass_structurize_dispatch};
   *(uint64_t *)irreducible_count += gn_is_irreducible(graph, gn_dominance_create(scratch, graph));
   for (size_t i = 0; i < GN_COUNT_OF(passes); i++) {
      gn_error error;
      if (gn_try(scratch, prove, &(attempt){graph, passes[i]}, &error))
         continue;
      for (uint32_t block = 0; block < graph->block_count; block++) {
         print_error("%u:", block);
         gn_foreach_successor(successor, graph, block)
            print_error(" %u", successor);
         print_error("\n");
      }
      fail_msg("%s: %s", passes[i]->name, error.message);
   }
}

static void all_graphs_of_up_to_five_blocks_are_proved(void **state)
{
   /* The successor lists with all blocks reachable, divided by the (n - 1)! namings of each. */
   static const uint64_t expected[] = {3, 28, 481, 11508, 350548};
   for (uint32_t blocks = 1; blocks <= GN_COUNT_OF(expected); blocks++) {
      uint64_t irreducible = 0, count = enumerate_graphs(*state, blocks, check_graph, &irreducible);
      print_message("# %u blocks: %lu graphs, %lu irreducible\n", blocks, count, irreducible);
      assert_int_equal(count, expected[blocks - 1]);
   }
}

int main(void)
{
   gn_context *heap = gn_heap_create(GN_HEAP_FAST);
   const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(all_graphs_of_up_to_five_blocks_are_proved, heap),
   };
   int failures = cmocka_run_group_tests(tests, NULL, NULL);
   gn_heap_destroy(heap);
   return failures;
}
