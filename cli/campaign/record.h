/* What is kept of a finding, and its form as JSON. docs/fuzzing.md gives the keys. */
#pragma once

#include <jansson.h>

#include "cli/workers/pool.h"

typedef enum {
   FINDING_OPEN,
   FINDING_UNCONFIRMED, /* it was seen, but a replay did not show it */
   FINDING_FIXED,       /* its reproducer no longer shows it */
} finding_status;

typedef struct {
   gn_finding finding;
   /* `gnarl fuzz` replays and reduces the findings of its own targets, and leaves others alone. */
   const char *target;
   const char *finder; /* such as an engine's name */
   /* What goes between "gnarl" and the reproducer's path, in the command that replays it. */
   strings replay;
   run_limits limits; /* under which it was seen; `jobs` is not kept */
   finding_status status;
   bool known; /* listed as such by the last run that saw it */

   /* The ledger sets the rest. */
   bool raw, reduced;             /* of the reproducer */
   uint32_t blocks, instructions; /* likewise; 0 if they are not known */
   const char *cause;             /* see groups.h; may be empty */
   uint64_t hits;
   int64_t first_seen, last_seen; /* in seconds since 1970 */
   uint64_t recent_hits;          /* since the ledger was opened; not kept */
} filed_finding;

const char *status_name(finding_status status);
bool is_hang(const gn_finding *finding);

/* The caller releases it. */
json_t *record_as_json(const filed_finding *filed);
/* The result owns its parts. Dies, naming the file, if it is malformed. */
filed_finding *read_record(void *owner, const char *path);
