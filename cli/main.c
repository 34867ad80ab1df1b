#include <malloc.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands/command.h"
#include "cli/options.h"
#include "cli/system/output.h"
#include "ir/memory/heap.h"

#define POINT_AT_COMMAND(name) &name##_command,
static const command *const commands[] = {COMMANDS(POINT_AT_COMMAND)};

typedef struct {
   const command *command;
   int argc;
   char **argv;
   int status;
} invocation;

static void list_commands(FILE *out)
{
   fputs("Commands:\n", out);
   for (size_t i = 0; i < GN_COUNT_OF(commands); i++)
      list_entry(out, commands[i]->name, commands[i]->summary);
   fputc('\n', out);
   list_passes(out);
   fputc('\n', out);
   list_targets(out);
}

HELP_FILTER(add_commands, list_commands)

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   invocation *call = state->input;
   if (key == ARGP_KEY_NO_ARGS)
      argp_state_help(state, stderr,
                      (ARGP_HELP_STD_HELP & ~ARGP_HELP_EXIT_OK) | ARGP_HELP_EXIT_ERR);
   if (key != ARGP_KEY_ARG)
      return ARGP_ERR_UNKNOWN;

   for (size_t i = 0; i < GN_COUNT_OF(commands); i++) {
      if (strcmp(argument, commands[i]->name) == 0)
         call->command = commands[i];
   }
   if (!call->command)
      argp_error(state, "there is no command '%s'", argument);
   call->argv = &state->argv[state->next - 1];
   call->argc = state->argc - state->next + 1;
   state->next = state->argc;
   return 0;
}

static void run_command(gn_context *scratch, void *data)
{
   invocation *call = data;
   call->argv[0] = text_of(scratch, "gnarl %s", call->command->name);
   call->status = call->command->run(scratch, call->argc, call->argv);
}

int main(int argc, char **argv)
{
   static const struct argp parser = {
      .parser = parse_option,
      .args_doc = "COMMAND [ARGUMENT...]",
      .doc = "Fuzzes a shader compiler's IR, its passes and its Midgard backend.\v"
             "'gnarl COMMAND --help' gives a command's options. The exit status is 0 if all is "
             "well, 1 for findings or failed cases, and 2 for bad usage, unreadable input or a "
             "broken set-up.",
      .help_filter = add_commands,
   };
   invocation call = {0};
   argp_program_version = "gnarl " GNARL_VERSION;
   argp_err_exit_status = STATUS_TROUBLE;
   argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &call);

   /* Left to adapt, glibc keeps the pages of freed tables: 100 MB at a million blocks. */
   mallopt(M_MMAP_THRESHOLD, 1 << 20);
   mallopt(M_TRIM_THRESHOLD, 16 << 20);
   prepare_output();
   gn_context *heap = gn_heap_create(GN_HEAP_FAST);
   if (!heap)
      die("out of memory");
   gn_error error;
   if (!gn_try(heap, run_command, &call, &error))
      call.status = report_error("gnarl", &error);
   gn_heap_destroy(heap);
   fflush(stdout);
   check_stdout();
   return call.status;
}
