#include "ir/builder.h"
#include "tests/support/enumerate.h"
#include "tests/support/passes.h"

static void a_register_starts_at_zero_and_names_its_phi(void **state)
{
   assert_transforms(*state, &gn_pass_to_ssa,
                     GOTO_SHADER("   register r0 i32\n"
                                 "b0:\n"
                                 "   %0 = const i32 1\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   %count.1 = read i32 r0\n"
                                 "   %2 = iadd i32 %count.1, %0\n"
                                 "   write r0, %2\n"
                                 "   jump b1\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %3 = const i32 0\n"
                                 "   %0 = const i32 1\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   %count.1 = phi i32 b0: %3, b1: %2\n"
                                 "   %2 = iadd i32 %count.1, %0\n"
                                 "   jump b1\n"));
}

static void a_dead_register_gets_no_phi(void **state)
{
   assert_transforms(*state, &gn_pass_to_ssa,
                     GOTO_SHADER("   register r0 i32\n"
                                 "b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ult bool %0, %1\n"
                                 "   branch %2, b1, b2\n"
                                 "b1:\n"
                                 "   write r0, %1\n"
                                 "   jump b2\n"
                                 "b2:\n"
                                 "   write r0, %0\n"
                                 "   %3 = read i32 r0\n"
                                 "   store buffer1, %3, %3\n"
                                 "   return\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   %2 = ult bool %0, %1\n"
                                 "   branch %2, b1, b2\n"
                                 "b1:\n"
                                 "   jump b2\n"
                                 "b2:\n"
                                 "   store buffer1, %0, %0\n"
                                 "   return\n"));
}

static void an_unreachable_block_sees_no_other_write(void **state)
{
   assert_transforms(*state, &gn_pass_to_ssa,
                     GOTO_SHADER("   register r0 i32\n"
                                 "b0:\n"
                                 "   return\n"
                                 "b1:\n"
                                 "   %0 = const i32 7\n"
                                 "   write r0, %0\n"
                                 "   jump b2\n"
                                 "b2:\n"
                                 "   %1 = read i32 r0\n"
                                 "   store buffer1, %1, %1\n"
                                 "   return\n"),
                     GOTO_SHADER("b0:\n"
                                 "   %1 = const i32 0\n"
                                 "   return\n"
                                 "b1:\n"
                                 "   %0 = const i32 7\n"
                                 "   jump b2\n"
                                 "b2:\n"
                                 "   store buffer1, %1, %1\n"
                                 "   return\n"));
}

static void phis_that_swap_become_registers(void **state)
{
   assert_transforms(*state, &gn_pass_from_ssa,
                     GOTO_SHADER("b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   %a.2 = phi i32 b0: %0, b1: %3\n"
                                 "   %3 = phi i32 b0: %1, b1: %a.2\n"
                                 "   jump b1\n"),
                     GOTO_SHADER("   register r0 i32\n"
                                 "   register r1 i32\n"
                                 "b0:\n"
                                 "   %0 = const i32 0\n"
                                 "   %1 = load i32 buffer0, %0\n"
                                 "   write r1, %1\n"
                                 "   write r0, %0\n"
                                 "   jump b1\n"
                                 "b1:\n"
                                 "   %a.2 = read i32 r0\n"
                                 "   %3 = read i32 r1\n"
                                 "   write r0, %3\n"
                                 "   write r1, %a.2\n"
                                 "   jump b1\n"));
}

enum {
   PATH_LENGTH = 12
};

/* Every block stores the register, and those in `writers` then set it to a value of their own. */
static void add_register(gn_function *function, uint32_t writers)
{
   uint32_t reg = gn_register_create(function, GN_WORD);
   gn_foreach_block(block, function) {
      gn_builder builder = gn_at_end(function, block);
      gn_build_store(&builder, 1, gn_build_word(&builder, 0), gn_build_read(&builder, reg));
      if (writers >> block->index & 1)
         gn_build_write(&builder, reg, gn_build_word(&builder, block->index + 1));
   }
}

/* A block needs a phi if paths from two writes meet only there. By Menger's theorem they do,
 * unless all paths from writes to it leave through some one block. */
static uint32_t count_needed_phis(const gn_graph *graph, uint32_t writers)
{
   uint32_t count = 0;
   for (uint32_t block = 1; block < graph->block_count; block++) {
      bool is_cut = false;
      for (uint32_t cut = 0; cut < graph->block_count; cut++) {
         uint32_t leaving = (writers | 1) & ~(1u << cut), arrived = 0;
         for (uint32_t step = 0; step < graph->block_count * graph->block_count; step++) {
            gn_foreach_successor(successor, graph, step % graph->block_count)
               arrived |= (leaving >> step % graph->block_count & 1) << successor;
            leaving |= arrived & ~(1u << cut | 1u << block);
         }
         is_cut |= !(arrived >> block & 1);
      }
      count += !is_cut;
   }
   return count;
}

