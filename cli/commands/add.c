#include "cli/campaign/state.h"
#include "cli/commands/command.h"
#include "cli/options.h"
#include "cli/targets.h"
#include "fuzz/engines/protocol.h"
#include "fuzz/specimen.h"

enum {
   KEY_STATE = FIRST_OWN_KEY
};

typedef struct {
   shared_options shared;
   const char *state_path;
   const state_folder *state;
   uint64_t added;
} add_options;

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   add_options *options = state->input;
   if (key != KEY_STATE)
      return parse_shared(&options->shared, key, argument, state);
   options->state_path = path_value(state, "--state", argument);
   return 0;
}

static void add_program(gn_context *scratch, const program *item, void *data)
{
   add_options *options = data;
   gn_bytes bytes = gn_make_specimen(scratch, case_of(scratch, item), GN_MAX_INPUT_SIZE);

   for (uint32_t i = 0; i < gn_target_count; i++) {
      if (takes_cases(gn_targets[i]->name))
         store_input(scratch, corpus_folder(scratch, options->state, gn_targets[i]->name),
                     (contents){(char *)bytes.items, bytes.count});
   }
   options->added++;
}

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {
      {"state", KEY_STATE, "DIR", 0, "The campaign's state folder (default gnarl-state)", 0},
      FROM_OPTION,
      {0},
   };
   static const struct argp parser = {
      table,
      parse_option,
      "PATH...",
      .doc = "Adds programs, such as real shaders, to the corpus of each target that takes cases, "
             "for 'gnarl fuzz' to mutate.\v" PATH_HELP,
   };
   add_options options = {.state_path = "gnarl-state"};
   argp_parse(&parser, argc, argv, 0, NULL, &options);

   options.state = open_state(context, options.state_path);
   int status = visit_programs(context, &options.shared.sources, add_program, &options);
   printf("added %ju program%s to %s/corpus\n", options.added, plural(options.added),
          options.state_path);
   return status;
}

const command add_command = {"add", "Add programs to a campaign's corpus", run};
