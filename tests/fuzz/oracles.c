/* Each oracle sees a faulty pass. The linker sends calls of gn_run_pass here, where a fault follows
 * the real pass, so every copy that an oracle steps meets it too. */
#include <stdio.h>
#include <string.h>

#include "fuzz/oracles/independence.h"
#include "fuzz/oracles/oracle.h"
#include "fuzz/round_trip.h"
#include "ir/analysis/liveness.h"
#include "ir/analysis/loops.h"
#include "ir/clone.h"
#include "tests/support/cases.h"

/* It has one of everything that a shader can own. */
#define WHOLE                                                                                   \
   "shader whole\nlabel all\nbuffers 1\nuniforms 2\nthreads 2 1 1\ndata 5 6\n"                  \
   "format format0 \"%u\", i32\nshared g0 i32[2][1] table = {{1}, {2}}\n"                       \
   "function main {\n local v0 i32[2] pair = {3, 4}\n register r0 i32[2]\n"                     \
   "b0:\n %zero = const i32 0\n %one = const i32 1\n %id = local_id i32 axis0\n"                \
   " %start = load_uniform i32 %id\n %v = load_local i32 v0, %id\n write_at r0, %id, %v\n"      \
   " jump b1\n"                                                                                 \
   "b1:\n %n = phi i32 b0: %start, b1: %next\n %next = isub i32 %n, %one\n"                     \
   " %more = ine bool %next, %zero\n branch %more, b1, b2\n"                                    \
   "b2:\n %first = ieq bool %id, %id\n branch %first, b3, b4\n"                                 \
   "b3:\n barrier\n jump b4\n"                                                                  \
   "b4:\n %g = load_global i32 g0, %id\n %sum = call i32 function1, %g\n print format0, %sum\n" \
   " store buffer0, %id, %sum\n return\n}\n"                                                    \
   "function helper {\n returns i32\n parameter p0 i32 given\n"                                 \
   "b0:\n %p = parameter i32 p0\n %at = const i32 1\n %d = load_data i32 %at\n"                 \
   " %r = iadd i32 %p, %d\n result %r\n return\n}\n"                                            \
   "input\nbuffer 0 size 2:\nuniforms size 2: 2 3\n"

/* Stores (a + b) - b, and then whether the exact sum is below b. */
#define FLOATS                                                                          \
   "shader floats\nbuffers 1\nfunction main {\nb0:\n %zero = const i32 0\n"             \
   " %one = const i32 1\n %a = load f32 buffer0, %zero\n %b = load f32 buffer0, %one\n" \
   " %sum = fadd f32 %a, %b\n %minus = fneg f32 %b\n %back = fadd f32 %sum, %minus\n"   \
   " store buffer0, %zero, %back\n %again = load f32 buffer0, %zero\n"                  \
   " store buffer0, %one, %again\n %true = exact fadd f32 %a, %b\n"                     \
   " %below = flt bool %true, %b\n branch %below, b1, b2\n"                             \
   "b1:\n store buffer0, %one, %one\n jump b2\nb2:\n return\n}\n"
#define SMALL_FLOATS "input\nbuffer 0 size 2: 0x40000000 0x40400000\n"
/* -1 is lost in a sum with 2 to the 30th. */
#define ROUNDED_FLOATS "input\nbuffer 0 size 2: 0xbf800000 0x4e800000\n"

typedef void fault(gn_shader *shader, gn_context *scratch);

static const gn_pass *faulty_pass;
static fault *planted; /* NULL to leave the pass out */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes the names. */
bool __real_gn_run_pass(const gn_pass *pass, gn_shader *shader, gn_context *scratch);

bool __wrap_gn_run_pass(const gn_pass *pass, gn_shader *shader, gn_context *scratch)
{
   if (pass == faulty_pass && !planted)
      return false;
   bool progress = __real_gn_run_pass(pass, shader, scratch);

   if (pass == faulty_pass) {
      gn_context *own = gn_context_create(scratch);
      planted(shader, own);
      gn_free(own);
   }
   return progress;
}
/* NOLINTEND(bugprone-reserved-identifier) */

#define FAULT(name) static void name(gn_shader *shader, __attribute__((unused)) gn_context *scratch)