static void check_small_graph(gn_context *scratch, gn_graph *graph, void *data)
{
   uint32_t *seed = data, in[PATH_LENGTH], out = 0;
   *seed = *seed * 1664525 + 1013904223;
   for (uint32_t i = 0; i < PATH_LENGTH; i++)
      in[i] = *seed >> (12 + i) & 1;
   gn_memory memory = {.buffers = {{in, PATH_LENGTH}, {&out, 1}}};

   gn_shader *shader = shader_of_graph(scratch, graph);
   gn_run_pass(&gn_pass_remove_phis, shader, scratch);
   uint32_t writers = *seed >> 24, phi_count = count_op(shader, GN_OP_PHI);
   add_register(shader->main, writers);
   const gn_execution *expected = gn_interpret(scratch, shader, &memory, PATH_LENGTH);

   gn_run_pass(&gn_pass_to_ssa, shader, scratch);
   assert_valid(scratch, shader);
   assert_int_equal(count_op(shader, GN_OP_PHI) - phi_count,
                    count_needed_phis(shader->main->graph, writers));
   assert_same_run(expected, gn_interpret(scratch, shader, &memory, PATH_LENGTH));
}

static void small_graphs_get_exactly_the_phis_that_they_need(void **state)
{
   uint32_t seed = 1;
   for (uint32_t block_count = 1; block_count <= 4; block_count++)
      enumerate_graphs(*state, block_count, check_small_graph, &seed);
}

/* Block i heads loop i, and block `2 * depth + 1 - i` is its latch. Either may leave it. */
static gn_shader *nest(gn_context *heap, uint32_t depth, bool tests_at_top)
{
   uint32_t count = 2 * depth + 2;
   gn_indices first_edge = {0}, targets = {0};
   for (uint32_t block = 0; block + 1 < count; block++) {
      gn_push(heap, &first_edge, targets.count);
      if (block <= depth || !tests_at_top)
         gn_push(heap, &targets, block + 1);
      if (block > depth)
         gn_push(heap, &targets, count - 1 - block);
      else if (block > 0 && tests_at_top)
         gn_push(heap, &targets, count - block);
   }
   gn_push(heap, &first_edge, targets.count);
   gn_push(heap, &first_edge, targets.count);
   return shader_of_graph(heap, gn_graph_create(heap, count, first_edge.items, targets.items));
}

/* Each loop has a counter, which is live across all the loops inside. Every step of a search
 * leaves a phi, so the number of instructions made measures the work. */
static void check_nest(gn_context *heap, bool tests_at_top)
{
   const uint32_t depth = 20000;
   gn_shader *shader = nest(heap, depth, tests_at_top);
   gn_function *function = shader->main;
   gn_run_pass(&gn_pass_remove_phis, shader, heap);
   uint32_t phi_count = count_op(shader, GN_OP_PHI);
   gn_run_pass(&gn_pass_from_ssa, shader, heap);
   for (uint32_t i = 1; i <= depth; i++) {
      uint32_t reg = gn_register_create(function, GN_WORD);
      gn_builder before = gn_at_end(function, function->blocks[i - 1]);
      gn_builder latch = gn_at_end(function, function->blocks[2 * depth + 1 - i]);
      gn_build_write(&before, reg, gn_build_word(&before, i));
      gn_build_write(&latch, reg,
                     gn_build(&latch, GN_OP_NOT, gn_build_read(&latch, reg), NULL, NULL));
   }

   uint32_t index_count = function->index_count;
   gn_run_pass(&gn_pass_to_ssa, shader, heap);
   assert_valid(heap, shader);
   assert_int_equal(count_op(shader, GN_OP_PHI), phi_count + depth);
   assert_in_range(function->index_count - index_count, depth, 10 * depth);
}

static void counters_of_nested_loops_cost_linear_work(void **state)
{
   check_nest(*state, false);
   check_nest(*state, true);
}

/* Loop i has the header 2i + 1 and the body 2i + 2, which writes a register that the header reads.
 * One order of the header's edges puts all later loops ahead of the body in reverse postorder. */
static void check_row(gn_context *heap, bool leaves_first)
{
   const uint32_t loops = 500;
   gn_indices first_edge = {0}, targets = {0};
   for (uint32_t block = 0; block <= 2 * loops; block++) {
      gn_push(heap, &first_edge, targets.count);
      gn_push(heap, &targets, block == 0 ? 1 : block % 2 ? block + 1 + leaves_first : block - 1);
      if (block % 2)
         gn_push(heap, &targets, block + 2 - leaves_first);
   }
   gn_push(heap, &first_edge, targets.count);
   gn_push(heap, &first_edge, targets.count);
   gn_shader *shader =
      shader_of_graph(heap, gn_graph_create(heap, 2 * loops + 2, first_edge.items, targets.items));
   gn_function *function = shader->main;
   for (uint32_t i = 0; i < loops; i++) {
      uint32_t reg = gn_register_create(function, GN_WORD);
      gn_builder header = gn_at_end(function, function->blocks[2 * i + 1]);
      gn_builder body = gn_at_end(function, function->blocks[2 * i + 2]);
      gn_build_write(&body, reg,
                     gn_build(&body, GN_OP_NOT, gn_build_read(&header, reg), NULL, NULL));
   }

   uint32_t index_count = function->index_count;
   gn_run_pass(&gn_pass_to_ssa, shader, heap);
   assert_valid(heap, shader);
   assert_in_range(function->index_count - index_count, loops, 10 * loops);
}

static void counters_of_a_row_of_loops_cost_linear_work(void **state)
{
   check_row(*state, false);
   check_row(*state, true);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(a_register_starts_at_zero_and_names_its_phi),
      heap_test(a_dead_register_gets_no_phi),
      heap_test(an_unreachable_block_sees_no_other_write),
      heap_test(phis_that_swap_become_registers),
      heap_test(small_graphs_get_exactly_the_phis_that_they_need),
      heap_test(counters_of_nested_loops_cost_linear_work),
      heap_test(counters_of_a_row_of_loops_cost_linear_work),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
