/* Each oracle fires through gn_run_case. The callback that announces a step damages the program
 * under test, as a faulty step would. */
#include <stdio.h>
#include <string.h>

#include "fuzz/oracles/inventory.h"
#include "tests/support/cases.h"

/* Counts from the first word of its input down to zero, and stores each number. */
#define COUNTDOWN                                                                          \
   "shader countdown\nbuffers 1\nfunction main {\n"                                        \
   "b0:\n %zero = const i32 0\n %one = const i32 1\n %start = load i32 buffer0, %zero\n"   \
   " jump b1\n"                                                                            \
   "b1:\n %n = phi i32 b0: %start, b1: %next\n %next = isub i32 %n, %one\n"                \
   " store buffer0, %zero, %next\n %more = ine bool %next, %zero\n branch %more, b1, b2\n" \
   "b2:\n return\n}\n"

#define ENDING_INPUT "input\nbuffer 0 size 1: 3\n"
#define ENDLESS_INPUT "input\nbuffer 0 size 1: 0\n"

typedef void damage(gn_shader *shader);

typedef struct {
   const char *step;
   damage *apply;
} plot;

static void on_step(const char *step, gn_shader *shader, void *data)
{
   const plot *p = data;
   if (strcmp(step, p->step) == 0)
      p->apply(shader);
}

static gn_verdict run_damaged(gn_context *heap, const gn_case *fuzz_case, const char *step,
                              damage *apply)
{
   gn_context *place = gn_context_create(heap);
   plot p = {step, apply};
   gn_verdict verdict =
      gn_run_case(place, fuzz_case, &(gn_run_options){.on_step = on_step, .data = &p});

   assert_null(gn_first_child(place));
   return verdict;
}

static void misflag(gn_shader *shader)
{
   named(shader, "start")->exact = true;
}

static void miscompute(gn_shader *shader)
{
   named(shader, "next")->op = GN_OP_XOR;
}

static void misindex(gn_shader *shader)
{
   gn_use_set(&named(shader, "start")->operands[0], named(shader, "one"));
}

static void use_undefined(gn_shader *shader)
{
   named(shader, "one")->op = GN_OP_UNDEF;
}

static void loop_silently(gn_shader *shader)
{
   gn_instr_remove(named(shader, "next")->next);
   named(shader, "more")->op = GN_OP_ILE;
   gn_use_set(&named(shader, "more")->operands[1], named(shader, "next"));
}

static void misplace_dominator(gn_shader *shader)
{
   gn_dominance *tree = (gn_dominance *)gn_dominance_of(shader->main);
   tree->parent[2] = 0;
   tree->subtree_size[1] = 1;
}

static void misnumber_dominator(gn_shader *shader)
{
   gn_dominance_of(shader->main)->subtree_size[0]++;
}

static void misorder_blocks(gn_shader *shader)
{
   ((gn_dominance *)gn_dominance_of(shader->main))->reachable_count--;
}

static void keep_old_dominators(gn_shader *shader)
{
   gn_graph *graph = gn_graph_create(shader->main, 1, (uint32_t[]){0, 0}, (uint32_t[]){0});
   shader->main->dominance = gn_dominance_create(shader->main, graph);
}

static void leave_scratch_inside(gn_shader *shader)
{
   gn_array(shader->main, uint32_t, 4);
}

static void leave_info_beside(gn_shader *shader)
{
   gn_alloc(gn_owner_of(shader), GN_KIND_INFO, sizeof(gn_info));
}

static void abandon_info(gn_shader *shader)
{
   shader->borrows_info = true;
}

static void leak_far_away(gn_shader *shader)
{
   gn_context_create(gn_owner_of(gn_owner_of(shader)));
}

static void free_name(gn_shader *shader)
{
   gn_free(named(shader, "next")->name);
}

static void share_name(gn_shader *shader)
{
   gn_instr *one = named(shader, "one");
   one->name = named(shader, "zero")->name;
}

static void oversize_name(gn_shader *shader)
{
   shader->info->name = gn_resize(shader->info->name, 100);
}

