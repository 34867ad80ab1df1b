#include "cli/campaign/campaign.h"

#include <math.h>

#include "cli/campaign/display.h"
#include "cli/campaign/prune.h"
#include "cli/system/layout.h"

static const double TICK_SECONDS = 0.05, LONGEST_TURN_SECONDS = 300, OPEN_ENDED_TURN_SECONDS = 60;

/* The part of the time that pruning and replaying the corpora may take. */
static const double PREPARING_SHARE = 0.4;

static bool has_found_enough(const campaign *job)
{
   return job->plan->findings && job->desk->new_count >= job->plan->findings;
}

/* Every engine gets a lane on every target that can be fuzzed, and more while cores are left. */
static void create_lanes(campaign *job, double ready_by)
{
   const campaign_plan *plan = job->plan;
   GN_VECTOR(const char *) targets = {0};
   gn_foreach(target, &plan->targets) {
      show_live_line(text_of(job, "pruning the corpus of %s", *target));
      prune_corpus(job->desk, *target, ready_by);
   }
   gn_foreach(target, &plan->targets) {
      show_live_line(text_of(job, "replaying the corpus of %s", *target));
      ptrdiff_t left = plan->targets.items + plan->targets.count - target;
      char *seeds = seed_folder(job, *target);
      if (!is_folder(seeds))
         note("there are no seeds in %s", seeds);
      if (screen_corpus(job->desk, *target, seeds, now() + (ready_by - now()) / (double)left))
         gn_push(job, &targets, *target);
      else
         note("%s fails on the simplest input, so it cannot be fuzzed", *target);
      if (stop_requested() || has_found_enough(job))
         return;
   }

   uint32_t pairs = targets.count * plan->engines.count;
   uint64_t count = pairs ? GN_MAX(pairs, plan->limits.jobs) : 0;
   count = plan->runs ? GN_MIN(count, plan->runs) : count;
   for (uint32_t i = 0; i < count; i++) {
      lane track = create_lane(job, job->desk, plan->engines.items[i % plan->engines.count],
                               targets.items[i / plan->engines.count % targets.count], i);
      track.runs = plan->runs / count + (i < plan->runs % count);
      track.seed = plan->seed + ((uint64_t)i << 48);
      gn_push(job, &job->lanes, track);
   }
}

/* What is left of the time is shared among the lanes that have yet to have this turn. */
static double turn_end(const campaign *job, const lane *next, double deadline)
{
   uint32_t waiting = 0;
   gn_foreach(track, &job->lanes)
      waiting += track->turns == next->turns;
   double rounds = ceil((double)waiting / job->plan->limits.jobs);
   return now() + (isinf(deadline) ? OPEN_ENDED_TURN_SECONDS
                                   : fmin((deadline - now()) / rounds, LONGEST_TURN_SECONDS));
}

/* The waiting lane that has had the fewest turns, or NULL. */
static lane *next_lane(const campaign *job)
{
   lane *next = NULL;
   gn_foreach(track, &job->lanes) {
      if (!track->turn_end && has_runs_left(track) && (!next || track->turns < next->turns))
         next = track;
   }
   return next;
}

/* Returns the number of lanes whose turn it is. */
static uint32_t hand_out_turns(campaign *job, double deadline)
{
   uint32_t active = 0;
   gn_foreach(track, &job->lanes)
      active += track->turn_end != 0;
   for (lane *next; active < job->plan->limits.jobs && (next = next_lane(job)); active++) {
      /* However short the time, something is fuzzed. */
      if (now() >= deadline && job->lanes.items[0].turns > 0)
         break;
      next->turn_end = turn_end(job, next, deadline);
      next->turns++;
      start_engine(next, job->desk);
   }
   return active;
}

/* Returns false if the engine is broken. */
static bool tend_lane(campaign *job, lane *track)
{
   if (!watch_engine(track, job->desk))
      return false;
   bool over = now() >= track->turn_end;
   /* An engine that is not executing may be starting, or on its way to a time-out. */
   if (track->pid && over && track->progressing) {
      halt_engine(track);
      collect_results(track, job->desk);
   }
   if (!track->pid && (over || !has_runs_left(track) || has_found_enough(job)))
      track->turn_end = 0;
   else if (!track->pid)
      start_engine(track, job->desk);
   return true;
}

static bool run_lanes(campaign *job, double deadline)
{
   while (!stop_requested() && !has_found_enough(job) && hand_out_turns(job, deadline) > 0) {
      show_status(job);
      pause_for(TICK_SECONDS);
      gn_foreach(track, &job->lanes) {
         if (track->turn_end && !stop_requested() && !tend_lane(job, track))
            return false;
      }
   }
   return true;
}

int run_campaign(void *owner, const campaign_plan *plan)
{
   campaign *job = gn_new(owner, campaign);
   *job = (campaign){.plan = plan, .started = now()};
   double seconds = plan->seconds ? plan->seconds : INFINITY;
   catch_stop_signals();
   /* A case that hangs at the end must not pass for a clean run, so an engine has time to see it.
    */
   request_stop_at(job->started + seconds + 2 * plan->limits.seconds);
   triage settings = {
      .state = open_state(job, plan->state),
      .limits = plan->limits,
      .known = plan->known,
      .announce = announce_finding,
      .data = job,
   };
   job->desk = start_triage(job, &settings);
   announce_plan(plan);
   create_lanes(job, job->started + seconds * PREPARING_SHARE);
   bool healthy = run_lanes(job, job->started + seconds);

   gn_foreach(track, &job->lanes)
      halt_engine(track);
   gn_foreach(track, &job->lanes)
      collect_results(track, job->desk);
   end_triage(job->desk);

   bool found = job->desk->new_count > 0 || job->desk->unexamined > 0;
   if (print_summary(job) == 0 && healthy && !found)
      die("nothing was fuzzed");
   return !healthy ? STATUS_TROUBLE : found ? STATUS_FINDINGS : STATUS_CLEAN;
}
