/* Candidates run under a shorter time limit than the failure did, since an edit may make one hang.
 *
 * If the failure is itself a hang or a blow-up, every candidate that keeps it would take the whole
 * limit. Then one that is merely slow in the same step counts, but only on trust: the last is tried
 * under the real limits, and if it passes, the search starts again with more patience.
 */
#include "cli/triage/reduction.h"

#include <math.h>
#include <string.h>

#include "cli/targets.h"
#include "fuzz/case_bytes.h"
#include "fuzz/reducer/reduce.h"
#include "passes/own.h"

static const double AMPLE_PROCESSOR_SECONDS = 0.05, PATIENCE = 8;

typedef struct {
   reduction_request request;
   void *owner;
   reproducer *best;
   reproducer *trusted; /* smaller, but only known to be slow; or NULL */
   uint64_t trials;
   double seconds; /* for a candidate */
   bool trusts, stopped;
} reduction;

static trial *run_candidate(void *owner, reduction *work, const source *candidate, double seconds)
{
   const reduction_request *request = &work->request;
   work->trials++;
   if (request->judge)
      return request->judge(owner, candidate, seconds, request->judge_data);
   return run_errand(owner, request->pool, candidate, request->target,
                     (errand){.processor_seconds = seconds < request->seconds ? seconds : 0});
}

static bool fails_alike(const reduction *work, const trial *done)
{
   return done->verdict.result == GN_FOUND &&
          strcmp(done->verdict.finding.signature, work->best->finding.signature) == 0;
}

static bool is_slow_alike(const reduction *work, const trial *done)
{
   const gn_finding *finding = &done->verdict.finding;
   return done->verdict.result == GN_FOUND && breaks_limit(finding) &&
          strcmp(finding->step, work->best->finding.step) == 0;
}

/* ---- Reproducers ---- */

static reproducer *reproducer_of(void *owner, const source *input, const trial *done)
{
   reproducer *made = gn_new(owner, reproducer);
   made->input = copy_source(made, input);
   made->finding = done->verdict.finding;
   made->output = text_of(made, "%s", done->output);
   return made;
}

/* Gives a reproducer the text of its case, with a record. */
static void describe(const reduction_request *request, reproducer *result, const gn_case *fuzz_case)
{
   gn_case recorded = *fuzz_case;
   recorded.record = (gn_record){
      .note = result->finding.message,
      .target = request->target,
      .kind = result->finding.kind,
      .step = result->finding.step,
      .signature = result->finding.signature,
      .sanitizer = request->judge                                   ? NULL
                   : limits_of_pool(request->pool).memory_sanitizer ? MEMORY_SANITIZER
                                                                    : ADDRESS_SANITIZER,
      .version = GNARL_VERSION,
   };
   /* With the user's pass in its schedule, a gnarl that has another pass refuses the file. */
   if (&gn_pass_own && request->target && !request->judge) {
      recorded.schedule = (gn_schedule){0};
      gn_foreach(step, &fuzz_case->schedule)
         gn_push(result, &recorded.schedule, *step);
      gn_target_named(request->target)->plan(result, &recorded.schedule);
   }
   gn_text text = gn_case_as_text(result, &recorded);
   gn_free(result->input.input.bytes);
   result->input.input = (contents){text.chars, text.size};
   result->input.format = GN_FORMAT_TEXT;
   gn_foreach_function(function, fuzz_case->shader) {
      gn_foreach_block(block, function) {
         result->blocks++;
         for (const gn_instr *instr = block->first; instr; instr = instr->next)
            result->instructions++;
      }
   }
}

reproducer *recorded_reproducer(void *owner, const reduction_request *request,
                                const gn_case *fuzz_case, const trial *failure)
{
   reproducer *made = reproducer_of(owner, &(source){.path = ""}, failure);
   describe(request, made, fuzz_case);
   return made;
}

static void replace(reproducer **place, reproducer *better)
{
   gn_free(*place);
   *place = better;
}

static void report(reduction *work, bool improved)
{
   work->best->trials = work->trials;
   if (work->request.watch)
      work->request.watch(work->best, improved, work->request.data);
}

/* ---- Trials ---- */

/* `fuzz_case` is that of a candidate in text, or else NULL. */
static bool keep_if_alike(reduction *work, contents bytes, const gn_case *fuzz_case)
{
   source candidate = work->best->input;
   candidate.input = bytes;
   candidate.format = fuzz_case ? GN_FORMAT_TEXT : candidate.format;
   trial *done = run_candidate(work->owner, work, &candidate, work->seconds);
   bool alike = work->trusts ? is_slow_alike(work, done) : fails_alike(work, done);
   if (alike) {
      reproducer *better = reproducer_of(work->owner, &candidate, done);
      if (work->trusts)
         better->finding = work->best->finding;
      if (fuzz_case)
         describe(&work->request, better, fuzz_case);
      replace(work->trusts ? &work->trusted : &work->best, better);
   }
   work->stopped |= done->abandoned;
   gn_free(done);
   report(work, alike && !work->trusts);
   return alike;
}

static gn_answer try_candidate(reduction *work, contents bytes, const gn_case *fuzz_case)
{
   /* What is taken on trust needs time for one more trial. */
   double reserve = work->trusts ? work->request.seconds : 0;
   work->stopped |= stop_requested() || now() + reserve > work->request.deadline;
   return work->stopped                           ? GN_STOP_REDUCING
          : keep_if_alike(work, bytes, fuzz_case) ? GN_FAILS_ALIKE
                                                  : GN_DIFFERS;
}

