#include <string.h>

#include "cli/commands/command.h"
#include "cli/system/output.h"
#include "cli/triage/account.h"
#include "cli/triage/junit.h"
#include "cli/triage/recorded.h"
#include "cli/workers/debugger.h"

#define TIMEOUT_SECONDS 60

enum {
   KEY_TARGET = FIRST_OWN_KEY,
   KEY_JUNIT,
   KEY_GDB,
};

typedef struct {
   shared_options shared;
   const char *target, *junit_path;
   bool debugs;
   gn_context *context;
   worker_pool *pool, *examiner; /* NULL until a case needs them */
   junit_report *junit;          /* or NULL */
   strings explained;            /* signatures */
   uint64_t passed, failed;
   uint64_t compared, stores, out_of_fuel, no_verdict, skipped_analysis, skipped_allocation,
      skipped_thorough, skipped_midgard;
} replay_run;

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   replay_run *replay = state->input;
   switch (key) {
   case KEY_TARGET: replay->target = target_value(state, argument); return 0;
   case KEY_JUNIT: replay->junit_path = path_value(state, "--junit", argument); return 0;
   case KEY_GDB: replay->debugs = true; return 0;
   default: return parse_shared(&replay->shared, key, argument, state);
   }
}

/* Only the first failure with each signature is worth the time and the room. */
static const explanation *explain_once(void *owner, replay_run *replay, const trial *done)
{
   const char *signature = done->verdict.finding.signature;
   gn_foreach(earlier, &replay->explained) {
      if (strcmp(*earlier, signature) == 0)
         return NULL;
   }
   gn_push(replay->context, &replay->explained, text_of(replay->context, "%s", signature));
   return explain_failure(owner, replay->examiner, &done->input, done);
}

static void show_result(replay_run *replay, const trial *done)
{
   gn_context *scratch = gn_context_create(replay->context);
   const char *account = "";
   if (done->verdict.result != GN_PASSED && (replay->junit || !replay->shared.json))
      account = account_of_failure(scratch, done, explain_once(scratch, replay, done));
   if (replay->junit)
      add_junit_case(replay->junit, done, account);
   if (replay->shared.json)
      print_json(trial_as_json(done));
   else
      fputs(account, stdout);
   check_stdout();
   gn_free(scratch);
}

static void record_result(const trial *done, void *data)
{
   replay_run *replay = data;
   const gn_verdict *verdict = &done->verdict;
   replay->passed += verdict->result == GN_PASSED;
   replay->failed += verdict->result != GN_PASSED;
   replay->compared += verdict->executions_checked;
   replay->stores += verdict->stores;
   replay->out_of_fuel += verdict->out_of_fuel;
   replay->no_verdict += verdict->no_verdict;
   replay->skipped_analysis += verdict->skipped_analysis;
   replay->skipped_allocation += verdict->skipped_allocation;
   replay->skipped_thorough += verdict->skipped_thorough;
   replay->skipped_midgard += verdict->skipped_midgard;
   show_result(replay, done);
}

static void close_pools(replay_run *replay)
{
   if (!replay->pool)
      return;
   drain_pool(replay->pool);
   destroy_pool(replay->pool);
   destroy_pool(replay->examiner);
}

static void submit_case(gn_context *scratch, const recorded_case *item, void *data)
{
   (void)scratch;
   replay_run *replay = data;
   if (!replay->pool || limits_of_pool(replay->pool).memory_sanitizer != item->memory_sanitizer) {
      close_pools(replay);
      run_limits limits = replay->shared.limits;
      limits.memory_sanitizer = item->memory_sanitizer;
      replay->pool = create_pool(replay->context, limits);
      replay->examiner = create_pool(replay->context, limits);
   }
   submit_trial(replay->pool, item->input, item->name, item->target, record_result, replay);
}

static void print_totals(FILE *out, const replay_run *replay)
{
   fprintf(out,
           "%ju passed, %ju failed; %ju execution%s compared; %ju input%s ran out of fuel, "
           "%ju had no verdict\n",
           replay->passed, replay->failed, replay->compared, plural(replay->compared),
           replay->out_of_fuel, plural(replay->out_of_fuel), replay->no_verdict);
   if (replay->compared && !replay->stores)
      note("nothing was stored on any input, so only the ending of each run was compared");
   if (replay->skipped_analysis)
      note("the analysis oracles skipped %ju case%s above their size caps",
           replay->skipped_analysis, plural(replay->skipped_analysis));
   if (replay->skipped_thorough)
      note("the oracles of the step 'thorough' skipped %ju very large case%s",
           replay->skipped_thorough, plural(replay->skipped_thorough));
   if (replay->skipped_midgard)
      note("the step 'midgard' skipped %ju case%s with more threads than Midgard runs",
           replay->skipped_midgard, plural(replay->skipped_midgard));
   if (replay->skipped_allocation)
      note("the allocation checker gave up on %ju case%s above its size cap",
           replay->skipped_allocation, plural(replay->skipped_allocation));
}

HELP_FILTER(add_targets, list_targets)

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {
      {"target", KEY_TARGET, "NAME", 0,
       "Run as this target does (default: the one that a case records, or else its own schedule "
       "under every oracle)",
       0},
      SANITIZER_OPTION("the one that a case records, or else the first"),
      LIMIT_OPTIONS(TIMEOUT_SECONDS),
      {"junit", KEY_JUNIT, "FILE", 0, "Also write the results there, as JUnit XML", 0},
      {"gdb", KEY_GDB, NULL, 0, "Run one case under gdb, which stops where it fails", 0},
      JSON_OPTION("name, ok, and on failure kind, step and signature"),
      FROM_OPTION,
      {0},
   };
   static const struct argp parser = {
      table,
      parse_option,
      "PATH...",
      "Runs cases through every step and oracle, under the sanitizers.\v" PATH_HELP,
      .help_filter = add_targets,
   };
   replay_run replay = {.shared.limits = default_limits(TIMEOUT_SECONDS), .context = context};
   argp_parse(&parser, argc, argv, 0, NULL, &replay);
   if (replay.debugs) {
      recorded_case only = only_case(context, &replay.shared, replay.target);
      replay.shared.limits.memory_sanitizer = only.memory_sanitizer;
      become_debugger(context, &replay.shared.limits, only.input, only.target);
   }

   if (replay.junit_path)
      replay.junit = open_junit(context, replay.junit_path);
   int status = visit_cases(context, &replay.shared, replay.target, submit_case, &replay);
   close_pools(&replay);
   if (replay.junit)
      close_junit(replay.junit, status != STATUS_CLEAN);
   if (replay.passed + replay.failed)
      print_totals(replay.shared.json ? stderr : stdout, &replay);
   return GN_MAX(status, replay.failed ? STATUS_FINDINGS : STATUS_CLEAN);
}

const command replay_command = {"replay", "Run cases under the oracles and the sanitizers", run};
