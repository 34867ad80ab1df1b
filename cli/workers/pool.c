#include "cli/workers/pool.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/system/layout.h"
#include "cli/workers/crash.h"

enum {
   POLL_MILLISECONDS = 20,
   REPORT_SECONDS = 20,
};

typedef struct queued {
   trial trial; /* first, so that it is a node and can own its strings */
   trial_handler *handle;
   void *data;
   struct queued *next;
} queued;

typedef struct {
   pid_t pid; /* 0 if it is not running */
   int socket, log;
   worker_progress *progress;
   trial *trial; /* NULL if it is idle */
   double started;
} worker;

struct worker_pool {
   run_limits limits;
   char *program;
   worker *workers;
   struct pollfd *polls;
   queued *first, **end;
};

char *sanitized_program(void *owner, const run_limits *limits, const char *engine_name,
                        const char *name)
{
   const char *suffix = limits->memory_sanitizer ? "-memory" : "";
   return built_program(owner, text_of(owner, "%s%s/%s", engine_name, suffix, name));
}

char *worker_program(void *owner, const run_limits *limits)
{
   return sanitized_program(owner, limits, "libfuzzer", "gnarl-worker");
}

worker_request request_for(const source *input, const char *target)
{
   worker_request request = {.size = input->input.size, .format = input->format};
   snprintf(request.target, sizeof(request.target), "%s", target ? target : "");
   return request;
}

worker_pool *create_pool(void *owner, run_limits limits)
{
   worker_pool *pool = gn_new(owner, worker_pool);
   *pool = (worker_pool){
      .limits = limits,
      .program = worker_program(pool, &limits),
      .workers = gn_array(pool, worker, limits.jobs),
      .polls = gn_array(pool, struct pollfd, limits.jobs),
      .end = &pool->first,
   };
   return pool;
}

run_limits limits_of_pool(const worker_pool *pool)
{
   return pool->limits;
}

static void start_worker(worker_pool *pool, worker *helper)
{
   int sockets[2], progress = memfd_create("progress", MFD_CLOEXEC);
   helper->log = memfd_create("log", MFD_CLOEXEC);
   if (progress < 0 || helper->log < 0 || ftruncate(progress, sizeof(worker_progress)) != 0 ||
       socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0 ||
       (helper->progress = mmap(NULL, sizeof(worker_progress), PROT_READ | PROT_WRITE, MAP_SHARED,
                                progress, 0)) == MAP_FAILED)
      die_of_errno("start", pool->program);

   gn_context *scratch = gn_context_create(pool);
   int handed[] = {sockets[1], progress};
   launch child = {
      .log = helper->log, .handed = handed, GN_COUNT_OF(handed), .parting_signal = SIGKILL};
   gn_push(scratch, &child.arguments, pool->program);
   set_sanitizer_options(scratch, &child, true, "handle_abort=1:handle_sigill=1:halt_on_error=1");
   helper->pid = start_process(scratch, &child);
   helper->socket = sockets[0];
   gn_free(scratch);
   close(sockets[1]);
   close(progress);
}

/* The signal ends the worker's fork. The worker waits for that, and then finds its socket closed.
 * Returns its wait status. */
static int end_worker(worker *helper)
{
   close(helper->socket);
   kill(-helper->pid, SIGTERM);
   int status = end_process(helper->pid, SIGTERM);
   close(helper->log);
   munmap(helper->progress, sizeof(worker_progress));
   helper->pid = 0;
   return status;
}

void destroy_pool(worker_pool *pool)
{
   for (uint32_t i = 0; i < pool->limits.jobs; i++) {
      if (pool->workers[i].pid)
         end_worker(&pool->workers[i]);
   }
   gn_free(pool);
}

static uint64_t peak_megabytes(pid_t pid)
{
   char path[32], status[4096] = "";
   snprintf(path, sizeof(path), "/proc/%d/status", (int)pid);
   int descriptor = open(path, O_RDONLY);
   const char *peak =
      read(descriptor, status, sizeof(status) - 1) > 0 ? strstr(status, "VmHWM:") : NULL;
   close(descriptor);
   return peak ? strtoull(peak + strlen("VmHWM:"), NULL, 10) >> 10 : 0;
}

/* Takes what the worker has printed, and empties its log. */
static char *take_output(void *owner, const worker *helper)
{
   lseek(helper->log, 0, SEEK_SET);
   char *output = read_descriptor(owner, helper->log, "a worker's log").bytes;
   if (ftruncate(helper->log, 0) != 0 || lseek(helper->log, 0, SEEK_SET) != 0)
      die_of_errno("empty", "a worker's log");
   return output;
}

bool breaks_limit(const gn_finding *finding)
{
   return strcmp(finding->kind, "timeout") == 0 || strcmp(finding->kind, "memory") == 0;
}

static const char *step_reached(const worker *helper)
{
   return *helper->progress->step ? helper->progress->step : LOADING_STEP;
}

static void break_limit(worker *helper, const char *rule, const char *message)
{
   trial *job = helper->trial;
   job->verdict =
      (gn_verdict){GN_FOUND, .finding = gn_make_finding(step_reached(helper), rule, message)};
   job->output = take_output(job, helper);
   end_worker(helper);
}