static gn_answer try_bytes(gn_span candidate, void *data)
{
   return try_candidate(data, (contents){(char *)candidate.bytes, candidate.size}, NULL);
}

static gn_answer try_case(const gn_case *candidate, gn_text text, void *data)
{
   reduction *work = data;
   if (work->best->input.format != GN_FORMAT_RAW)
      return try_candidate(work, (contents){text.chars, text.size}, candidate);
   gn_bytes bytes = gn_case_encode(work->owner, candidate);
   gn_answer answer = try_bytes((gn_span){bytes.items, bytes.count}, work);
   gn_free(bytes.items);
   return answer;
}

/* ---- The search ---- */

/* If loading is what fails, this process must not try it. */
static bool is_opaque(const reduction *work)
{
   return !takes_cases(work->request.target) || strcmp(work->best->finding.step, LOADING_STEP) == 0;
}

static gn_case *load_best(gn_context *scratch, const reduction *work)
{
   gn_case *fuzz_case = load_case(scratch, &work->best->input);
   fuzz_case->record = (gn_record){0};
   return fuzz_case;
}

static bool keep_as_text(reduction *work, gn_case *fuzz_case)
{
   gn_text text = gn_case_as_text(fuzz_case, fuzz_case);
   return keep_if_alike(work, (contents){text.chars, text.size}, fuzz_case);
}

/* Which allocation has a given number changes with any edit, of the case or of the compiler. */
static void fail_every_allocation(gn_case *fuzz_case)
{
   gn_foreach(step, &fuzz_case->schedule) {
      if (gn_step_fails_allocation(step->number))
         step->option = GN_EVERY_ALLOCATION;
   }
}

static void turn_into_text(gn_context *scratch, void *data)
{
   reduction *work = data;
   gn_case *general = load_best(scratch, work);
   const char *kind = work->best->finding.kind;
   /* Another trial would take the whole limit again, or tell nothing. */
   if (strcmp(kind, "timeout") == 0 || strcmp(kind, "unconfirmed") == 0) {
      describe(&work->request, work->best, general);
      report(work, true);
      return;
   }
   /* Only a finding in the failure of an allocation needs one, and trying them all is slow. */
   gn_case *plain = load_best(scratch, work);
   gn_schedule_remove(&plain->schedule, GN_STEP_FAIL_ONCE);
   gn_schedule_remove(&plain->schedule, GN_STEP_FAIL_FROM);
   bool starves = plain->schedule.count < general->schedule.count;
   fail_every_allocation(general);
   if (!keep_as_text(work, plain) && starves)
      keep_as_text(work, general);
}

static void search(gn_context *scratch, void *data)
{
   reduction *work = data;
   contents bytes = work->best->input.input;
   if (is_opaque(work))
      gn_reduce_bytes((gn_span){bytes.bytes, bytes.size}, try_bytes, work, scratch);
   else
      gn_reduce_case(load_best(scratch, work), try_case, work, scratch);
}

/* The reducer is built from the IR that is under test, so it too may meet a fault. */
static void attempt(reduction *work, gn_task *task)
{
   gn_error error;
   if (gn_try(work->owner, task, work, &error))
      return;
   note("cannot reduce %s further: %s", work->best->finding.signature, error.message);
   work->stopped = true;
}

/* Returns whether it is a real failure, and so the best. */
static bool confirm_trusted(reduction *work)
{
   if (!work->trusted || stop_requested())
      return false;
   trial *done = run_candidate(work->owner, work, &work->trusted->input, work->request.seconds);
   bool alike = fails_alike(work, done);
   gn_free(done);
   if (alike)
      replace(&work->best, work->trusted);
   else
      gn_free(work->trusted);
   work->trusted = NULL;
   report(work, alike);
   return alike;
}

static void search_patiently(reduction *work, double seconds_to_fail)
{
   const reduction_request *request = &work->request;
   bool slow = breaks_limit(&work->best->finding);
   work->seconds =
      slow ? request->ample_seconds : PATIENCE * fmax(request->ample_seconds, seconds_to_fail);
   for (;;) {
      work->seconds = fmin(work->seconds, request->seconds);
      work->trusts = slow && work->seconds < request->seconds;
      attempt(work, search);
      if (!work->trusts || !work->trusted || confirm_trusted(work) || work->stopped)
         return;
      work->seconds *= PATIENCE;
   }
}

reproducer *reduce_failure(void *owner, const reduction_request *request, const source *failing,
                           const trial *failure)
{
   reduction work = {*request, .owner = gn_context_create(owner)};
   work.best = reproducer_of(work.owner, failing, failure);
   work.request.deadline = request->deadline ? request->deadline : INFINITY;
   if (!request->judge) {
      work.request.seconds = limits_of_pool(request->pool).seconds;
      work.request.ample_seconds = AMPLE_PROCESSOR_SECONDS;
   }
   work.seconds = work.request.seconds;
   if (!is_opaque(&work))
      attempt(&work, turn_into_text);
   work.stopped |= now() > work.request.deadline;
   if (!work.stopped)
      search_patiently(&work, failure->seconds);

   reproducer *result = gn_give(owner, work.best);
   result->trials = work.trials;
   result->finished = !work.stopped;
   gn_free(work.owner);
   return result;
}
