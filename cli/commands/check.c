#include <time.h>
#include <unistd.h>

#include "cli/check/survey.h"
#include "cli/commands/command.h"
#include "cli/options.h"
#include "cli/system/output.h"
#include "cli/triage/account.h"

#define TIMEOUT_SECONDS 10
#define DEFAULT_COUNT 1000

enum {
   KEY_COUNT = FIRST_OWN_KEY,
   KEY_TIME,
   KEY_SEED,
   KEY_MAX_FINDINGS,
};

typedef struct {
   shared_options shared;
   outside_compiler compiler;
   survey_plan plan;
   double seconds;
   bool generates; /* some option says how */
   uint64_t passed, failed;
} check_run;

static error_t parse_survey_option(check_run *check, int key, char *argument,
                                   struct argp_state *state)
{
   survey_plan *plan = &check->plan;
   switch (key) {
   case KEY_COUNT: plan->count = number_value(state, "--count", argument, 1, INT64_MAX); break;
   case KEY_TIME: check->seconds = seconds_value(state, "--time", argument); break;
   case KEY_SEED: plan->seed = number_value(state, "--seed", argument, 0, UINT64_MAX); break;
   case KEY_MAX_FINDINGS:
      plan->most_findings = number_value(state, "--max-findings", argument, 1, UINT64_MAX);
      break;
   default: return parse_shared(&check->shared, key, argument, state);
   }
   check->generates = true;
   return 0;
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   check_run *check = state->input;
   switch (key) {
   case ARGP_KEY_INIT: state->child_inputs[0] = &check->compiler; return 0;
   case ARGP_KEY_NO_ARGS: return 0;
   case ARGP_KEY_END:
      if (!check->compiler.format)
         argp_error(state, "name a compiler, as in: --via c --with 'cc -O1 {in} -o {out}'");
      if ((check->generates || check->shared.state) && check->shared.sources.path_count)
         argp_error(state, "--count, --time, --seed, --state and --max-findings are for generated "
                           "programs, not for files");
      return 0;
   default: return parse_survey_option(check, key, argument, state);
   }
}

static void check_program(gn_context *scratch, const program *item, void *data)
{
   check_run *check = data;
   trial *done =
      try_compiler_on_file(scratch, &item->text, check->compiler.seconds, &check->compiler);
   if (done->abandoned)
      die("stopped before every program was checked");
   if (done->verdict.result == GN_REFUSED)
      gn_fail(scratch, GN_OVER_LIMIT, "%s", done->verdict.finding.message);
   done->name = item->name;
   done->path = item->text.path;
   check->passed += done->verdict.result == GN_PASSED;
   check->failed += done->verdict.result != GN_PASSED;
   if (check->shared.json)
      print_json(trial_as_json(done));
   else if (done->verdict.result != GN_PASSED)
      fputs(account_of_failure(scratch, done, NULL), stdout);
}

static int check_files(gn_context *context, check_run *check)
{
   int status = visit_programs(context, &check->shared.sources, check_program, check);
   fprintf(check->shared.json ? stderr : stdout, "%ju passed, %ju failed\n", check->passed,
           check->failed);
   return GN_MAX(status, check->failed ? STATUS_FINDINGS : STATUS_CLEAN);
}

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {
      {"count", KEY_COUNT, "N", 0,
       "Programs to generate (default " AS_TEXT(DEFAULT_COUNT) ", or no limit with --time)", 0},
      {"time", KEY_TIME, "SECONDS", 0, "Stop after so long", 0},
      {"max-findings", KEY_MAX_FINDINGS, "N", 0, "Stop at the Nth finding", 0},
      {"seed", KEY_SEED, "N", 0, "Choose the programs (default: others each time)", 0},
      STATE_OPTION("Where findings are filed"),
      LIMIT_OPTIONS(TIMEOUT_SECONDS),
      JSON_OPTION("each finding, and last the totals"),
      FROM_OPTION,
      {0},
   };
   static const struct argp_child children[] = {{.argp = &compiler_parser}, {0}};
   static const struct argp parser = {
      table,
      parse_option,
      "--via FORMAT --with COMMAND [PATH...]",
      "Tests another compiler: runs the command on generated programs, or on those named, and "
      "compares the results with the interpreter's.\v"
      "For c, {in} is a whole program and {out} an executable. For llvm both are IR, and lli runs "
      "{out}. For spirv both are modules, and {out} is validated, imported and interpreted. The "
      "two paths come quoted for the shell.",
      .children = children,
   };
   check_run check = {.shared.limits = default_limits(TIMEOUT_SECONDS),
                      .plan = {.most_findings = UINT64_MAX}};
   survey_plan *plan = &check.plan;
   plan->seed = (uint32_t)(time(NULL) ^ (time_t)getpid() << 16);
   argp_parse(&parser, argc, argv, 0, NULL, &check);

   catch_stop_signals();
   if (check.seconds)
      request_stop_at(now() + check.seconds);
   prepare_compiler(context, &check.compiler, check.shared.limits);
   if (check.shared.sources.path_count)
      return check_files(context, &check);
   plan->compiler = &check.compiler;
   plan->count = plan->count ? plan->count : check.seconds ? INT64_MAX : DEFAULT_COUNT;
   plan->state = check.shared.state ? check.shared.state : DEFAULT_STATE;
   plan->jobs = check.shared.limits.jobs;
   plan->json = check.shared.json;
   return run_survey(context, plan);
}

const command check_command = {"check", "Test another compiler against the interpreter", run};
