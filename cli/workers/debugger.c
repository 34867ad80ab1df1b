#include "cli/workers/debugger.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/workers/crash.h"

/* In memory, so that nothing is left to remove, and no name of the user's reaches gdb. */
static char *store_request(void *owner, const source *input, const char *target)
{
   worker_request request = request_for(input, target);
   FILE *file = fdopen(memfd_create("case", 0), "w");
   if (!file || fwrite(&request, sizeof(request), 1, file) != 1 ||
       fwrite(input->input.bytes, 1, request.size, file) != request.size || fflush(file) != 0)
      die_of_errno("store", "the case");
   return text_of(owner, "/proc/self/fd/%d", fileno(file));
}

void become_debugger(void *owner, const run_limits *limits, const source *input, const char *target)
{
   /* LeakSanitizer cannot work in a process that is traced. */
   launch settings = {0};
   set_sanitizer_options(owner, &settings, true, "detect_leaks=0");
   gn_foreach(setting, &settings.environment)
      putenv(text_of(owner, "%s:abort_on_error=1", *setting));
   signal(SIGPIPE, SIG_DFL);
   execlp("gdb", "gdb", "-quiet", "-ex", "break gn_fail_rule", "-ex", "run", "--args",
          worker_program(owner, limits), store_request(owner, input, target), NULL);
   die_of_errno("start", "gdb");
}