static void faults_are_found_at_their_step(void **state)
{
   static const struct {
      damage *apply;
      const char *step, *input, *signature, *words;
   } faults[] = {
      {misflag, "midgard", "", "midgard.validator.", ""},
      {miscompute, "dce", ENDING_INPUT, "dce.execution.stores", "gets 0x3 instead of 0x1"},
      {miscompute, "dce", ENDLESS_INPUT, "dce.execution.stores", "0x1 instead of 0xffffffff"},
      {misindex, "dce", ENDING_INPUT, "dce.execution.out-of-bounds", "input 0"},
      {misindex, "dce", ENDLESS_INPUT, "dce.execution.out-of-bounds", "input 0"},
      {use_undefined, "dce", ENDING_INPUT, "dce.execution.undefined", "input 0"},
      {loop_silently, "dce", ENDING_INPUT, "dce.execution.endless", "used to end after 5"},
      {miscompute, "midgard", ENDING_INPUT, "midgard.simulation.stores", "0x3 instead of 0x1"},
      {miscompute, "midgard", ENDLESS_INPUT, "midgard.simulation.stores", "instead of 0xffffffff"},
      {loop_silently, "midgard", ENDING_INPUT, "midgard.simulation.endless", "bundles"},
      {misindex, "midgard", ENDLESS_INPUT, "midgard.simulate.unmapped", ""},
      {misplace_dominator, "dce", "", "dce.dominance.parent", "block 2"},
      {misnumber_dominator, "dce", "", "dce.dominance.numbering", "block 0"},
      {misorder_blocks, "dce", "", "dce.dominance.order", "block 2"},
      {keep_old_dominators, "dce", "", "dce.dominance.stale", "smaller graph"},
      {leave_scratch_inside, "dce", "", "dce.scratch.under-shader", "under its function"},
      {leave_info_beside, "dce", "", "dce.scratch.beside-shader", "info record"},
      {abandon_info, "borrow-info", "", "borrow-info.scratch.replaced-info", "the shader"},
      {leak_far_away, "midgard", "", "midgard.balance.leak", "1 still allocated"},
      {leave_info_beside, "end", "", "end.balance.leak", "info record"},
      {free_name, "sweep", "", "sweep.pointer-audit.freed-name",
       "a freed name (owner: instruction) is still pointed to by the isub instruction"},
      {share_name, "sweep", "", "sweep.ownership.name",
       "the constant, at byte 32, has the wrong owner (owner: constant)"},
      {oversize_name, "sweep", "", "sweep.census.name", "has 8 of kind name"},
   };

   for (size_t i = 0; i < GN_COUNT_OF(faults); i++) {
      char text[1024];
      snprintf(text, sizeof(text), "gnarl 1\nschedule dce sweep midgard borrow-info\n%s%s",
               COUNTDOWN, faults[i].input);
      gn_case *fuzz_case = case_from(*state, text);
      gn_verdict verdict = run_damaged(*state, fuzz_case, faults[i].step, faults[i].apply);

      if (strstr(verdict.finding.signature, faults[i].signature) != verdict.finding.signature ||
          !strstr(verdict.finding.message, faults[i].words))
         fail_msg("%s: got %s: %s", faults[i].signature, verdict.finding.signature,
                  verdict.finding.message);
      assert_int_equal(verdict.result, GN_FOUND);
      assert_string_equal(verdict.finding.step, faults[i].step);
      must_pass(*state, fuzz_case, NULL);
   }
}

static void leave_the_loop(gn_shader *shader)
{
   named(shader, "same")->op = GN_OP_INE;
}

static void an_endless_loop_that_stores_nothing_must_stay_endless(void **state)
{
   gn_case *spin =
      case_from(*state, "gnarl 1\nschedule dce midgard\nshader spin\nbuffers 0\n"
                        "function main {\nb0:\n %zero = const i32 0\n jump b1\nb1:\n"
                        " %same = ieq bool %zero, %zero\n branch %same, b1, b2\nb2:\n return\n}");

   assert_string_equal(run_damaged(*state, spin, "dce", leave_the_loop).finding.rule,
                       "execution/ends-early");
   assert_string_equal(run_damaged(*state, spin, "midgard", leave_the_loop).finding.rule,
                       "simulation/ends-early");
}

static void every_step_passes_and_is_counted(void **state)
{
   gn_case *fuzz_case =
      case_from(*state, "gnarl 1\nschedule\n" COUNTDOWN ENDING_INPUT ENDLESS_INPUT "input\n");
   char *before = text_of(*state, fuzz_case->shader);

   for (uint32_t number = 0; number < gn_step_number_limit(); number++) {
      if (gn_step_name(number))
         gn_push(fuzz_case, &fuzz_case->schedule, (gn_step){.number = number});
   }
   gn_verdict verdict = must_pass(*state, fuzz_case, NULL);
   assert_int_equal(verdict.finished, 1);
   assert_int_equal(verdict.out_of_fuel, 1);
   assert_int_equal(verdict.no_verdict, 1);
   assert_int_equal(verdict.executions_checked, 2 * (fuzz_case->schedule.count - 7));
   assert_string_equal(text_of(*state, fuzz_case->shader), before);
}

static gn_verdict run_countdown(gn_context *heap, const char *schedule, uint32_t trips)
{
   char text[1024];
   snprintf(text, sizeof(text), "gnarl 1\nschedule %s\n%sinput\nbuffer 0 size 1: %u\n", schedule,
            COUNTDOWN, trips);
   return must_pass(heap, case_from(heap, text), NULL);
}

