#include <string.h>

#include "fuzz/oracles/edge_proof.h"
#include "fuzz/oracles/proof/travellers.h"
#include "ir/builder.h"
#include "ir/clone.h"
#include "tests/support/passes.h"

static void finish(gn_context *scratch, void *proof)
{
   (void)scratch;
   gn_edge_proof_finish(proof);
}

/* ---- An output made by hand, and then broken ---- */

typedef struct {
   gn_context *heap;
   gn_function *function;
   gn_edge_proof *proof;
   gn_block *blocks[6];
   gn_instr *load, *select, *next, *guard;
} output;

/* One character for each gn_mark. */
static void set_outline(output *made, const char *letters)
{
   static const char alphabet[] = "B?!:;{}bcr";
   uint8_t marks[32];
   uint32_t count = (uint32_t)strlen(letters);
   for (uint32_t i = 0; i < count; i++)
      marks[i] = (uint8_t)(strchr(alphabet, letters[i]) - alphabet);
   gn_outline *outline = gn_outline_create(made->heap, marks, count);
   gn_outline_fault fault;
   gn_graph *graph = gn_outline_graph(made->heap, outline, &fault);
   assert_non_null(graph);
   gn_function_set_flow(made->function, graph, outline, made->blocks);
}

static gn_instr *below(gn_builder *builder, gn_instr *value, uint32_t threshold)
{
   return gn_build(builder, GN_OP_ULT, value, gn_build_word(builder, threshold), NULL);
}

/*    b0: b1: select = selector < 2 ? 5 : 6
 *    loop { next = phi(select, next); if next < 6 { b2: return } else { b3: return } } */
static output by_hand(gn_context *heap)
{
   gn_shader *shader =
      shader_from(heap, GOTO_SHADER("b0:\n%0 = const i32 0\n%1 = load i32 buffer0, %0\njump b1\n"
                                    "b1:\nswitch %1, b2, b2, b3\n"
                                    "b2:\nstore buffer1, %0, %1\nreturn\n"
                                    "b3:\nreturn\n"));
   gn_function *function = shader->main;
   gn_block **old = function->blocks, *hub = gn_block_create(function);
   output made = {heap,
                  function,
                  gn_edge_proof_begin(heap, function),
                  {old[0], old[1], hub, old[2], old[3]},
                  .load = old[0]->last};
   set_outline(&made, "BB{B?Br:Br;}");

   gn_instr_remove(old[1]->last);
   gn_builder at = gn_at_end(function, old[1]);
   gn_instr *five = gn_build_word(&at, 5), *six = gn_build_word(&at, 6);
   made.select = gn_build(&at, GN_OP_SELECT, below(&at, made.load, 2), five, six);
   at = gn_at_end(function, hub);
   made.next = gn_build_phi(function, hub, GN_WORD);
   gn_use_set(&made.next->operands[0], made.select);
   made.guard = below(&at, made.next, 6);
   gn_build(&at, GN_OP_BRANCH, made.guard, NULL, NULL);
   assert_valid(heap, shader);
   return made;
}

static void set_word(const output *made, gn_instr *user, uint32_t position, uint32_t value)
{
   gn_builder builder = gn_at_start(made->function, made->blocks[0]);
   gn_use_set(&user->operands[position], gn_build_word(&builder, value));
}

static void assert_refuted(const output *made, const char *rule, const char *message)
{
   gn_error error = must_fail(made->heap, finish, made->proof);
   assert_string_equal(error.rule, rule);
   assert_string_equal(error.message, message);
}

static void a_right_output_passes_and_loses_its_witnesses(void **state)
{
   output made = by_hand(*state);
   must_succeed(*state, finish, made.proof);
   assert_valid(*state, made.function->shader);
   assert_int_equal(count_op(made.function->shader, GN_OP_MOV), 0);
}

static void a_wrong_threshold_names_the_edge(void **state)
{
   output made = by_hand(*state);
   set_word(&made, made.guard, 1, 5);
   assert_refuted(&made, "proof/wrong-target", "edge 0 of b1 should reach b2 but reaches b3");

   made = by_hand(*state);
   set_word(&made, gn_operand(made.select, 0), 1, 1);
   assert_refuted(&made, "proof/wrong-target", "edge 1 of b1 should reach b2 but reaches b3");
}

