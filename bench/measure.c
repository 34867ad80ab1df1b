/* Runs a command, and prints the processor seconds of all its processes and the peak kilobytes of
 * the largest. The command's own output is dropped. Unlike time(1), it resolves microseconds. */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double seconds(struct timeval time)
{
   return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
   if (argc < 2)
      errx(2, "usage: measure COMMAND [ARGUMENT...]");
   /* A process counts only once it is waited for, so orphans must come here. */
   prctl(PR_SET_CHILD_SUBREAPER, 1);
   pid_t command = fork();
   if (command == 0 && freopen("/dev/null", "w", stdout))
      execvp(argv[1], argv + 1);
   if (command <= 0)
      err(2, "cannot run %s", argv[1]);

   bool succeeded = false;
   int status;
   for (pid_t ended; (ended = wait(&status)) > 0;)
      succeeded |= ended == command && status == 0;
   if (!succeeded)
      errx(2, "%s failed", argv[1]);
   struct rusage usage;
   getrusage(RUSAGE_CHILDREN, &usage);
   printf("%.6f %ld\n", seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss);
   return 0;
}
