#include "cli/check/testers.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "fuzz/export/fit.h"

enum {
   POLL_MILLISECONDS = 100,
   AMPLE_TIMES = 10, /* that a generated program is given at first */
};

gn_case *numbered_program(void *owner, const testers *crew, uint64_t number)
{
   return gn_generate_for(owner, crew->compiler->format, XXH64(&number, sizeof(number), crew->seed),
                          GN_USUAL_BLOCKS);
}

static void test_program(gn_context *scratch, const testers *crew, uint64_t number)
{
   tester_counts *counts = crew->counts;
   double seconds = counts->seconds;
   const trial *done =
      try_compiler(scratch, crew->compiler, numbered_program(scratch, crew, number), seconds);
   failed_program failed = {.number = number,
                            .finding = done->verdict.finding,
                            .hurried = seconds < crew->compiler->seconds};
   if (done->abandoned)
      return;
   if (done->verdict.result == GN_PASSED) {
      counts->passed++;
   } else if (done->verdict.result == GN_FOUND) {
      snprintf(failed.output, sizeof(failed.output), "%s", done->output);
      send_all(crew->socket, &failed, sizeof(failed));
   } else if (counts->unread++ == 0) {
      snprintf(counts->unread_cause, sizeof(counts->unread_cause), "%s", failed.finding.message);
   }
}

static void test_programs(gn_context *context, void *data)
{
   const testers *crew = data;
   for (uint64_t number; !stop_requested() && (number = crew->counts->started++) < crew->count;) {
      gn_context *scratch = gn_context_create(context);
      test_program(scratch, crew, number);
      gn_free(scratch);
   }
   crew->counts->own_microseconds += (uint64_t)clock();
}

_Noreturn static void become_tester(void *owner, testers *crew, pid_t parent)
{
   gn_error error;
   prctl(PR_SET_PDEATHSIG, SIGKILL);
   _exit(getppid() != parent                          ? STATUS_TROUBLE
         : gn_try(owner, test_programs, crew, &error) ? STATUS_CLEAN
                                                      : report_error("gnarl", &error));
}

void start_testers(void *owner, testers *crew)
{
   int sockets[2];
   crew->counts =
      mmap(NULL, sizeof(tester_counts), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
   if (crew->counts == MAP_FAILED ||
       socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
      die_of_errno("start", "the testers");
   crew->counts->seconds =
      fmin(crew->compiler->seconds, AMPLE_TIMES * crew->compiler->ample_seconds);
   crew->pids = gn_array(owner, pid_t, crew->jobs);
   crew->socket = sockets[1];
   fflush(stdout);
   pid_t parent = getpid();
   for (uint32_t i = 0; i < crew->jobs; i++) {
      if ((crew->pids[i] = fork()) < 0)
         die_of_errno("start", "the testers");
      if (crew->pids[i] == 0) {
         close(sockets[0]);
         become_tester(owner, crew, parent);
      }
   }
   close(sockets[1]);
   crew->socket = sockets[0];
}

bool next_failure(testers *crew, failed_program *failed)
{
   for (uint32_t i = 0; i < crew->jobs && stop_requested(); i++)
      kill(crew->pids[i], SIGTERM);
   *failed = (failed_program){0};
   return poll(&(struct pollfd){crew->socket, POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0 ||
          receive_all(crew->socket, failed, sizeof(*failed));
}

void end_testers(testers *crew)
{
   close(crew->socket);
   for (uint32_t i = 0; i < crew->jobs; i++) {
      int status = end_process(crew->pids[i], SIGTERM);
      if (status != 0)
         die("a process that tests programs %s", describe_ending(crew->pids, status));
   }
}
