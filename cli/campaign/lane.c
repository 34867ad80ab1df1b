#include "cli/campaign/lane.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

enum {
   START_UP_SECONDS = 30,
   LOG_TAIL_BYTES = 1500,
};

static char *lane_path(void *owner, const lane *track, const char *name)
{
   return text_of(owner, "%s/%s", track->folder, name);
}

static gn_counts *map_counts(const char *path)
{
   static const char zeros[sizeof(gn_counts)];
   int descriptor = create_file(path);
   gn_counts *counts = mmap(NULL, sizeof(gn_counts), PROT_READ, MAP_SHARED, descriptor, 0);
   if (counts == MAP_FAILED || write(descriptor, zeros, sizeof(zeros)) != sizeof(zeros))
      die_of_errno("write", path);
   close(descriptor);
   return counts;
}

lane create_lane(void *owner, const triage *desk, const engine *fuzzer, const char *target,
                 uint32_t number)
{
   lane track = {
      .engine = fuzzer,
      .target = target,
      .program = sanitized_program(owner, &desk->limits, fuzzer->name,
                                   text_of(owner, "fuzz/engines/fuzz-%s", target)),
      .folder =
         work_folder(owner, desk->state, text_of(owner, "%u-%s-%s", number, fuzzer->name, target)),
   };
   track.counts = map_counts(lane_path(owner, &track, "counts"));
   return track;
}

bool has_runs_left(const lane *track)
{
   return track->runs == 0 || track->counts->executions < track->runs;
}

void start_engine(lane *track, triage *desk)
{
   gn_context *scratch = gn_context_create(desk);
   track->executions_seen = track->executions_at_start = track->counts->executions;
   engine_run run = {
      .target = track->target,
      .corpus = corpus_folder(scratch, desk->state, track->target),
      .folder = lane_path(scratch, track, "run"),
      .seconds = track->turn_end - now(),
      .runs = track->runs ? track->runs - track->executions_seen : 0,
      .seed = (uint32_t)(XXH64(&track->starts, sizeof(track->starts), track->seed) % INT32_MAX) + 1,
      .limits = desk->limits,
   };
   remove_folder(run.folder);
   make_folder(scratch, run.folder);

   launch child = {.log = create_file(lane_path(scratch, track, "log"))};
   gn_push(scratch, &child.environment,
           text_of(scratch, GN_COUNTS_VARIABLE "=%s", lane_path(scratch, track, "counts")));
   track->engine->prepare(scratch, &run, track->program, &child);
   track->pid = start_process(scratch, &child);
   track->starts++;
   track->last_progress = now();
   track->progressing = false;
   close(child.log);
   gn_free(scratch);
}

static strings list_run_folder(void *owner, const lane *track, const char *name)
{
   char *folder = text_of(owner, "%s/run/%s", track->folder, name);
   return is_folder(folder) ? list_folder(owner, folder) : (strings){0};
}

static bool is_empty_file(const char *path)
{
   struct stat status;
   return stat(path, &status) == 0 && status.st_size == 0;
}

/* Returns how many there were. A running engine may not have filled an empty file yet. */
static uint32_t collect_failures(gn_context *scratch, const lane *track, triage *desk)
{
   uint32_t count = 0;
   for (const char *const *folder = track->engine->failures; *folder; folder++) {
      strings paths = list_run_folder(scratch, track, *folder);
      gn_foreach(path, &paths) {
         if (track->pid && is_empty_file(*path))
            continue;
         examine_failure(desk, track->target, track->engine->name, *path,
                         lane_path(scratch, track, "log"));
         count++;
      }
   }
   return count;
}

/* For an engine that has ended. Returns the number of failures. */
static uint32_t collect_all(gn_context *scratch, const lane *track, triage *desk)
{
   if (track->engine->queue) {
      char *corpus = corpus_folder(scratch, desk->state, track->target);
      strings paths = list_run_folder(scratch, track, track->engine->queue);
      gn_foreach(path, &paths) {
         /* The others came from the corpus. */
         if (!strstr(basename(*path), ",orig:"))
            copy_input(scratch, corpus, *path);
      }
   }
   return collect_failures(scratch, track, desk);
}

static bool complain(gn_context *scratch, const lane *track, const char *what)
{
   char *path = lane_path(scratch, track, "log");
   contents log = read_file(scratch, path);
   note("%s on %s %s. The end of %s:\n%s", track->engine->name, track->target, what, path,
        log.bytes + log.size - GN_MIN(log.size, LOG_TAIL_BYTES));
   return false;
}

static bool judge_ending(gn_context *scratch, lane *track, triage *desk, int status)
{
   track->pid = 0;
   bool explained = collect_all(scratch, track, desk) > 0 && track->engine->ends_on_failure;
   if (track->counts->executions == track->executions_at_start)
      return complain(
         scratch, track,
         text_of(scratch, "executed nothing and %s", describe_ending(scratch, status)));
   /* An engine's own count of its runs may be a little ahead of the target's. */
   if (status == 0 && track->runs)
      track->runs = GN_MIN(track->runs, track->counts->executions);
   return explained || (status == 0 && track->runs) ||
          complain(scratch, track, describe_ending(scratch, status));
}

static bool judge_progress(gn_context *scratch, lane *track, triage *desk)
{
   uint64_t executions = track->counts->executions;
   track->progressing = executions > track->executions_seen;
   track->executions_seen = executions;
   if (track->progressing)
      track->last_progress = now();
   double idle = now() - track->last_progress;
   if (idle > 2 * desk->limits.seconds + START_UP_SECONDS)
      return complain(scratch, track, text_of(scratch, "executed nothing for %.0f s", idle));
   if (!track->engine->ends_on_failure)
      collect_failures(scratch, track, desk);
   return true;
}

bool watch_engine(lane *track, triage *desk)
{
   gn_context *scratch = gn_context_create(desk);
   int status;
   bool healthy = waitpid(track->pid, &status, WNOHANG) == track->pid
                     ? judge_ending(scratch, track, desk, status)
                     : judge_progress(scratch, track, desk);
   gn_free(scratch);
   return healthy;
}

void halt_engine(lane *track)
{
   if (track->pid)
      end_process(track->pid, SIGTERM);
   track->pid = 0;
}

void collect_results(const lane *track, triage *desk)
{
   gn_context *scratch = gn_context_create(desk);
   collect_all(scratch, track, desk);
   gn_free(scratch);
}
