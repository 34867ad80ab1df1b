#include <limits.h>
#include <math.h>
#include <signal.h>

#include "cli/campaign/engine.h"
#include "cli/workers/crash.h"
#include "fuzz/engines/protocol.h"

#define QUEUE_FOLDER "queue"

void prepare_libfuzzer(void *owner, const engine_run *run, const char *program, launch *child)
{
   const char *arguments[] = {
      program,
      text_of(owner, "-max_len=%d", GN_MAX_INPUT_SIZE),
      text_of(owner, "-timeout=%.0f", ceil(run->limits.seconds)),
      text_of(owner, "-rss_limit_mb=%ju", run->limits.megabytes),
      text_of(owner, "-report_slow_units=%d", INT_MAX),
      text_of(owner, "-artifact_prefix=%s/", FAILURES_FOLDER),
   };
   add_strings(owner, &child->arguments, arguments, GN_COUNT_OF(arguments));
   set_sanitizer_options(owner, child, false, "");
   child->parting_signal = SIGKILL;
}

static void prepare(void *owner, const engine_run *run, const char *program, launch *child)
{
   make_folder(owner, text_of(owner, "%s/" QUEUE_FOLDER, run->folder));
   prepare_libfuzzer(owner, run, program, child);
   const char *arguments[] = {
      text_of(owner, "-seed=%u", run->seed),
      text_of(owner, "-runs=%d", run->runs ? (int)GN_MIN(run->runs, INT_MAX) : -1),
      "-entropic=0",     /* with this many features, its bookkeeping takes a third of the time */
      "-detect_leaks=0", /* the harness counts them */
      "-reload=0",
      QUEUE_FOLDER,
      SEEDS_FOLDER,
   };
   add_strings(owner, &child->arguments, arguments, GN_COUNT_OF(arguments));
}

const engine libfuzzer_engine = {
   .name = "libfuzzer",
   .build = "libfuzzer",
   .weight = 2,
   .runs_per_seed = 1,
   .prepare = prepare,
   .ends_on_failure = true,
   .queue = QUEUE_FOLDER,
   .edges_file = LOG_FILE,
   .edges_label = " cov: ",
};
