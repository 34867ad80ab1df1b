#include "cli/campaign/harvest.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "cli/campaign/corpus.h"

enum {
   HARVEST_SECONDS = 5,
   /* A file as old as this is whole, and libFuzzer has not soon found a smaller one. */
   SETTLED_SECONDS = 2,
   EDGES_TAIL_BYTES = 32768,
};

static char *run_path(void *owner, const lane *track, const char *name)
{
   return text_of(owner, "%s/%s", track->run.folder, name);
}

static strings list_run_folder(void *owner, const lane *track, const char *name)
{
   char *folder = run_path(owner, track, name);
   return is_folder(folder) ? list_folder(owner, folder) : (strings){0};
}

static void read_edges(void *owner, lane *track)
{
   const char *label = track->engine->edges_label;
   char *path = run_path(owner, track, track->engine->edges_file);
   const char *text = exists(path) ? read_tail(owner, path, EDGES_TAIL_BYTES) : "";
   for (; (text = strstr(text, label)); text++)
      track->edges = GN_MAX(track->edges, strtoull(text + strlen(label), NULL, 10));
}

static void collect_inputs(void *owner, lane *track, const triage *desk)
{
   time_t until = track->pid ? time(NULL) - SETTLED_SECONDS : INT32_MAX * (time_t)2;
   if (until < track->harvested + HARVEST_SECONDS)
      return;
   char *corpus = corpus_folder(owner, desk->state, track->target);
   strings paths = list_run_folder(owner, track, track->engine->queue);
   gn_foreach(path, &paths) {
      struct stat status;
      /* AFL++ names its copies of the seeds so. */
      if (!strstr(basename(*path), ",orig:") && stat(*path, &status) == 0 && status.st_size > 0 &&
          status.st_mtime >= track->harvested && status.st_mtime < until)
         copy_input(owner, corpus, *path);
   }
   track->harvested = until;
}

static suspicion suspicion_of(void *owner, const lane *track)
{
   return (suspicion){.target = track->target,
                      .finder = is_fuzzing_lane(track) ? track->engine->name : "corpus",
                      .log = run_path(owner, track, LOG_FILE),
                      .is_sure = true};
}

static void examine_sighting(void *owner, lane *track, triage *desk, const char *path)
{
   const char *number = basename(path) + strlen(GN_SIGHTING_PREFIX);
   uint64_t index = strtoull(number, NULL, 10) % GN_MAX_SIGHTINGS;
   suspicion why = suspicion_of(owner, track);
   why.seen = &track->counts->sightings[index].finding;
   track->sightings[index].filed = examine_input(desk, &why, read_file(owner, path));
   remove_file(path);
}

static bool was_sighted(const gn_counts *counts, contents input)
{
   uint64_t hash = gn_input_hash(input.bytes, input.size);
   for (uint32_t i = 0; i < GN_RECENT_CRASHES; i++) {
      if (counts->recent_crashes[i] == hash)
         return true;
   }
   return false;
}

/* Returns false if a running engine may not have filled the file yet. */
static bool examine_saved(void *owner, const lane *track, triage *desk, const char *path)
{
   contents input = read_file(owner, path);
   if (track->pid && (input.size == 0 || track->engine->ends_on_failure))
      return false;
   shun_input(owner, desk->state, track->target, input);
   suspicion why = suspicion_of(owner, track);
   /* Under a shorter time limit it may only have been slow. */
   why.is_sure = track->run.limits.seconds == desk->limits.seconds;
   if (!was_sighted(track->counts, input))
      examine_input(desk, &why, input);
   remove_file(path);
   return true;
}

static uint32_t collect_failures(void *owner, lane *track, triage *desk, const char *folder)
{
   uint32_t saved = 0;
   strings paths = list_run_folder(owner, track, folder);
   gn_foreach(path, &paths) {
      if (strncmp(basename(*path), GN_SIGHTING_PREFIX, strlen(GN_SIGHTING_PREFIX)) == 0)
         examine_sighting(owner, track, desk, *path);
      else
         saved += examine_saved(owner, track, desk, *path);
   }
   return saved;
}

static void count_repeats(const lane *track)
{
   for (uint32_t i = 0; i < GN_MAX_SIGHTINGS; i++) {
      sighting_record *record = &track->sightings[i];
      if (record->filed) {
         uint64_t repeats = track->counts->sightings[i].repeats;
         count_hits(record->filed, repeats - record->counted);
         record->counted = repeats;
      }
   }
}

uint32_t harvest(lane *track, triage *desk)
{
   gn_context *scratch = gn_context_create(desk);
   if (track->engine->queue)
      collect_inputs(scratch, track, desk);
   if (track->engine->edges_file)
      read_edges(scratch, track);
   uint32_t saved = collect_failures(scratch, track, desk, FAILURES_FOLDER);
   for (const char *const *folder = track->engine->failures; *folder; folder++)
      saved += collect_failures(scratch, track, desk, *folder);
   count_repeats(track);
   gn_free(scratch);
   return saved;
}
