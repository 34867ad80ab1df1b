/* Finds whether the order of a run's threads could matter. */
#pragma once

#include "ir/interpret.h"

typedef struct gn_races gn_races;

gn_races *gn_races_create(void *owner, const gn_shader *shader);

/* Also makes the result of an atomic undefined, since it tells which thread came first. */
void gn_record_access(gn_races *races, const gn_event *event);

/* Whether two threads reached one place with no barrier between them, unless both read it, both
 * stored the same value, or both combined with it by the same atomic operation. */
bool gn_has_race(const gn_races *races);
