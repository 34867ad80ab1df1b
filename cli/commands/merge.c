#include <string.h>

#include "cli/campaign/history.h"
#include "cli/commands/command.h"
#include "cli/options.h"

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   if (key == ARGP_KEY_NO_ARGS)
      argp_error(state, "name a state folder to take in");
   return parse_only_shared(key, argument, state);
}

typedef char *folder_of(void *owner, const state_folder *state, const char *target);

/* `name` is that of the folder of which `own` gives the subfolders. Returns how many were new. */
static uint32_t merge_inputs(gn_context *scratch, const state_folder *into,
                             const state_folder *from, const char *name, folder_of *own)
{
   uint32_t added = 0;
   strings targets = list_state(scratch, from, name);
   gn_foreach(target, &targets) {
      char *folder = own(scratch, into, basename(*target));
      uint32_t before = list_folder(scratch, folder).count;
      strings inputs = list_folder(scratch, *target);
      gn_foreach(path, &inputs)
         copy_input(scratch, folder, *path);
      added += list_folder(scratch, folder).count - before;
   }
   return added;
}

static void merge_history(gn_context *scratch, const state_folder *into, const state_folder *from)
{
   char *folder = text_of(scratch, "%s/" HISTORY_FOLDER, into->path);
   make_folder(scratch, folder);
   strings runs = list_state(scratch, from, HISTORY_FOLDER);
   gn_foreach(path, &runs) {
      char *copy = text_of(scratch, "%s/%s", folder, basename(*path));
      json_t *theirs = read_json(*path), *ours = exists(copy) ? read_json(copy) : NULL;
      /* One of them may have been taken while that run went on. */
      if (!ours || json_number_value(json_object_get(theirs, "seconds")) >
                      json_number_value(json_object_get(ours, "seconds")))
         write_json(scratch, copy, theirs);
      json_decref(theirs);
      json_decref(ours);
   }
   trim_history(scratch, into);
}

static void merge_state(ledger *book, const state_folder *into, const state_folder *from)
{
   gn_context *scratch = gn_context_create(book);
   const ledger *other = open_ledger(scratch, from);
   uint32_t findings = book->findings.count;
   gn_foreach(filed, &other->findings)
      merge_finding(book, other, *filed);
   findings = book->findings.count - findings;
   uint32_t inputs = merge_inputs(scratch, into, from, "corpus", corpus_folder) +
                     merge_inputs(scratch, into, from, "held", held_folder);
   merge_history(scratch, into, from);
   printf("%s: %u new input%s, %u new finding%s\n", from->path, inputs, plural(inputs), findings,
          plural(findings));
   gn_free(scratch);
}

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {STATE_OPTION("Add to this folder"), {0}};
   static const struct argp parser = {
      table,
      parse_option,
      "FOLDER...",
      .doc = "Adds the corpora, findings and history of other state folders to one.\v"
             "The other folders are only read. The next 'gnarl fuzz' prunes what is redundant.",
   };
   shared_options options = {.state = DEFAULT_STATE};
   argp_parse(&parser, argc, argv, 0, NULL, &options);

   GN_VECTOR(const state_folder *) others = {0};
   for (uint32_t i = 0; i < options.sources.path_count; i++)
      gn_push(context, &others, view_state(context, options.sources.paths[i]));
   const state_folder *into = open_state(context, options.state);
   ledger *book = open_ledger(context, into);
   gn_foreach(from, &others)
      merge_state(book, into, *from);
   return STATUS_CLEAN;
}

const command merge_command = {"merge", "Add other state folders to one", run};
