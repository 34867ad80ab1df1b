#include "tests/support/tools.h"

#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[64];

int enter_folder(void **state)
{
   snprintf(folder, sizeof(folder), "/tmp/gnarl-test-XXXXXX");
   return mkdtemp(folder) && chdir(folder) == 0 ? create_heap(state) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
   (void)status, (void)type, (void)walk;
   return remove(path);
}

int leave_folder(void **state)
{
   destroy_heap(state);
   return chdir("/") == 0 ? nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
}

FILE *create_file(const char *path)
{
   FILE *file = fopen(path, "w");
   assert_non_null(file);
   return file;
}

void assert_runs(const char *command)
{
   if (system(command) != 0)
      fail_msg("failed: %s", command);
}

void require_tool(const char *name)
{
   char command[128];
   snprintf(command, sizeof(command), "command -v %s >/dev/null", name);
   if (system(command) != 0)
      skip();
}
