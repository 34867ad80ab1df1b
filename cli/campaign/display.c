#include "cli/campaign/display.h"

#include <math.h>

#include "cli/system/output.h"

static const double LIVE_SECONDS = 0.5, PLAIN_SECONDS = 10;

typedef struct {
   uint64_t executions, rejected, corpus;
   uint64_t cases, irreducible, blocks, instructions, out_of_fuel, no_verdict;
   double seconds;
} totals;

static totals add_up(campaign *job)
{
   totals sum = {.seconds = now() - job->started};
   gn_foreach(track, &job->lanes) {
      sum.executions += track->counts->executions;
      sum.rejected += track->counts->rejected;
      sum.cases += track->counts->cases;
      sum.irreducible += track->counts->irreducible;
      sum.blocks += track->counts->blocks;
      sum.instructions += track->counts->instructions;
      sum.out_of_fuel += track->counts->out_of_fuel;
      sum.no_verdict += track->counts->no_verdict;
   }
   gn_context *scratch = gn_context_create(job);
   gn_foreach(target, &job->plan->targets)
      sum.corpus += list_folder(scratch, corpus_folder(scratch, job->desk->state, *target)).count;
   gn_free(scratch);
   return sum;
}

static double per_case(const totals *sum, uint64_t count)
{
   return sum->cases ? (double)count / (double)sum->cases : 0;
}

void announce_plan(const campaign_plan *plan)
{
   note("fuzzing with %u job%s and seed %ju; the state is in %s%s", plan->limits.jobs,
        plural(plan->limits.jobs), plan->seed, plan->state,
        plan->seconds || plan->runs ? "" : "; Ctrl-C ends it");
}

void announce_finding(const filed_finding *filed, void *data)
{
   const campaign *job = data;
   const gn_finding *finding = &filed->finding;
   clear_live_line();
   if (job->plan->json)
      print_json(json_pack("{ss ss ss so ss ss sb sb so so}", "signature", finding->signature,
                           "kind", finding->kind, "step", finding->step, "message",
                           json_text(finding->message), "target", filed->target, "found_by",
                           filed->finder, "known", filed->known, "confirmed", filed->confirmed,
                           "file", json_text(filed->file), "replay", json_text(filed->command)));
   else
      printf("%s %s (%s on %s)\n  %s\n  %s\n", filed->known ? "KNOWN" : "FINDING",
             finding->signature, filed->finder, filed->target, finding->message, filed->command);
   fflush(stdout);
   check_stdout();
}

void show_status(campaign *job)
{
   bool live = has_live_line();
   if (now() < fmax(job->next_status, live ? 0 : job->started + PLAIN_SECONDS))
      return;
   job->next_status = now() + (live ? LIVE_SECONDS : PLAIN_SECONDS);
   totals sum = add_up(job);
   char *line = text_of(
      job, "%.0f s, %ju executions (%.0f/s), corpus %ju, %.0f%% irreducible, %u finding%s",
      sum.seconds, sum.executions, (double)sum.executions / sum.seconds, sum.corpus,
      100 * per_case(&sum, sum.irreducible), job->desk->new_count, plural(job->desk->new_count));
   if (live)
      show_live_line(line);
   else
      note("%s", line);
   gn_free(line);
}

static void print_json_summary(const campaign *job, const totals *sum)
{
   const triage *desk = job->desk;
   json_t *lanes = json_array();
   gn_foreach(track, &job->lanes)
      json_array_append_new(lanes, json_pack("{ss ss sI}", "engine", track->engine->name, "target",
                                             track->target, "executions",
                                             (json_int_t)track->counts->executions));
   print_json(json_pack(
      "{sI sf si sI sf sf sf sI sI sI si si so}", "executions", (json_int_t)sum->executions,
      "seconds", sum->seconds, "findings", desk->new_count, "corpus", (json_int_t)sum->corpus,
      "mean_instructions", per_case(sum, sum->instructions), "mean_blocks",
      per_case(sum, sum->blocks), "irreducible", per_case(sum, sum->irreducible), "rejected",
      (json_int_t)sum->rejected, "out_of_fuel", (json_int_t)sum->out_of_fuel, "no_verdict",
      (json_int_t)sum->no_verdict, "known", desk->findings.count - desk->new_count, "unexamined",
      desk->unexamined, "lanes", lanes));
}

static void print_text_summary(const campaign *job, const totals *sum)
{
   const triage *desk = job->desk;
   printf("%ju executions in %.1f s (%.0f a second)\n", sum->executions, sum->seconds,
          (double)sum->executions / sum->seconds);
   gn_foreach(track, &job->lanes)
      printf("  %-12s %-10s %10ju\n", track->target, track->engine->name,
             track->counts->executions);
   printf("cases:    %.1f%% irreducible; on average %.1f instructions in %.1f blocks\n",
          100 * per_case(sum, sum->irreducible), per_case(sum, sum->instructions),
          per_case(sum, sum->blocks));
   printf(
      "verdicts: %ju rejected, %ju with no execution to compare, %ju out of fuel on some input\n",
      sum->rejected, sum->no_verdict, sum->out_of_fuel);
   printf("corpus:   %ju inputs in %s/corpus\n", sum->corpus, desk->state->path);
   printf("findings: %u new, %u known\n", desk->new_count, desk->findings.count - desk->new_count);
   gn_foreach(filed, &desk->findings)
      printf("  %s (%ju hit%s%s)\n", filed->file, filed->hits, plural(filed->hits),
             filed->known ? ", known" : "");
}

uint64_t print_summary(campaign *job)
{
   totals sum = add_up(job);
   uint32_t left = job->desk->unexamined;
   clear_live_line();
   if (left)
      note("stopped with %u failing input%s not yet examined, which the next run will do", left,
           plural(left));
   (job->plan->json ? print_json_summary : print_text_summary)(job, &sum);
   return sum.executions;
}
