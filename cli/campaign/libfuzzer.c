#include <limits.h>
#include <math.h>
#include <signal.h>

#include "cli/campaign/engine.h"
#include "cli/workers/crash.h"
#include "fuzz/engines/protocol.h"

static void prepare(void *owner, const engine_run *run, const char *program, launch *child)
{
   make_folder(owner, text_of(owner, "%s/failures", run->folder));
   const char *arguments[] = {
      program,
      text_of(owner, "-seed=%u", run->seed),
      text_of(owner, "-runs=%d", run->runs ? (int)GN_MIN(run->runs, INT_MAX) : -1),
      text_of(owner, "-max_len=%d", GN_MAX_INPUT_SIZE),
      text_of(owner, "-timeout=%.0f", ceil(run->limits.seconds)),
      text_of(owner, "-rss_limit_mb=%ju", run->limits.megabytes),
      text_of(owner, "-report_slow_units=%d", INT_MAX),
      text_of(owner, "-artifact_prefix=%s/failures/", run->folder),
      "-entropic=0", /* with this many features, its bookkeeping takes a third of the time */
      "-verbosity=0",
      run->corpus,
   };
   add_strings(owner, &child->arguments, arguments, GN_COUNT_OF(arguments));
   set_sanitizer_options(owner, child, false, "");
   child->parting_signal = SIGKILL;
}

const engine libfuzzer_engine = {
   .name = "libfuzzer",
   .prepare = prepare,
   .failures = {"failures"},
   .ends_on_failure = true,
};
