#include "cli/campaign/rota.h"

#include <math.h>
#include <string.h>

#include "cli/campaign/corpus.h"
#include "cli/targets.h"

static const double LONGEST_ROUND_SECONDS = 600, SHORTEST_TURN_SECONDS = 0.25;
static const double PRUNING_SHARE = 0.1; /* of a round, for one corpus */
static const double HANDED_SHARE = 0.9;

enum {
   TOO_MANY_CRASHES = 3 /* in one turn */
};

/* `pipeline` has every step and oracle. Raw targets are small, and many times as fast. */
static double weight_of(const char *target)
{
   return strcmp(target, "pipeline") == 0 ? 12 : takes_cases(target) ? 3 : 1;
}

static lane *add_lane(rota *turns, const engine *fuzzer, const char *target, uint64_t seed)
{
   lane track = create_lane(turns, turns->desk, fuzzer, target, turns->lanes.count);
   track.seed = seed + ((uint64_t)turns->lanes.count << 48);
   gn_push(turns, &turns->lanes, track);
   return &gn_last(&turns->lanes);
}

void create_lanes(rota *turns, const strings *targets, const engine_list *engines, uint64_t runs,
                  uint64_t seed)
{
   double total = 0;
   gn_foreach(target, targets) {
      gn_foreach(fuzzer, engines)
         total += weight_of(*target) * (*fuzzer)->weight;
   }
   gn_foreach(target, targets) {
      gn_foreach(fuzzer, engines) {
         double share = weight_of(*target) * (*fuzzer)->weight / total;
         /* One lane can use one core. */
         uint32_t count = (uint32_t)ceil(share * turns->jobs - 1e-9);
         for (uint32_t i = 0; i < count; i++) {
            lane *track = add_lane(turns, *fuzzer, *target, seed);
            track->share = share / count;
            track->runs = (uint64_t)ceil((double)runs * track->share);
         }
      }
   }
   gn_foreach(target, targets)
      add_lane(turns, &pruning_engine, *target, seed);
}

double seconds_had(const lane *track)
{
   return track->spent + (track->turn_end ? now() - track->turn_start : 0);
}

static void begin_turn(rota *turns, lane *track, double seconds)
{
   track->turn_start = now();
   track->turn_end = now() + fmax(seconds, SHORTEST_TURN_SECONDS);
   track->last_round = turns->round_end;
   track->crashes = 0;
   start_engine(track, turns->desk);
}

static void end_turn(rota *turns, lane *track)
{
   track->spent = seconds_had(track);
   track->turn_end = 0;
   halt_engine(track, turns->desk);
}

/* With no deadline the first rounds are short, since the user may stop at any time. */
static void begin_round(rota *turns)
{
   double left = turns->deadline - now();
   double length = isinf(left) ? fmax(now() - turns->started, turns->shortest_round)
                               : left / fmax(ceil(left / LONGEST_ROUND_SECONDS), 1);
   turns->round_end = now() + fmin(length, LONGEST_ROUND_SECONDS);
}

static bool begin_pruning(rota *turns)
{
   gn_foreach(track, &turns->lanes) {
      if (is_fuzzing_lane(track) || track->turn_end || track->last_round == turns->round_end)
         continue;
      track->last_round = turns->round_end;
      if (needs_pruning(turns, turns->desk->state, track->target)) {
         begin_turn(turns, track, (turns->round_end - now()) * PRUNING_SHARE);
         return true;
      }
   }
   return false;
}

static bool is_waiting(const lane *track)
{
   return is_fuzzing_lane(track) && !track->turn_end && has_runs_left(track);
}

bool has_fuzzing_left(const rota *turns)
{
   gn_foreach(track, &turns->lanes) {
      if (is_fuzzing_lane(track) && has_runs_left(track))
         return true;
   }
   return false;
}

/* The seconds for fuzzing, on all cores, from the start to the end of this round. */
static double seconds_in_all(const rota *turns)
{
   double seconds = turns->jobs * (turns->round_end - now());
   gn_foreach(track, &turns->lanes)
      seconds += is_fuzzing_lane(track) ? seconds_had(track) : 0;
   return seconds;
}

/* The time kept back for a lane's first turn, so that it has one even if others overrun. */
static double kept_for(const rota *turns, const lane *track, double total)
{
   return fmax(2 * SHORTEST_TURN_SECONDS, track->share * total / 2) / turns->jobs;
}

