#include "cli/campaign/prune.h"

#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/workers/crash.h"
#include "fuzz/engines/protocol.h"

enum {
   SMALL_CORPUS = 500
};

static void add_link(void *owner, const char *folder, const char *name, const char *path)
{
   char real[PATH_MAX];
   if (!realpath(path, real) || symlink(real, text_of(owner, "%s/%s", folder, name)) != 0)
      die_of_errno("link to", path);
}

/* Has libFuzzer fill `folder`/kept. It puts its arguments through a shell, unquoted, so it is given
 * links with plain names. */
static pid_t start_merge(void *owner, const triage *desk, const char *target, const char *folder)
{
   add_link(owner, folder, "fuzz",
            built_program(owner, text_of(owner, "libfuzzer/fuzz/engines/fuzz-%s", target)));
   add_link(owner, folder, "corpus", corpus_folder(owner, desk->state, target));
   add_link(owner, folder, "held", held_folder(owner, desk->state, target));
   const char *arguments[] = {
      "env",
      text_of(owner, "--chdir=%s", folder),
      "./fuzz",
      "-merge=1",
      "-merge_control_file=control",
      "-artifact_prefix=held/",
      text_of(owner, "-max_len=%d", GN_MAX_INPUT_SIZE),
      text_of(owner, "-timeout=%.0f", ceil(desk->limits.seconds)),
      text_of(owner, "-rss_limit_mb=%ju", desk->limits.megabytes),
      "kept",
      "corpus",
   };
   launch child = {.log = create_file(text_of(owner, "%s/log", folder)), .parting_signal = SIGKILL};
   add_strings(owner, &child.arguments, arguments, GN_COUNT_OF(arguments));
   set_sanitizer_options(owner, &child, false, "");
   pid_t pid = start_process(owner, &child);
   close(child.log);
   return pid;
}

static bool succeeds_by(pid_t child, double until)
{
   int status = 0;
   for (; waitpid(child, &status, WNOHANG) == 0; pause_for(0.01)) {
      if (now() > until || stop_requested())
         kill(-child, SIGKILL);
   }
   return status == 0;
}

/* Adds before it removes, so that nothing is lost however this process ends. */
static void keep_only(void *owner, const char *corpus, const char *kept)
{
   strings before = list_folder(owner, corpus), after = list_folder(owner, kept);
   gn_foreach(path, &after) {
      contents input = read_file(owner, *path);
      write_file(owner, text_of(owner, "%s/%s", corpus, basename(*path)), input.bytes, input.size);
   }
   gn_foreach(path, &before) {
      if (!exists(text_of(owner, "%s/%s", kept, basename(*path))))
         remove_file(*path);
   }
}

static void prune(void *owner, triage *desk, const char *target, double until)
{
   char *corpus = corpus_folder(owner, desk->state, target);
   char *record = text_of(owner, "%s/%s.pruned", desk->state->path, target);
   uint64_t last = exists(record) ? strtoull(read_file(owner, record).bytes, NULL, 10) : 0;
   if (list_folder(owner, corpus).count <= GN_MAX(2 * last, SMALL_CORPUS) || now() > until)
      return;

   char *folder = work_folder(owner, desk->state, text_of(owner, "prune-%s", target));
   char *kept = text_of(owner, "%s/kept", folder);
   make_folder(owner, kept);
   uint32_t count = succeeds_by(start_merge(owner, desk, target, folder), until)
                       ? list_folder(owner, kept).count
                       : 0;
   if (count == 0) {
      note("the pruning of %s did not finish; give it more --time, or see %s/log", corpus, folder);
      return;
   }
   keep_only(owner, corpus, kept);
   char *line = text_of(owner, "%u\n", count);
   write_file(owner, record, line, strlen(line));
   remove_folder(folder);
}

void prune_corpus(triage *desk, const char *target, double until)
{
   gn_context *scratch = gn_context_create(desk);
   prune(scratch, desk, target, until);
   gn_free(scratch);
}
