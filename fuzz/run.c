/* Puts a copy of a case's program through its steps, and calls the oracles after each.
 *
 * No oracle is skipped because a step says that it changed nothing. Those of ownership go first,
 * since the others would follow a dangling pointer instead of naming it. Form and execution come
 * next, and then the table in oracles/oracle.h, whose oracles rely on all three.
 */
#include "fuzz/run.h"

#include "backend/machine/allocation.h"
#include "backend/machine/check.h"
#include "fuzz/enlarge.h"
#include "fuzz/oracles/balance.h"
#include "fuzz/oracles/dominance.h"
#include "fuzz/oracles/independence.h"
#include "fuzz/oracles/inexact.h"
#include "fuzz/oracles/liveness.h"
#include "fuzz/oracles/loops.h"
#include "fuzz/oracles/oracle.h"
#include "fuzz/oracles/ownership.h"
#include "fuzz/oracles/scaling.h"
#include "fuzz/oracles/scratch.h"
#include "fuzz/oracles/simulation.h"
#include "fuzz/oracles/transparency.h"
#include "ir/analysis/liveness.h"
#include "ir/analysis/loops.h"
#include "ir/clone.h"
#include "ir/memory/heap.h"
#include "ir/validate.h"

enum {
   /* Unless the case asks for it. A thorough run takes three times the memory. */
   MAX_THOROUGH_INSTRUCTIONS = 1 << 17,
   /* In the budget's units. Every stated limit of a step lies far beyond. */
   NEVER_TOO_LARGE = 1 << 14,
};

typedef struct {
   const gn_case *fuzz_case;
   const gn_run_options *options;
   unsigned oracles;
   bool thorough;
   gn_verdict verdict;
   const char *step;   /* in progress */
   uint64_t work_size; /* of its input while the step itself runs; otherwise 0 */

   gn_context *context; /* owns all that follows */
   gn_subject subject;
   gn_references references;
   gn_inventory *inventory; /* of the shader, after the last step */
   gn_miniature *miniature; /* or NULL */
   gn_portrait portrait;    /* likewise */
} runner;

#define ROW(id) &gn_oracle_##id,
static const gn_oracle *const oracles[] = {GN_ORACLES(ROW)};

static void announce(runner *run, const char *step)
{
   run->step = step;
   if (run->options->on_step)
      run->options->on_step(step, run->subject.shader, run->options->data);
}

static void announce_work(runner *run, const char *step, uint64_t size)
{
   run->work_size = size;
   if (run->options->on_work)
      run->options->on_work(step, size);
}

/* ---- Ownership ---- */

/* How many nodes of the heap are not the shader's. */
static size_t other_nodes(const runner *run)
{
   return gn_heap_live_nodes(run->context) - run->inventory->count;
}

static void check_ownership(runner *run, bool scans, gn_context *scratch)
{
   gn_inventory *earlier = gn_give(scratch, run->inventory);

   run->inventory = gn_take_inventory(run->context, run->subject.shader);
   if (!(run->oracles & GN_ORACLE_OWNERSHIP))
      return;
   gn_check_scratch(run->subject.shader, run->inventory);
   gn_audit_owner_kinds(run->inventory);
   if (scans)
      gn_audit_links(run->subject.shader, run->inventory, earlier);
}

/* ---- Meaning ---- */

static void check_form(runner *run, gn_context *scratch)
{
   gn_validate(run->subject.shader, scratch, NULL);
   gn_foreach_function(function, run->subject.shader) {
      if (run->oracles & GN_ORACLE_ANALYSES) {
         run->verdict.skipped_analysis |= !gn_check_dominance(function, scratch);
         run->verdict.skipped_analysis |= !gn_check_loops(function, scratch);
         run->verdict.skipped_analysis |= !gn_check_liveness(function, scratch);
      }
   }
}

/* A pass drops most analyses that it computes before any oracle sees them. So they are all tried on
 * the original, whose graph no step has tamed yet. */
static void check_first_form(runner *run, gn_context *scratch)
{
   gn_foreach_function(function, run->subject.shader) {
      gn_loops_of(function);
      if (run->thorough)
         gn_liveness_of(function);
   }
   check_ownership(run, run->thorough, scratch);
   check_form(run, scratch);
   gn_foreach_function(function, run->subject.shader)
      function->valid_analyses &= ~GN_ANALYSIS_LIVENESS;
}

/* Makes `shader`, which must last, the original that later forms are compared with. */
static void take_references(runner *run, const gn_shader *shader)
{
   const gn_inputs *inputs = &run->fuzz_case->inputs;
   uint64_t fuel = gn_fuel_for_shader(shader) * gn_fuel_factor(&run->fuzz_case->schedule);

   run->references.count = 0;
   for (uint32_t i = 0; i < inputs->count && (run->oracles & GN_ORACLE_EXECUTION); i++)
      gn_push(run->context, &run->references,
              gn_reference_run(run->context, shader, &inputs->items[i], i, fuel));
}

