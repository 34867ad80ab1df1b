#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/campaign/campaign.h"
#include "cli/commands/command.h"
#include "cli/options.h"
#include "cli/targets.h"
#include "ir/formats/lexer.h"

#define TIMEOUT_SECONDS 10
#define REDUCING_SECONDS 20

enum {
   KEY_TIME = FIRST_OWN_KEY,
   KEY_RUNS,
   KEY_MAX_FINDINGS,
   KEY_ENGINE,
   KEY_TARGET,
   KEY_REDUCE_TIME,
   KEY_SEED,
   KEY_KNOWN,
};

typedef struct {
   shared_options shared;
   gn_context *context;
   campaign_plan plan;
   const char *known_file;
} fuzz_options;

/* Returns false if there is no such engine. */
static bool choose_engines(fuzz_options *options, const char *name)
{
   static const engine *const engines[] = {&libfuzzer_engine, &afl_engine};
   options->plan.engines.count = 0;
   for (size_t i = 0; i < GN_COUNT_OF(engines); i++) {
      if (strcmp(name, engines[i]->name) == 0 || strcmp(name, "both") == 0)
         gn_push(options->context, &options->plan.engines, engines[i]);
   }
   return options->plan.engines.count > 0;
}

static void add_target(fuzz_options *options, const char *name)
{
   gn_foreach(target, &options->plan.targets) {
      if (strcmp(*target, name) == 0)
         return;
   }
   gn_push(options->context, &options->plan.targets, text_of(options->context, "%s", name));
}

static void read_known(gn_context *scratch, void *data)
{
   fuzz_options *options = data;
   contents file = read_file(scratch, options->known_file);
   gn_lexer lexer = gn_lexer_start(scratch, file.bytes, file.size);
   for (; !gn_lex_at_end(&lexer); gn_lex_end_line(&lexer)) {
      gn_lexer start = lexer;
      gn_token line = gn_lex_rest_of_line(&lexer);
      for (size_t i = 0; i < line.length; i++) {
         unsigned char c = line.text[i];
         if (!isalnum(c) && (!c || !strchr("_.-*", c)))
            gn_lex_expected(&start, "one signature, alone on its line");
      }
      gn_push(options->context, &options->plan.known,
              gn_copy_string(options->context, GN_KIND_STRING, line.text, line.length));
   }
}

static void add_known(fuzz_options *options, const char *path)
{
   gn_error error;
   options->known_file = path;
   if (!gn_try(options->context, read_known, options, &error))
      exit(report_error(path, &error));
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   fuzz_options *options = state->input;
   campaign_plan *plan = &options->plan;
   switch (key) {
   case KEY_TIME: plan->seconds = seconds_value(state, "--time", argument); break;
   case KEY_RUNS: plan->runs = number_value(state, "--runs", argument, 1, INT64_MAX); break;
   case KEY_SEED: plan->seed = number_value(state, "--seed", argument, 0, UINT64_MAX); break;
   case KEY_TARGET: add_target(options, target_value(state, argument)); break;
   case KEY_REDUCE_TIME:
      plan->reducing_seconds = number_value(state, "--reduce-time", argument, 0, INT32_MAX);
      break;
   case KEY_KNOWN: add_known(options, argument); break;
   case KEY_MAX_FINDINGS:
      plan->findings = number_value(state, "--max-findings", argument, 1, UINT32_MAX);
      break;
   case KEY_ENGINE:
      if (!choose_engines(options, argument))
         argp_error(state, "--engine takes libfuzzer, afl or both, not '%s'", argument);
      break;
   default: return parse_shared(&options->shared, key, argument, state);
   }
   return 0;
}

HELP_FILTER(add_targets, list_targets)

static const struct argp_option option_table[] = {
   {"time", KEY_TIME, "SECONDS", 0, "Stop after this long in all (default: at Ctrl-C)", 0},
   {"runs", KEY_RUNS, "N", 0, "Stop after about N executions in all", 0},
   {"max-findings", KEY_MAX_FINDINGS, "N", 0, "Stop at the Nth finding that is not known", 0},
   {"engine", KEY_ENGINE, "NAME", 0, "libfuzzer, afl or both (default both)", 0},
   {"target", KEY_TARGET, "NAME", 0, "Fuzz this target; may be repeated (default: all)", 0},
   STATE_OPTION("Keep the corpus and findings here"),
   {"reduce-time", KEY_REDUCE_TIME, "SECONDS", 0,
    "Reduce each finding for at most this long; 0 for not at all (default " AS_TEXT(
       REDUCING_SECONDS) ")",
    0},
   {"seed", KEY_SEED, "N", 0, "Seed the engines (default: differently each time)", 0},
   {"known", KEY_KNOWN, "FILE", 0,
    "Signatures that do not fail the run, one a line; * matches any text", 0},
   SANITIZER_OPTION("the first"),
   LIMIT_OPTIONS(TIMEOUT_SECONDS),
   JSON_OPTION("each finding, then executions, seconds, findings, corpus, mean_instructions"),
   {0},
};

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp parser = {
      option_table,
      parse_option,
      .doc = "Fuzzes, carries on past what it finds, and writes each distinct finding as a "
             "small reproducer.\vA later run with the same state folder goes on from its corpus.",
      .help_filter = add_targets,
   };
   fuzz_options options = {
      .shared = {.takes_no_paths = true,
                 .state = DEFAULT_STATE,
                 .limits = default_limits(TIMEOUT_SECONDS)},
      .context = context,
      .plan = {.reducing_seconds = REDUCING_SECONDS,
               .seed = (uint32_t)(time(NULL) ^ (time_t)getpid() << 16)},
   };
   choose_engines(&options, "both");
   argp_parse(&parser, argc, argv, 0, NULL, &options);

   if (options.plan.targets.count == 0) {
      for (uint32_t i = 0; i < gn_target_count; i++)
         add_target(&options, gn_targets[i]->name);
   }
   options.plan.limits = options.shared.limits;
   options.plan.state = options.shared.state;
   options.plan.json = options.shared.json;
   return run_campaign(context, &options.plan);
}

const command fuzz_command = {"fuzz", "Fuzz, and write a reproducer for each finding", run};
