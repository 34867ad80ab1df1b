/* Each file is replaced whole, and a record is written after the reproducer that it names. */
#include "cli/campaign/ledger.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/system/layout.h"

#define RECORD_PART "json"

static const char *const PARTS[] = {LOG_PART,   HISTORY_PART,      BEFORE_PART,
                                    AFTER_PART, BEFORE_GRAPH_PART, AFTER_GRAPH_PART};

char *part_path(void *owner, const ledger *book, const filed_finding *filed, const char *part)
{
   return text_of(owner, "%s/%s.%s", book->folder, filed->finding.signature, part);
}

char *reproducer_path(void *owner, const ledger *book, const filed_finding *filed)
{
   return part_path(owner, book, filed,
                    filed->raw ? text_of(owner, "%s.raw", filed->target) : "gnarl");
}

source read_reproducer(void *owner, const ledger *book, const filed_finding *filed)
{
   char *path = reproducer_path(owner, book, filed);
   return (source){.path = path,
                   .input = read_file(owner, path),
                   .format = filed->raw ? GN_FORMAT_RAW : GN_FORMAT_TEXT};
}

char *read_part(void *owner, const ledger *book, const filed_finding *filed, const char *part)
{
   char *path = part_path(owner, book, filed, part);
   return exists(path) ? read_file(owner, path).bytes : NULL;
}

char *command_to_replay(void *owner, const ledger *book, const filed_finding *filed)
{
   char *command = shell_word(owner, beside_program(owner, "gnarl"));
   gn_foreach(word, &filed->replay)
      command = text_of(owner, "%s %s", command, shell_word(owner, *word));
   return text_of(owner, "%s %s", command, shell_word(owner, reproducer_path(owner, book, filed)));
}

static int by_age(const void *first, const void *second)
{
   const filed_finding *a = *(filed_finding *const *)first, *b = *(filed_finding *const *)second;
   return a->first_seen != b->first_seen ? (a->first_seen < b->first_seen ? -1 : 1)
                                         : strcmp(a->finding.signature, b->finding.signature);
}

ledger *open_ledger(void *owner, const state_folder *state)
{
   ledger *book = gn_new(owner, ledger);
   book->folder = text_of(book, "%s/findings", state->path);
   gn_context *scratch = gn_context_create(book);
   strings paths = list_state(scratch, state, "findings");
   gn_foreach(path, &paths) {
      const char *dot = strrchr(basename(*path), '.');
      if (!dot || strcmp(dot + 1, RECORD_PART) != 0)
         continue;
      filed_finding *filed = read_record(book, *path);
      char *reproducer_file = reproducer_path(scratch, book, filed);
      if (exists(reproducer_file))
         gn_push(book, &book->findings, filed);
      else
         note("%s has gone, so its finding is passed over", reproducer_file);
   }
   if (book->findings.count)
      qsort(book->findings.items, book->findings.count, sizeof(filed_finding *), by_age);
   gn_free(scratch);
   return book;
}

filed_finding *finding_called(const ledger *book, const char *signature)
{
   gn_foreach(filed, &book->findings) {
      if (strcmp((*filed)->finding.signature, signature) == 0)
         return *filed;
   }
   return NULL;
}

void count_hits(filed_finding *filed, uint64_t count)
{
   filed->hits += count;
   filed->recent_hits += count;
   if (count)
      filed->last_seen = time(NULL);
}

void save_finding(const ledger *book, const filed_finding *filed)
{
   gn_context *scratch = gn_context_create((void *)book);
   json_t *record = record_as_json(filed);
   write_json(scratch, part_path(scratch, book, filed, RECORD_PART), record);
   json_decref(record);
   gn_free(scratch);
}

/* With no text, removes the part. */
static void write_part(void *owner, const ledger *book, const filed_finding *filed,
                       const char *part, const char *text)
{
   char *path = part_path(owner, book, filed, part);
   if (text && *text)
      write_file(owner, path, text, strlen(text));
   else
      unlink(path);
}

