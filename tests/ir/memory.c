#include <stdlib.h>
#include <string.h>

#include "fuzz/run.h"
#include "ir/memory/map.h"
#include "tests/support/support.h"

static void random_calls_agree_with_a_model(void **state)
{
   uint8_t bytes[5001];
   for (unsigned round = 0, seed = 1; round < 8; round++) {
      for (size_t i = 0; i < sizeof(bytes); i++)
         bytes[i] = (uint8_t)(i ? (unsigned)rand_r(&seed) : round);
      gn_raw_input input = {.bytes = bytes, .size = sizeof(bytes)};
      assert_string_equal(gn_run_bytes(*state, &gn_target_allocator, &input).finding.message, "");
      assert_int_equal(input.accepted, 1000);
   }
}

static void a_deep_chain_is_freed_without_recursion(void **state)
{
   gn_context *top = gn_context_create(*state), *owner = top;
   for (int i = 0; i < 1000000; i++)
      owner = gn_context_create(owner);
   gn_free(top);
   assert_int_equal(gn_heap_live_nodes(*state), 0);
}

static void a_checked_heap_finds_live_and_freed_nodes(void **state)
{
   for (size_t size = 1; size < 2000000; size *= 3) {
      char *node = gn_alloc(*state, GN_KIND_NAME, size);
      uintptr_t last = (uintptr_t)node + size - 1;
      assert_ptr_equal(gn_heap_find(*state, last), node);
      assert_null(gn_heap_find(*state, last + 1));
      assert_false(gn_is_freed(node));
      gn_free(node);
      assert_ptr_not_equal(gn_alloc(*state, GN_KIND_DATA, size), node);
      assert_ptr_equal(gn_heap_find(*state, last), node);
      assert_true(gn_is_freed(node));
      assert_int_equal(gn_kind_of(node), GN_KIND_NAME);
   }
   assert_null(gn_heap_find(*state, (uintptr_t)state));
}

static void free_twice(gn_context *scratch, void *data)
{
   (void)data;
   gn_context *node = gn_context_create(gn_context_create(scratch));
   gn_free(node);
   gn_free(node);
}

static void ask_too_much(gn_context *scratch, void *data)
{
   assert_string_equal(must_fail(scratch, free_twice, data).rule, "allocator/freed-node");
   gn_alloc_unset(gn_context_create(scratch), GN_KIND_DATA, SIZE_MAX - 8);
}

static void a_failure_frees_what_the_task_made(void **state)
{
   assert_int_equal(must_fail(*state, ask_too_much, NULL).failure, GN_OVER_LIMIT);
   assert_int_equal(gn_heap_live_nodes(*state), 0);
}

static void a_map_keeps_its_entries_as_it_grows(void **state)
{
   gn_map *map = gn_map_create(*state);
   for (uint32_t i = 0; i < 5000; i++)
      *gn_map_slot(map, gn_pair_key(i, 7)) = i;
   for (uint32_t i = 0; i < 5000; i++) {
      assert_int_equal(gn_map_get(map, gn_pair_key(i, 7)), i);
      assert_int_equal(gn_map_get(map, gn_pair_key(i, 8)), GN_NONE);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(random_calls_agree_with_a_model),
      heap_test(a_deep_chain_is_freed_without_recursion),
      heap_test(a_checked_heap_finds_live_and_freed_nodes),
      heap_test(a_failure_frees_what_the_task_made),
      heap_test(a_map_keeps_its_entries_as_it_grows),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
