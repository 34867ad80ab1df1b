/* What the execution oracle must let through, and what it must not. */
#include <stdio.h>
#include <string.h>

#include "fuzz/oracles/execution.h"
#include "tests/support/support.h"

/* A log is written as a letter for the word and a digit for the value of each store, and ends in a
 * full stop if the run finished. `l` and `h` are the halves of word `a`. */
static gn_store_log log_from(gn_context *scratch, const char *text)
{
   uint32_t count = (uint32_t)strlen(text) / 2;
   gn_store *stores = gn_array(scratch, gn_store, count);

   for (uint32_t i = 0; i < count; i++, text += 2) {
      uint32_t value = (uint32_t)(text[1] - '0');
      stores[i] = *text == 'l'   ? (gn_store){0, 0, value, 0xffff}
                  : *text == 'h' ? (gn_store){0, 0, value << 16, 0xffff0000}
                                 : (gn_store){0, (uint32_t)(*text - 'a'), value, UINT32_MAX};
   }
   return (gn_store_log){stores, count, *text == '.'};
}

static void compare(gn_context *scratch, void *data)
{
   const char *const *logs = data;
   gn_compare_stores(log_from(scratch, logs[0]), log_from(scratch, logs[1]), "test/stores", 0,
                     scratch);
}

static void stores_agree_byte_by_byte_as_far_as_both_went(void **state)
{
   static const char *const agreeing[][2] = {
      {".", "."},           {"a1b2a3.", "b2a1a3."}, {"a1a2", "a1"},           {"a1", "a1a2b3."},
      {"a1b1b2", "b1a1a2"}, {"a1.", "h0l1."},       {"l1b1h0l2.", "a1l2b1."}, {"a1", "l1"},
   };
   static const char *const differing[][3] = {
      {"a1a2.", "a2a1.", "gets 0x2 instead of 0x1"},
      {"a1b2", "b3", "word 1 of buffer 0 gets 0x3"},
      {"a1.", "a1a1", "extra store"},
      {"a1b2.", "b2.", "never gets its store of 0x1"},
      {"a1a2", "a1.", "never gets its store of 0x2"},
      {"a1.", "l1.", "byte 2 of word 0 of buffer 0 never gets its store of 0x0"},
      {"l1.", "a1.", "byte 2 of word 0 of buffer 0 gets an extra store"},
      {"l1h2.", "h3l1.", "byte 2 of word 0 of buffer 0 gets 0x3 instead of 0x2"},
   };

   for (size_t i = 0; i < GN_COUNT_OF(agreeing); i++)
      must_succeed(*state, compare, (void *)agreeing[i]);
   for (size_t i = 0; i < GN_COUNT_OF(differing); i++) {
      gn_error error = must_fail(*state, compare, (void *)differing[i]);
      assert_non_null(strstr(error.message, differing[i][2]));
   }
}

/* Both read on to the end of their input, the first at half the pace. */
static void run_faster_form(gn_context *scratch, void *data)
{
   gn_memory *input = data;
   gn_shader *slow = shader_from(scratch, "cfg g\n0: 1\n1: 2 2\n2: 1");
   gn_reference reference = gn_reference_run(scratch, slow, input, 0, 20);

   assert_int_equal(reference.outcome, GN_OUT_OF_FUEL);
   gn_check_execution(&reference, shader_from(scratch, "cfg g\n0: 1\n1: 1 1"), scratch);
}

static void a_form_may_get_to_where_the_original_would_have_strayed(void **state)
{
   must_succeed(*state, run_faster_form, &(gn_memory){.buffers = {{(uint32_t[12]){0}, 12}}});
}

static void drop_loop(gn_context *scratch, void *step)
{
   char text[512];
   snprintf(text, sizeof(text),
            "shader s\nbuffers 0\nfunction main {\nb0:\n %%step = const i32 %s\n"
            " %%end = const i32 0xffffffff\n jump b1\nb1:\n %%i = phi i32 b0: %%step, b1: %%next\n"
            " %%next = iadd i32 %%i, %%step\n %%more = ult bool %%next, %%end\n"
            " branch %%more, b1, b2\nb2:\n return\n}",
            (const char *)step);
   gn_reference reference =
      gn_reference_run(scratch, shader_from(scratch, text), &(gn_memory){0}, 0, 20);

   gn_check_execution(&reference,
                      shader_from(scratch, "shader s\nbuffers 0\nfunction main {\nb0:\n return\n}"),
                      scratch);
   assert_int_equal(reference.outcome, GN_FINISHED);
}

static void a_finite_loop_of_any_length_may_go_and_an_endless_one_may_not(void **state)
{
   must_succeed(*state, drop_loop, "1");
   assert_string_equal(must_fail(*state, drop_loop, "0").rule, "execution/ends-early");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(stores_agree_byte_by_byte_as_far_as_both_went),
      heap_test(a_form_may_get_to_where_the_original_would_have_strayed),
      heap_test(a_finite_loop_of_any_length_may_go_and_an_endless_one_may_not),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