static bool begin_fuzzing(rota *turns)
{
   double total = seconds_in_all(turns), most_owed = 0, room = turns->round_end - now();
   uint32_t unstarted = 0;
   lane *next = NULL;
   gn_foreach(track, &turns->lanes) {
      if (is_waiting(track) && !track->starts) {
         unstarted++;
         room -= kept_for(turns, track, total);
      }
   }
   gn_foreach(track, &turns->lanes) {
      double owed = track->share * total - track->spent;
      bool may_go = !track->starts || !unstarted || room > SHORTEST_TURN_SECONDS;
      if (is_waiting(track) && may_go && (!next || owed > most_owed)) {
         next = track;
         most_owed = owed;
      }
   }
   if (next && !next->starts)
      room += kept_for(turns, next, total);
   if (next)
      begin_turn(turns, next, fmin(most_owed, room));
   return next != NULL;
}

/* It has the least to lose by starting again. */
static lane *latest_to_start(const rota *turns)
{
   lane *latest = NULL;
   gn_foreach(track, &turns->lanes) {
      if (track->turn_end && (!latest || track->turn_start > latest->turn_start))
         latest = track;
   }
   return latest;
}

uint32_t hand_out_turns(rota *turns, uint32_t cores)
{
   uint32_t active = 0;
   bool has_fuzzed = false, has_work = has_fuzzing_left(turns);
   gn_foreach(track, &turns->lanes) {
      active += track->turn_end != 0;
      has_fuzzed |= is_fuzzing_lane(track) && track->starts;
   }
   for (; active > cores; active--)
      end_turn(turns, latest_to_start(turns));

   bool has_time = now() + SHORTEST_TURN_SECONDS < turns->deadline;
   if (now() + SHORTEST_TURN_SECONDS >= turns->round_end)
      begin_round(turns);
   /* However short the time, something is fuzzed. */
   for (; active < cores && has_work && (has_time || (!has_fuzzed && !active)); active++) {
      if (!(has_time && begin_pruning(turns)) && !begin_fuzzing(turns))
         break;
   }
   return active;
}

/* libFuzzer starts again after each crash of the target, where AFL++ only forks. So a target that
 * often crashes is better left to the latter. Returns whether there is such a lane. */
static bool hand_over(rota *turns, lane *hampered)
{
   double share = 0;
   gn_foreach(track, &turns->lanes)
      share +=
         track->target == hampered->target && !track->engine->ends_on_failure ? track->share : 0;
   if (share == 0)
      return false;
   gn_foreach(track, &turns->lanes) {
      if (track->target == hampered->target && !track->engine->ends_on_failure)
         track->share += track->share / share * hampered->share * HANDED_SHARE;
   }
   hampered->share *= 1 - HANDED_SHARE;
   return true;
}

/* It has no case in hand, and its engine is known to work. */
static bool is_only_starting(const rota *turns, const lane *starter)
{
   bool works = false;
   gn_foreach(track, &turns->lanes)
      works |= track->engine == starter->engine && track->counts->executions > 0;
   return works && starter->counts->executions == starter->executions_at_start;
}

static bool is_turn_over(rota *turns, lane *track)
{
   if (now() >= turns->deadline && is_only_starting(turns, track))
      return true;
   /* An engine that is not executing may be starting, or on its way to a time-out. */
   if (track->pid)
      return track->progressing &&
             (now() >= track->turn_end ||
              track->run.limits.seconds > engine_limits(turns->desk, track->target).seconds);
   return now() >= track->turn_end || !has_runs_left(track) || !is_fuzzing_lane(track) ||
          (track->crashes >= TOO_MANY_CRASHES && !track->runs && hand_over(turns, track));
}

bool tend_lanes(rota *turns)
{
   gn_foreach(track, &turns->lanes) {
      if (!track->turn_end || stop_requested())
         continue;
      if (!watch_engine(track, turns->desk))
         return false;
      if (is_turn_over(turns, track))
         end_turn(turns, track);
      else if (!track->pid)
         start_engine(track, turns->desk);
   }
   return true;
}

void end_all_turns(rota *turns)
{
   gn_foreach(track, &turns->lanes)
      warn_engine(track);
   gn_foreach(track, &turns->lanes)
      end_turn(turns, track);
}