FAULT(free_label)
{
   gn_free(shader->info->label);
}
FAULT(free_data)
{
   gn_free(shader->constant_data);
}
FAULT(free_types)
{
   gn_free(shader->formats[0]->arguments);
}
FAULT(free_row)
{
   gn_free(shader->globals.items[0]->initializer->elements[1]);
}
FAULT(free_parameter_name)
{
   gn_free(shader->functions[1]->parameters.items[0]->name);
}
FAULT(name_by_literal)
{
   named(shader, "n")->name = "literal";
}
FAULT(misplace_elements)
{
   gn_give(shader, shader->globals.items[0]->initializer->elements);
}
FAULT(misplace_local)
{
   gn_give(shader, shader->main->locals.items[0]);
}
FAULT(misplace_instruction)
{
   gn_give(shader->functions[1], named(shader, "n"));
}
FAULT(misplace_graph)
{
   gn_give(shader, shader->main->graph);
}
FAULT(borrow_name)
{
   named(shader, "n")->name = named(shader, "next")->name;
}
FAULT(change_data)
{
   shader->constant_data[1]++;
}
FAULT(rename_value)
{
   gn_instr_set_name(named(shader, "n"), "m");
}
FAULT(split_threads)
{
   gn_use_set(&named(shader, "first")->operands[1], named(shader, "zero"));
}
FAULT(widen_loop)
{
   gn_loops_of(shader->main)->loop_of[2] = 0;
}
FAULT(lose_loop)
{
   gn_loops_of(shader->main)->loop_of[1] = GN_NONE;
}
FAULT(nest_loop)
{
   gn_loops_of(shader->main)->items[0].parent = 0;
}
FAULT(mislist_loop)
{
   gn_loops_of(shader->main)->blocks[0] = 2;
}
FAULT(invent_loop)
{
   ((gn_loops *)gn_loops_of(shader->functions[1]))->count = 1;
}
FAULT(store_other)
{
   gn_use_set(&named(shader, "again")->previous->operands[1], named(shader, "b"));
}
FAULT(see_through_exact)
{
   gn_use_set(&named(shader, "below")->operands[0], named(shader, "a"));
}

FAULT(forget_store)
{
   shader->info->usage.buffers_written = 0;
}

/* On small positive floats this changes no result. */
FAULT(drop_exact_sum)
{
   gn_instr *below = named(shader, "below"), *sum = gn_operand(below, 0);
   if (sum->op == GN_OP_FADD) {
      gn_use_set(&below->operands[0], gn_operand(sum, 1));
      gn_instr_remove(sum);
   }
}

FAULT(drop_exact_flag)
{
   named(shader, "true")->exact = false;
}

/* The shader's record is right, and the front end's is not the shader's. */
FAULT(stop_borrowing)
{
   gn_info *lent = shader->info;
   shader->info = gn_copy(shader, GN_KIND_INFO, lent, sizeof(gn_info));
   shader->info->name = gn_copy_string(shader->info, GN_KIND_NAME, "own", strlen("own"));
   shader->info->label = NULL;
   shader->borrows_info = false;
   lent->usage = (gn_usage){0};
}

FAULT(keep_liveness)
{
   gn_liveness_of(shader->main);
   gn_use_set(&named(shader, "first")->operands[0], named(shader, "v"));
}

FAULT(read_unset)
{
   shader->main->blocks[1]->hint = *gn_array_unset(scratch, uint8_t, 1) != 0;
}

FAULT(order_by_address)
{
   uintptr_t first = (uintptr_t)gn_context_create(scratch);
   shader->main->blocks[1]->hint = first < (uintptr_t)gn_context_create(scratch);
}

FAULT(allocate_often)
{
   for (uint32_t i = 0; i < 1000 * shader->main->index_count; i++)
      gn_free(gn_context_create(scratch));
}

FAULT(allocate_much)
{
   gn_array(scratch, char, 100000 * shader->main->index_count);
}

FAULT(refuse)
{
   gn_fail(shader, GN_OVER_LIMIT, "too large");
}

FAULT(allocate_square)
{
   gn_array(scratch, char, 2 * shader->main->index_count * shader->main->index_count);
}

FAULT(allocate_ever_more_often)
{
   for (uint32_t i = 0; i < shader->main->index_count * shader->main->index_count / 40; i++)
      gn_free(gn_context_create(scratch));
}

FAULT(trust_vector_to_stay)
{
   gn_indices list = {0};
   gn_push(scratch, &list, 1);
   uintptr_t first = (uintptr_t)list.items;
   gn_push(scratch, &list, 2);
   shader->main->blocks[1]->hint = first == (uintptr_t)list.items;
}

static void allocate(gn_context *scratch, void *data)
{
   (void)data;
   gn_context_create(scratch);
}

FAULT(swallow_failure)
{
   gn_try(scratch, allocate, shader, &(gn_error){0});
}

FAULT(free_only_on_success)
{
   void *held = gn_new(gn_owner_of(shader), int);
   gn_context_create(scratch);
   gn_free(held);
}

static gn_case *case_with(gn_context *heap, const char *schedule, const char *program)
{
   char text[4096];
   snprintf(text, sizeof(text), "gnarl 1\nschedule %s\n%s", schedule, program);
   return case_from(heap, text);
}

