/* Only in a command that gnarl-cc links: refuses a pass that the tables could not hold. */
#include <string.h>

#include "cli/system/message.h"
#include "fuzz/finding.h"
#include "fuzz/schedule.h"
#include "passes/own.h"

static void check_name(const char *name)
{
   size_t length = name ? strlen(name) : 0, most = sizeof((gn_finding){0}.step) - 1;
   if (length == 0 || length > most ||
       strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != length)
      die("gn_pass_own needs a .name of 1 to %zu lower-case letters, digits, - and _", most);
   if (gn_step_pass(gn_step_named(name, length)) != &gn_pass_own)
      die("gnarl has a step called '%s' already; give gn_pass_own another .name", name);
}

__attribute__((constructor)) static void check_own_pass(void)
{
   if (!&gn_pass_own)
      die("no source defines 'const gn_pass gn_pass_own'");
   check_name(gn_pass_own.name);
   if (!gn_pass_own.summary || !*gn_pass_own.summary)
      die("gn_pass_own needs a .summary");
   if (!gn_pass_own.run == !gn_pass_own.run_on_shader)
      die("gn_pass_own needs either .run or .run_on_shader");
}
