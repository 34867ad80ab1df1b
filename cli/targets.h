/* The targets by name. */
#pragma once

#include "fuzz/targets/target.h"

/* Followed by a format's name, the target that the findings of `gnarl check` record. */
#define CHECK_TARGET "check-"

/* Or else raw bytes. With no target, or an empty name, a case runs its own schedule. */
static inline bool takes_cases(const char *name)
{
   const gn_target *target = name ? gn_target_named(name) : NULL;
   return !target || !target->take_bytes;
}

/* The same name, as a string that lasts. NULL if there is no such target. */
static inline const char *target_called(const char *name)
{
   const gn_target *target = gn_target_named(name);
   return target ? target->name : NULL;
}
