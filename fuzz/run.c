/* Puts a copy of a case's program through its steps, and calls the oracles after each.
 *
 * The copy is all that the context `home` holds between steps. Passes and the backend get `home` to
 * work in, so whatever they leave behind stands out. No oracle is skipped because a step says that
 * it changed nothing. Those of ownership go first, since the others would follow a dangling pointer
 * instead of naming it.
 */
#include "fuzz/run.h"

#include "backend/compile.h"
#include "backend/machine/check.h"
#include "fuzz/oracles/balance.h"
#include "fuzz/oracles/census.h"
#include "fuzz/oracles/dominance.h"
#include "fuzz/oracles/edge_proof.h"
#include "fuzz/oracles/pointer_audit.h"
#include "fuzz/oracles/scratch.h"
#include "fuzz/oracles/simulation.h"
#include "fuzz/round_trip.h"
#include "ir/clone.h"
#include "ir/memory/heap.h"
#include "ir/validate.h"

typedef struct {
   const gn_case *fuzz_case;
   const gn_run_options *options;
   unsigned oracles;
   gn_verdict verdict;
   const char *step; /* in progress */

   gn_context *context; /* owns all that follows */
   gn_context *home;
   gn_shader *shader;
   gn_info *front_end_info;            /* for the shader to borrow */
   GN_VECTOR(gn_reference) references; /* those that give a verdict */
   gn_inventory *inventory;            /* of the shader, after the last step */
   size_t other_nodes;                 /* in the heap between steps, the shader's aside */
} runner;

static void announce(runner *run, const char *step)
{
   run->step = step;
   if (run->options->on_step)
      run->options->on_step(step, run->options->data);
}

/* ---- Oracles ---- */

static void check_ownership(runner *run, bool step_frees)
{
   if (!(run->oracles & GN_ORACLE_OWNERSHIP))
      return;

   gn_inventory *earlier = run->inventory;
   run->inventory = gn_take_inventory(run->context, run->shader);
   if (step_frees)
      gn_audit_pointers(run->inventory, earlier);
   gn_free(earlier);
   gn_check_scratch(run->shader, run->inventory);
   gn_check_balance(run->home, run->other_nodes,
                    gn_heap_live_nodes(run->home) - run->inventory->count);
}

static void check_form(runner *run, gn_context *scratch)
{
   gn_validate(run->shader, scratch, NULL);
   if ((run->oracles & GN_ORACLE_DOMINANCE) && !gn_check_dominance(run->shader->main, scratch))
      run->verdict.skipped_dominance = true;
}

static void check_after_step(runner *run, gn_step step)
{
   bool is_sweep = gn_step_pass(step.number) == &gn_pass_sweep;
   bool frees = is_sweep || (step.number < GN_FIRST_PASS_STEP && step.number != GN_STEP_MIDGARD);

   check_ownership(run, frees);

   gn_context *scratch = gn_context_create(run->context);
   check_form(run, scratch);
   gn_foreach(reference, &run->references) {
      gn_check_execution(reference, run->shader, scratch);
      run->verdict.executions_checked++;
   }
   if (is_sweep && (run->oracles & GN_ORACLE_OWNERSHIP))
      gn_check_census(run->shader, run->inventory, scratch);
   gn_free(scratch);
}

/* ---- Steps ---- */

static void run_pass(runner *run, const gn_pass *pass, gn_context *scratch)
{
   bool structurizes = pass == &gn_pass_structurize || pass == &gn_pass_structurize_dispatch;

   if (!structurizes || !(run->oracles & GN_ORACLE_STRUCTURE)) {
      gn_run_pass(pass, run->shader, run->home);
      return;
   }

   gn_edge_proof *proof = gn_edge_proof_begin(scratch, run->shader->main);
   gn_run_pass(pass, run->shader, run->home);
   gn_validate(run->shader, scratch, NULL);
   gn_edge_proof_finish(proof);
}

static void run_midgard(runner *run, uint32_t register_limit, gn_context *scratch)
{
   gn_compile_options options = {.register_limit = register_limit};
   gn_program *program = gn_compile(scratch, run->shader, &options, run->home);
   gn_code *code = gn_decode(scratch, program);

   run->verdict.shape.spills = GN_MAX(run->verdict.shape.spills, program->spill_count);
   gn_check_code(code);
   gn_foreach(reference, &run->references) {
      gn_check_simulation(reference, code, scratch);
      run->verdict.executions_checked++;
   }
}

