/* The simulated machine, for the files that run its bundles. */
#pragma once

#include "backend/machine/simulate.h"
#include "backend/machine/site.h"

typedef struct {
   /* By their numbers as destinations, so with A0, A1 and the condition. */
   gn_quad registers[GN_REG_COUNT];
   /* The first two are not used: they are among the registers. */
   gn_quad arguments[GN_ARGUMENT_COUNT];
   gn_region storage;
   uint32_t next_bundle;
   uint32_t next_tag; /* as announced */
} gn_thread;

/* A result that waits for the end of its stage. */
typedef struct {
   uint32_t *word;
   uint32_t value, kept_bits;
} gn_pending_write;

typedef struct {
   gn_site site;
   const gn_launch *launch;
   gn_simulation *result;
   gn_thread *threads, *thread;
   uint32_t thread_count;
   gn_region shared;
   uint64_t junk;
   gn_pending_write pending[GN_ARITHMETIC_UNITS * GN_LANES];
} gn_machine;

/* These run the instructions of the machine's current bundle, for its current thread. */
void gn_execute_alus(gn_machine *machine);
void gn_execute_accesses(gn_machine *machine);

/* A lane of the condition register. Faults unless it is zero or all ones. */
bool gn_read_condition(const gn_machine *machine, unsigned bits, unsigned lane);
