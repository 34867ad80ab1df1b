#include "ir/clone.h"
#include "tests/support/passes.h"

static void check_copy(gn_context *heap, const char *text)
{
   gn_context *other_heap = gn_heap_create(GN_HEAP_FAST);
   gn_shader *copy = gn_clone_shader(heap, shader_from(other_heap, text), heap);
   gn_heap_destroy(other_heap);
   assert_prints_as(heap, copy, text);
}

static void outlives_its_source(void **state)
{
   check_copy(*state, every_feature);
   check_copy(*state, "shader s\nbuffers 0\nstructured function main {\nb0:\nloop {\nb1:\n}\n}\n");
}

static void owns_a_copy_of_a_borrowed_info_record(void **state)
{
   gn_info info = {.name = "outside", .buffer_count = 2, .threads = {1, 1, 1}, .groups = {1, 1, 1}};
   gn_shader *shader = shader_from(*state, "cfg g\n0:\n");
   gn_shader_borrow_info(shader, &info);
   gn_shader *copy = gn_clone_shader(*state, shader, *state);
   assert_false(copy->borrows_info);
   assert_ptr_equal(gn_owner_of(copy->info), copy);
   assert_ptr_equal(gn_owner_of(copy->info->name), copy->info);
   assert_string_equal(copy->info->name, "outside");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(outlives_its_source),
      heap_test(owns_a_copy_of_a_borrowed_info_record),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
