#include "cli/campaign/revisit.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/campaign/groups.h"
#include "cli/system/layout.h"
#include "cli/system/process.h"
#include "cli/targets.h"

/* For what follows a reduction: replaying, explaining and grouping its result. */
static const double FILING_SECONDS = 1.5;

/* Whether a replay by this run says if it is fixed. Under a laxer limit it would not. */
static bool can_judge(const triage *desk, const strings *targets, const filed_finding *filed)
{
   bool is_planned = false;
   gn_foreach(target, targets)
      is_planned |= strcmp(*target, filed->target) == 0;
   const run_limits *then = &filed->limits, *limits = &desk->limits;
   return is_planned && filed->status != FINDING_UNCONFIRMED &&
          then->memory_sanitizer == limits->memory_sanitizer &&
          !(is_hang(&filed->finding) && limits->seconds > then->seconds) &&
          !(strcmp(filed->finding.kind, "memory") == 0 && limits->megabytes > then->megabytes);
}

/* `signature` is that with which its reproducer fails, or NULL if it passes. One that now fails
 * otherwise may be stopped short of its own fault, so its status stays. */
static void mark_finding(triage *desk, filed_finding *filed, const char *signature)
{
   const char *own = filed->finding.signature;
   if (signature && strcmp(signature, own) == 0) {
      filed->status = FINDING_OPEN;
      meet_finding(desk, filed, filed->recent_hits == 0);
   } else if (signature) {
      note("the reproducer of %s now gives %s", own, signature);
   } else if (filed->status == FINDING_OPEN && !filed->recent_hits) {
      filed->status = FINDING_FIXED;
      desk->fixed++;
      save_finding(desk->book, filed);
      note("%s no longer fails, and is marked as fixed", own);
   }
}

static void take_result(const trial *done, void *data)
{
   triage *desk = data;
   if (!done->abandoned)
      mark_finding(desk, finding_called(desk->book, done->name),
                   done->verdict.result == GN_PASSED ? NULL : done->verdict.finding.signature);
}

void recheck_findings(triage *desk, const strings *targets)
{
   gn_context *scratch = gn_context_create(desk);
   gn_foreach(entry, &desk->book->findings) {
      const filed_finding *filed = *entry;
      if (!can_judge(desk, targets, filed) || is_hang(&filed->finding) || stop_requested())
         continue;
      source failing = read_reproducer(scratch, desk->book, filed);
      submit_trial(desk->examiner, &failing, filed->finding.signature, target_called(filed->target),
                   take_result, desk);
   }
   drain_pool(desk->examiner);
   gn_free(scratch);
}

static bool was_visited(const visits *round, const filed_finding *filed, bool reduces)
{
   gn_foreach(other, &round->all) {
      if (other->filed == filed && other->reduces == reduces)
         return true;
   }
   return false;
}

/* A hang needs its time limit twice: to be seen, and for the result to be confirmed. */
static double seconds_to_confirm(const triage *desk, const filed_finding *filed)
{
   return is_hang(&filed->finding) ? 2 * desk->limits.seconds : 0;
}

/* For the search itself, if it starts now and the campaign is to end on time. */
static double seconds_to_reduce(const visits *round, const filed_finding *filed)
{
   const triage *desk = round->desk;
   return fmin(round->reducing_seconds,
               desk->deadline - now() - FILING_SECONDS - seconds_to_confirm(desk, filed));
}

/* A finding that this run has seen is reduced, if it leads its group; and one that it has not is
 * replayed, if it is a hang. Hangs go last, since a trial may take its whole time limit. */
static visit next_visit(const visits *round)
{
   const triage *desk = round->desk;
   visit next = {0};
   gn_foreach(entry, &desk->book->findings) {
      filed_finding *filed = *entry;
      bool reduces = filed->recent_hits > 0, hangs = is_hang(&filed->finding);
      bool is_due = reduces ? seconds_to_reduce(round, filed) > 0 && !filed->reduced &&
                                 group_leader(desk->book, filed) == filed
                            : hangs && now() < desk->deadline;
      if (is_due && filed->status == FINDING_OPEN && can_judge(desk, round->targets, filed) &&
          !was_visited(round, filed, reduces) &&
          (!next.filed || (is_hang(&next.filed->finding) && !hangs)))
         next = (visit){filed, reduces, .started = now()};
   }
   return next;
}

