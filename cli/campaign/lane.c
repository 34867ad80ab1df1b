#include "cli/campaign/lane.h"

#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "cli/campaign/corpus.h"
#include "cli/campaign/harvest.h"

enum {
   START_UP_SECONDS = 30,
   LOG_TAIL_BYTES = 1500,
   FEWEST_SEEDS = 32,
   /* The runs that an engine may spend on its seeds: for each second of its turn, which is a small
    * part of what it can do; and of its own runs, one in so many. */
   SEED_RUNS_PER_SECOND = 200,
   RUNS_PER_SEED_RUN = 5,
};

static gn_counts *map_counts(const char *path)
{
   static const char zeros[sizeof(gn_counts)];
   int descriptor = create_file(path);
   for (size_t done = 0; done < sizeof(zeros);) {
      ssize_t written = write(descriptor, zeros, sizeof(zeros) - done);
      if (written < 0)
         die_of_errno("write", path);
      done += (size_t)written;
   }
   gn_counts *counts = mmap(NULL, sizeof(gn_counts), PROT_READ, MAP_SHARED, descriptor, 0);
   if (counts == MAP_FAILED)
      die_of_errno("read", path);
   close(descriptor);
   return counts;
}

lane create_lane(void *owner, const triage *desk, const engine *fuzzer, const char *target,
                 uint32_t number)
{
   lane track = {
      .engine = fuzzer,
      .target = target,
      .program = sanitized_program(owner, &desk->limits, fuzzer->build,
                                   text_of(owner, "fuzz/engines/fuzz-%s", target)),
      .folder =
         work_folder(owner, desk->state, text_of(owner, "%u-%s-%s", number, fuzzer->name, target)),
      .sightings = gn_array(owner, sighting_record, GN_MAX_SIGHTINGS),
   };
   track.run = (engine_run){.target = target, .folder = text_of(owner, "%s/run", track.folder)};
   track.counts = map_counts(text_of(owner, "%s/counts", track.folder));
   return track;
}

bool is_fuzzing_lane(const lane *track)
{
   return !track->engine->conclude;
}

bool has_runs_left(const lane *track)
{
   return track->runs == 0 || track->counts->executions < track->runs;
}

/* An engine that keeps crashing gets fewer each time, so that it does more than load them. */
static uint32_t affordable_seeds(const lane *track)
{
   double runs = fmin((track->turn_end - now()) * SEED_RUNS_PER_SECOND,
                      track->run.runs ? (double)track->run.runs / RUNS_PER_SEED_RUN : INFINITY);
   return (uint32_t)fmax(runs / track->engine->runs_per_seed / exp2(track->crashes), FEWEST_SEEDS);
}

static void prepare_run(gn_context *scratch, lane *track, const triage *desk)
{
   engine_run *run = &track->run;
   run->runs = track->runs ? track->runs - track->counts->executions : 0;
   run->seed =
      (uint32_t)(XXH64(&track->starts, sizeof(track->starts), track->seed) % INT32_MAX) + 1;
   run->limits = engine_limits(desk, track->target);
   remove_folder(run->folder);
   make_folder(scratch, text_of(scratch, "%s/" FAILURES_FOLDER, run->folder));
   run->has_whole_corpus = sample_corpus(scratch, desk->state, track->target,
                                         text_of(scratch, "%s/" SEEDS_FOLDER, run->folder),
                                         affordable_seeds(track), run->seed);
}

void start_engine(lane *track, triage *desk)
{
   gn_context *scratch = gn_context_create(desk);
   prepare_run(scratch, track, desk);
   launch child = {.folder = track->run.folder,
                   .log = create_file(text_of(scratch, "%s/" LOG_FILE, track->run.folder))};
   const char *settings[] = {GN_COUNTS_VARIABLE "=../counts",
                             GN_FAILURES_VARIABLE "=" FAILURES_FOLDER};
   add_strings(scratch, &child.environment, settings, GN_COUNT_OF(settings));
   track->engine->prepare(scratch, &track->run, track->program, &child);

   track->executions_seen = track->executions_at_start = track->counts->executions;
   /* A file's time may lag behind the clock. */
   track->harvested = time(NULL) - 1;
   track->pid = start_process(scratch, &child);
   track->starts++;
   track->last_progress = now();
   track->progressing = false;
   close(child.log);
   gn_free(scratch);
}

static bool complain(gn_context *scratch, const lane *track, const char *what)
{
   char *path = text_of(scratch, "%s/" LOG_FILE, track->run.folder);
   note("%s on %s %s. The end of %s:\n%s", track->engine->name, track->target, what, path,
        read_tail(scratch, path, LOG_TAIL_BYTES));
   return false;
}

/* For an engine that has ended. Returns whether a failure is what ended it. */
static bool wind_up(gn_context *scratch, lane *track, triage *desk)
{
   track->pid = 0;
   bool crashed = harvest(track, desk) > 0 && track->engine->ends_on_failure;
   track->crashes += crashed;
   if (track->engine->conclude)
      track->engine->conclude(scratch, &track->run, desk->state);
   return crashed;
}

static bool judge_ending(gn_context *scratch, lane *track, triage *desk, int status)
{
   bool crashed = wind_up(scratch, track, desk);
   if (track->counts->executions == track->executions_at_start)
      return complain(
         scratch, track,
         text_of(scratch, "executed nothing and %s", describe_ending(scratch, status)));
   if (!crashed && (status != 0 || (is_fuzzing_lane(track) && !track->runs)))
      return complain(scratch, track, describe_ending(scratch, status));
   /* An engine's own count of its runs may be a little ahead of the target's. */
   if (!crashed && track->runs)
      track->runs = GN_MIN(track->runs, track->counts->executions);
   remove_folder(track->run.folder);
   return true;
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
   harvest(track, desk);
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

bool has_got_going(const lane *track, triage *desk)
{
   return !track->pid || track->counts->executions > track->executions_at_start ||
          now() - track->last_progress < START_UP_SECONDS / 2.0 ||
          complain(gn_context_create(desk), track, "has executed nothing");
}

void warn_engine(const lane *track)
{
   if (track->pid)
      kill(track->pid, SIGTERM);
}

void halt_engine(lane *track, triage *desk)
{
   if (!track->pid)
      return;
   gn_context *scratch = gn_context_create(desk);
   end_process(track->pid, SIGTERM);
   wind_up(scratch, track, desk);
   /* The next run empties it, and a stop must not wait for that. */
   if (!stop_requested())
      remove_folder(track->run.folder);
   gn_free(scratch);
}
