#include "cli/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cli/system/message.h"

static const double SECONDS_TO_OBEY = 1.5, SECONDS_TO_FINISH = 2.5;

static volatile sig_atomic_t stop_signal;
static double stop_time = INFINITY;

void add_strings(void *owner, strings *list, const char *const *items, size_t count)
{
   for (size_t i = 0; i < count; i++)
      gn_push(owner, list, (char *)items[i]);
}

/* By way of higher numbers, since one of them may sit where another is to go. */
static void place_descriptors(void *owner, const launch *child)
{
   int count = FIRST_HANDED_DESCRIPTOR + child->handed_count;
   int *copies = gn_array(owner, int, count);
   for (int i = 0; i < count; i++) {
      int descriptor = i == STDIN_FILENO ? open("/dev/null", O_RDONLY | O_CLOEXEC)
                       : i == STDERR_FILENO && child->errors ? child->errors
                       : i < FIRST_HANDED_DESCRIPTOR         ? child->log
                                                     : child->handed[i - FIRST_HANDED_DESCRIPTOR];
      copies[i] = fcntl(descriptor, F_DUPFD_CLOEXEC, count);
   }
   for (int i = 0; i < count; i++)
      dup2(copies[i], i);
}

static void detach(const launch *child, pid_t parent)
{
   static const int changed[] = {SIGINT, SIGTERM, SIGPIPE, SIGXFSZ};
   for (size_t i = 0; i < GN_COUNT_OF(changed); i++)
      signal(changed[i], SIG_DFL);
   /* The sanitizers of older compilers crash at random under the wide ASLR of newer kernels. */
   personality(ADDR_NO_RANDOMIZE);
   setpgid(0, 0);
   prctl(PR_SET_PDEATHSIG, child->parting_signal);
   if (getppid() != parent)
      _exit(EXIT_FAILURE);
}

_Noreturn static void become(void *owner, const launch *child)
{
   place_descriptors(owner, child);
   gn_foreach(setting, &child->environment)
      putenv(*setting);
   strings arguments = child->arguments;
   gn_push(owner, &arguments, NULL);
   if (!child->folder || chdir(child->folder) == 0)
      execvp(arguments.items[0], arguments.items);
   fprintf(stderr, "cannot start %s: %s\n", arguments.items[0], strerror(errno));
   _exit(EXIT_FAILURE);
}

pid_t start_process(void *owner, const launch *child)
{
   /* Until the child has dropped this process's handlers, a signal to it would be lost. */
   sigset_t all, usual;
   sigfillset(&all);
   sigprocmask(SIG_SETMASK, &all, &usual);
   pid_t parent = getpid(), pid = fork();
   if (pid == 0)
      detach(child, parent);
   sigprocmask(SIG_SETMASK, &usual, NULL);

   if (pid < 0)
      die_of_errno("start", child->arguments.items[0]);
   if (pid == 0)
      become(owner, child);
   return pid;
}

int end_process(pid_t child, int signal_number)
{
   int status = 0;
   kill(child, signal_number);
   for (double start = now(); waitpid(child, &status, WNOHANG) == 0; pause_for(0.001)) {
      if (now() - start > SECONDS_TO_OBEY)
         kill(-child, SIGKILL);
   }
   return status;
}

char *describe_ending(void *owner, int wait_status)
{
   return WIFSIGNALED(wait_status)
             ? text_of(owner, "was ended by signal %d", WTERMSIG(wait_status))
             : text_of(owner, "exited with status %d", WEXITSTATUS(wait_status));
}

double now(void)
{
   struct timespec time;
   clock_gettime(CLOCK_MONOTONIC, &time);
   return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void pause_for(double seconds)
{
   usleep((useconds_t)(seconds * 1e6));
}

static void request_stop(int signal_number)
{
   stop_signal = signal_number;
}

void catch_stop_signals(void)
{
   struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
   sigaction(SIGINT, &action, NULL);
   sigaction(SIGTERM, &action, NULL);
   /* Under nohup it stays ignored. */
   if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
      sigaction(SIGHUP, &action, NULL);
}

void request_stop_at(double time)
{
   stop_time = time;
}

bool stop_requested(void)
{
   return stop_signal != 0 || now() > stop_time;
}

bool stop_overdue(void)
{
   if (stop_signal)
      stop_time = fmin(stop_time, now());
   return now() > stop_time + SECONDS_TO_FINISH;
}
