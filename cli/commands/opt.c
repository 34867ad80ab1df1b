#include <string.h>

#include "cli/commands/command.h"
#include "cli/options.h"
#include "cli/system/output.h"
#include "fuzz/case_text.h"
#include "ir/validate.h"

enum {
   KEY_PASSES = FIRST_OWN_KEY,
   KEY_NO_VALIDATE,
};

typedef struct {
   shared_options shared;
   gn_context *context;
   GN_VECTOR(const gn_pass *) passes;
   bool skip_validation;
   output *out;
} opt_options;

static void add_passes(opt_options *options, char *names, const struct argp_state *state)
{
   for (char *name; (name = strtok_r(names, ", ", &names));) {
      const gn_pass *pass = gn_pass_named(name, strlen(name));
      if (!pass)
         argp_error(state, "there is no pass '%s'\n%s", name, with_list(list_passes, NULL));
      gn_push(options->context, &options->passes, pass);
   }
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   opt_options *options = state->input;
   switch (key) {
   case KEY_PASSES: add_passes(options, argument, state); return 0;
   case KEY_NO_VALIDATE: options->skip_validation = true; return 0;
   default: return parse_shared(&options->shared, key, argument, state);
   }
}

typedef struct {
   const gn_pass *pass;
   gn_shader *shader;
   bool validate;
} pass_run;

static void run_pass(gn_context *scratch, void *data)
{
   const pass_run *run = data;
   gn_run_pass(run->pass, run->shader, scratch);
   if (run->validate)
      gn_validate(run->shader, scratch, NULL);
}

static uint32_t count_marks(const gn_outline *outline, gn_mark mark)
{
   uint32_t count = 0;
   for (uint32_t i = 0; outline && i < outline->count; i++)
      count += outline->marks[i] == mark;
   return count;
}

static void print_figures(const program *item, bool irreducible)
{
   const gn_outline *outline = item->loaded.fuzz_case->shader->main->outline;
   uint32_t ifs = count_marks(outline, GN_MARK_IF) + count_marks(outline, GN_MARK_IF_NOT);
   print_json(json_pack("{so si si si si sb}", "name", json_text(item->name), "blocks",
                        item->loaded.blocks, "branches", item->loaded.branches, "ifs", ifs, "loops",
                        count_marks(outline, GN_MARK_LOOP), "irreducible", irreducible));
}

static void optimise(gn_context *scratch, const program *item, void *data)
{
   const opt_options *options = data;
   gn_shader *shader = item->loaded.fuzz_case->shader;
   bool irreducible =
      options->shared.json && gn_is_irreducible(shader->main->graph, gn_dominance_of(shader->main));

   gn_foreach(pass, &options->passes) {
      gn_error error;
      if (!gn_try(scratch, run_pass, &(pass_run){*pass, shader, !options->skip_validation},
                  &error)) {
         snprintf(error.message, sizeof(error.message), "%s",
                  text_of(scratch, "in %s: %s", (*pass)->name, error.message));
         gn_raise(scratch, &error);
      }
   }

   if (options->shared.json)
      print_figures(item, irreducible);
   if (options->shared.output || !options->shared.json)
      gn_print_case(options->out->stream, item->loaded.fuzz_case, scratch);
   check_output(options->out);
}

HELP_FILTER(add_pass_list, list_passes)

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {
      {"passes", KEY_PASSES, "A,B", 0, "The passes to run, in order (default: none)", 0},
      {"no-validate", KEY_NO_VALIDATE, NULL, 0, "Do not validate after each pass", 0},
      OUTPUT_OPTION("FILE", "Write the programs to FILE"),
      JSON_OPTION("name, blocks, branches, ifs, loops, irreducible"),
      FROM_OPTION,
      {0},
   };
   static const struct argp parser = {
      table,
      parse_option,
      "PATH...",
      "Runs passes on programs, and prints them as text.\v" PATH_HELP,
      .help_filter = add_pass_list,
   };
   opt_options options = {.context = context};
   argp_parse(&parser, argc, argv, 0, NULL, &options);
   if (options.passes.count > 0 && options.passes.items[0] == &gn_pass_repair_ssa)
      options.shared.sources.rules = GN_ALL_BUT_DOMINANCE;

   options.out = open_output(context, options.shared.output);
   int status = visit_programs(context, &options.shared.sources, optimise, &options);
   if (status == STATUS_CLEAN)
      close_output(options.out);
   return status;
}

const command opt_command = {"opt", "Run passes and print the text IR", run};