static void time_out(worker *helper, double seconds)
{
   break_limit(helper, "timeout/limit",
               text_of(helper->trial, "the case took more than %g s", seconds));
}

/* `reply` is NULL if the worker itself has died. */
static void take_death(const worker_pool *pool, worker *helper, const worker_reply *reply)
{
   trial *job = helper->trial;
   worker_progress reached = *helper->progress;
   job->output = take_output(job, helper);
   int status = reply ? reply->wait_status : end_worker(helper);
   if (!*reached.step)
      die("%s %s before it took a case:\n%s", pool->program, describe_ending(job, status),
          job->output);
   job->verdict =
      (gn_verdict){GN_FOUND, .finding = crash_finding(job, reached.step, job->output, status)};
}

/* A worker that is writing a report is given time to finish it. */
static bool is_out_of_time(const worker_pool *pool, const worker *helper)
{
   bool reporting = lseek(helper->log, 0, SEEK_CUR) > 0;
   return now() - helper->started > pool->limits.seconds + (reporting ? REPORT_SECONDS : 0);
}

/* Finishes the worker's trial, if the time has come. */
static void attend(worker_pool *pool, worker *helper, bool has_spoken)
{
   trial *job = helper->trial;
   const run_limits *limits = &pool->limits;
   worker_reply reply = {0};
   bool answered = has_spoken && receive_all(helper->socket, &reply, sizeof(reply));
   job->step_count = helper->progress->step_count;
   job->seconds = now() - helper->started;
   if (reply.died && WIFSIGNALED(reply.wait_status) && WTERMSIG(reply.wait_status) == SIGPROF) {
      time_out(helper, job->seconds);
   } else if (has_spoken && (!answered || reply.died)) {
      take_death(pool, helper, answered ? &reply : NULL);
   } else if (*helper->progress->step &&
              peak_megabytes(helper->progress->runner) > limits->megabytes) {
      break_limit(helper, "memory/limit",
                  text_of(job, "the case took more than %ju MB", limits->megabytes));
   } else if (answered) {
      job->verdict = reply.verdict;
      job->output = take_output(job, helper);
   } else if (is_out_of_time(pool, helper)) {
      time_out(helper, limits->seconds);
   } else if (stop_overdue()) {
      end_worker(helper);
      job->abandoned = true;
      job->output = "";
   } else {
      return;
   }
   if (job->verdict.result == GN_PASSED) {
      gn_free(job->input.input.bytes);
      job->input = (source){0};
   }
   helper->trial = NULL;
}

/* Waits a moment for the busy workers, and hands on the trials whose turn has come. */
static void advance(worker_pool *pool)
{
   uint32_t count = pool->limits.jobs;
   for (uint32_t i = 0; i < count; i++)
      pool->polls[i] =
         (struct pollfd){pool->workers[i].trial ? pool->workers[i].socket : -1, POLLIN, 0};
   poll(pool->polls, count, POLL_MILLISECONDS);
   for (uint32_t i = 0; i < count; i++) {
      if (pool->workers[i].trial)
         attend(pool, &pool->workers[i], pool->polls[i].revents != 0);
   }

   for (queued *done; (done = pool->first) && done->trial.output; gn_free(done)) {
      if (!(pool->first = done->next))
         pool->end = &pool->first;
      done->handle(&done->trial, done->data);
   }
}

static worker *idle_worker(worker_pool *pool)
{
   for (;; advance(pool)) {
      for (uint32_t i = 0; i < pool->limits.jobs; i++) {
         if (!pool->workers[i].trial)
            return &pool->workers[i];
      }
   }
}

static void start_trial(worker_pool *pool, trial *job, const source *input, errand task)
{
   worker_request request = request_for(input, job->target);
   request.errand = task;

   worker *helper = idle_worker(pool);
   if (!helper->pid)
      start_worker(pool, helper);
   *helper->progress = (worker_progress){.runner = helper->progress->runner};
   send_all(helper->socket, &request, sizeof(request));
   send_all(helper->socket, input->input.bytes, input->input.size);
   helper->trial = job;
   helper->started = now();
}

void submit_trial(worker_pool *pool, const source *input, const char *name, const char *target,
                  trial_handler *handle, void *data)
{
   queued *entry = gn_new(pool, queued);
   *entry = (queued){.handle = handle, .data = data};
   entry->trial.name = text_of(entry, "%s", name);
   entry->trial.path = text_of(entry, "%s", input->path);
   entry->trial.target = target;
   entry->trial.input = copy_source(entry, input);
   start_trial(pool, &entry->trial, input, (errand){0});
   *pool->end = entry;
   pool->end = &entry->next;
}

void drain_pool(worker_pool *pool)
{
   while (pool->first)
      advance(pool);
}

trial *run_errand(void *owner, worker_pool *pool, const source *input, const char *target,
                  errand task)
{
   trial *job = gn_new(owner, trial);
   job->target = target;
   start_trial(pool, job, input, task);
   while (!job->output)
      advance(pool);
   return job;
}

trial *run_trial(void *owner, worker_pool *pool, const source *input, const char *target)
{
   return run_errand(owner, pool, input, target, (errand){0});
}
