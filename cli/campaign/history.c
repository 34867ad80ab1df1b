#include "cli/campaign/history.h"

#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "cli/campaign/corpus.h"
#include "cli/campaign/groups.h"

enum {
   MOST_SAMPLES = 200, /* then every other one goes, and they are taken half as often */
   MOST_RUNS = 100,
   SAVING_SECONDS = 5,
};

struct history {
   char *name;
   time_t started;
   uint64_t seed;
   json_t *samples;
   double interval, next_sample, next_save;
};

totals add_up(const rota *turns)
{
   totals sum = {.seconds = now() - turns->started};
   gn_foreach(track, &turns->lanes) {
      /* Each target has one lane that prunes. */
      if (!is_fuzzing_lane(track)) {
         sum.corpus += corpus_size(turns->desk, turns->desk->state, track->target);
         continue;
      }
      sum.executions += track->counts->executions;
      sum.rejected += track->counts->rejected;
      sum.cases += track->counts->cases;
      sum.irreducible += track->counts->irreducible;
      sum.blocks += track->counts->blocks;
      sum.instructions += track->counts->instructions;
      sum.out_of_fuel += track->counts->out_of_fuel;
      sum.no_verdict += track->counts->no_verdict;
   }
   return sum;
}

json_t *lanes_as_json(const rota *turns)
{
   json_t *lanes = json_array();
   gn_foreach(track, &turns->lanes) {
      if (is_fuzzing_lane(track))
         json_array_append_new(
            lanes, json_pack("{ss ss sI sf sI}", "engine", track->engine->name, "target",
                             track->target, "executions", (json_int_t)track->counts->executions,
                             "seconds", seconds_had(track), "edges", (json_int_t)track->edges));
   }
   return lanes;
}

history *start_history(void *owner, uint64_t seed)
{
   history *past = gn_new(owner, history);
   *past = (history){.started = time(NULL), .seed = seed, .samples = json_array(), .interval = 1};
   /* So that runs of several machines keep apart when they are merged. */
   double moment = now();
   uint32_t id = XXH32(&moment, sizeof(moment), (uint32_t)getpid());
   past->name = text_of(past, "%011jd-%08x.json", (intmax_t)past->started, id);
   return past;
}

/* The engines count edges differently, so only the first is asked. */
static json_t *edges_by_target(const rota *turns)
{
   json_t *edges = json_object();
   gn_foreach(track, &turns->lanes) {
      json_int_t most = json_integer_value(json_object_get(edges, track->target));
      if (track->engine == turns->lanes.items[0].engine && (json_int_t)track->edges > most)
         json_object_set_new(edges, track->target, json_integer((json_int_t)track->edges));
   }
   return edges;
}

static void take_sample(history *past, const rota *turns)
{
   if (json_array_size(past->samples) == MOST_SAMPLES) {
      for (size_t i = 1; i < json_array_size(past->samples); i++)
         json_array_remove(past->samples, i);
      past->interval *= 2;
   }
   totals sum = add_up(turns);
   json_array_append_new(
      past->samples,
      json_pack("{sf sI sI sI sI si so}", "seconds", sum.seconds, "executions",
                (json_int_t)sum.executions, "cases", (json_int_t)sum.cases, "instructions",
                (json_int_t)sum.instructions, "corpus", (json_int_t)sum.corpus, "findings",
                count_seen_groups(turns->desk->book, false), "edges", edges_by_target(turns)));
   past->next_sample = now() + past->interval;
}

/* `place` is that of a gn_histogram in a gn_counts. */
static json_t *histogram_as_json(const rota *turns, size_t place)
{
   json_t *buckets = json_array();
   for (uint32_t i = 0; i < GN_BUCKETS; i++) {
      uint64_t count = 0;
      gn_foreach(track, &turns->lanes) {
         const gn_histogram *histogram = (const void *)((const char *)track->counts + place);
         count += is_fuzzing_lane(track) ? (*histogram)[i] : 0;
      }
      json_array_append_new(buckets, json_integer((json_int_t)count));
   }
   return buckets;
}

static json_t *generated_as_json(const rota *turns, const totals *sum)
{
   return json_pack("{sI sI sI sI sI sI so so so so}", "cases", (json_int_t)sum->cases,
                    "irreducible", (json_int_t)sum->irreducible, "blocks", (json_int_t)sum->blocks,
                    "instructions", (json_int_t)sum->instructions, "out_of_fuel",
                    (json_int_t)sum->out_of_fuel, "no_verdict", (json_int_t)sum->no_verdict,
                    "by_blocks", histogram_as_json(turns, offsetof(gn_counts, by_blocks)),
                    "by_instructions",
                    histogram_as_json(turns, offsetof(gn_counts, by_instructions)), "by_loop_depth",
                    histogram_as_json(turns, offsetof(gn_counts, by_loop_depth)), "by_spills",
                    histogram_as_json(turns, offsetof(gn_counts, by_spills)));
}

static void save_run(history *past, const rota *turns, bool ended)
{
   gn_context *scratch = gn_context_create(past);
   const triage *desk = turns->desk;
   totals sum = add_up(turns);
   json_t *run = json_pack(
      "{sI sf sb ss ss si sb sI sI sI so so sO}", "started", (json_int_t)past->started, "seconds",
      sum.seconds, "ended", ended, "version", GNARL_VERSION, "seed",
      text_of(scratch, "%ju", past->seed), "jobs", turns->jobs, "memory_sanitizer",
      desk->limits.memory_sanitizer, "executions", (json_int_t)sum.executions, "rejected",
      (json_int_t)sum.rejected, "corpus", (json_int_t)sum.corpus, "lanes", lanes_as_json(turns),
      "generated", generated_as_json(turns, &sum), "samples", past->samples);
   char *folder = text_of(scratch, "%s/" HISTORY_FOLDER, desk->state->path);
   make_folder(scratch, folder);
   write_json(scratch, text_of(scratch, "%s/%s", folder, past->name), run);
   json_decref(run);
   trim_history(scratch, desk->state);
   gn_free(scratch);
   past->next_save = now() + SAVING_SECONDS;
}

bool keep_history(history *past, const rota *turns)
{
   if (now() >= past->next_sample)
      take_sample(past, turns);
   bool saves = now() >= past->next_save;
   if (saves)
      save_run(past, turns, false);
   return saves;
}

void end_history(history *past, const rota *turns)
{
   take_sample(past, turns);
   save_run(past, turns, true);
   json_decref(past->samples);
}

void trim_history(void *owner, const state_folder *state)
{
   strings runs = list_state(owner, state, HISTORY_FOLDER);
   for (uint32_t i = 0; i + MOST_RUNS < runs.count; i++)
      remove_file(runs.items[i]);
}
