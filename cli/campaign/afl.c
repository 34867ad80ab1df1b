#include <math.h>
#include <signal.h>

#include "cli/campaign/engine.h"
#include "cli/campaign/state.h"
#include "cli/targets.h"
#include "cli/workers/crash.h"
#include "fuzz/engines/protocol.h"

enum {
   FEWEST_SEEDS = 32,
   SEEDS_PER_SECOND = 50,
   RUNS_PER_SEED = 40,
};

/* afl-fuzz runs each seed four times before it mutates any. So that this takes a small part of a
 * short run, it gets a sample of a large corpus. */
static uint32_t affordable_seeds(const engine_run *run)
{
   double count = fmin(run->seconds * SEEDS_PER_SECOND,
                       run->runs ? (double)run->runs / RUNS_PER_SEED : INFINITY);
   return (uint32_t)fmax(count, FEWEST_SEEDS);
}

/* Copies, because it gives up if a seed goes while it is starting. Names are hashes, so any stretch
 * of them is a fair sample. */
static char *copy_seeds(void *owner, const engine_run *run)
{
   char *seeds = text_of(owner, "%s/seeds", run->folder);
   make_folder(owner, seeds);
   store_input(owner, seeds, SIMPLEST_INPUT);
   strings inputs = list_folder(owner, run->corpus);
   uint32_t count = GN_MIN(inputs.count, affordable_seeds(run));
   for (uint32_t i = 0; i < count && !stop_requested(); i++)
      copy_input(owner, seeds, inputs.items[(run->seed + i) % inputs.count]);
   return seeds;
}

static void set_environment(void *owner, const engine_run *run, launch *child)
{
   const char *for_cases[] = {
      text_of(owner, "AFL_CUSTOM_MUTATOR_LIBRARY=%s",
              built_program(owner, "fuzz/engines/afl-mutator.so")),
      "AFL_CUSTOM_MUTATOR_ONLY=1",
      "AFL_DISABLE_TRIM=1",
   };
   if (takes_cases(run->target))
      add_strings(owner, &child->environment, for_cases, GN_COUNT_OF(for_cases));

   const char *settings[] = {
      /* Without these it asks for settings of the machine that only root can make. */
      "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
      "AFL_SKIP_CPUFREQ=1",
      "AFL_NO_AFFINITY=1",
      /* Targets are deterministic, and the corpus has just been replayed. */
      "AFL_FAST_CAL=1",
      "AFL_FORKSRV_INIT_TMOUT=20000",
      "AFL_NO_CRASH_README=1",
      "AFL_NO_UI=1",
   };
   add_strings(owner, &child->environment, settings, GN_COUNT_OF(settings));
   /* A forked child has no thread to watch its size. What is mapped runs ahead of what is used. */
   set_sanitizer_options(owner, child, false,
                         text_of(owner,
                                 "abort_on_error=1:detect_leaks=0:malloc_context_size=0:"
                                 "mmap_limit_mb=%ju",
                                 2 * run->limits.megabytes + 256));
}

static void prepare(void *owner, const engine_run *run, const char *program, launch *child)
{
   const char *arguments[] = {
      "afl-fuzz",
      text_of(owner, "-i%s", copy_seeds(owner, run)),
      text_of(owner, "-o%s", run->folder),
      text_of(owner, "-s%u", run->seed),
      text_of(owner, "-t%.0f", fmin(ceil(run->limits.seconds), 1e6) * 1000),
      text_of(owner, "-G%d", GN_MAX_INPUT_SIZE),
   };
   add_strings(owner, &child->arguments, arguments, GN_COUNT_OF(arguments));
   if (run->runs)
      gn_push(owner, &child->arguments, text_of(owner, "-E%ju", run->runs));
   add_strings(owner, &child->arguments, (const char *[]){"--", program}, 2);
   set_environment(owner, run, child);
   /* It has children and shared memory of its own to clear away. */
   child->parting_signal = SIGTERM;
}

const engine afl_engine = {
   .name = "afl",
   .prepare = prepare,
   .failures = {"default/crashes", "default/hangs"},
   .queue = "default/queue",
};
