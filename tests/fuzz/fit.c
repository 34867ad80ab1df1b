/* Cases for other compilers: what they hold, and how hard their checks are to fool. */

#include <string.h>

#include "fuzz/case_bytes.h"
#include "fuzz/export/expectation.h"
#include "fuzz/export/fit.h"
#include "fuzz/export/serialize.h"
#include "ir/builder.h"
#include "tests/support/passes.h"

enum {
   CASES = 150
};

static void threads_in_turn_make_the_same_stores(void **state)
{
   uint32_t compared = 0;
   for (uint64_t seed = 0; compared < CASES; seed++) {
      gn_context *scratch = gn_context_create(*state);
      gn_bytes bytes = gn_generate(scratch, seed, GN_USUAL_BLOCKS);
      const gn_case *c = gn_case_decode(scratch, bytes.items, bytes.count);
      const gn_shader *one = gn_serialize_for(scratch, &gn_export_c, c->shader, scratch);
      const gn_execution *wanted =
         gn_interpret(scratch, c->shader, c->inputs.items, gn_fuel_for_shader(c->shader));
      if (one != c->shader && wanted->outcome == GN_FINISHED) {
         assert_valid(scratch, one);
         assert_int_equal(gn_thread_count(one->info), 1);
         const gn_execution *got = gn_interpret(scratch, one, c->inputs.items, 1000000);
         assert_int_equal(got->outcome, GN_FINISHED);
         assert_int_equal(got->stores.count, wanted->stores.count);
         assert_memory_equal(got->stores.items, wanted->stores.items,
                             wanted->stores.count * sizeof(gn_store));
         compared++;
      }
      gn_free(scratch);
   }
}

/* ---- Mistakes show ---- */

static bool gives_the_same(gn_context *scratch, const gn_expectation *wanted)
{
   const gn_expectation *got = gn_expect(scratch, wanted->format, wanted->fuzz_case);
   bool same = got->runs.count == wanted->runs.count;
   for (uint32_t i = 0; same && i < got->runs.count; i++) {
      const gn_area *a = got->runs.items[i].areas, *b = wanted->runs.items[i].areas;
      for (uint32_t j = 0; j < got->runs.items[i].area_count; j++)
         same &= memcmp(a[j].after, b[j].after, a[j].count * sizeof(uint32_t)) == 0;
   }
   return same;
}

/* Drops a store, or swaps a branch, chosen by `dice`. False if main has none. */
static bool make_mistake(gn_function *function, gn_op op, uint64_t dice)
{
   GN_VECTOR(gn_instr *) all = {0};
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (instr->op == op)
            gn_push(function, &all, instr);
      }
   }
   if (all.count == 0)
      return false;
   gn_instr *victim = all.items[dice % all.count];
   gn_builder builder = gn_before(function, victim);
   if (op == GN_OP_STORE)
      gn_instr_remove(victim);
   else
      gn_use_set(victim->operands,
                 gn_build(&builder, GN_OP_NOT, gn_operand(victim, 0), NULL, NULL));
   return true;
}

static void most_dropped_stores_and_swapped_branches_show(void **state)
{
   static const gn_op ops[] = {GN_OP_STORE, GN_OP_BRANCH};
   for (size_t i = 0; i < GN_COUNT_OF(ops); i++) {
      uint32_t made = 0, seen = 0;
      for (uint64_t seed = 0; made < CASES; seed++) {
         gn_context *scratch = gn_context_create(*state);
         const gn_case *c = gn_generate_for(scratch, &gn_export_c, seed, GN_USUAL_BLOCKS);
         const gn_expectation *wanted = gn_expect(scratch, &gn_export_c, c);
         if (make_mistake(c->shader->main, ops[i], seed)) {
            made++;
            seen += !gives_the_same(scratch, wanted);
         }
         gn_free(scratch);
      }
      print_message("%s: %u of %u mistakes show\n", gn_ops[ops[i]].name, seen, made);
      assert_true(seen > made / 2);
   }
}

