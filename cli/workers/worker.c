/* The sanitized program that runs cases for gnarl, one request after another. */
#include <sanitizer/lsan_interface.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "cli/targets.h"
#include "cli/workers/forks.h"
#include "cli/workers/inquest.h"
#include "cli/workers/protocol.h"
#include "ir/memory/heap.h"

/* Both compilers' runtimes have it, but only clang ships its header. */
size_t __sanitizer_get_current_allocated_bytes(void);

/* MemorySanitizer has no leak checker. */
#pragma weak __lsan_do_recoverable_leak_check

typedef struct {
   worker_request request;
   const char *input;
   worker_progress *progress;
   gn_verdict verdict;
} job;

static void record_step(const char *step, gn_shader *shader, void *data)
{
   (void)shader;
   worker_progress *progress = data;
   progress->step_count++;
   strncpy(progress->step, step, sizeof(progress->step) - 1);
}

static void do_job(gn_context *scratch, void *data)
{
   job *work = data;
   const worker_request *request = &work->request;
   if (!takes_cases(request->target)) {
      gn_raw_input input = {.bytes = (const uint8_t *)work->input, .size = request->size};
      work->verdict = gn_run_bytes(scratch, gn_target_named(request->target), &input);
      return;
   }

   gn_loader loader = {.bytes = work->input, .size = request->size, .format = request->format};
   gn_loaded loaded;
   if (!gn_load_next(scratch, &loader, &loaded))
      gn_fail(scratch, GN_BAD_INPUT, "the input holds no case");

   gn_run_options options = {
      .target = gn_target_named(request->target), .on_step = record_step, .data = work->progress};
   if (request->errand.explained_step)
      hold_inquest(scratch, loaded.fuzz_case, options.target, &request->errand);
   else
      work->verdict = gn_run_case(scratch, loaded.fuzz_case, &options);

   /* Nobody chose a module's inputs, so nobody would expect this. */
   if (loader.format == GN_FORMAT_SPIRV && work->verdict.result == GN_PASSED &&
       work->verdict.finished == 0 && work->verdict.stores == 0)
      gn_fail(scratch, GN_OVER_LIMIT,
              "nothing was compared: on each default input the shader %s; add an 'input' to what "
              "'gnarl opt' prints",
              work->verdict.out_of_fuel ? "runs out of fuel before it stores, or gives no verdict"
                                        : "leaves a buffer or an array, or diverges at a barrier");
}

static size_t bytes_outside(const gn_context *heap)
{
   return __sanitizer_get_current_allocated_bytes() - gn_heap_reserved_bytes(heap);
}

/* The heap serves case after case, since new pages would cost as much as all the oracles. */
static void serve(gn_context *heap, job *work)
{
   size_t allocated = bytes_outside(heap);
   gn_error error;
   if (!gn_try(heap, do_job, work, &error)) {
      bool broken = error.failure == GN_BROKEN_RULE;
      work->verdict.result = broken ? GN_FOUND : GN_REFUSED;
      work->verdict.finding =
         gn_make_finding(LOADING_STEP, broken ? error.rule : "limit/input", error.message);
   }
   gn_heap_reset(heap);
   if (bytes_outside(heap) > allocated && __lsan_do_recoverable_leak_check &&
       __lsan_do_recoverable_leak_check())
      _exit(EXIT_FAILURE);
}

/* 0 lifts the limit. */
static void limit_processor_time(double seconds)
{
   long microseconds = (long)(seconds * 1e6);
   struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
   setitimer(ITIMER_PROF, &timer, NULL);
}

static void serve_requests(void *data)
{
   worker_progress *progress = data;
   progress->runner = getpid();
   gn_context *heap = gn_heap_create(GN_HEAP_CHECKED);
   for (worker_request request; receive_all(WORKER_SOCKET, &request, sizeof(request));) {
      char *input = malloc(request.size);
      if (!receive_all(WORKER_SOCKET, input, request.size))
         _exit(EXIT_FAILURE);
      job work = {.request = request, .input = input, .progress = progress};
      strcpy(progress->step, LOADING_STEP);
      limit_processor_time(request.errand.processor_seconds);
      serve(heap, &work);
      limit_processor_time(0);
      free(input);
      send_all(WORKER_SOCKET, &(worker_reply){.verdict = work.verdict}, sizeof(worker_reply));
   }
}

static bool request_comes(void)
{
   char first;
   return recv(WORKER_SOCKET, &first, 1, MSG_PEEK) > 0;
}

/* The forks that follow share it, and need not wait for one of their own to read the program. */
static void start_symbolizer(void)
{
   char name[64];
   __sanitizer_symbolize_pc(__builtin_return_address(0), "%f", name, sizeof(name));
}

/* For a debugger: in this process. The file holds a request and its input. */
static int serve_file(const char *path)
{
   FILE *in = fopen(path, "rb");
   job work = {.progress = &(worker_progress){0}};
   char *input = NULL;
   bool whole = in && fread(&work.request, sizeof(work.request), 1, in) == 1 &&
                (input = malloc(work.request.size)) &&
                fread(input, 1, work.request.size, in) == work.request.size;
   if (whole) {
      work.input = input;
      gn_context *heap = gn_heap_create(GN_HEAP_CHECKED);
      serve(heap, &work);
      gn_heap_destroy(heap);
      puts(work.verdict.result == GN_PASSED ? "The case passed." : work.verdict.finding.message);
   } else {
      fprintf(stderr, "%s holds no request of 'gnarl replay --gdb'\n", path);
   }
   free(input);
   if (in)
      fclose(in);
   return whole && work.verdict.result == GN_PASSED ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
   if (argc == 2)
      return serve_file(argv[1]);
   worker_progress *progress =
      mmap(NULL, sizeof(*progress), PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_PROGRESS, 0);
   if (progress == MAP_FAILED) {
      fputs("This program works for 'gnarl replay' and 'gnarl fuzz', which start it.\n", stderr);
      return EXIT_FAILURE;
   }

   /* Or else the first output would allocate, and look like a leak. */
   setbuf(stdout, NULL);
   signal(SIGTERM, SIG_IGN);
   for (bool has_crashed = false; request_comes(); has_crashed = true) {
      if (has_crashed)
         start_symbolizer();
      worker_reply reply = {.died = true, .wait_status = run_in_fork(serve_requests, progress)};
      send_all(WORKER_SOCKET, &reply, sizeof(reply));
   }
   /* The forks have looked for leaks. */
   _exit(EXIT_SUCCESS);
}
