/* What a command is, and the table of them. */
#pragma once

#include "cli/system/message.h"

typedef struct {
   const char *name;
   const char *summary;
   /* Allocates under `context`, and returns the exit status. argv[0] is "gnarl NAME". */
   int (*run)(gn_context *context, int argc, char **argv);
} command;

/* clang-format off */
#define COMMANDS(X) \
   X(fuzz) X(add) X(replay) X(reduce) X(check) X(report) X(merge) \
   X(gen) X(opt) X(compile) X(disasm) X(sim) X(export)
/* clang-format on */

#define DECLARE_COMMAND(name) extern const command name##_command;
COMMANDS(DECLARE_COMMAND)
#undef DECLARE_COMMAND
