#include <math.h>
#include <signal.h>

#include "cli/campaign/engine.h"
#include "cli/system/layout.h"
#include "cli/targets.h"
#include "cli/workers/crash.h"
#include "fuzz/engines/protocol.h"

enum {
   LEAST_MILLISECONDS = 5 /* that it takes as a time limit */
};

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
      /* Targets are deterministic. */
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
      text_of(owner, "-i%s", SEEDS_FOLDER),
      "-ooutput",
      text_of(owner, "-s%u", run->seed),
      text_of(owner, "-t%.0f", ceil(fmin(run->limits.seconds, 1e6) * 1000) + LEAST_MILLISECONDS),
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
   .build = "afl",
   .weight = 1,
   .runs_per_seed = 4,
   .prepare = prepare,
   .queue = "output/default/queue",
   .failures = {"output/default/crashes", "output/default/hangs"},
   .edges_file = "output/default/fuzzer_stats",
   .edges_label = "edges_found       : ",
};