static void replace_shader(runner *run, gn_shader *copy)
{
   gn_free(run->shader);
   run->shader = copy;
}

static void run_step(runner *run, gn_step step)
{
   gn_context *scratch = gn_context_create(run->context);

   switch (step.number) {
   case GN_STEP_MIDGARD: run_midgard(run, step.option, scratch); break;
   case GN_STEP_CLONE: replace_shader(run, gn_clone_shader(run->home, run->shader, scratch)); break;
   case GN_STEP_TEXT: replace_shader(run, gn_through_text(run->home, run->shader, scratch)); break;
   case GN_STEP_BINARY:
      replace_shader(run, gn_through_binary(run->home, run->shader, scratch));
      break;
   case GN_STEP_BORROW_INFO: gn_shader_borrow_info(run->shader, run->front_end_info); break;
   case GN_STEP_THOROUGH:
   case GN_STEP_FAIL_ONCE:
   case GN_STEP_FAIL_FROM: break;
   default: run_pass(run, gn_step_pass(step.number), scratch); break;
   }
   gn_free(scratch);
}

/* ---- The whole run ---- */

static gn_schedule plan_steps(runner *run)
{
   gn_schedule steps = {0};

   gn_foreach(step, &run->fuzz_case->schedule)
      gn_push(run->context, &steps, *step);
   if (run->options->target)
      run->options->target->plan(run->context, &steps);
   return steps;
}

static void run_original(runner *run)
{
   const gn_case *fuzz_case = run->fuzz_case;
   uint64_t fuel = gn_fuel_for_shader(fuzz_case->shader);

   for (uint32_t i = 0; i < fuzz_case->inputs.count; i++) {
      gn_reference reference =
         gn_reference_run(run->context, fuzz_case->shader, &fuzz_case->inputs.items[i], i, fuel);

      run->verdict.finished += reference.outcome == GN_FINISHED;
      run->verdict.out_of_fuel += reference.outcome == GN_OUT_OF_FUEL;
      if (gn_gives_verdict(&reference))
         gn_push(run->context, &run->references, reference);
      else
         run->verdict.no_verdict++;
   }
}

static void start(runner *run)
{
   const gn_shader *original = run->fuzz_case->shader;
   gn_context *scratch = gn_context_create(run->context);

   gn_validate(original, scratch, NULL);
   gn_free(scratch);
   if (run->oracles & GN_ORACLE_EXECUTION)
      run_original(run);
   run->front_end_info =
      gn_shader_create(run->context, original->info->name, original->info->buffer_count)->info;
   run->home = gn_context_create(run->context);
   run->inventory = gn_take_inventory(run->context, run->home);
   run->other_nodes = gn_heap_live_nodes(run->home);

   scratch = gn_context_create(run->context);
   run->shader = gn_clone_shader(run->home, original, scratch);
   run->verdict.shape = gn_measure_shape(run->shader->main, scratch);
   check_form(run, scratch);
   gn_free(scratch);
   check_ownership(run, false);
}

static void run_all(gn_context *context, void *data)
{
   runner *run = data;

   run->context = context;
   announce(run, "start");
   if (run->fuzz_case->inputs.count == 0)
      gn_fail(context, GN_OVER_LIMIT, "a case needs at least one input");
   if (!gn_heap_find(context, (uintptr_t)run->fuzz_case->shader))
      gn_fail(context, GN_OVER_LIMIT, "a case can only be run in its own heap, a checked one");
   gn_schedule steps = plan_steps(run);
   start(run);

   gn_foreach(step, &steps) {
      announce(run, gn_step_name(step->number));
      run_step(run, *step);
      check_after_step(run, *step);
   }

   announce(run, "end");
   gn_free(run->shader);
   gn_check_balance(run->home, run->other_nodes, gn_heap_live_nodes(run->home));
}

/* No step is given bad input, so one that says so is at fault. */
static void record_failure(gn_verdict *verdict, const char *step, const gn_error *error)
{
   bool refused = error->failure == GN_OVER_LIMIT || error->failure == GN_OUT_OF_MEMORY;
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
      record_failure(&run.verdict, run.step, &error);
   return run.verdict;
}

gn_verdict gn_run_bytes(void *owner, const gn_target *target, gn_raw_input *input)
{
   gn_verdict verdict = {.result = GN_PASSED};
   gn_error error;

   input->step = target->name;
   if (!gn_try(owner, target->take_bytes, input, &error))
      record_failure(&verdict, input->step, &error);
   return verdict;
}
