#include "cli/system/layout.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "cli/system/files.h"
#include "cli/system/message.h"
#include "cli/targets.h"

char *beside_program(void *owner, const char *name)
{
   char path[PATH_MAX] = "";
   /* Unlike realpath, this still works when a new build has replaced the program. */
   if (readlink("/proc/self/exe", path, sizeof(path) - 1) < 0)
      die_of_errno("read", "/proc/self/exe");
   *strrchr(path, '/') = 0;
   return text_of(owner, "%s/%s", path, name);
}

char *built_program(void *owner, const char *name)
{
   char *path = beside_program(owner, name);
   const char *option = strstr(name, "-memory/") ? " --sanitizer memory" : "";
   if (!exists(path))
      die("%s is missing; './run build%s' makes it, and './run install%s' installs it", path,
          option, option);
   return path;
}

char *seed_folder(void *owner, const char *target)
{
   return beside_program(owner, text_of(owner, "seeds/%s", takes_cases(target) ? "cases" : target));
}
