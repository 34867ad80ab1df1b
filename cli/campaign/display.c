#include "cli/campaign/display.h"

#include <math.h>

#include "cli/campaign/groups.h"
#include "cli/system/output.h"

static const double LIVE_SECONDS = 0.5, PLAIN_SECONDS = 10;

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

json_t *finding_as_json(void *owner, const ledger *book, const filed_finding *filed)
{
   const gn_finding *finding = &filed->finding;
   return json_pack("{ss ss ss so ss ss sb sb so so}", "signature", finding->signature, "kind",
                    finding->kind, "step", finding->step, "message", json_text(finding->message),
                    "target", filed->target, "found_by", filed->finder, "known", filed->known,
                    "confirmed", filed->status != FINDING_UNCONFIRMED, "file",
                    json_text(reproducer_path(owner, book, filed)), "replay",
                    json_text(command_to_replay(owner, book, filed)));
}

void announce_finding(const filed_finding *filed, void *data)
{
   campaign *job = data;
   const ledger *book = job->desk->book;
   gn_context *scratch = gn_context_create(job);
   clear_live_line();
   if (job->plan->json)
      print_json(finding_as_json(scratch, book, filed));
   else
      printf("%s %s (%s on %s)\n  %s\n  %s\n", filed->known ? "KNOWN" : "FINDING",
             filed->finding.signature, filed->finder, filed->target, filed->finding.message,
             command_to_replay(scratch, book, filed));
   fflush(stdout);
   check_stdout();
   gn_free(scratch);
}

void show_status(campaign *job)
{
   bool live = has_live_line();
   if (now() < fmax(job->next_status, live ? 0 : job->turns->started + PLAIN_SECONDS))
      return;
   job->next_status = now() + (live ? LIVE_SECONDS : PLAIN_SECONDS);
   totals sum = add_up(job->turns);
   uint32_t found = count_seen_groups(job->desk->book, false);
   char *line =
      text_of(job, "%.0f s, %ju executions (%.0f/s), corpus %ju, %.0f%% irreducible, %u finding%s",
              sum.seconds, sum.executions, (double)sum.executions / sum.seconds, sum.corpus,
              100 * per_case(&sum, sum.irreducible), found, plural(found));
   if (live)
      show_live_line(line);
   else
      note("%s", line);
   gn_free(line);
}

/* Every signature that this run has seen. */
static json_t *signatures_as_json(const ledger *book)
{
   json_t *list = json_array();
   gn_foreach(entry, &book->findings) {
      const filed_finding *filed = *entry;
      if (!filed->recent_hits)
         continue;
      json_t *item = finding_as_json((void *)book, book, filed);
      json_object_update_new(
         item, json_pack("{ss sI sb si si}", "group", group_leader(book, filed)->finding.signature,
                         "hits", (json_int_t)filed->recent_hits, "reduced", filed->reduced,
                         "blocks", filed->blocks, "instructions", filed->instructions));
      json_array_append_new(list, item);
   }
   return list;
}

static void print_json_summary(const campaign *job, const totals *sum)
{
   const triage *desk = job->desk;
   print_json(json_pack(
      "{sI sf si sI sf sf sf sI sI sI si si si so so}", "executions", (json_int_t)sum->executions,
      "seconds", sum->seconds, "findings", count_seen_groups(desk->book, false), "corpus",
      (json_int_t)sum->corpus, "mean_instructions", per_case(sum, sum->instructions), "mean_blocks",
      per_case(sum, sum->blocks), "irreducible", per_case(sum, sum->irreducible), "rejected",
      (json_int_t)sum->rejected, "out_of_fuel", (json_int_t)sum->out_of_fuel, "no_verdict",
      (json_int_t)sum->no_verdict, "known", count_seen_groups(desk->book, true), "fixed",
      desk->fixed, "unexamined", desk->unexamined, "lanes", lanes_as_json(job->turns), "signatures",
      signatures_as_json(desk->book)));
}

static void print_member(const ledger *book, const filed_finding *filed, const char *indent)
{
   printf("%s%s (%ju hit%s", indent, reproducer_path((void *)book, book, filed), filed->recent_hits,
          plural(filed->recent_hits));
   if (filed->reduced && !filed->raw)
      printf("; reduced to %u instruction%s", filed->instructions, plural(filed->instructions));
   printf("%s)\n", filed->known ? "; known" : "");
}

static void print_groups(const ledger *book)
{
   gn_foreach(leader, &book->findings) {
      if (group_leader(book, *leader) != *leader)
         continue;
      bool has_line = (*leader)->recent_hits > 0;
      if (has_line)
         print_member(book, *leader, "  ");
      gn_foreach(member, &book->findings) {
         if (member != leader && (*member)->recent_hits && same_group(*member, *leader)) {
            print_member(book, *member, has_line ? "    also " : "  ");
            has_line = true;
         }
      }
   }
}

static void print_text_summary(const campaign *job, const totals *sum)
{
   const triage *desk = job->desk;
   printf("%ju executions in %.1f s (%.0f a second)\n", sum->executions, sum->seconds,
          (double)sum->executions / sum->seconds);
   gn_foreach(track, &job->turns->lanes) {
      if (is_fuzzing_lane(track))
         printf("  %-12s %-10s %10ju in %6.1f s, %5ju edges\n", track->target, track->engine->name,
                track->counts->executions, track->spent, track->edges);
   }
   printf("cases:    %.1f%% irreducible; on average %.1f instructions in %.1f blocks\n",
          100 * per_case(sum, sum->irreducible), per_case(sum, sum->instructions),
          per_case(sum, sum->blocks));
   printf(
      "verdicts: %ju rejected, %ju with no execution to compare, %ju out of fuel on some input\n",
      sum->rejected, sum->no_verdict, sum->out_of_fuel);
   printf("corpus:   %ju inputs in %s/corpus\n", sum->corpus, desk->state->path);
   printf("findings: %u new, %u known, %u fixed\n", count_seen_groups(desk->book, false),
          count_seen_groups(desk->book, true), desk->fixed);
   print_groups(desk->book);
}

static uint64_t executions_on(const rota *turns, const char *target)
{
   uint64_t count = 0;
   gn_foreach(track, &turns->lanes)
      count += is_fuzzing_lane(track) && track->target == target ? track->counts->executions : 0;
   return count;
}

uint64_t print_summary(campaign *job)
{
   totals sum = add_up(job->turns);
   uint32_t left = job->desk->unexamined;
   clear_live_line();
   if (left)
      note("stopped with %u failing input%s not yet examined, which the next run will do", left,
           plural(left));
   gn_foreach(target, &job->plan->targets) {
      if (sum.executions && !executions_on(job->turns, *target))
         note("%s was not fuzzed in this run", *target);
   }
   (job->plan->json ? print_json_summary : print_text_summary)(job, &sum);
   return sum.executions;
}
