/* The findings of a state folder: one for each signature, over all engines and runs.
 * docs/fuzzing.md gives their files. */
#pragma once

#include "cli/campaign/record.h"
#include "cli/campaign/state.h"
#include "cli/triage/explanation.h"
#include "cli/triage/reduction.h"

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
/* Puts a smaller reproducer in place of the one that is filed. It counts as reduced if `better`
 * is finished. `explained` may be NULL. */
void improve_finding(ledger *book, filed_finding *filed, const reproducer *better,
                     const explanation *explained);

/* Adds to the hits, in memory. */
void count_hits(filed_finding *filed, uint64_t count);
/* Writes the record again, after a change of the hits, `status` or `known`. */
void save_finding(const ledger *book, const filed_finding *filed);
/* Takes in a finding of another ledger. Of two with one signature, the one seen last gives the
 * status, and a reduced reproducer is preferred. Doing it twice changes nothing. */
void merge_finding(ledger *book, const ledger *other, const filed_finding *theirs);

char *reproducer_path(void *owner, const ledger *book, const filed_finding *filed);
source read_reproducer(void *owner, const ledger *book, const filed_finding *filed);
char *part_path(void *owner, const ledger *book, const filed_finding *filed, const char *part);
/* NULL if the finding has no such part. */
char *read_part(void *owner, const ledger *book, const filed_finding *filed, const char *part);
/* For a shell. */
char *command_to_replay(void *owner, const ledger *book, const filed_finding *filed);
