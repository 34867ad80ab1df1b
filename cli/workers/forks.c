#include "cli/workers/forks.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

int run_in_fork(void (*work)(void *data), void *data)
{
   pid_t parent = getpid(), child = fork();
   if (child == 0) {
      signal(SIGTERM, SIG_DFL);
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() == parent)
         work(data);
      _exit(EXIT_SUCCESS);
   }
   int status;
   if (child < 0 || waitpid(child, &status, 0) < 0) {
      perror("cannot fork");
      _exit(EXIT_FAILURE);
   }
   return status;
}