static void fitted_cases_are_valid_defined_and_varied(void **state)
{
   uint32_t irreducible = 0, structured = 0, threaded = 0;
   for (uint64_t seed = 0; seed < CASES; seed++) {
      const gn_case *c = gn_generate_for(*state, &gn_export_spirv, seed, GN_USUAL_BLOCKS);
      gn_function *main = c->shader->main;
      assert_valid(*state, c->shader);
      const gn_expectation *expectation = gn_expect(*state, &gn_export_spirv, c);
      assert_null(expectation->left_out);
      assert_true(expectation->runs.count > 0);
      irreducible += gn_is_irreducible(main->graph, gn_dominance_of(main));
      structured += gn_is_all_structured(c->shader);
      threaded += gn_thread_count(c->shader->info) > 1;
   }
   assert_true(irreducible > CASES / 10 && structured > CASES * 2 / 5 && threaded > 0);
}

/* ---- What is left out ---- */

static const gn_expectation *expect_of(gn_context *heap, const gn_export_format *format,
                                       const char *declarations, const char *code)
{
   char text[512];
   snprintf(text, sizeof(text),
            "shader s\nbuffers 1\n%s\nfunction main {\nb0:\n%%0 = const i32 0\n%s\n"
            "store buffer0, %%0, %%x\nreturn\n}\n",
            declarations, code);
   gn_case *c = gn_case_create(heap);
   c->shader = shader_from(heap, text);
   gn_case_add_input(c);
   gn_case_add_buffer(c, 0, 2)[1] = 0x1f;
   return gn_expect(heap, format, c);
}

static void open_results_are_left_out(void **state)
{
   static const struct {
      const char *declarations, *code;
      bool in_c, in_spirv;
   } rows[] = {
      {"", "%1 = const f32 1.5\n%x = fadd f32 %1, %1", true, true},
      {"", "%1 = const f32 1.5\n%x = fexp2 f32 %1", false, false},
      {"", "%x = undef i32", false, false},
      {"", "%1 = const i32 -1\n%x = fadd f32 %1, %1", true, false},
      {"", "%1 = const i32 1\n%x = fadd f32 %1, %1", true, false},
      {"", "%1 = const f32 -0.5\n%x = fceil f32 %1", true, false},
      {"", "%1 = const f32 0.3\n%x = f2f f16 %1", true, false},
      {"threads 2 1 1", "%x = local_id i32 axis0", true, false},
      {"threads 2 1 1", "barrier\n%x = const i32 1", true, true},
      {"threads 2 1 1",
       "%id = local_id i32 axis0\n%c = ieq bool %id, %0\nbranch %c, b1, b2\nb1:\njump b2\n"
       "b2:\nbarrier\n%x = const i32 1",
       true, false},
   };
   for (size_t i = 0; i < GN_COUNT_OF(rows); i++) {
      const char *declarations = rows[i].declarations, *code = rows[i].code;
      assert_int_equal(expect_of(*state, &gn_export_c, declarations, code)->runs.count,
                       rows[i].in_c);
      assert_int_equal(expect_of(*state, &gn_export_spirv, declarations, code)->runs.count,
                       rows[i].in_spirv);
   }
}

/* ---- What was printed ---- */

static void check_text(gn_context *scratch, void *text)
{
   gn_check_printed(expect_of(scratch, &gn_export_c, "", "%x = const i32 0xab"), text, strlen(text),
                    scratch);
}

static void only_the_right_text_passes(void **state)
{
   must_succeed(*state, check_text, "s input 0 buffer0: ab 1f\n");
   char *const wrong_words[] = {"s input 0 buffer0: ab 1\n", "s input 0 buffer0: ab 1f0\n",
                                "s input 0 buffer0: ab 0 (wrong)\n"};
   for (size_t i = 0; i < GN_COUNT_OF(wrong_words); i++) {
      gn_error error = must_fail(*state, check_text, wrong_words[i]);
      assert_string_equal(error.rule, "outside/wrong-result");
      assert_non_null(strstr(error.message, "on input 0, word 1 of buffer0 is 0x"));
   }
   char *const no_results[] = {"",
                               "ok\n",
                               "s input 0 buffer0:",
                               "s input 0 buffer0: a",
                               "s input 0 buffer0: ab\n",
                               "s input 0 buffer0: ab 1f (wrong)\n",
                               "s input 0 buffer0: ab 1f\nmore\n"};
   for (size_t i = 0; i < GN_COUNT_OF(no_results); i++)
      assert_string_equal(must_fail(*state, check_text, no_results[i]).rule,
                          "outside/wrong-output");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(threads_in_turn_make_the_same_stores),
      heap_test(most_dropped_stores_and_swapped_branches_show),
      heap_test(fitted_cases_are_valid_defined_and_varied),
      heap_test(open_results_are_left_out),
      heap_test(only_the_right_text_passes),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
