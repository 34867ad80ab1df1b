#include "cli/campaign/groups.h"

#include <string.h>

#include "cli/system/process.h"
#include "fuzz/targets/target.h"
#include "passes/pass.h"

/* The first functions of the stack under a heading of a node's history. Further callers differ from
 * step to step, and line numbers from version to version. */
static char *functions_under(void *owner, const char *node_history, const char *heading,
                             uint32_t count)
{
   char *names = "";
   const char *line = strstr(node_history, heading);
   for (; count-- && line && (line = strstr(line, "\n  ")); line++) {
      line += strspn(line, "\n ");
      names = text_of(owner, "%s %.*s", names, (int)strcspn(line, " "), line);
   }
   return names;
}

/* The place to blame, if the sanitizer's frames, the history of a node, the field that holds it or
 * the rule itself names one. Else NULL. */
static char *cause_by_place(void *owner, const gn_finding *finding, const explanation *explained)
{
   const char *history = explained->node_history ? explained->node_history : "";
   const char *rule = finding->rule, *first_slash = strchr(rule, '/');
   const char *last_slash = strrchr(rule, '/');
   /* These are a pass's checks of its own work, whichever step has called it. */
   if (strcmp(finding->kind, "structurizer") == 0 || strcmp(finding->kind, "lower-returns") == 0)
      return text_of(owner, "%s", rule);
   /* The message names the field. Where the node was made says nothing of who misplaced it. */
   if (strcmp(finding->kind, "ownership") == 0)
      return text_of(owner, "%s: %s", rule, finding->message);
   if (strcmp(finding->kind, "sanitizer") == 0 && first_slash != last_slash) {
      char *freer = functions_under(owner, history, " was freed in", 1);
      /* Who uses a node after who freed it tells more than the user's caller. */
      bool has_caller = strchr(first_slash + 1, '/') != last_slash;
      int length = *freer && has_caller ? (int)(last_slash - rule) : (int)strlen(rule);
      return text_of(owner, "%.*s%s", length, rule, freer);
   }
   const char *event = strstr(history, " was freed in") ? " was freed in" : " was made in";
   return *history ? text_of(owner, "%s%s", rule, functions_under(owner, history, event, 2)) : NULL;
}

/* How a wrong program goes wrong depends on its input more than on the fault. */
static char *symptom_of(void *owner, const gn_finding *finding)
{
   return strcmp(finding->kind, "execution") == 0 || strcmp(finding->kind, "simulation") == 0
             ? text_of(owner, "%s.%s", finding->step, finding->kind)
             : text_of(owner, "%s", finding->signature);
}

/* A target that lacks some oracles sees a later effect of what those would have caught. NULL if
 * they catch nothing else. */
static char *cause_under_every_oracle(void *owner, worker_pool *pool, const filed_finding *filed,
                                      const source *failing)
{
   const gn_target *target = gn_target_named(filed->target);
   if (failing->format != GN_FORMAT_TEXT || target->oracles == GN_ALL_ORACLES)
      return NULL;
   const trial *done = run_errand(owner, pool, failing, NULL, HASTY_ERRAND);
   const gn_finding *found = &done->verdict.finding;
   if (done->verdict.result != GN_FOUND || breaks_limit(found) ||
       strcmp(found->signature, filed->finding.signature) == 0)
      return NULL;
   char *cause = cause_by_place(owner, found, explain_failure(owner, pool, failing, done));
   return cause ? cause : symptom_of(owner, found);
}

/* The case, with `step` changed to `other` all through its schedule. */
static source with_step_replaced(void *owner, const source *failing, const char *step,
                                 const char *other)
{
   const char *text = failing->input.bytes, *line = strstr(text, "\nschedule ");
   if (!line)
      return *failing;
   size_t length = strcspn(++line, "\n");
   char *words = gn_copy_string(owner, GN_KIND_STRING, line, length);
   char *edited = gn_copy_string(owner, GN_KIND_STRING, text, (size_t)(line - text));
   for (const char *word; (word = strsep(&words, " "));)
      edited = text_of(owner, "%s%s ", edited, strcmp(word, step) == 0 ? other : word);
   source result = *failing;
   result.input.bytes = text_of(owner, "%s%s", edited, line + length);
   result.input.size = strlen(result.input.bytes);
   return result;
}

/* The symptom under the first pass that breaks the same rule, when it is put in place of the
 * failing step of a text reproducer. NULL if no earlier one does. */
static char *cause_by_trial(void *owner, worker_pool *pool, const filed_finding *filed,
                            const source *failing)
{
   const gn_finding *own = &filed->finding;
   const gn_pass *culprit = gn_pass_named(own->step, strlen(own->step));
   bool can_try = culprit && failing->format == GN_FORMAT_TEXT;
   for (uint32_t i = 0; can_try && i < gn_pass_count && !stop_requested(); i++) {
      /* It runs many passes, and would join their faults. */
      if (!gn_passes[i] || gn_passes[i] == &gn_pass_cleanup)
         continue;
      if (gn_passes[i] == culprit)
         break;
      const char *pass = gn_passes[i]->name;
      source edited = with_step_replaced(owner, failing, own->step, pass);
      const gn_verdict *verdict =
         &run_errand(owner, pool, &edited, filed->target, HASTY_ERRAND)->verdict;
      if (verdict->result == GN_FOUND && strcmp(verdict->finding.step, pass) == 0 &&
          strcmp(verdict->finding.rule, own->rule) == 0)
         return symptom_of(owner, &verdict->finding);
   }
   return NULL;
}

char *cause_of(void *owner, worker_pool *pool, const filed_finding *filed, const reproducer *best,
               const explanation *explained)
{
   /* A large program may set off a second fault, under another oracle or in another pass. */
   char *cause = best->finished ? cause_under_every_oracle(owner, pool, filed, &best->input) : NULL;
   if (!cause)
      cause = cause_by_place(owner, &best->finding, explained);
   if (!cause && (best->finished || strcmp(filed->finding.step, "cleanup") == 0))
      cause = cause_by_trial(owner, pool, filed, &best->input);
   return cause ? cause : symptom_of(owner, &filed->finding);
}

bool same_group(const filed_finding *first, const filed_finding *second)
{
   return first == second ||
          (*first->cause && strcmp(first->cause, second->cause) == 0 &&
           (first->status == FINDING_FIXED) == (second->status == FINDING_FIXED));
}

filed_finding *group_leader(const ledger *book, const filed_finding *member)
{
   filed_finding *leader = NULL;
   gn_foreach(other, &book->findings) {
      if (same_group(*other, member) && (!leader || (*other)->reduced > leader->reduced))
         leader = *other;
   }
   return leader;
}

uint32_t count_seen_groups(const ledger *book, bool known)
{
   uint32_t count = 0;
   gn_foreach(leader, &book->findings) {
      bool seen = false, all_known = true;
      if (group_leader(book, *leader) != *leader)
         continue;
      gn_foreach(member, &book->findings) {
         if ((*member)->recent_hits && same_group(*member, *leader)) {
            seen = true;
            all_known &= (*member)->known;
         }
      }
      count += seen && all_known == known;
   }
   return count;
}