/* A program that is seen to be the one that was last executed would do the same again. `marked` is
 * NULL unless the step may have changed floats. */
static void check_executions(runner *run, const gn_turn *t, const gn_shader *marked)
{
   bool is_new = run->thorough || gn_differing_part(t->before, t->after);
   const gn_shader *shader = run->subject.shader;
   const gn_program *program = t->product.program;
   gn_code *code = program ? gn_decode(t->scratch, program) : NULL;

   if (program) {
      run->verdict.shape.spills = GN_MAX(run->verdict.shape.spills, program->spill_count);
      gn_check_code(code);
      run->verdict.skipped_allocation |= !gn_check_allocation(code, t->product.intent, t->scratch);
   }
   gn_foreach(reference, &run->references) {
      if (!gn_gives_verdict(reference))
         continue;
      if (program)
         gn_check_simulation(reference, code, t->scratch);
      else if (is_new && marked)
         gn_check_inexact(reference, marked, shader, t->scratch);
      else if (is_new)
         gn_check_execution(reference, shader, t->scratch);
      run->verdict.executions_checked++;
   }
   if (is_new && marked)
      take_references(run, gn_clone_shader(run->context, shader, t->scratch));
}

/* ---- One step ---- */

/* So that a pass is held to all that it claims to keep, and the sweep has all to free. */
static void compute_analyses(gn_shader *shader, const gn_pass *pass)
{
   gn_foreach_function(function, shader) {
      gn_dominance_of(function);
      gn_loops_of(function);
      if ((pass->keeps & GN_ANALYSIS_LIVENESS) || pass == &gn_pass_sweep)
         gn_liveness_of(function);
   }
}

static void take_step(runner *run, gn_turn *t)
{
   gn_budget budget = gn_open_budget(run->subject.shader, run->inventory->bytes, t->scratch);

   announce_work(run, run->step, budget.input_size);
   t->product = gn_take_step(&run->subject, t->step, t->scratch);
   announce_work(run, NULL, 0);
   t->cost = gn_close_budget(&budget, t->scratch);
   if (t->product.source && (run->oracles & GN_ORACLE_OWNERSHIP))
      gn_check_independence(t->product.source, run->subject.shader, t->scratch);
   gn_free(t->product.source);
}

/* Finds the shader sound, and completes the turn. */
static void check_shader(runner *run, gn_turn *t, size_t others_before)
{
   bool frees = gn_is_transparent(t->step) && !t->product.program;

   check_ownership(run, frees || run->thorough, t->scratch);
   gn_check_balance(run->subject.home, others_before,
                    other_nodes(run) - gn_count_nodes(t->scratch));
   if (run->thorough || !t->product.program) {
      check_form(run, t->scratch);
      run->portrait = gn_portray(run->subject.shader, t->scratch);
   }
   t->inventory = run->inventory;
   t->after = run->portrait;
}

static gn_turn begin_turn(const runner *run, gn_step step, const gn_step *failure)
{
   return (gn_turn){
      .step = step,
      .pass = gn_step_pass(step.number),
      .failure = failure,
      .thorough = run->thorough,
      .groups = run->oracles,
      .subject = &run->subject,
      .references = &run->references,
      .miniature = run->miniature,
      .scratch = gn_context_create(run->context),
      .before = run->portrait,
   };
}

static void run_step(runner *run, gn_step step, const gn_step *failure)
{
   size_t others = other_nodes(run);
   gn_turn t = begin_turn(run, step, failure);
   const gn_shader *marked = NULL;
   void *prepared[GN_COUNT_OF(oracles)];

   run->step = gn_step_name(step.number);
   if (t.pass == &gn_pass_algebraic_inexact)
      marked = gn_mark_untouchable(t.scratch, run->subject.shader, t.scratch);
   for (size_t i = 0; i < GN_COUNT_OF(oracles); i++)
      prepared[i] = oracles[i]->prepare ? oracles[i]->prepare(&t) : NULL;
   if (run->thorough && t.pass)
      compute_analyses(run->subject.shader, t.pass);

   announce(run, run->step);
   if (run->options->before_step)
      run->options->before_step(&run->subject, step, run->options->data);
   take_step(run, &t);

   check_shader(run, &t, others);
   check_executions(run, &t, marked);
   for (size_t i = 0; i < GN_COUNT_OF(oracles); i++) {
      if (prepared[i] || !oracles[i]->prepare)
         oracles[i]->check(&t, prepared[i]);
   }
   gn_free(t.scratch);
}

/* ---- The whole run ---- */

