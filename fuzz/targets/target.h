/* A target is a choice of steps and oracles for a case, or else a use for raw bytes. */
#pragma once

#include "fuzz/schedule.h"

/* The validator, balance, the budget, the checks of machine code, and what a case's own settings
 * ask for, are part of every target. */
typedef enum {
   GN_ORACLE_EXECUTION = 1 << 0,
   GN_ORACLE_STRUCTURE = 1 << 1, /* the edge proof, and that the result is structured */
   GN_ORACLE_ANALYSES = 1 << 2,
   GN_ORACLE_OWNERSHIP = 1 << 3, /* scratch, the audits, independence and census */
   GN_ALL_ORACLES = (1 << 4) - 1,
} gn_oracle_group;

typedef struct {
   const uint8_t *bytes;
   size_t size;
   const char *step;  /* a literal that the target sets, for a finding to name */
   uint32_t accepted; /* how many things the target could make of the bytes, for tests */
} gn_raw_input;

typedef struct {
   const char *name;
   const char *summary;
   /* Edits a copy of the case's schedule, whose items are `owner`'s, into the steps to run. */
   void (*plan)(void *owner, gn_schedule *schedule);
   unsigned oracles; /* gn_oracle_group */
   /* Instead of those two, for a target that takes no cases: a task on a gn_raw_input. */
   gn_task *take_bytes;
} gn_target;

/* fuzz/meson.build lists the same names. */
#define GN_TARGETS(X) \
   X(structurize) X(sweep) X(midgard) X(pipeline) X(formats) X(allocator) X(machine)

#define GN_DECLARE_TARGET(id) extern const gn_target gn_target_##id;
GN_TARGETS(GN_DECLARE_TARGET)
#undef GN_DECLARE_TARGET

extern const gn_target *const gn_targets[];
extern const uint32_t gn_target_count;

/* NULL if there is no such target. */
const gn_target *gn_target_named(const char *name);
