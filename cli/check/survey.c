#include "cli/check/survey.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "cli/campaign/display.h"
#include "cli/check/testers.h"
#include "cli/system/output.h"

typedef struct {
   const survey_plan *plan;
   ledger *book;
   strings words; /* that replay a finding */
   testers crew;
   uint64_t failed, finding_count;
} survey;

static uint64_t programs_done(const survey *job)
{
   const tester_counts *counts = job->crew.counts;
   return counts ? counts->passed + counts->unread + job->failed : 0;
}

static void show_progress(const survey *job, const reproducer *best)
{
   char line[128];
   int length =
      snprintf(line, sizeof(line), "%ju programs, %ju failed, %ju finding%s", programs_done(job),
               job->failed, job->finding_count, plural(job->finding_count));
   if (best)
      snprintf(line + length, sizeof(line) - (size_t)length, "; reducing one: %u instructions",
               best->instructions);
   show_live_line(line);
}

static void watch_reduction(const reproducer *best, bool improved, void *data)
{
   (void)improved;
   show_progress(data, best);
}

/* ---- Findings ---- */

static void announce(gn_context *scratch, survey *job, const filed_finding *filed)
{
   const gn_finding *finding = &filed->finding;
   const char *state = filed->status == FINDING_UNCONFIRMED ? "unconfirmed"
                       : filed->reduced                     ? "reduced"
                                                            : "not yet fully reduced";
   clear_live_line();
   job->finding_count++;
   if (job->plan->json) {
      json_t *line = finding_as_json(scratch, job->book, filed);
      json_object_update_new(line,
                             json_pack("{sb si si}", "reduced", filed->reduced, "instructions",
                                       filed->instructions, "blocks", filed->blocks));
      print_json(line);
   } else {
      printf("FINDING %s (%s; %u instruction%s)\n  %s\n  %s\n", finding->signature, state,
             filed->instructions, plural(filed->instructions), finding->message,
             command_to_replay(scratch, job->book, filed));
   }
   fflush(stdout);
   check_stdout();
}

static void reduce_finding(gn_context *scratch, survey *job, filed_finding *filed,
                           const source *failing, const trial *failure)
{
   reduction_request request = reduction_with(job->plan->compiler);
   request.watch = watch_reduction;
   request.data = job;
   const reproducer *best = reduce_failure(scratch, &request, failing, failure);
   improve_finding(job->book, filed, best, show_program(scratch, &best->input));
}

static bool shows(const trial *done, const gn_finding *finding)
{
   return strcmp(done->verdict.finding.signature, finding->signature) == 0;
}

/* Whether it has been seen in this run. If so, it counts a hit. */
static bool is_repeat(survey *job, const gn_finding *finding)
{
   filed_finding *filed = finding_called(job->book, finding->signature);
   if (!filed || !filed->recent_hits || filed->status != FINDING_OPEN)
      return false;
   count_hits(filed, 1);
   save_finding(job->book, filed);
   return true;
}

/* It is filed before it is reduced, so that it is not lost however this process ends. */
static void file_failure(gn_context *scratch, survey *job, const gn_case *fuzz_case,
                         const trial *failure, bool confirmed)
{
   const outside_compiler *compiler = job->plan->compiler;
   filed_finding facts = {
      .finding = failure->verdict.finding,
      .target = compiler->target,
      .finder = "check",
      .replay = job->words,
      .limits = {.seconds = compiler->seconds, .megabytes = compiler->megabytes},
      .status = confirmed ? FINDING_OPEN : FINDING_UNCONFIRMED,
   };
   reduction_request request = reduction_with(job->plan->compiler);
   const reproducer *first = recorded_reproducer(scratch, &request, fuzz_case, failure);
   filed_finding *filed = file_finding(job->book, &facts, first);
   bool is_news = confirmed || filed->recent_hits == 0;
   count_hits(filed, 1);
   save_finding(job->book, filed);
   if (confirmed && job->finding_count + 1 >= job->plan->most_findings)
      job->crew.counts->started = job->crew.count; /* no more are wanted */
   if (confirmed)
      reduce_finding(scratch, job, filed, &first->input, failure);
   if (is_news)
      announce(scratch, job, filed);
}

