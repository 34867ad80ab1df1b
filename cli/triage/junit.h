/* Results as JUnit XML, which CI services show. */
#pragma once

#include "cli/workers/pool.h"

typedef struct junit_report junit_report;

/* Dies at once if the file cannot be written. It appears when the report is closed. */
junit_report *open_junit(void *owner, const char *path);
/* `account` is the body of a failure. */
void add_junit_case(junit_report *report, const trial *done, const char *account);
/* If some input could not be read, the report has an error, so that it does not look clean. */
void close_junit(junit_report *report, bool lacks_input);
