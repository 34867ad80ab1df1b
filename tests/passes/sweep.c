#include "ir/builder.h"
#include "ir/clone.h"
#include "tests/support/passes.h"

static const char program[] = GOTO_SHADER("   register r0 i32\n"
                                          "   register r1 bool\n"
                                          "   register r2 i32\n"
                                          "b0:\n"
                                          "   %0 = const i32 0\n"
                                          "   %1 = load i32 buffer0, %0\n"
                                          "   %copy.2 = mov i32 %1\n"
                                          "   write r0, %copy.2\n"
                                          "   jump b1\n"
                                          "b1:\n"
                                          "   %sum.3 = phi i32 b0: %1, b1: %4\n"
                                          "   %4 = iadd i32 %sum.3, %copy.2\n"
                                          "   store buffer1, %0, %4\n"
                                          "   jump b1\n");

/* Compares nodes and bytes with those of a shader that has never been edited. */
static void assert_swept(gn_context *heap, gn_shader *shader)
{
   const char *text = text_of(heap, shader);
   assert_false(run_checked(heap, &gn_pass_sweep, shader));
   assert_null(shader->main->dominance);
   assert_int_equal(shader->main->valid_analyses, 0);

   gn_shader *fresh = shader_from(heap, text);
   gn_shader *copy = gn_clone_shader(heap, fresh, heap);
   assert_int_equal(shader->main->index_count, copy->main->index_count);
   if (copy->main->registers)
      assert_int_equal(gn_size_of(shader->main->registers), gn_size_of(copy->main->registers));

   size_t at_first = gn_heap_live_nodes(heap);
   gn_free(shader);
   size_t between = gn_heap_live_nodes(heap);
   gn_free(copy);
   assert_int_equal(at_first - between, between - gn_heap_live_nodes(heap));
}

static void frees_what_passes_removed(void **state)
{
   const gn_pass *passes[] = {&gn_pass_cleanup, &gn_pass_to_ssa, &gn_pass_from_ssa};
   for (size_t i = 0; i < GN_COUNT_OF(passes); i++) {
      gn_shader *shader = shader_from(*state, program);
      assert_true(run_checked(*state, passes[i], shader));
      assert_swept(*state, shader);
   }
}

static void frees_old_control_flow_and_what_is_in_it(void **state)
{
   gn_shader *shader = shader_from(*state, program);
   gn_function *function = shader->main;
   const gn_graph *graph = function->graph;
   gn_builder builder = gn_at_end(function, gn_block_create(function));
   gn_build_word(&builder, 1);
   gn_dominance_of(function);
   gn_function_set_flow(
      function, gn_graph_create(*state, graph->block_count, graph->first_edge, graph->target), NULL,
      function->blocks);
   assert_swept(*state, shader);
}

static void frees_strays_under_every_owner(void **state)
{
   gn_shader *shader = shader_from(*state, program);
   gn_function *function = shader->main;
   gn_instr *phi = function->blocks[1]->first;
   void *owners[] = {shader,           shader->info, function, function->graph,
                     function->blocks, phi->block,   phi};
   for (size_t i = 0; i < GN_COUNT_OF(owners); i++)
      gn_context_create(owners[i]);
   assert_swept(*state, shader);
}

static void leaves_a_borrowed_info_record_alone(void **state)
{
   gn_info info = {.name = "outside", .buffer_count = 2, .threads = {1, 1, 1}, .groups = {1, 1, 1}};
   gn_shader *shader = shader_from(*state, program);
   gn_shader_borrow_info(shader, &info);
   run_checked(*state, &gn_pass_sweep, shader);
   assert_ptr_equal(shader->info, &info);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(frees_what_passes_removed),
      heap_test(frees_old_control_flow_and_what_is_in_it),
      heap_test(frees_strays_under_every_owner),
      heap_test(leaves_a_borrowed_info_record_alone),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
