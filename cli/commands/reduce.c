#include "cli/check/compiler.h"
#include "cli/commands/command.h"
#include "cli/system/output.h"
#include "cli/targets.h"
#include "cli/triage/recorded.h"
#include "cli/triage/reduction.h"

#define TIMEOUT_SECONDS 10
#define TIME_SECONDS 600

static const double SECONDS_BETWEEN_SAVES = 1, SECONDS_BETWEEN_NOTES = 10;

enum {
   KEY_TARGET = FIRST_OWN_KEY,
   KEY_TIME,
};

typedef struct {
   shared_options shared;
   outside_compiler compiler;
   const char *target;
   double seconds;
   gn_context *context;

   source input;

   double started, saved, noted; /* when */
   bool unsaved;
} reduce_run;

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   reduce_run *reduce = state->input;
   switch (key) {
   case ARGP_KEY_INIT: state->child_inputs[0] = &reduce->compiler; return 0;
   case KEY_TARGET: reduce->target = target_value(state, argument); return 0;
   case KEY_TIME: reduce->seconds = seconds_value(state, "--time", argument); return 0;
   default: return parse_shared(&reduce->shared, key, argument, state);
   }
}

static void save(reduce_run *reduce, const reproducer *best)
{
   output *out = open_output(reduce->context, reduce->shared.output);
   fwrite(best->input.input.bytes, 1, best->input.input.size, out->stream);
   close_output(out);
   reduce->saved = now();
   reduce->unsaved = false;
}

static char *describe_progress(const reduce_run *reduce, const reproducer *best)
{
   void *owner = reduce->context;
   char *size =
      best->blocks
         ? text_of(owner, "%u instruction%s in %u block%s", best->instructions,
                   plural(best->instructions), best->blocks, plural(best->blocks))
         : text_of(owner, "%zu byte%s", best->input.input.size, plural(best->input.input.size));
   char *line = text_of(owner, "%s, after %ju trial%s and %.1f s", size, best->trials,
                        plural(best->trials), now() - reduce->started);
   gn_free(size);
   return line;
}

/* A file is kept up to date, so that not even SIGKILL loses much. */
static void show_progress(const reproducer *best, bool improved, void *data)
{
   reduce_run *reduce = data;
   reduce->unsaved |= improved;
   if (reduce->unsaved && now() - reduce->saved > SECONDS_BETWEEN_SAVES &&
       is_replaceable(reduce->shared.output))
      save(reduce, best);

   char *line = describe_progress(reduce, best);
   show_live_line(line);
   if (!has_live_line() && now() - reduce->noted > SECONDS_BETWEEN_NOTES) {
      note("%s", line);
      reduce->noted = now();
   }
   gn_free(line);
}

static void summarize(const reduce_run *reduce, const reproducer *best)
{
   note("%s: %s%s", best->finding.signature, describe_progress(reduce, best),
        best->finished ? "" : "; it was stopped, and can go on from this result");
   if (best->input.format == GN_FORMAT_RAW || !takes_cases(reduce->target))
      note("the result is raw bytes; replay it with --from raw%s%s",
           reduce->target ? " --target " : "", reduce->target ? reduce->target : "");
   if (reduce->shared.json)
      print_json(json_pack("{ss so si si sI sI sf sb}", "signature", best->finding.signature,
                           "file", json_text(reduce->shared.output), "instructions",
                           best->instructions, "blocks", best->blocks, "bytes",
                           (json_int_t)best->input.input.size, "trials", (json_int_t)best->trials,
                           "seconds", now() - reduce->started, "finished", best->finished));
}

static void reduce_input(reduce_run *reduce, reduction_request request, const trial *first)
{
   const char *path = reduce->input.path;
   if (first->abandoned)
      die("stopped before %s had failed", path);
   if (first->verdict.result == GN_REFUSED)
      die("%s cannot be run: %s", path, first->verdict.finding.message);
   if (first->verdict.result == GN_PASSED)
      die("%s does not fail, so there is nothing to reduce", path);

   request.watch = show_progress;
   request.data = reduce;
   request.deadline = reduce->started + reduce->seconds;
   const reproducer *best = reduce_failure(reduce->context, &request, &reduce->input, first);
   clear_live_line();
   save(reduce, best);
   summarize(reduce, best);
}

static void reduce_in_compiler(reduce_run *reduce)
{
   outside_compiler *compiler = &reduce->compiler;
   prepare_compiler(reduce->context, compiler, reduce->shared.limits);
   reduce_input(reduce, reduction_with(compiler),
                try_compiler_on_file(reduce->context, &reduce->input, compiler->seconds, compiler));
}

static void reduce_in_worker(reduce_run *reduce)
{
   reduce->shared.limits.jobs = 1;
   worker_pool *pool = create_pool(reduce->context, reduce->shared.limits);
   reduce_input(reduce, (reduction_request){.target = reduce->target, .pool = pool},
                run_trial(reduce->context, pool, &reduce->input, reduce->target));
   destroy_pool(pool);
}

HELP_FILTER(add_targets, list_targets)

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {
      OUTPUT_OPTION("FILE", "Keep the best result so far here (default: print the last)"),
      {"time", KEY_TIME, "SECONDS", 0, "Stop after so long (default " AS_TEXT(TIME_SECONDS) ")", 0},
      {"target", KEY_TARGET, "NAME", 0, "Run as this target does (default: as replay would)", 0},
      SANITIZER_OPTION("as for replay"),
      TIMEOUT_OPTION(TIMEOUT_SECONDS),
      MEMORY_OPTION,
      JSON_OPTION("signature, instructions, blocks, trials and seconds; needs -o"),
      FROM_OPTION,
      {0},
   };
   static const struct argp_child children[] = {
      {.argp = &compiler_parser, .header = "For a finding of 'gnarl check':"}, {0}};
   static const struct argp parser = {
      table,
      parse_option,
      "FILE",
      "Makes a failing case as small as it can, keeping its signature. Ctrl-C stops with the best "
      "result so far.\vFILE holds one case, as for replay.",
      .children = children,
      .help_filter = add_targets,
   };
   reduce_run reduce = {.shared.limits = default_limits(TIMEOUT_SECONDS),
                        .seconds = TIME_SECONDS,
                        .context = context};
   argp_parse(&parser, argc, argv, 0, NULL, &reduce);
   if (reduce.shared.json && !reduce.shared.output)
      die("--json needs -o, to say where the result goes");
   if (reduce.compiler.format && reduce.target)
      die("--target and --via exclude each other");
   recorded_case only =
      only_case(context, &reduce.shared, reduce.compiler.format ? CHECK_TARGET : reduce.target);
   reduce.input = *only.input;
   reduce.target = only.target;
   reduce.shared.limits.memory_sanitizer = only.memory_sanitizer;

   catch_stop_signals();
   reduce.started = reduce.noted = now();
   if (reduce.compiler.format)
      reduce_in_compiler(&reduce);
   else
      reduce_in_worker(&reduce);
   return STATUS_CLEAN;
}

const command reduce_command = {"reduce", "Make a failing case small", run};