static void the_last_edge_of_a_switch_stands_for_all_higher_selectors(void **state)
{
   output made = by_hand(*state);
   gn_builder at = gn_before(made.function, made.select);
   gn_use_set(&made.select->operands[2],
              gn_build(&at, GN_OP_SELECT, below(&at, made.load, UINT32_MAX),
                       gn_operand(made.select, 2), gn_operand(made.select, 1)));
   assert_refuted(&made, "proof/wrong-target", "edge 2 of b1 should reach b3 but reaches b2");
}

static void a_test_of_another_value_is_refused(void **state)
{
   const char *message =
      "edge 0 of b1 should reach b2 but meets a test of a value that was not set on its way";
   output made = by_hand(*state);
   gn_use_set(&gn_operand(made.select, 0)->operands[0], gn_operand(made.load, 0));
   assert_refuted(&made, "proof/untracked-value", message);

   made = by_hand(*state);
   gn_builder at = gn_before(made.function, made.select);
   gn_use_set(&made.select->operands[1], gn_build_undef(&at, GN_WORD));
   assert_refuted(&made, "proof/untracked-value", message);
}

static void a_cycle_in_the_routing_is_reported(void **state)
{
   output made = by_hand(*state);
   set_outline(&made, "BB{B?Br;}Br");
   gn_instr *next = gn_build_phi(made.function, made.next->block, GN_WORD);
   gn_instr_replace(made.next, next);
   gn_use_set(&next->operands[0], made.select);
   gn_use_set(&next->operands[1], next);
   assert_refuted(&made, "proof/endless-routing",
                  "edge 2 of b1 should reach b3 but keeps circling in the routing");
}

static void blocks_appear_once(void **state)
{
   output made = by_hand(*state);
   made.blocks[4] = gn_block_create(made.function);
   set_outline(&made, "BB{B?Br:Br;}");
   assert_refuted(&made, "proof/block-lost", "b3 is missing from the result");

   made = by_hand(*state);
   made.blocks[5] = made.blocks[3];
   set_outline(&made, "BB{B?Br:Br;}Br");
   assert_refuted(&made, "proof/block-repeated", "block 3 of the result is also its block 5");
}

static void code_is_neither_lost_nor_copied(void **state)
{
   output made = by_hand(*state);
   gn_instr_remove(made.blocks[3]->first);
   assert_refuted(&made, "proof/code-lost", "a `store` of b2 is missing or out of order");

   made = by_hand(*state);
   gn_builder at = gn_before(made.function, made.guard);
   gn_build_store(&at, 1, made.load, made.load);
   assert_refuted(&made, "proof/code-added", "block 2 of the result has gained a `store`");
}

static void a_pass_that_does_nothing_fails(void **state)
{
   gn_edge_proof *proof = gn_edge_proof_begin(*state, shader_from(*state, "cfg g\n0:\n")->main);
   assert_string_equal(must_fail(*state, finish, proof).rule, "proof/not-structured");
}

/* ---- Outputs of the real passes, with one constant changed ---- */

enum {
   PATH_LENGTH = 5,
   CHOICES = 4,
   PATH_COUNT = 1024 /* CHOICES to the power of PATH_LENGTH */
};

/* Whether any short path ends otherwise than in the original. */
static bool runs_differently(gn_context *heap, const gn_shader *original, const gn_shader *changed)
{
   gn_context *scratch = gn_context_create(heap);
   bool differs = false;
   for (uint32_t path = 0; path < PATH_COUNT && !differs; path++) {
      uint32_t in[PATH_LENGTH], out = 0;
      for (uint32_t i = 0, rest = path; i < PATH_LENGTH; i++, rest /= CHOICES)
         in[i] = rest % CHOICES;
      gn_memory memory = {.buffers = {{in, PATH_LENGTH}, {&out, 1}}};
      const gn_execution *before = gn_interpret(scratch, original, &memory, 20);
      if (before->outcome == GN_FINISHED)
         differs = gn_interpret(scratch, changed, &memory, 400)->memory.buffers[1].words[0] !=
                   before->memory.buffers[1].words[0];
   }
   gn_free(scratch);
   return differs;
}

