#include "cli/campaign/triage.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "cli/campaign/groups.h"
#include "cli/system/isolation.h"
#include "cli/system/process.h"
#include "cli/targets.h"

enum {
   LOG_BYTES = 16384,
   CONVERSION_SECONDS = 10, /* besides its two trials */
};

triage *start_triage(void *owner, const triage *settings)
{
   triage *desk = gn_copy(owner, GN_KIND_DATA, settings, sizeof(triage));
   desk->book = open_ledger(desk, desk->state);
   desk->examiner = create_pool(desk, desk->limits);
   return desk;
}

void save_findings(const triage *desk)
{
   gn_foreach(filed, &desk->book->findings) {
      if ((*filed)->recent_hits)
         save_finding(desk->book, *filed);
   }
}

void end_triage(triage *desk)
{
   destroy_pool(desk->examiner);
   save_findings(desk);
}

static bool is_known_to_hang(const triage *desk, const char *target)
{
   gn_foreach(filed, &desk->book->findings) {
      if ((*filed)->status == FINDING_OPEN && is_hang(&(*filed)->finding) &&
          ((*filed)->recent_hits || strcmp((*filed)->target, target) == 0))
         return true;
   }
   return false;
}

run_limits engine_limits(const triage *desk, const char *target)
{
   run_limits limits = desk->limits;
   if (is_known_to_hang(desk, target))
      limits.seconds = fmin(limits.seconds, HASTY_SECONDS);
   return limits;
}

static bool is_known(const triage *desk, const gn_finding *finding)
{
   gn_foreach(pattern, &desk->known) {
      if (fnmatch(*pattern, finding->signature, FNM_CASEFOLD) == 0)
         return true;
   }
   return false;
}

static bool is_news(const triage *desk, const filed_finding *filed)
{
   gn_foreach(other, &desk->book->findings) {
      if ((*other)->recent_hits && same_group(*other, filed) && (filed->known || !(*other)->known))
         return false;
   }
   return true;
}

void meet_finding(triage *desk, filed_finding *filed, uint64_t hits)
{
   bool first = filed->recent_hits == 0;
   if (first)
      filed->known = is_known(desk, &filed->finding);
   bool news = first && is_news(desk, filed);
   count_hits(filed, hits);
   if (first)
      save_finding(desk->book, filed);
   if (news)
      desk->announce(filed, desk->data);
}

static bool fails_with(const trial *done, const gn_finding *finding)
{
   return done->verdict.result == GN_FOUND &&
          strcmp(done->verdict.finding.signature, finding->signature) == 0;
}

void document_finding(triage *desk, filed_finding *filed, reproducer best, const trial *failure)
{
   if (stop_requested())
      return;
   gn_context *scratch = gn_context_create(desk);
   bool hangs = is_hang(&filed->finding);
   if (!failure)
      failure = run_errand(scratch, desk->examiner, &best.input, target_called(filed->target),
                           hangs ? HASTY_ERRAND : (errand){0});
   if (fails_with(failure, &filed->finding)) {
      /* That of a hang would give the short limit. */
      best.finding = hangs ? filed->finding : failure->verdict.finding;
      best.output = failure->output;
      explanation *explained = explain_failure(scratch, desk->examiner, &best.input, failure);
      filed->cause =
         text_of(filed, "%s", cause_of(scratch, desk->examiner, filed, &best, explained));
      improve_finding(desk->book, filed, &best, explained);
   }
   gn_free(scratch);
}

static strings replay_words(void *owner, const run_limits *limits, const gn_finding *finding)
{
   strings words = {0};
   gn_push(owner, &words, "replay");
   const char *sanitizer[] = {"--sanitizer", MEMORY_SANITIZER};
   const char *timeout[] = {"--timeout", text_of(owner, "%g", limits->seconds)};
   const char *memory[] = {"--memory", text_of(owner, "%ju", limits->megabytes)};
   if (limits->memory_sanitizer)
      add_strings(owner, &words, sanitizer, GN_COUNT_OF(sanitizer));
   if (breaks_limit(finding))
      add_strings(owner, &words, is_hang(finding) ? timeout : memory, GN_COUNT_OF(timeout));
   return words;
}

typedef struct {
   run_limits limits;
   const source *raw;
   const trial *failure;
} conversion;

/* With no time to reduce it, the reducer only turns it into text. */
static int write_as_text(gn_context *scratch, FILE *out, void *data)
{
   const conversion *job = data;
   reduction_request request = {
      .target = job->failure->target, .pool = create_pool(scratch, job->limits), .deadline = now()};
   const reproducer *text = reduce_failure(scratch, &request, job->raw, job->failure);
   destroy_pool(request.pool);
   if (text->input.format == GN_FORMAT_TEXT) {
      uint32_t counts[] = {text->blocks, text->instructions};
      fwrite(counts, sizeof(counts), 1, out);
      fwrite(text->input.input.bytes, 1, text->input.input.size, out);
   }
   return STATUS_CLEAN;
}

