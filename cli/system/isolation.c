#include "cli/system/isolation.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/system/message.h"
#include "cli/system/process.h"

enum {
   POLL_MILLISECONDS = 20
};

typedef struct {
   isolated_work *work;
   void *data;
   FILE *out;
   int status;
} task;

static void do_task(gn_context *scratch, void *data)
{
   task *job = data;
   job->status = job->work(scratch, job->out, job->data);
}

_Noreturn static void work_and_exit(void *owner, const char *place, task job)
{
   gn_error error;
   if (!gn_try(owner, do_task, &job, &error))
      job.status = report_error(place, &error);
   fflush(job.out);
   _exit(job.status);
}

/* Returns false if it gave up before the end. */
static bool listen_to(int descriptor, FILE *copy, double seconds)
{
   char chunk[BUFSIZ];
   for (double heard = now(); now() - heard < seconds && !stop_overdue();) {
      if (poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0)
         continue;
      ssize_t size = read(descriptor, chunk, sizeof(chunk));
      if (size <= 0)
         return true;
      fwrite(chunk, 1, (size_t)size, copy);
      heard = now();
   }
   return false;
}

isolated_run run_isolated(void *owner, const char *place, isolated_work *work, void *data,
                          double seconds)
{
   int ends[2];
   fflush(stdout);
   pid_t parent = getpid(), child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
   if (child < 0)
      die_of_errno("start a process for", place);
   if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      FILE *out = fdopen(ends[1], "w");
      if (!out || getppid() != parent)
         _exit(STATUS_TROUBLE);
      work_and_exit(owner, place, (task){work, data, .out = out});
   }

   close(ends[1]);
   isolated_run run = {0};
   char *heard;
   FILE *copy = open_memstream(&heard, &run.output.size);
   if (!copy || !listen_to(ends[0], copy, seconds))
      kill(child, SIGKILL);
   close(ends[0]);
   waitpid(child, &run.wait_status, 0);
   if (!copy || fclose(copy) != 0)
      die("out of memory");
   run.output.bytes = gn_copy_string(owner, GN_KIND_DATA, heard, run.output.size);
   free(heard);
   return run;
}