static gn_instr *added_constant(const gn_function *function, uint32_t first_index, uint32_t nth)
{
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (instr->op == GN_OP_CONST && instr->index >= first_index && nth-- == 0)
            return instr;
      }
   }
   return NULL;
}

static uint32_t count_refuted_changes(gn_context *heap, const gn_shader *original,
                                      const gn_pass *pass)
{
   for (uint32_t change = 0, refuted = 0;; change++) {
      gn_shader *shader = gn_clone_shader(heap, original, heap);
      gn_edge_proof *proof = gn_edge_proof_begin(heap, shader->main);
      uint32_t first_index = shader->main->index_count;
      gn_run_pass(pass, shader, heap);
      gn_instr *constant = added_constant(shader->main, first_index, change / 2);
      if (!constant)
         return refuted;

      gn_builder at = gn_before(shader->main, constant);
      gn_instr_replace(
         constant, gn_build_word(&at, (uint32_t)gn_const_value(constant) + (change % 2 ? 1 : -1)));
      gn_error error;
      bool fails = !gn_try(heap, finish, proof, &error);
      assert_int_equal(fails, runs_differently(heap, original, shader));
      refuted += fails;
   }
}

static void the_proof_fails_exactly_when_some_path_does(void **state)
{
   static const char *const graphs[] = {
      "cfg two_entries\n0: 1 2\n1: 2 3\n2: 1 3\n3:\n",
      "cfg cases\n0: 1 2 3 1\n1: 3 4 0 2\n2: 1 4\n3: 2 4\n4:\n",
      "cfg exits\n0: 1\n1: 2 5\n2: 2 3 4 1\n3: 4 5\n4: 5 1\n5:\n",
   };
   for (size_t i = 0; i < GN_COUNT_OF(graphs); i++) {
      gn_shader *shader = shader_from(*state, graphs[i]);
      assert_true(count_refuted_changes(*state, shader, &gn_pass_structurize) > 0);
      assert_true(count_refuted_changes(*state, shader, &gn_pass_structurize_dispatch) > 0);
   }
}

static void sets_of_travellers_stay_in_order(void **state)
{
   enum {
      COUNT = 2000,
      SETS = 8,
      KEYS = 200
   };
   gn_traveller *all = gn_array(*state, gn_traveller, COUNT), *sets[SETS] = {0};
   uint32_t seed = 1, count = 0;
   for (gn_traveller *one = all; one < all + COUNT; one++) {
      seed = seed * 1664525 + 1013904223;
      one->key = (seed >> 8) % KEYS;
      gn_traveller **from = &sets[(seed >> 16) % SETS], **to = &sets[(seed >> 24) % SETS];
      *from = gn_travellers_merge(*from, one);
      gn_traveller *low = gn_travellers_split(from, one->key);
      assert_true(*from && (*from)->key >= one->key && (!low || low->key < one->key));
      *to = gn_travellers_merge(low, *to);
   }
   for (uint32_t i = 0; i < SETS; i++) {
      uint32_t key = 0;
      for (gn_traveller *one; (one = gn_travellers_take(&sets[i])); key = one->key, count++)
         assert_true(one->key >= key);
   }
   assert_int_equal(count, COUNT);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(a_right_output_passes_and_loses_its_witnesses),
      heap_test(a_wrong_threshold_names_the_edge),
      heap_test(the_last_edge_of_a_switch_stands_for_all_higher_selectors),
      heap_test(a_test_of_another_value_is_refused),
      heap_test(a_cycle_in_the_routing_is_reported),
      heap_test(blocks_appear_once),
      heap_test(code_is_neither_lost_nor_copied),
      heap_test(a_pass_that_does_nothing_fails),
      heap_test(the_proof_fails_exactly_when_some_path_does),
      heap_test(sets_of_travellers_stay_in_order),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