static gn_schedule plan_steps(runner *run)
{
   gn_schedule steps = {0};

   gn_foreach(step, &run->fuzz_case->schedule) {
      if (step->number == GN_STEP_THOROUGH)
         run->thorough = true;
      else if (step->number != GN_STEP_FUEL && !gn_step_enlarges(step->number))
         gn_push(run->context, &steps, *step);
   }
   if (run->options->target)
      run->options->target->plan(run->context, &steps);
   if (gn_group_size(run->fuzz_case->shader->info) > GN_MAX_CORE_THREADS) {
      uint32_t planned = steps.count;
      gn_schedule_remove(&steps, GN_STEP_MIDGARD);
      run->verdict.skipped_midgard = steps.count < planned;
   }
   return steps;
}

static void start(runner *run)
{
   const gn_shader *original = run->fuzz_case->shader;
   gn_context *scratch = gn_context_create(run->context);

   gn_validate(original, scratch, NULL);
   original = gn_enlarge(run->context, original, &run->fuzz_case->schedule);
   take_references(run, original);
   gn_foreach(reference, &run->references) {
      run->verdict.finished += reference->outcome == GN_FINISHED;
      run->verdict.out_of_fuel += reference->outcome == GN_OUT_OF_FUEL;
      run->verdict.no_verdict += !gn_gives_verdict(reference);
      run->verdict.stores += gn_gives_verdict(reference) ? reference->stores.count : 0;
   }
   run->subject = gn_subject_create(run->context, original);
   run->subject.proves_edges = run->oracles & GN_ORACLE_STRUCTURE;
   run->miniature = gn_miniature_create(run->context, run->fuzz_case, run->subject.proves_edges);
   run->inventory = gn_take_inventory(run->context, run->subject.home);
   run->verdict.shape = gn_measure_shape(run->subject.shader, scratch);
   if (!run->options->target) {
      run->thorough |= run->verdict.shape.instructions <= MAX_THOROUGH_INSTRUCTIONS;
      run->verdict.skipped_thorough = !run->thorough;
   }
   if (run->thorough || original != run->fuzz_case->shader)
      check_first_form(run, scratch);
   else
      check_ownership(run, false, scratch);
   run->portrait = gn_portray(original, scratch);
   if (run->thorough)
      gn_check_transparency(run->portrait, gn_portray(run->subject.shader, scratch), scratch);
   gn_free(scratch);
}

static void run_all(gn_context *context, void *data)
{
   runner *run = data;
   const gn_step *failure = NULL;

   run->context = context;
   announce(run, "start");
   if (run->fuzz_case->inputs.count == 0)
      gn_fail(context, GN_OVER_LIMIT, "a case needs at least one input");
   if (!gn_heap_find(context, (uintptr_t)run->fuzz_case->shader))
      gn_fail(context, GN_OVER_LIMIT, "a case can only be run in its own heap, a checked one");
   gn_schedule steps = plan_steps(run);
   start(run);

   gn_foreach(step, &steps) {
      if (!gn_step_fails_allocation(step->number))
         run_step(run, *step, failure);
      failure = gn_step_fails_allocation(step->number) ? step : NULL;
   }

   size_t others = other_nodes(run);
   announce(run, "end");
   gn_free(run->subject.shader);
   gn_check_balance(run->subject.home, others, gn_heap_live_nodes(context));
}

/* No step is given bad input, so one that says so is at fault; as is one that finds a small
 * program too large. */
static void record_failure(gn_verdict *verdict, const char *step, const gn_error *error,
                           uint64_t work_size)
{
   bool is_small = work_size > 0 && work_size < NEVER_TOO_LARGE;
   bool refused =
      (error->failure == GN_OVER_LIMIT && !is_small) || error->failure == GN_OUT_OF_MEMORY;
   const char *rule = error->failure == GN_BROKEN_RULE ? error->rule
                      : refused                        ? "limit"
                                                       : "step/rejected";
   verdict->result = refused ? GN_REFUSED : GN_FOUND;
   verdict->finding = gn_make_finding(step, rule, error->message);
}

gn_verdict gn_run_case(void *owner, const gn_case *fuzz_case, const gn_run_options *options)
{
   runner run = {
      .fuzz_case = fuzz_case,
      .options = options,
      .oracles = options->target ? options->target->oracles : GN_ALL_ORACLES,
      .step = "start",
   };
   gn_error error;

   if (!gn_try(owner, run_all, &run, &error))
      record_failure(&run.verdict, run.step, &error, run.work_size);
   announce_work(&run, NULL, 0);
   return run.verdict;
}

gn_verdict gn_run_bytes(void *owner, const gn_target *target, gn_raw_input *input)
{
   gn_verdict verdict = {.result = GN_PASSED};
   gn_error error;

   input->step = target->name;
   if (!gn_try(owner, target->take_bytes, input, &error))
      record_failure(&verdict, input->step, &error, 0);
   return verdict;
}
