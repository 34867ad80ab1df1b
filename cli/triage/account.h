/* A failure as text for a person. */
#pragma once

#include "cli/triage/explanation.h"

/* `done` has a name and a path. `explained` may be NULL. The text has no control characters but
 * tabs and line ends. */
char *account_of_failure(void *owner, const trial *done, const explanation *explained);