static char *visit_path(void *owner, const visits *round, const visit *call, const char *suffix)
{
   return text_of(owner, "%s/%s.%s", work_folder(owner, round->desk->state, "visits"),
                  call->filed->finding.signature, suffix);
}

static strings visit_command(void *owner, const visits *round, const visit *call)
{
   const run_limits *limits = &round->desk->limits;
   const char *words[] = {
      beside_program(owner, "gnarl"),
      call->reduces ? "reduce" : "replay",
      "--json",
      text_of(owner, "--target=%s", call->filed->target),
      text_of(owner, "--timeout=%g", limits->seconds),
      text_of(owner, "--memory=%ju", limits->megabytes),
      limits->memory_sanitizer ? "--sanitizer=" MEMORY_SANITIZER : "--sanitizer=" ADDRESS_SANITIZER,
      reproducer_path(owner, round->desk->book, call->filed),
   };
   strings command = {0};
   add_strings(owner, &command, words, GN_COUNT_OF(words));
   if (call->reduces) {
      double seconds = fmax(seconds_to_reduce(round, call->filed), 0.1) +
                       seconds_to_confirm(round->desk, call->filed);
      gn_push(owner, &command, text_of(owner, "--time=%g", seconds));
      gn_push(owner, &command,
              text_of(owner, "--output=%s", visit_path(owner, round, call, "best")));
   }
   return command;
}

bool start_visit(visits *round)
{
   visit call = next_visit(round);
   if (!call.filed)
      return false;
   gn_context *scratch = gn_context_create(round);
   launch child = {.arguments = visit_command(scratch, round, &call),
                   .log = create_file(visit_path(scratch, round, &call, "log")),
                   .parting_signal = SIGKILL};
   call.pid = start_process(scratch, &child);
   close(child.log);
   gn_push(round, &round->all, call);
   round->running++;
   gn_free(scratch);
   return true;
}

static void take_reduction(void *owner, const visits *round, const visit *call, json_t *result)
{
   char *path = visit_path(owner, round, call, "best");
   uint32_t blocks = json_integer_value(json_object_get(result, "blocks"));
   reproducer best = {
      .input = {path, read_file(owner, path), .format = blocks ? GN_FORMAT_TEXT : GN_FORMAT_RAW},
      .blocks = blocks,
      .instructions = json_integer_value(json_object_get(result, "instructions")),
      .finished = json_is_true(json_object_get(result, "finished")),
   };
   document_finding(round->desk, call->filed, best, NULL);
}

static void conclude_visit(visits *round, visit *call)
{
   call->pid = 0;
   round->running--;
   round->spent += now() - call->started;
   gn_context *scratch = gn_context_create(round);
   char *path = visit_path(scratch, round, call, "log");
   const char *log = text_of(scratch, "\n%s", read_file(scratch, path).bytes);
   const char *line = strstr(log, "\n{");
   json_t *result = line ? json_loads(line, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
   const char *signature = json_string_value(json_object_get(result, "signature"));
   if (result && !call->reduces)
      mark_finding(round->desk, call->filed, signature);
   else if (signature && strcmp(signature, call->filed->finding.signature) == 0)
      take_reduction(scratch, round, call, result);
   else if (now() < round->desk->deadline && !stop_requested())
      note("%s stays as it was; see %s", call->filed->finding.signature, path);
   json_decref(result);
   gn_free(scratch);
}

void tend_visits(visits *round)
{
   gn_foreach(call, &round->all) {
      if (call->pid && waitpid(call->pid, NULL, WNOHANG) == call->pid)
         conclude_visit(round, call);
   }
}

void end_visits(visits *round)
{
   gn_foreach(call, &round->all) {
      if (call->pid) {
         end_process(call->pid, SIGKILL);
         conclude_visit(round, call);
      }
   }
}