static void examine_failure(gn_context *scratch, survey *job, const failed_program *failed)
{
   const outside_compiler *compiler = job->plan->compiler;
   tester_counts *counts = job->crew.counts;
   job->failed++;
   if (is_repeat(job, &failed->finding))
      return;
   const gn_case *fuzz_case = numbered_program(scratch, &job->crew, failed->number);
   const trial *again = try_compiler(scratch, compiler, fuzz_case, compiler->seconds);
   if (again->verdict.result == GN_FOUND) {
      if (!is_repeat(job, &again->verdict.finding))
         file_failure(scratch, job, fuzz_case, again, true);
   } else if (failed->hurried && is_hang(&failed->finding)) {
      counts->seconds = fmin(compiler->seconds, 2 * counts->seconds);
      counts->passed += again->verdict.result == GN_PASSED;
      job->failed--;
   } else {
      trial first = {.verdict = {GN_FOUND, .finding = failed->finding}, .output = failed->output};
      file_failure(scratch, job, fuzz_case, &first, false);
   }
}

/* The command that is stored with a finding is never run. */
static bool is_of_this_compiler(gn_context *scratch, const survey *job, const filed_finding *filed)
{
   const char *last_part = strrchr(filed->finding.signature, '.');
   return last_part && strcmp(last_part + 1, compiler_mark(scratch, job->plan->compiler)) == 0;
}

static void revisit_finding(gn_context *scratch, survey *job, filed_finding *filed)
{
   outside_compiler *compiler = job->plan->compiler;
   source failing = read_reproducer(scratch, job->book, filed);
   const trial *done = try_compiler_on_file(scratch, &failing, compiler->seconds, compiler);
   if (done->verdict.result == GN_REFUSED)
      return;
   bool fails = shows(done, &filed->finding);
   if (!fails && filed->status == FINDING_OPEN)
      note("%s is fixed", filed->finding.signature);
   if (fails || filed->status == FINDING_OPEN)
      filed->status = fails ? FINDING_OPEN : FINDING_FIXED;
   count_hits(filed, fails);
   save_finding(job->book, filed);
   if (fails && !filed->reduced)
      reduce_finding(scratch, job, filed, &failing, done);
   if (fails)
      announce(scratch, job, filed);
}

/* ---- The whole ---- */

static double seconds_of(struct timeval time)
{
   return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

/* Of all processor time, how much went to gnarl and not to the programs that it started. */
static double own_share(const survey *job)
{
   struct rusage children;
   getrusage(RUSAGE_CHILDREN, &children);
   double here = (double)clock() / CLOCKS_PER_SEC;
   return (here + (double)job->crew.counts->own_microseconds * 1e-6) /
          (here + seconds_of(children.ru_utime) + seconds_of(children.ru_stime));
}

static int summarize(const survey *job, double seconds)
{
   const tester_counts *counts = job->crew.counts;
   uint64_t passed = counts->passed, unread = counts->unread;
   clear_live_line();
   if (job->plan->json)
      print_json(json_pack("{sI sI sI sI sI sf sf}", "programs", (json_int_t)programs_done(job),
                           "passed", (json_int_t)passed, "failed", (json_int_t)job->failed,
                           "no_verdict", (json_int_t)unread, "findings",
                           (json_int_t)job->finding_count, "seconds", seconds, "own_share",
                           own_share(job)));
   else
      printf("%ju passed, %ju failed, %ju had no verdict; %ju finding%s in %.1f s\n", passed,
             job->failed, unread, job->finding_count, plural(job->finding_count), seconds);
   if (unread)
      note("the first with no verdict: %s", counts->unread_cause);
   if (job->finding_count == 0 && passed == 0)
      die("no program was checked");
   return job->finding_count ? STATUS_FINDINGS : STATUS_CLEAN;
}

int run_survey(void *owner, const survey_plan *plan)
{
   double started = now();
   survey job = {
      .plan = plan,
      .book = open_ledger(owner, open_state(owner, plan->state)),
      .words = checking_words(owner, plan->compiler),
      .crew = {plan->compiler, plan->seed, plan->count, .jobs = plan->jobs},
   };
   note("checking on %u core%s, from seed %ju", plan->jobs, plural(plan->jobs), plan->seed);
   gn_foreach(filed, &job.book->findings) {
      gn_context *scratch = gn_context_create(owner);
      if (is_of_this_compiler(scratch, &job, *filed))
         revisit_finding(scratch, &job, *filed);
      gn_free(scratch);
   }

   start_testers(owner, &job.crew);
   for (failed_program failed;
        job.finding_count < plan->most_findings && next_failure(&job.crew, &failed);) {
      gn_context *scratch = gn_context_create(owner);
      if (*failed.finding.signature)
         examine_failure(scratch, &job, &failed);
      gn_free(scratch);
      show_progress(&job, NULL);
   }
   end_testers(&job.crew);
   return summarize(&job, now() - started);
}
