#include "ir/interpret.h"
#include "ir/evaluate.h"
#include "tests/support/support.h"

static gn_execution *run(gn_context *heap, const char *text, const uint32_t *in, uint32_t count)
{
   gn_memory memory = {.buffers = {{(uint32_t *)in, count}, {(uint32_t[2]){0}, 2}}};
   return gn_interpret(heap, shader_from(heap, text), &memory, 100);
}

static const char loop[] = "cfg g\n 5: 7 5 9\n 9:\n 7: 7";

static void the_standard_body_hashes_the_path(void **state)
{
   gn_execution *execution = run(*state, loop, (uint32_t[]){1, 77}, 2);
   assert_int_equal(execution->outcome, GN_FINISHED);
   assert_int_equal(execution->memory.buffers[1].words[0], (6 * 31 + 6) * 31 + 10);
   assert_int_equal(execution->stores.count, 1);
}

static void a_run_stops_for_fuel_and_at_a_buffers_end(void **state)
{
   gn_execution *endless = run(*state, loop, (uint32_t[]){0}, 1);
   assert_int_equal(endless->outcome, GN_OUT_OF_FUEL);
   assert_int_equal(endless->fuel_used, 100);
   assert_int_equal(run(*state, loop, (uint32_t[]){1, 1}, 2)->outcome, GN_OUT_OF_BOUNDS);
}

static void a_cycle_of_many_trips_is_noticed(void **state)
{
   const gn_shader *shader = shader_from(
      *state, "shader s\nbuffers 0\nfunction main {\nb0:\n %one = const i8 1\n jump b1\n"
              "b1:\n %n = phi i8 b0: %one, b1: %next\n %next = iadd i8 %n, %one\n"
              " jump b1\n}");
   assert_true(gn_interpret_as(*state, shader, &(gn_memory){0}, 1000, GN_NOTICE_CYCLES)->repeats);
   assert_false(gn_interpret_as(*state, shader, &(gn_memory){0}, 250, GN_NOTICE_CYCLES)->repeats);
}

static void phis_take_their_values_at_once(void **state)
{
   gn_execution *execution = run(*state,
                                 "shader swap\nbuffers 2\nstructured function main {\n"
                                 "register r0 bool\n"
                                 "start:\n %zero = const i32 0\n %one = const i32 1\n"
                                 "loop {\nbody:\n"
                                 " %a = phi i32 start: %zero, body: %b\n"
                                 " %b = phi i32 start: %one, body: %a\n"
                                 " %again = read bool r0\n %next = not bool %again\n"
                                 " write r0, %next\n if %again {\n break\n }\n}\n"
                                 "end:\n store buffer1, %b, %a\n return\n}",
                                 NULL, 0);
   assert_int_equal(execution->memory.buffers[1].words[0], 1);
}

static void undef_is_harmless_until_it_is_used(void **state)
{
   static const char text[] = "shader u\nbuffers 2\nfunction main {\nb0:\n"
                              " %0 = const i32 0\n %u = undef i32\n %in = load i32 buffer0, %0\n"
                              " %c = ieq bool %in, %0\n %s = select i32 %c, %0, %u\n"
                              " %t = iadd i32 %s, %0\n store buffer1, %0, %t\n return\n}";
   assert_int_equal(run(*state, text, (uint32_t[]){0}, 1)->outcome, GN_FINISHED);
   assert_int_equal(run(*state, text, (uint32_t[]){1}, 1)->outcome, GN_USED_UNDEFINED);
}

static void operations_are_defined_at_their_edges(void **state)
{
   (void)state;
   assert_int_equal(gn_evaluate(GN_OP_ISHR, 32, 32, 0x80000000, 63, 0), 0xffffffff);
   assert_int_equal(gn_evaluate(GN_OP_SHL, 32, 32, 3, 32, 0), 3);
   assert_int_equal(gn_evaluate(GN_OP_IABS, 32, 32, 0x80000000, 0, 0), 0x80000000);
   assert_int_equal(gn_evaluate(GN_OP_CLZ, 32, 32, 0, 0, 0), 32);
   assert_int_equal(gn_evaluate(GN_OP_ILT, 1, 32, 0xffffffff, 0, 0), 1);
   assert_int_equal(gn_evaluate(GN_OP_NOT, 1, 1, 0, 0, 0), 1);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(the_standard_body_hashes_the_path),
      heap_test(a_run_stops_for_fuel_and_at_a_buffers_end),
      heap_test(a_cycle_of_many_trips_is_noticed),
      heap_test(phis_take_their_values_at_once),
      heap_test(undef_is_harmless_until_it_is_used),
      cmocka_unit_test(operations_are_defined_at_their_edges),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