/* `texts` go with PARTS. */
static void write_files(void *owner, const ledger *book, const filed_finding *filed, contents input,
                        const char *const *texts)
{
   make_folder(owner, book->folder);
   write_file(owner, reproducer_path(owner, book, filed), input.bytes, input.size);
   save_finding(book, filed);
   for (size_t i = 0; i < GN_COUNT_OF(PARTS); i++)
      write_part(owner, book, filed, PARTS[i], texts[i]);
}

/* A raw reproducer stays when text replaces it, since a command that names it has been printed. */
static void put_reproducer(const ledger *book, filed_finding *filed, const reproducer *best,
                           const explanation *explained)
{
   explanation told = explained ? *explained : (explanation){0};
   const char *texts[GN_COUNT_OF(PARTS)] = {best->output,    told.node_history, told.before.text,
                                            told.after.text, told.before.dot,   told.after.dot};
   filed->raw = best->input.format == GN_FORMAT_RAW;
   filed->reduced = best->finished;
   filed->blocks = best->blocks;
   filed->instructions = best->instructions;
   gn_context *scratch = gn_context_create(filed);
   write_files(scratch, book, filed, best->input.input, texts);
   gn_free(scratch);
}

/* The entry for a signature, which is made if need be. */
static filed_finding *entry_for(ledger *book, const filed_finding *facts)
{
   filed_finding *filed = finding_called(book, facts->finding.signature);
   if (filed)
      return filed;
   filed = gn_new(book, filed_finding);
   *filed = (filed_finding){.finding = facts->finding, .first_seen = time(NULL)};
   gn_push(book, &book->findings, filed);
   return filed;
}

/* All but how often and when it was seen. */
static void copy_facts(filed_finding *filed, const filed_finding *facts)
{
   filed_finding copy = *facts;
   copy.target = text_of(filed, "%s", facts->target);
   copy.finder = text_of(filed, "%s", facts->finder);
   copy.cause = text_of(filed, "%s", facts->cause ? facts->cause : "");
   copy.replay = (strings){0};
   gn_foreach(word, &facts->replay)
      gn_push(filed, &copy.replay, text_of(filed, "%s", *word));
   copy.hits = filed->hits;
   copy.recent_hits = filed->recent_hits;
   copy.first_seen = filed->first_seen;
   copy.last_seen = filed->last_seen;
   *filed = copy;
}

filed_finding *file_finding(ledger *book, const filed_finding *facts, const reproducer *first)
{
   filed_finding *filed = entry_for(book, facts);
   copy_facts(filed, facts);
   filed->last_seen = time(NULL);
   put_reproducer(book, filed, first, NULL);
   return filed;
}

void improve_finding(ledger *book, filed_finding *filed, const reproducer *better,
                     const explanation *explained)
{
   memcpy(filed->finding.message, better->finding.message, sizeof(filed->finding.message));
   put_reproducer(book, filed, better, explained);
}

/* Being fixed is news that comes after the last sighting. */
static bool has_later_news(const filed_finding *theirs, const filed_finding *ours)
{
   return theirs->last_seen > ours->last_seen ||
          (theirs->last_seen == ours->last_seen && theirs->status == FINDING_FIXED);
}

void merge_finding(ledger *book, const ledger *other, const filed_finding *theirs)
{
   gn_context *scratch = gn_context_create(book);
   filed_finding *ours = entry_for(book, theirs);
   bool later = !ours->target || has_later_news(theirs, ours);
   bool alike = ours->target && ours->status == theirs->status;
   bool replaces = alike ? theirs->reduced && !ours->reduced : later;
   bool known = later ? theirs->known : ours->known;

   if (replaces)
      copy_facts(ours, theirs);
   ours->known = known;
   ours->hits = GN_MAX(ours->hits, theirs->hits);
   ours->first_seen = GN_MIN(ours->first_seen, theirs->first_seen);
   ours->last_seen = GN_MAX(ours->last_seen, theirs->last_seen);
   if (replaces) {
      const char *texts[GN_COUNT_OF(PARTS)];
      for (size_t i = 0; i < GN_COUNT_OF(PARTS); i++)
         texts[i] = read_part(scratch, other, theirs, PARTS[i]);
      write_files(scratch, book, ours, read_reproducer(scratch, other, theirs).input, texts);
   } else {
      save_finding(book, ours);
   }
   gn_free(scratch);
}
