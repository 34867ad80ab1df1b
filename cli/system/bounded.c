#include "cli/system/bounded.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/system/message.h"

enum {
   MOST_PRINTED = 16 << 20,
   POLL_NANOSECONDS = 20 * 1000 * 1000,
};

static const double SECONDS_BETWEEN_WEIGHINGS = 0.25;

/* The kernel can signal a child when its parent dies, but not that child's children. So one more
 * process waits in the group, to pass the signal on. */
static pid_t post_guard(pid_t group)
{
   sigset_t all, usual;
   sigfillset(&all);
   sigprocmask(SIG_SETMASK, &all, &usual);
   pid_t parent = getpid(), guard = fork();
   if (guard == 0) {
      sigset_t parting;
      sigemptyset(&parting);
      sigaddset(&parting, SIGUSR1);
      setpgid(0, group);
      prctl(PR_SET_PDEATHSIG, SIGUSR1);
      while (getppid() == parent)
         sigwaitinfo(&parting, NULL);
      kill(-group, SIGKILL);
      _exit(EXIT_FAILURE);
   }
   sigprocmask(SIG_SETMASK, &usual, NULL);
   if (guard < 0)
      die_of_errno("start", "a process");
   return guard;
}

/* Leaves it unreaped, so that the number of its group stays its own. */
static bool has_ended(pid_t child)
{
   siginfo_t info = {0};
   return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static bool has_flooded(const launch *child)
{
   return lseek(child->log, 0, SEEK_CUR) + lseek(child->errors, 0, SEEK_CUR) > MOST_PRINTED;
}

/* It is measured, since a sanitized compiler cannot start under a limit on its address space. */
static uint64_t resident_megabytes(pid_t group)
{
   uint64_t pages = 0;
   glob_t folders = {0};
   glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &folders);
   for (size_t i = 0; i < folders.gl_pathc; i++) {
      char path[32], sizes[128];
      pid_t pid = (pid_t)strtol(basename(folders.gl_pathv[i]), NULL, 10);
      snprintf(path, sizeof(path), "/proc/%d/statm", (int)pid);
      FILE *file = getpgid(pid) == group ? fopen(path, "re") : NULL;
      if (!file)
         continue;
      const char *second = fgets(sizes, sizeof(sizes), file) ? strchr(sizes, ' ') : NULL;
      pages += second ? strtoull(second, NULL, 10) : 0;
      fclose(file);
   }
   globfree(&folders);
   return pages * (uint64_t)getpagesize() >> 20;
}

static run_ending wait_for(pid_t pid, const launch *child, double deadline, uint64_t megabytes)
{
   sigset_t endings, usual;
   sigemptyset(&endings);
   sigaddset(&endings, SIGCHLD);
   sigprocmask(SIG_BLOCK, &endings, &usual);
   run_ending ending = RUN_ENDED;
   for (double weighed = now(); ending == RUN_ENDED && !has_ended(pid);) {
      bool weighs = now() - weighed > SECONDS_BETWEEN_WEIGHINGS;
      weighed = weighs ? now() : weighed;
      ending = stop_requested()                                ? RUN_ABANDONED
               : now() > deadline                              ? RUN_TIMED_OUT
               : has_flooded(child)                            ? RUN_FLOODED
               : weighs && resident_megabytes(pid) > megabytes ? RUN_BLOATED
                                                               : RUN_ENDED;
      if (ending == RUN_ENDED)
         sigtimedwait(&endings, NULL, &(struct timespec){.tv_nsec = POLL_NANOSECONDS});
   }
   sigprocmask(SIG_SETMASK, &usual, NULL);
   return ending;
}

static contents take_printed(void *owner, int descriptor)
{
   if (lseek(descriptor, 0, SEEK_END) > MOST_PRINTED && ftruncate(descriptor, MOST_PRINTED) != 0)
      die_of_errno("cut", "a program's output");
   lseek(descriptor, 0, SEEK_SET);
   contents printed = read_descriptor(owner, descriptor, "a program's output");
   close(descriptor);
   return printed;
}

bounded_run run_bounded(void *owner, strings arguments, double seconds, uint64_t megabytes)
{
   launch child = {.arguments = arguments,
                   .log = memfd_create("output", MFD_CLOEXEC),
                   .errors = memfd_create("errors", MFD_CLOEXEC),
                   .parting_signal = SIGKILL};
   if (child.log < 0 || child.errors < 0)
      die_of_errno("start", arguments.items[0]);
   pid_t pid = start_process(owner, &child);
   setpgid(pid, pid);
   pid_t guard = post_guard(pid);

   bounded_run run = {.ending = wait_for(pid, &child, now() + seconds, megabytes)};
   kill(-pid, SIGKILL);
   kill(pid, SIGKILL);
   kill(guard, SIGKILL);
   waitpid(guard, NULL, 0);
   waitpid(pid, &run.wait_status, 0);
   run.output = take_printed(owner, child.log);
   run.errors = take_printed(owner, child.errors);
   return run;
}