/* Decoding and printing are code under test. If they fail, the reproducer stays raw. */
static reproducer first_reproducer(void *owner, const triage *desk, const source *raw,
                                   const trial *failure)
{
   reproducer first = {*raw, failure->verdict.finding, .output = failure->output};
   isolated_run run =
      run_isolated(owner, raw->path, write_as_text, &(conversion){desk->limits, raw, failure},
                   2 * desk->limits.seconds + CONVERSION_SECONDS);
   uint32_t counts[2];
   if (run.wait_status == 0 && run.output.size > sizeof(counts)) {
      memcpy(counts, run.output.bytes, sizeof(counts));
      first.blocks = counts[0];
      first.instructions = counts[1];
      first.input.input =
         (contents){run.output.bytes + sizeof(counts), run.output.size - sizeof(counts)};
      first.input.format = GN_FORMAT_TEXT;
   }
   return first;
}

/* Reducing it is left for when a core is free. */
static filed_finding *file_failure(gn_context *scratch, triage *desk, const suspicion *why,
                                   const source *raw, const trial *failure, finding_status status)
{
   filed_finding facts = {
      .finding = failure->verdict.finding,
      .target = why->target,
      .finder = why->finder,
      .replay = replay_words(scratch, &desk->limits, &failure->verdict.finding),
      .limits = desk->limits,
      .status = status,
   };
   reproducer first = first_reproducer(scratch, desk, raw, failure);
   filed_finding *filed = file_finding(desk->book, &facts, &first);
   /* Or else the next run documents it, once it is reduced. */
   if (status == FINDING_OPEN && now() < desk->deadline)
      document_finding(desk, filed, first, failure);
   return filed;
}

static void describe_unconfirmed(trial *passed, const suspicion *why)
{
   const gn_finding *seen = why->seen;
   passed->verdict.result = GN_FOUND;
   passed->verdict.finding =
      seen
         ? gn_make_finding(seen->step, text_of(passed, "unconfirmed/%s", seen->rule), seen->message)
         : gn_make_finding(why->target, text_of(passed, "unconfirmed/%s", why->finder),
                           "the engine saw a failure that a replay does not show");
   passed->output = why->log ? read_tail(passed, why->log, LOG_BYTES) : "";
}

static filed_finding *filed_already(const triage *desk, const trial *done)
{
   filed_finding *filed = done->verdict.result == GN_FOUND
                             ? finding_called(desk->book, done->verdict.finding.signature)
                             : NULL;
   return filed && filed->status != FINDING_FIXED ? filed : NULL;
}

/* That of an oracle, which another lane has confirmed in this run, needs no replay. */
static filed_finding *met_already(const triage *desk, const suspicion *why)
{
   filed_finding *filed = why->seen ? finding_called(desk->book, why->seen->signature) : NULL;
   return filed && filed->status == FINDING_OPEN && filed->recent_hits ? filed : NULL;
}

/* NULL if there was no time. */
static trial *replay(void *owner, triage *desk, const suspicion *why, const source *raw)
{
   if (stop_overdue())
      return NULL;
   bool hasty = is_known_to_hang(desk, why->target) && !why->seen;
   trial *done =
      run_errand(owner, desk->examiner, raw, why->target, hasty ? HASTY_ERRAND : (errand){0});
   if (hasty && is_hang(&done->verdict.finding) && !filed_already(desk, done))
      done = run_trial(owner, desk->examiner, raw, why->target);
   return done->abandoned ? NULL : done;
}

filed_finding *examine_input(triage *desk, const suspicion *why, contents input)
{
   filed_finding *filed = met_already(desk, why);
   if (filed) {
      meet_finding(desk, filed, 1);
      return filed;
   }
   gn_context *scratch = gn_context_create(desk);
   char *held = store_input(scratch, held_folder(scratch, desk->state, why->target), input);
   source raw = {.path = held, .input = input, .format = GN_FORMAT_RAW};
   trial *done = replay(scratch, desk, why, &raw);
   if (done && (done->verdict.result == GN_FOUND || why->is_sure)) {
      finding_status status = done->verdict.result == GN_FOUND ? FINDING_OPEN : FINDING_UNCONFIRMED;
      if (status == FINDING_UNCONFIRMED)
         describe_unconfirmed(done, why);
      if (!(filed = filed_already(desk, done)))
         filed = file_failure(scratch, desk, why, &raw, done, status);
      meet_finding(desk, filed, 1);
   } else if (done) {
      store_input(scratch, corpus_folder(scratch, desk->state, why->target), input);
   }
   if (done)
      remove_file(held);
   else
      desk->unexamined++;
   gn_free(scratch);
   return filed;
}

static bool ends_its_process(const gn_finding *finding)
{
   return breaks_limit(finding) || strcmp(finding->kind, "sanitizer") == 0 ||
          strcmp(finding->kind, "crash") == 0;
}

bool examine_target(triage *desk, const char *target)
{
   gn_context *scratch = gn_context_create(desk);
   suspicion why = {.target = target, .finder = "corpus"};
   strings held = list_folder(scratch, held_folder(scratch, desk->state, target));
   gn_foreach(path, &held)
      examine_input(desk, &why, read_file(scratch, *path));
   gn_free(scratch);
   const filed_finding *filed = examine_input(desk, &why, SIMPLEST_INPUT);
   return !filed || !ends_its_process(&filed->finding);
}
