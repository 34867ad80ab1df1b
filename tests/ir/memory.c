#include <stdlib.h>
#include <string.h>

#include "ir/memory/map.h"
#include "tests/support/support.h"

enum {
   NODES = 200
};

typedef struct {
   unsigned char *bytes; /* NULL while there is no such node */
   size_t size;
   int owner;
} modelled;

static bool is_below(const modelled *model, int low, int top)
{
   while (low > 0 && low != top)
      low = model[low].owner;
   return low == top;
}

static void compare_with_model(const modelled *model)
{
   size_t live = 0, listed = 0;
   for (int i = 0; i < NODES; i++) {
      if (!model[i].bytes)
         continue;
      for (void *child = gn_first_child(model[i].bytes); child; child = gn_next_sibling(child)) {
         assert_ptr_equal(gn_owner_of(child), model[i].bytes);
         listed++;
      }
      if (i == 0)
         continue;
      live++;
      assert_ptr_equal(gn_owner_of(model[i].bytes), model[model[i].owner].bytes);
      assert_int_equal((uintptr_t)model[i].bytes % 8, 0);
      assert_int_equal(model[i].bytes[0], i);
      assert_int_equal(model[i].bytes[model[i].size - 1], i);
   }
   assert_int_equal(gn_heap_live_nodes(model[0].bytes), live);
   assert_int_equal(listed, live);
}

static void random_call(modelled *model, unsigned *seed)
{
   int node = 1 + rand_r(seed) % (NODES - 1), other = rand_r(seed) % NODES;
   int action = rand_r(seed) % 4;
   size_t largest = (size_t)2 << rand_r(seed) % 17, size = 1 + (size_t)rand_r(seed) % largest;
   other = model[other].bytes ? other : 0;
   if (!model[node].bytes) {
      model[node] = (modelled){gn_array(model[other].bytes, unsigned char, size), size, other};
      assert_int_equal(model[node].bytes[size - 1], 0);
      memset(model[node].bytes, node, size);
   } else if (action == 0) {
      gn_free(model[node].bytes);
      for (int i = 1; i < NODES; i++) {
         if (model[i].bytes && is_below(model, i, node))
            model[i].bytes = NULL;
      }
   } else if (action == 1) {
      model[node].bytes = gn_resize(model[node].bytes, size);
      model[node].bytes[size - 1] = (unsigned char)node;
      model[node].size = size;
   } else if (action == 2 && !is_below(model, other, node)) {
      gn_give(model[other].bytes, model[node].bytes);
      model[node].owner = other;
   } else if (!is_below(model, other, node)) {
      gn_adopt(model[other].bytes, model[node].bytes);
      for (int i = 1; i < NODES; i++)
         model[i].owner = model[i].owner == node ? other : model[i].owner;
   }
}

static void random_calls_agree_with_a_model(void **state)
{
   (void)state;
   for (unsigned mode = GN_HEAP_FAST, seed = 1; mode <= GN_HEAP_CHECKED; mode++) {
      gn_context *heap = gn_heap_create(mode);
      for (int round = 0; round < 3; round++, gn_heap_reset(heap)) {
         modelled model[NODES] = {{.bytes = (unsigned char *)heap}};
         for (int call = 0; call < 3000; call++) {
            random_call(model, &seed);
            compare_with_model(model);
         }
      }
      gn_heap_destroy(heap);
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
      cmocka_unit_test(random_calls_agree_with_a_model),
      heap_test(a_deep_chain_is_freed_without_recursion),
      heap_test(a_checked_heap_finds_live_and_freed_nodes),
      heap_test(a_failure_frees_what_the_task_made),
      heap_test(a_map_keeps_its_entries_as_it_grows),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