/* The pass at fault is the last step. */
static void assert_found(gn_context *heap, const char *schedule, const char *program, fault *apply,
                         const char *rule, const char *words)
{
   gn_case *fuzz_case = case_with(heap, schedule, program);
   const gn_pass *pass = gn_step_pass(gn_last(&fuzz_case->schedule).number);

   must_pass(heap, fuzz_case, NULL);
   faulty_pass = pass;
   planted = apply;
   gn_finding finding = gn_run_case(heap, fuzz_case, &(gn_run_options){0}).finding;
   faulty_pass = NULL;
   if (strcmp(finding.rule, rule) != 0 || !strstr(finding.message, words))
      fail_msg("%s: got %s: %s", rule, finding.rule, finding.message);
   assert_string_equal(finding.step, pass->name);
}

static void each_oracle_fires(void **state)
{
   static const struct {
      fault *apply;
      const char *schedule, *rule, *words;
   } faults[] = {
      {free_label, "dce", "pointer-audit/freed name", "(owner: info record)"},
      {free_data, "dce", "pointer-audit/freed constant data", "(owner: shader)"},
      {free_types, "dce", "pointer-audit/freed argument types", "(owner: format)"},
      {free_row, "dce", "pointer-audit/freed initializer", "(owner: list)"},
      {free_parameter_name, "dce", "pointer-audit/freed name", "(owner: variable)"},
      {name_by_literal, "dce", "pointer-audit/foreign", "the phi instruction"},
      {misplace_elements, "dce", "ownership/list", "(owner: shader)"},
      {misplace_local, "dce", "ownership/variable", "(owner: shader)"},
      {misplace_instruction, "dce", "ownership/instruction", "(owner: function)"},
      {misplace_graph, "dce", "ownership/graph", "under the shader"},
      {borrow_name, "dce", "ownership/name", "the phi instruction"},
      {change_data, "dce", "execution/stores", ""},
      {split_threads, "dce", "execution/diverged", "barrier"},
      {forget_store, "gather-info", "usage/buffers-written", "has 0x0, and the code 0x1"},
      {stop_borrowing, "borrow-info clone gather-info", "usage/buffers-written", "has 0x0"},
      {rename_value, "sweep", "transparency/changed", "names"},
      {rename_value, "dce", "promise/no-change", "names"},
      {widen_loop, "dce", "loops/members", "block 2"},
      {lose_loop, "dce", "loops/header", "block 1"},
      {nest_loop, "dce", "loops/parent", "block 1"},
      {mislist_loop, "dce", "loops/list", "block 2"},
      {invent_loop, "dce", "loops/count", "has 1 loops"},
      {keep_liveness, "dce", "liveness/out", "`load_local`"},
      {read_unset, "dce", "determinism/program", "unset memory"},
      {order_by_address, "dce", "determinism/program", "other addresses"},
      {allocate_often, "dce", "budget/allocations", "allocations"},
      {allocate_much, "dce", "budget/peak", "bytes at once"},
      {refuse, "dce", "step/rejected", "too large"},
      {allocate_square, "repeat=64 dce", "scaling/peak", "32 times smaller"},
      {allocate_ever_more_often, "repeat=64 dce", "scaling/allocations", "32 times smaller"},
      {trust_vector_to_stay, "dce", "determinism/program", "fresh copy"},
      {swallow_failure, "fail-once=every dce", "allocation-failure/ignored", "reports success"},
      {free_only_on_success, "fail-from=every dce", "allocation-failure/leak", "working data"},
   };

   for (size_t i = 0; i < GN_COUNT_OF(faults); i++)
      assert_found(*state, faults[i].schedule, WHOLE, faults[i].apply, faults[i].rule,
                   faults[i].words);
}

static void a_pass_that_does_nothing_breaks_its_promise(void **state)
{
   const char *program = "shader s\nbuffers 1\nfunction main {\n register r0 i32\n"
                         "b0:\n %zero = const i32 0\n %unused = read i32 r0\n jump b1\n"
                         "b1:\n %n = phi i32 b0: %zero, b1: %next\n %next = load i32 buffer0, %n\n"
                         " %more = ine bool %next, %zero\n branch %more, b1, b2\n"
                         "b2:\n branch %more, b3, b4\nb3:\n return\nb4:\n return\n}\n"
                         "function other {\nb0:\n return\n}\ninput\nbuffer 0 size 1:\n";

   assert_found(*state, "dce", program, NULL, "promise/dead-code", "main");
   assert_found(*state, "to-ssa", program, NULL, "promise/register", "main");
   assert_found(*state, "from-ssa", program, NULL, "promise/phi", "main");
   assert_found(*state, "inline", program, NULL, "promise/function", "other");
   assert_found(*state, "lower-returns", program, NULL, "promise/return", "main");
   assert_found(*state, "loop-closed-ssa", program, NULL, "promise/open-loop", "main");
}

