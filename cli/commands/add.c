#include "cli/campaign/state.h"
#include "cli/commands/command.h"
#include "cli/options.h"
#include "cli/targets.h"
#include "fuzz/engines/protocol.h"
#include "fuzz/specimen.h"

typedef struct {
   shared_options shared;
   const state_folder *state;
   uint64_t added;
} add_options;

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
      STATE_OPTION("The campaign's state folder"),
      FROM_OPTION,
      {0},
   };
   static const struct argp parser = {
      table,
      parse_only_shared,
      "PATH...",
      .doc = "Adds programs, such as real shaders, to the corpus of each target that takes cases, "
             "for 'gnarl fuzz' to mutate.\v" PATH_HELP,
   };
   add_options options = {.shared.state = DEFAULT_STATE};
   argp_parse(&parser, argc, argv, 0, NULL, &options.shared);

   options.state = open_state(context, options.shared.state);
   int status = visit_programs(context, &options.shared.sources, add_program, &options);
   printf("added %ju program%s to %s/corpus\n", options.added, plural(options.added),
          options.shared.state);
   return status;
}

const command add_command = {"add", "Add programs to a campaign's corpus", run};