static void steps_enlarge_the_original(void **state)
{
   gn_shape repeated = run_countdown(*state, "repeat=20 structurize midgard", 3).shape;
   gn_shape nested = run_countdown(*state, "structurize nest=20 midgard", 3).shape;
   gn_shape stretched = run_countdown(*state, "stretch=300 structurize midgard", 3).shape;

   assert_in_range(repeated.instructions, 20 * 8, 21 * 8);
   assert_int_equal(repeated.loop_depth, 1);
   assert_int_equal(nested.loop_depth, 20);
   assert_int_equal(stretched.blocks, 303);
   assert_int_equal(stretched.instructions, 8);
}

static void a_long_loop_finishes_on_more_fuel(void **state)
{
   assert_int_equal(run_countdown(*state, "cleanup", 300).finished, 0);
   assert_int_equal(run_countdown(*state, "fuel=4 cleanup", 300).finished, 1);
}

static void note_step(const char *step, gn_shader *shader, void *steps)
{
   (void)shader;
   size_t length = strlen(steps);
   snprintf((char *)steps + length, 200 - length, "%s ", step);
}

static void a_target_always_runs_its_own_steps(void **state)
{
   static const char *const samples[][3] = {
      {"structurize", "midgard dce", "start dce structurize end "},
      {"sweep", "midgard", "start sweep end "},
      {"midgard", "dce", "start dce midgard end "},
      {"pipeline", "", "start structurize sweep midgard end "},
      {"pipeline", "sweep dce midgard cse", "start structurize sweep dce midgard cse end "},
      {"pipeline", "structurize cse sweep midgard", "start structurize cse sweep midgard end "},
   };

   for (size_t i = 0; i < GN_COUNT_OF(samples); i++) {
      char text[1024], steps[200] = "";
      snprintf(text, sizeof(text), "gnarl 1\nschedule %s\n%s", samples[i][1], COUNTDOWN);
      gn_run_options options = {
         .target = gn_target_named(samples[i][0]), .on_step = note_step, .data = steps};
      assert_int_equal(gn_run_case(*state, case_from(*state, text), &options).result, GN_PASSED);
      assert_string_equal(steps, samples[i][2]);
   }
}

static void the_shape_is_that_of_the_original(void **state)
{
   gn_shape nest =
      must_pass(*state, case_from(*state, "cfg g\n0: 1\n1: 2\n2: 2 3\n3: 1 4\n4: 4 5\n5:"), NULL)
         .shape;
   gn_shape tangle =
      must_pass(*state, case_from(*state, "cfg g\n0: 1 2\n1: 2 3\n2: 1\n3:"), NULL).shape;

   assert_int_equal(nest.blocks, 6);
   assert_int_equal(nest.loop_depth, 2);
   assert_false(nest.irreducible);
   assert_int_equal(tangle.loop_depth, 1);
   assert_true(tangle.irreducible);
   assert_int_equal(must_pass(*state, case_from(*state, COUNTDOWN), NULL).shape.instructions, 8);
}

static void the_register_limit_reaches_the_backend(void **state)
{
   gn_case *fuzz_case = case_from(
      *state,
      "gnarl 1\nschedule midgard=1\nshader wide\nbuffers 1\nfunction main {\nb0:\n"
      " %zero = const i32 0\n %a = load i32 buffer0, %zero\n %b = load i32 buffer0, %a\n"
      " %c = load i32 buffer0, %b\n %d = load i32 buffer0, %c\n %e = load i32 buffer0, %d\n"
      " store buffer0, %e, %a\n store buffer0, %d, %b\n store buffer0, %c, %e\n return\n}\n");

   assert_true(must_pass(*state, fuzz_case, NULL).shape.spills > 0);
   fuzz_case->schedule.items[0].option = 0;
   assert_int_equal(must_pass(*state, fuzz_case, NULL).shape.spills, 0);
}

static void a_case_without_inputs_does_not_pass(void **state)
{
   gn_case *fuzz_case = case_from(*state, COUNTDOWN);
   fuzz_case->inputs.count = 0;
   assert_int_equal(gn_run_case(*state, fuzz_case, &(gn_run_options){0}).result, GN_REFUSED);
}

static void a_signature_can_name_a_file(void **state)
{
   (void)state;
   gn_finding finding = gn_make_finding("sweep", "sanitizer/SEGV/../f $(x)", "at 0x1234");
   assert_string_equal(finding.kind, "sanitizer");
   assert_string_equal(finding.signature, "sweep.sanitizer.segv.--.f---x-");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(faults_are_found_at_their_step),
      heap_test(an_endless_loop_that_stores_nothing_must_stay_endless),
      heap_test(every_step_passes_and_is_counted),
      heap_test(a_target_always_runs_its_own_steps),
      heap_test(the_shape_is_that_of_the_original),
      heap_test(the_register_limit_reaches_the_backend),
      heap_test(a_case_without_inputs_does_not_pass),
      cmocka_unit_test(a_signature_can_name_a_file),
      heap_test(steps_enlarge_the_original),
      heap_test(a_long_loop_finishes_on_more_fuel),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
