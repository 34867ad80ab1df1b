#include "cli/campaign/record.h"

#include <string.h>

#include "cli/campaign/state.h"
#include "cli/system/output.h"

static const char *const STATUS_NAMES[] = {"open", "unconfirmed", "fixed"};

const char *status_name(finding_status status)
{
   return STATUS_NAMES[status];
}

bool is_hang(const gn_finding *finding)
{
   return strcmp(finding->kind, "timeout") == 0;
}

json_t *record_as_json(const filed_finding *filed)
{
   const gn_finding *finding = &filed->finding;
   json_t *replay = json_array();
   gn_foreach(word, &filed->replay)
      json_array_append_new(replay, json_text(*word));
   return json_pack("{ss so so so ss ss ss sb so sf sI sb sb sb si si so sI sI sI}", "signature",
                    finding->signature, "step", json_text(finding->step), "rule",
                    json_text(finding->rule), "message", json_text(finding->message), "target",
                    filed->target, "found_by", filed->finder, "status", status_name(filed->status),
                    "known", filed->known, "replay", replay, "timeout", filed->limits.seconds,
                    "memory", (json_int_t)filed->limits.megabytes, "memory_sanitizer",
                    filed->limits.memory_sanitizer, "raw", filed->raw, "reduced", filed->reduced,
                    "blocks", filed->blocks, "instructions", filed->instructions, "cause",
                    json_text(filed->cause), "hits", (json_int_t)filed->hits, "first_seen",
                    (json_int_t)filed->first_seen, "last_seen", (json_int_t)filed->last_seen);
}

typedef struct {
   filed_finding *filed;
   const char *path;
   const json_t *record;
} reading;

static const json_t *checked(const reading *from, const char *key, bool is_sound)
{
   if (!is_sound)
      die("%s: '%s' is missing or wrong", from->path, key);
   return json_object_get(from->record, key);
}

static char *text_at(const reading *from, const char *key)
{
   const json_t *value = checked(from, key, json_is_string(json_object_get(from->record, key)));
   return text_of(from->filed, "%s", json_string_value(value));
}

/* It is to be part of a file's name. */
static char *name_at(const reading *from, const char *key, size_t room)
{
   char *name = text_at(from, key);
   checked(from, key, *name && strlen(name) < room && !strchr(name, '/'));
   return name;
}

static double number_at(const reading *from, const char *key)
{
   const json_t *value = json_object_get(from->record, key);
   double number = json_number_value(value);
   checked(from, key, json_is_number(value) && number >= 0 && number < 0x1p62);
   return number;
}

static bool flag_at(const reading *from, const char *key)
{
   return json_is_true(checked(from, key, json_is_boolean(json_object_get(from->record, key))));
}

static finding_status status_of(const reading *from)
{
   const char *name = text_at(from, "status");
   size_t i = 0;
   while (i < GN_COUNT_OF(STATUS_NAMES) && strcmp(name, STATUS_NAMES[i]) != 0)
      i++;
   checked(from, "status", i < GN_COUNT_OF(STATUS_NAMES));
   return (finding_status)i;
}

static strings replay_of(const reading *from)
{
   const json_t *words = json_object_get(from->record, "replay");
   checked(from, "replay", json_is_array(words));
   strings replay = {0};
   for (size_t i = 0; i < json_array_size(words); i++) {
      const char *word = json_string_value(json_array_get(words, i));
      checked(from, "replay", word != NULL);
      gn_push(from->filed, &replay, text_of(from->filed, "%s", word));
   }
   return replay;
}

filed_finding *read_record(void *owner, const char *path)
{
   json_t *record = read_json(path);
   filed_finding *filed = gn_new(owner, filed_finding);
   const reading *from = &(reading){filed, path, record};
   *filed = (filed_finding){
      .finding =
         gn_make_finding(text_at(from, "step"), text_at(from, "rule"), text_at(from, "message")),
      .target = name_at(from, "target", sizeof(filed->finding.step)),
      .finder = text_at(from, "found_by"),
      .replay = replay_of(from),
      .limits = {.seconds = number_at(from, "timeout"),
                 .megabytes = (uint64_t)number_at(from, "memory"),
                 .memory_sanitizer = flag_at(from, "memory_sanitizer")},
      .status = status_of(from),
      .known = flag_at(from, "known"),
      .raw = flag_at(from, "raw"),
      .reduced = flag_at(from, "reduced"),
      .blocks = (uint32_t)(uint64_t)number_at(from, "blocks"),
      .instructions = (uint32_t)(uint64_t)number_at(from, "instructions"),
      .cause = text_at(from, "cause"),
      .hits = (uint64_t)number_at(from, "hits"),
      .first_seen = (int64_t)number_at(from, "first_seen"),
      .last_seen = (int64_t)number_at(from, "last_seen"),
   };
   char *signature = filed->finding.signature;
   size_t room = sizeof(filed->finding.signature);
   snprintf(signature, room, "%s", name_at(from, "signature", room));
   json_decref(record);
   return filed;
}
