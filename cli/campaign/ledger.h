/* The findings of a state folder: one for each signature, over all engines and runs.
 * docs/fuzzing.md gives their files. */
#pragma once

#include "cli/campaign/state.h"
#include "cli/triage/explanation.h"
#include "cli/triage/reduction.h"

typedef enum {
   FINDING_OPEN,
   FINDING_UNCONFIRMED, /* it was seen, but a replay did not show it */
   FINDING_FIXED,       /* its reproducer no longer shows it */
} finding_status;

typedef struct filed_finding {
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

typedef struct {
   const char *folder;
   GN_VECTOR(filed_finding *) findings; /* the oldest first */
} ledger;

/* Text that is kept beside a reproducer. */
#define LOG_PART "log"
#define HISTORY_PART "node"
#define BEFORE_PART "before"
#define AFTER_PART "after"
#define BEFORE_GRAPH_PART "before.dot"
#define AFTER_GRAPH_PART "after.dot"

/* Reads every record. Dies, naming the file, if one is malformed. */
ledger *open_ledger(void *owner, const state_folder *state);
/* NULL if there is none. */
filed_finding *finding_called(const ledger *book, const char *signature);

/* Files a copy of `facts`, which has the fields down to `known`, in place of any finding with that
 * signature, whose hits it takes over. It counts no hit. `first` needs only `input` and `output`.
 * However this process ends, a record that is on disk has its reproducer. */
filed_finding *file_finding(ledger *book, const filed_finding *facts, const reproducer *first);
/* Puts a smaller reproducer in place of the one that is filed. `explained` may be NULL. */
void improve_finding(ledger *book, filed_finding *filed, const reproducer *better,
                     const explanation *explained);

/* Adds to the hits, in memory. */
void count_hits(filed_finding *filed, uint64_t count);
/* Writes the record again, after a change of the hits, `status` or `known`. */
void save_finding(const ledger *book, const filed_finding *filed);
/* Takes in a finding of another ledger. Of two with one signature, the one seen last gives the
 * status, and a reduced reproducer is preferred. Doing it twice changes nothing. */
void merge_finding(ledger *book, const ledger *other, const filed_finding *theirs);

const char *status_name(finding_status status);
char *reproducer_path(void *owner, const ledger *book, const filed_finding *filed);
source read_reproducer(void *owner, const ledger *book, const filed_finding *filed);
/* NULL if the finding has no such part. */
char *read_part(void *owner, const ledger *book, const filed_finding *filed, const char *part);
/* For a shell. */
char *replay_command(void *owner, const ledger *book, const filed_finding *filed);