static void hold_to_four_registers(gn_context *scratch, void *program)
{
   (void)scratch;
   gn_turn turn = {{GN_STEP_MIDGARD, 4}, .subject = &(gn_subject){0}, .product.program = program};
   gn_oracle_promises.check(&turn, NULL);
}

static void code_must_keep_to_its_register_limit(void **state)
{
   gn_program *program = gn_new(*state, gn_program);

   program->work_registers = 4;
   must_succeed(*state, hold_to_four_registers, program);
   program->work_registers++;
   assert_string_equal(must_fail(*state, hold_to_four_registers, program).rule,
                       "promise/register-limit");
}

static void every_allocation_of_every_step_may_fail(void **state)
{
   gn_case *fuzz_case = case_with(*state, "", WHOLE);

   for (uint32_t number = 0; number < gn_step_number_limit(); number++) {
      if (!gn_step_name(number) || gn_step_fails_allocation(number))
         continue;
      for (uint32_t way = GN_STEP_FAIL_ONCE; way <= GN_STEP_FAIL_FROM; way++) {
         fuzz_case->schedule.count = 0;
         gn_push(fuzz_case, &fuzz_case->schedule, (gn_step){way, GN_EVERY_ALLOCATION});
         gn_push(fuzz_case, &fuzz_case->schedule, (gn_step){.number = number});
         assert_int_equal(must_pass(*state, fuzz_case, NULL).finished, 1);
      }
   }
}

static void settings_and_uniforms_survive_printing(void **state)
{
   const char *text =
      gn_case_as_text(*state, case_with(*state, "thorough fail-once=every fail-from=7", WHOLE))
         .chars;

   assert_non_null(strstr(text, "schedule thorough fail-once=every fail-from=7\n"));
   assert_non_null(strstr(text, "  uniforms size 2: 2 3\n"));
}

static void inexact_rules_may_change_only_what_is_rounded(void **state)
{
   gn_case *rounded = case_with(*state, "algebraic-inexact dce midgard", FLOATS ROUNDED_FLOATS);

   must_pass(*state, rounded, NULL);
   uint32_t before =
      gn_interpret(*state, rounded->shader, rounded->inputs.items, 9)->stores.items[0].value;
   gn_run_pass(&gn_pass_algebraic_inexact, rounded->shader, *state);
   assert_int_not_equal(
      gn_interpret(*state, rounded->shader, rounded->inputs.items, 9)->stores.items[0].value,
      before);

   assert_found(*state, "algebraic-inexact", FLOATS ROUNDED_FLOATS, see_through_exact,
                "inexact/path", "another path");
   assert_found(*state, "algebraic-inexact", FLOATS SMALL_FLOATS, store_other, "inexact/stores",
                "must get 0x40000000");
   assert_found(*state, "algebraic-inexact", FLOATS SMALL_FLOATS, drop_exact_sum,
                "exactness/rewritten", "hidden");
   assert_found(*state, "dce", FLOATS SMALL_FLOATS, drop_exact_flag, "exactness/dropped",
                "a branch");
   assert_found(*state, "algebraic-inexact dce", FLOATS ROUNDED_FLOATS, store_other,
                "execution/stores", "instead of 0xbf800000");
}

static void compare_copies(gn_context *scratch, void *data)
{
   gn_shader **shaders = data;
   gn_check_independence(shaders[0], shaders[1], scratch);
}

static void a_copy_may_share_nothing_in_either_direction(void **state)
{
   gn_shader *source = case_with(*state, "", WHOLE)->shader;
   gn_shader *copy = gn_clone_shader(*state, source, *state);

   must_succeed(*state, compare_copies, (gn_shader *[]){source, copy});
   copy->info = source->info;
   assert_string_equal(must_fail(*state, compare_copies, (gn_shader *[]){source, copy}).rule,
                       "independence/shared info record");
   assert_string_equal(must_fail(*state, compare_copies, (gn_shader *[]){copy, source}).rule,
                       "independence/shared info record");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(each_oracle_fires),
      heap_test(a_pass_that_does_nothing_breaks_its_promise),
      heap_test(code_must_keep_to_its_register_limit),
      heap_test(every_allocation_of_every_step_may_fail),
      heap_test(settings_and_uniforms_survive_printing),
      heap_test(inexact_rules_may_change_only_what_is_rounded),
      heap_test(a_copy_may_share_nothing_in_either_direction),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
