#include <string.h>

#include "cli/commands/command.h"
#include "cli/options.h"
#include "cli/system/output.h"
#include "cli/targets.h"
#include "ir/formats/lexer.h"

#define TIMEOUT_SECONDS 60

enum {
   KEY_TARGET = FIRST_OWN_KEY
};

typedef struct {
   shared_options shared;
   const char *target;
   worker_pool *pool;
   uint64_t passed, failed;
   uint64_t compared, out_of_fuel, no_verdict, skipped_analysis, skipped_allocation,
      skipped_thorough;
} replay_run;

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   replay_run *replay = state->input;
   if (key != KEY_TARGET)
      return parse_shared(&replay->shared, key, argument, state);
   replay->target = target_value(state, argument);
   return 0;
}

static void print_as_json(const trial *done)
{
   const gn_verdict *verdict = &done->verdict;
   const gn_finding *finding = &verdict->finding;
   json_t *line = json_pack("{so sb so si si}", "name", json_text(done->name), "ok",
                            verdict->result == GN_PASSED, "file", json_text(done->path), "compared",
                            verdict->executions_checked, "no_verdict", verdict->no_verdict);
   if (verdict->result != GN_PASSED)
      json_object_update_new(line, json_pack("{ss ss ss so}", "kind", finding->kind, "step",
                                             finding->step, "signature", finding->signature,
                                             "message", json_text(finding->message)));
   print_json(line);
}

static void print_failure(const trial *done)
{
   const gn_finding *finding = &done->verdict.finding;
   fputs("FAIL ", stdout);
   gn_print_string(stdout, done->name);
   printf(" (%s)\n  step:      %s\n  rule:      %s\n  cause:     %s\n  signature: %s\n%s\n",
          done->path, finding->step, finding->rule, finding->message, finding->signature,
          done->output);
}

static void record_result(const trial *done, void *data)
{
   replay_run *replay = data;
   const gn_verdict *verdict = &done->verdict;
   replay->passed += verdict->result == GN_PASSED;
   replay->failed += verdict->result != GN_PASSED;
   replay->compared += verdict->executions_checked;
   replay->out_of_fuel += verdict->out_of_fuel;
   replay->no_verdict += verdict->no_verdict;
   replay->skipped_analysis += verdict->skipped_analysis;
   replay->skipped_allocation += verdict->skipped_allocation;
   replay->skipped_thorough += verdict->skipped_thorough;
   if (replay->shared.json)
      print_as_json(done);
   else if (verdict->result != GN_PASSED)
      print_failure(done);
   check_stdout();
}

/* Unless the user has named a sanitizer, changes to the one that is recorded, which may be NULL. */
static void follow_sanitizer(replay_run *replay, const char *recorded)
{
   bool memory = recorded && strcmp(recorded, MEMORY_SANITIZER) == 0;
   if (replay->shared.names_sanitizer || memory == replay->shared.limits.memory_sanitizer)
      return;
   void *owner = gn_owner_of(replay->pool);
   drain_pool(replay->pool);
   destroy_pool(replay->pool);
   replay->shared.limits.memory_sanitizer = memory;
   replay->pool = create_pool(owner, replay->shared.limits);
}

static void submit_program(gn_context *scratch, const program *item, void *data)
{
   replay_run *replay = data;
   const char *target = replay->target, *recorded = item->loaded.fuzz_case->record.target;
   if (!target && recorded) {
      if (!gn_target_named(recorded) || !takes_cases(recorded))
         gn_fail(scratch, GN_BAD_INPUT,
                 "there is no target '%s' for cases; choose one with --target", recorded);
      target = gn_target_named(recorded)->name;
   }
   follow_sanitizer(replay, item->loaded.fuzz_case->record.sanitizer);
   submit_trial(replay->pool, &item->text, item->name, target, record_result, replay);
}

/* A raw input goes to the worker undecoded, since decoding it may be what fails. */
static void submit_file(gn_context *scratch, const source *file, tally *seen, void *data)
{
   replay_run *replay = data;
   const char *target = replay->target ? replay->target : file->target;
   if (file->format != GN_FORMAT_RAW && takes_cases(target)) {
      visit_programs_in(scratch, file, seen, submit_program, replay);
      return;
   }
   seen->items++;
   follow_sanitizer(replay, NULL);
   submit_trial(replay->pool, file, basename(file->path), target, record_result, replay);
}

static void print_totals(FILE *out, const replay_run *replay)
{
   fprintf(out,
           "%ju passed, %ju failed; %ju execution%s compared; %ju input%s ran out of fuel, "
           "%ju had no verdict\n",
           replay->passed, replay->failed, replay->compared, plural(replay->compared),
           replay->out_of_fuel, plural(replay->out_of_fuel), replay->no_verdict);
   if (replay->skipped_analysis)
      note("the analysis oracles skipped %ju case%s above their size caps",
           replay->skipped_analysis, plural(replay->skipped_analysis));
   if (replay->skipped_thorough)
      note("the oracles of the step 'thorough' skipped %ju very large case%s",
           replay->skipped_thorough, plural(replay->skipped_thorough));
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
   replay_run replay = {.shared.limits = default_limits(TIMEOUT_SECONDS)};
   argp_parse(&parser, argc, argv, 0, NULL, &replay);

   replay.pool = create_pool(context, replay.shared.limits);
   int status = visit_sources(context, &replay.shared.sources, submit_file, &replay);
   drain_pool(replay.pool);
   destroy_pool(replay.pool);
   if (replay.passed + replay.failed)
      print_totals(replay.shared.json ? stderr : stdout, &replay);
   return GN_MAX(status, replay.failed ? STATUS_FINDINGS : STATUS_CLEAN);
}

const command replay_command = {"replay", "Run cases under the oracles and the sanitizers", run};
