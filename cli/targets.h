/* The targets by name: those that run cases, and `formats`, whose input is bytes for the parsers.
 */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "fuzz/targets/target.h"

#define FORMATS_TARGET "formats"
#define FORMATS_SUMMARY "Raw bytes into every parser and decoder"

static inline bool takes_cases(const char *target)
{
   return !target || strcmp(target, FORMATS_TARGET) != 0;
}

/* The same name, as a string that lasts. NULL if there is no such target. */
static inline const char *target_called(const char *name)
{
   const gn_target *target = gn_target_named(name);
   return target ? target->name : takes_cases(name) ? NULL : FORMATS_TARGET;
}
