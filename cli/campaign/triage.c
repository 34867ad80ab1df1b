#include "cli/campaign/triage.h"

#include <stdio.h>
#include <string.h>

#include "cli/system/process.h"
#include "cli/targets.h"

triage *start_triage(void *owner, const triage *settings)
{
   triage *desk = gn_copy(owner, GN_KIND_DATA, settings, sizeof(triage));
   desk->screeners = create_pool(desk, desk->limits);
   desk->examiner = create_pool(desk, desk->limits);
   return desk;
}

void end_triage(triage *desk)
{
   destroy_pool(desk->screeners);
   destroy_pool(desk->examiner);
}

static bool is_known(const triage *desk, const char *signature)
{
   gn_foreach(known, &desk->known) {
      if (strcmp(*known, signature) == 0)
         return true;
   }
   return false;
}

/* Counts the hit, if so. */
static bool is_repeat(triage *desk, const gn_finding *finding)
{
   gn_foreach(filed, &desk->findings) {
      if (strcmp(filed->finding.signature, finding->signature) == 0) {
         filed->hits++;
         return true;
      }
   }
   return false;
}

/* The input as text. NULL if it cannot be printed, or if the text loses the finding. */
static const char *reproducer_text(gn_context *scratch, triage *desk, const source *raw,
                                   const filed_finding *filed)
{
   if (!takes_cases(filed->target))
      return NULL;
   trial *printed = run_trial(scratch, desk->examiner, raw, filed->target, &filed->finding);
   if (printed->abandoned || printed->verdict.result != GN_PASSED)
      return NULL;
   if (!filed->confirmed)
      return printed->output;
   source text = {
      raw->path, {(char *)printed->output, strlen(printed->output)}, .format = GN_FORMAT_TEXT};
   trial *again = run_trial(scratch, desk->examiner, &text, filed->target, NULL);
   bool same = strcmp(again->verdict.finding.signature, filed->finding.signature) == 0;
   return same ? printed->output : NULL;
}

static char *replay_command(void *owner, const triage *desk, const filed_finding *filed)
{
   const char *kind = filed->finding.kind;
   const char *limit =
      strcmp(kind, "timeout") == 0  ? text_of(owner, "--timeout %g ", desk->limits.seconds)
      : strcmp(kind, "memory") == 0 ? text_of(owner, "--memory %ju ", desk->limits.megabytes)
                                    : "";
   return text_of(owner, "%s replay %s%s%s", shell_word(owner, beside_program(owner, "gnarl")),
                  desk->limits.memory_sanitizer ? "--sanitizer " MEMORY_SANITIZER " " : "", limit,
                  shell_word(owner, filed->file));
}

/* `report` is kept beside the reproducer. */
static void file_finding(triage *desk, filed_finding filed, const source *raw, const char *report)
{
   gn_context *scratch = gn_context_create(desk);
   char *stem =
      text_of(scratch, "%s/%s", findings_folder(scratch, desk->state), filed.finding.signature);
   const char *text = reproducer_text(scratch, desk, raw, &filed);
   filed.file =
      text ? text_of(desk, "%s.gnarl", stem) : text_of(desk, "%s.%s.raw", stem, filed.target);
   write_file(scratch, filed.file, text ? text : raw->input.bytes,
              text ? strlen(text) : raw->input.size);
   if (*report)
      write_file(scratch, text_of(scratch, "%s.log", stem), report, strlen(report));
   gn_free(scratch);

   filed.command = replay_command(desk, desk, &filed);
   filed.known = is_known(desk, filed.finding.signature);
   filed.hits = 1;
   desk->new_count += !filed.known;
   gn_push(desk, &desk->findings, filed);
   desk->announce(&filed, desk->data);
}

static source raw_source(void *owner, const char *path)
{
   return (source){path, read_file(owner, path), .format = GN_FORMAT_RAW};
}

static void screen_result(const trial *done, void *data)
{
   triage *desk = data;
   if (done->verdict.result != GN_FOUND)
      return;
   gn_context *scratch = gn_context_create(desk);
   source raw = raw_source(scratch, done->path);
   store_input(scratch, held_folder(scratch, desk->state, done->target), raw.input);
   remove_file(done->path);
   if (!is_repeat(desk, &done->verdict.finding))
      file_finding(
         desk, (filed_finding){done->verdict.finding, done->target, "corpus", .confirmed = true},
         &raw, done->output);
   gn_free(scratch);
}

static void screen_input(triage *desk, const char *target, const char *path)
{
   source raw = raw_source(desk, path);
   submit_trial(desk->screeners, &raw, path, target, screen_result, desk);
   gn_free(raw.input.bytes);
}

static void screen_inputs(triage *desk, const char *target, strings inputs, double until)
{
   for (uint32_t i = 0; i < inputs.count && !stop_requested() && now() < until; i++)
      screen_input(desk, target, inputs.items[i]);
   drain_pool(desk->screeners);
}

bool screen_corpus(triage *desk, const char *target, const char *seeds, double until)
{
   gn_context *scratch = gn_context_create(desk);
   strings held = stock_corpus(scratch, desk->state, target, seeds);
   char *corpus = corpus_folder(scratch, desk->state, target);
   char *simplest = store_input(scratch, corpus, SIMPLEST_INPUT);
   screen_input(desk, target, simplest);
   drain_pool(desk->screeners);

   bool can_start = exists(simplest);
   if (can_start) {
      screen_inputs(desk, target, held, until);
      screen_inputs(desk, target, list_folder(scratch, corpus), until);
   }
   gn_free(scratch);
   return can_start;
}

/* An input that there was no time to replay would stop libFuzzer at every start. It has gnarl's
 * name for it, or the digest that ends the name of libFuzzer's copy. Returns whether it was there.
 */
static bool leave_corpus(void *owner, const char *corpus, const char *held, const char *copy)
{
   const char *dash = strrchr(basename(copy), '-');
   return (remove(text_of(owner, "%s/%s", corpus, basename(held))) == 0) +
          (dash && remove(text_of(owner, "%s/%s", corpus, dash + 1)) == 0);
}

/* Returns whether its finding is a repeat. */
static bool examine_held(gn_context *scratch, triage *desk, filed_finding filed, const char *path,
                         const char *log)
{
   source raw = raw_source(scratch, path);
   trial *first =
      stop_overdue() ? NULL : run_trial(scratch, desk->examiner, &raw, filed.target, NULL);
   if (!first || first->abandoned) {
      desk->unexamined++;
      return false;
   }
   filed.confirmed = first->verdict.result == GN_FOUND;
   filed.finding =
      filed.confirmed
         ? first->verdict.finding
         : gn_make_finding(filed.target, text_of(scratch, "unconfirmed/%s", filed.finder),
                           "the engine saw a failure that a replay does not show");
   if (is_repeat(desk, &filed.finding))
      return true;
   file_finding(desk, filed, &raw, filed.confirmed ? first->output : read_file(scratch, log).bytes);
   return false;
}

void examine_failure(triage *desk, const char *target, const char *engine_name, const char *path,
                     const char *log)
{
   gn_context *scratch = gn_context_create(desk);
   /* Held first, so that it is not lost however this process ends. */
   char *held = copy_input(scratch, held_folder(scratch, desk->state, target), path);
   remove_file(path);
   bool stored = leave_corpus(scratch, corpus_folder(scratch, desk->state, target), held, path);
   filed_finding filed = {.target = target, .finder = engine_name};
   if (examine_held(scratch, desk, filed, held, log) && !stored)
      remove_file(held);
   gn_free(scratch);
}
