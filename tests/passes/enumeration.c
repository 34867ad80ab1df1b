/* Both structurizers on every small graph. */

#include "tests/support/enumerate.h"
#include "tests/support/support.h"

static void check_graph(gn_context *scratch, gn_graph *graph, void *irreducible_count)
{
   *(uint64_t *)irreducible_count += gn_is_irreducible(graph, gn_dominance_create(scratch, graph));
   assert_true(prove_both_structurizers(scratch, graph));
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
