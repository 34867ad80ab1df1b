/* A target is a choice of steps and oracles. */
#pragma once

#include "fuzz/schedule.h"

/* The validator, and the checks of machine code, are part of every target. */
typedef enum {
   GN_ORACLE_EXECUTION = 1 << 0,
   GN_ORACLE_STRUCTURE = 1 << 1, /* the edge proof, and that the result is structured */
   GN_ORACLE_DOMINANCE = 1 << 2,
   GN_ORACLE_OWNERSHIP = 1 << 3, /* scratch, pointer audit and census; balance is always on */
   GN_ALL_ORACLES = (1 << 4) - 1,
} gn_oracle;

typedef struct {
   const char *name;
   const char *summary;
   /* Edits a copy of the case's schedule, whose items are `owner`'s, into the steps to run. */
   void (*plan)(void *owner, gn_schedule *schedule);
   unsigned oracles; /* gn_oracle */
} gn_target;

/* fuzz/meson.build lists the same names in `fuzz_targets`. */
#define GN_TARGETS(X) X(structurize) X(sweep) X(midgard) X(pipeline)

#define GN_DECLARE_TARGET(id) extern const gn_target gn_target_##id;
GN_TARGETS(GN_DECLARE_TARGET)
#undef GN_DECLARE_TARGET

extern const gn_target *const gn_targets[];
extern const uint32_t gn_target_count;

/* NULL if there is no such target. */
const gn_target *gn_target_named(const char *name);
