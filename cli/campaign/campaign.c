#include "cli/campaign/campaign.h"

#include <math.h>

#include "cli/campaign/corpus.h"
#include "cli/campaign/display.h"
#include "cli/campaign/groups.h"
#include "cli/system/layout.h"

static const double TICK_SECONDS = 0.05, FIRST_ROUND_SECONDS = 30;
static const double VISITING_SHARE = 0.5; /* the most, of the time of all cores */

static bool has_found_enough(const campaign *job)
{
   return job->plan->findings && count_seen_groups(job->desk->book, false) >= job->plan->findings;
}

static void prepare_targets(campaign *job)
{
   const campaign_plan *plan = job->plan;
   strings targets = {0};
   show_live_line("replaying the findings");
   recheck_findings(job->desk, &plan->targets);
   gn_foreach(target, &plan->targets) {
      if (stop_requested() || has_found_enough(job))
         return;
      stock_corpus(job, job->desk->state, *target, seed_folder(job, *target));
      if (examine_target(job->desk, *target))
         gn_push(job, &targets, *target);
      else
         note("%s fails on the simplest input, so it cannot be fuzzed", *target);
   }
   create_lanes(job->turns, &targets, &plan->engines, plan->runs, plan->seed);
}

/* A visit takes its core from the lanes, but not so often that they starve. */
static void start_visits(const campaign *job, bool fuzzing)
{
   visits *round = job->round;
   uint32_t jobs = job->plan->limits.jobs;
   double cores = fuzzing ? jobs * VISITING_SHARE : jobs;
   while (round->running < cores && round->spent <= (now() - job->turns->started) * cores &&
          start_visit(round)) {
   }
}

/* Returns false if an engine is broken. */
static bool run_to_the_end(campaign *job)
{
   uint32_t jobs = job->plan->limits.jobs;
   while (!stop_requested()) {
      bool wanted = !has_found_enough(job);
      start_visits(job, wanted && has_fuzzing_left(job->turns));
      if (hand_out_turns(job->turns, wanted ? jobs - job->round->running : 0) == 0 &&
          job->round->running == 0 && !start_visit(job->round))
         break;
      pause_for(TICK_SECONDS);
      if (!tend_lanes(job->turns))
         return false;
      tend_visits(job->round);
      show_status(job);
      if (keep_history(job->past, job->turns))
         save_findings(job->desk);
   }
   gn_foreach(track, &job->turns->lanes) {
      if (!has_got_going(track, job->desk))
         return false;
   }
   return true;
}

static campaign *start_campaign(void *owner, const campaign_plan *plan)
{
   double started = now(), deadline = plan->seconds ? started + plan->seconds : INFINITY;
   catch_stop_signals();
   /* A case that hangs at the end must not pass for a clean run, so an engine has time to see it.
    */
   request_stop_at(deadline + 2 * plan->limits.seconds);

   campaign *job = gn_new(owner, campaign);
   job->plan = plan;
   job->desk = start_triage(job, &(triage){.state = open_state(job, plan->state),
                                           .limits = plan->limits,
                                           .known = plan->known,
                                           .deadline = deadline,
                                           .announce = announce_finding,
                                           .data = job});
   job->turns = gn_new(job, rota);
   *job->turns = (rota){.desk = job->desk,
                        .jobs = plan->limits.jobs,
                        .started = started,
                        .deadline = deadline,
                        .shortest_round = plan->runs ? INFINITY : FIRST_ROUND_SECONDS};
   job->round = gn_new(job, visits);
   *job->round = (visits){.desk = job->desk,
                          .targets = &plan->targets,
                          .reducing_seconds = (double)plan->reducing_seconds};
   job->past = start_history(job, plan->seed);
   return job;
}

int run_campaign(void *owner, const campaign_plan *plan)
{
   campaign *job = start_campaign(owner, plan);
   announce_plan(plan);
   prepare_targets(job);
   bool healthy = run_to_the_end(job);
   end_visits(job->round);
   end_all_turns(job->turns);
   end_triage(job->desk);

   bool found = count_seen_groups(job->desk->book, false) > 0 || job->desk->unexamined > 0;
   uint64_t executions = print_summary(job);
   end_history(job->past, job->turns);
   if (executions == 0 && healthy && !found)
      die("nothing was fuzzed");
   return !healthy ? STATUS_TROUBLE : found ? STATUS_FINDINGS : STATUS_CLEAN;
}
