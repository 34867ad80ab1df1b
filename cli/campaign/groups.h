/* One fault may break a rule in several steps, and so have several signatures. Findings with the
 * same cause are a group, which is announced, counted and reduced once. Each still has its own
 * reproducer and status, and is known only if it is listed, so a wrong guess hides nothing. */
#pragma once

#include "cli/campaign/ledger.h"

/* Of processor time: enough for a case that does not hang, as a rule. */
#define HASTY_SECONDS 0.5
#define HASTY_ERRAND ((errand){.processor_seconds = HASTY_SECONDS})

/* What a finding has in common with the others of its group; docs/fuzzing.md has the rules. It may
 * run variants of the reproducer in the pool. */
char *cause_of(void *owner, worker_pool *pool, const filed_finding *filed, const reproducer *best,
               const explanation *explained);

/* Both are fixed or neither is, and they have one cause. */
bool same_group(const filed_finding *first, const filed_finding *second);
/* The member that stands for the group: the oldest, unless only another is reduced. */
filed_finding *group_leader(const ledger *book, const filed_finding *member);
/* The number of groups of which this run has seen a member that is, or is not, known. A group with
 * both counts as not known. */
uint32_t count_seen_groups(const ledger *book, bool known);
