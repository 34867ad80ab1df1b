/* A failure as text for a person, or as JSON. */
#pragma once

#include "cli/system/output.h"
#include "cli/triage/explanation.h"

/* `done` has a name and a path. `explained` may be NULL. The text has no control characters but
 * tabs and line ends. */
char *account_of_failure(void *owner, const trial *done, const explanation *explained);

/* Any trial that has a name and a path. The caller releases it. */
json_t *trial_as_json(const trial *done);
