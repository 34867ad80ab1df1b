#include "cli/triage/account.h"

#include <string.h>

#include "cli/triage/marking.h"
#include "fuzz/round_trip.h"
#include "ir/formats/lexer.h"

enum {
   SHOWN_LINES = 80,
   CONTEXT_LINES = 3,
};

typedef struct {
   const trial *done;
   const explanation *explained;
} failure;

static bool is_near(const strings *lines, uint32_t place, bool only_blamed)
{
   uint32_t end = GN_MIN(place + CONTEXT_LINES + 1, lines->count);
   for (uint32_t i = place - GN_MIN(place, CONTEXT_LINES); i < end; i++) {
      if (only_blamed ? *lines->items[i] == '>' : *lines->items[i] != ' ')
         return true;
   }
   return false;
}

/* Of a long one, the first marked lines and their neighbours, and always the place to blame. */
static void print_listing(FILE *out, const char *title, const char *step, const char *text,
                          gn_context *scratch)
{
   if (!text)
      return;
   strings lines = split_lines(scratch, text);
   bool selects = false;
   gn_foreach(line, &lines)
      selects |= lines.count > SHOWN_LINES && **line != ' ';

   fprintf(out, "%s %s:\n", title, step);
   for (uint32_t i = 0, shown = 0, next = 0; i < lines.count; i++) {
      if ((shown < SHOWN_LINES && (!selects || is_near(&lines, i, false))) ||
          is_near(&lines, i, true)) {
         fprintf(out, "%s\n", lines.items[i]);
         shown++;
         next = i + 1;
      } else if (i == next) {
         fputs("  ...\n", out);
      }
   }
   fputc('\n', out);
}

static void print_failure(FILE *out, const void *subject, gn_context *scratch)
{
   const trial *done = ((const failure *)subject)->done;
   const explanation *explained = ((const failure *)subject)->explained;
   const gn_finding *finding = &done->verdict.finding;
   /* AddressSanitizer ends with a map of the pool, which says less than the node's history. */
   const char *shadow = strstr(done->output, "Shadow bytes around");
   fputs("FAIL ", out);
   gn_print_string(out, done->name);
   fprintf(out, " (%s)\n  step:      %s\n  rule:      %s\n  cause:     %s\n  signature: %s\n%.*s\n",
           done->path, finding->step, finding->rule, finding->message, finding->signature,
           (int)(shadow ? (size_t)(shadow - done->output) : strlen(done->output)), done->output);
   if (!explained)
      return;
   if (explained->node_history)
      fprintf(out, "%s\n", explained->node_history);
   print_listing(out, "Before", finding->step, explained->before.text, scratch);
   print_listing(out, "After", finding->step, explained->after.text, scratch);
}

char *account_of_failure(void *owner, const trial *done, const explanation *explained)
{
   gn_text text = gn_printed(owner, print_failure, &(failure){done, explained});
   char *safe = without_controls(owner, text.chars);
   gn_free(text.chars);
   return safe;
}

json_t *trial_as_json(const trial *done)
{
   const gn_verdict *verdict = &done->verdict;
   const gn_finding *finding = &verdict->finding;
   json_t *line = json_pack("{so sb so si si}", "name", json_text(done->name), "ok",
                            verdict->result == GN_PASSED, "file", json_text(done->path), "compared",
                            verdict->executions_checked, "no_verdict", verdict->no_verdict);
   if (verdict->result != GN_PASSED)
      json_object_update_new(line, json_pack("{ss ss ss so}", "kind", finding->kind, "step",
                                             finding->step, "signature", finding->signature,
                                             "message", json_text(finding->message)));
   return line;
}
