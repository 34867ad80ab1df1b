/* Makes a finding of a sanitized process's death. */
#pragma once

#include "cli/system/process.h"
#include "fuzz/finding.h"

/* Adds the sanitizers' options to a child's environment, after any that the user has set.
 * `address_options` go to AddressSanitizer alone. */
void set_sanitizer_options(void *owner, launch *child, bool symbolize, const char *address_options);

/* `report` is all that the process printed. The signature holds the sanitizer's name for the fault
 * and the top frames that are gnarl's own, without addresses or line numbers. */
gn_finding crash_finding(void *owner, const char *step, const char *report, int wait_status);

typedef struct {
   const char *function, *place;
} stack_frame;

typedef GN_VECTOR(stack_frame) stack_frames;

/* Those of the first stack in a sanitizer's report that are in gnarl's library. */
stack_frames own_frames(void *owner, const char *report);
