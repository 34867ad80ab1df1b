/* The steps that a case puts its program through. */
#pragma once

#include "passes/pass.h"

/* The numbers are stored in corpora: never change or reuse one. */
enum {
   GN_STEP_MIDGARD = 0,     /* compile; the program stays as it is */
   GN_STEP_CLONE = 1,       /* go on with a copy, and free the original */
   GN_STEP_TEXT = 2,        /* the same, by printing and parsing */
   GN_STEP_BINARY = 3,      /* the same, by encoding and decoding */
   GN_STEP_BORROW_INFO = 4, /* swap the info record for one that a front end owns */
   /* Wherever it stands, the oracles that double the work run too, on the whole case. A generator
    * does well to put it in a quarter of its cases. */
   GN_STEP_THOROUGH = 5,
   /* The next step is also tried on a copy, with one of its allocations failing: the option, modulo
    * their number, says which. A generator does well to use one of these in a tenth of its cases.
    */
   GN_STEP_FAIL_ONCE = 6,
   GN_STEP_FAIL_FROM = 7, /* the same, and all later allocations fail too */
   /* Wherever they stand, these change the original: see enlarge.h. */
   GN_STEP_REPEAT = 8,      /* main's code that many times, one copy behind the other */
   GN_STEP_NEST = 9,        /* the same, each copy inside the one before */
   GN_STEP_STRETCH = 10,    /* about that many empty blocks more */
   GN_STEP_FUEL = 11,       /* the original gets its fuel that many times more */
   GN_STEP_ALLOCATOR = 12,  /* the program stays; the option seeds calls of the allocator */
   GN_FIRST_PASS_STEP = 16, /* pass n of the table is this step plus n */
};

/* In text only, an option of fail-once and fail-from: try each allocation in turn. */
#define GN_EVERY_ALLOCATION UINT32_MAX

typedef struct {
   uint32_t number;
   uint32_t option; /* at most gn_step_max_option; for midgard the register limit, or 0 for none */
} gn_step;

typedef GN_VECTOR(gn_step) gn_schedule;

/* Every step's number is below this, but not every number below it is a step. */
uint32_t gn_step_number_limit(void);
/* NULL if no step has that number. */
const char *gn_step_name(uint32_t number);
/* GN_NONE if there is no such step. */
uint32_t gn_step_named(const char *name, size_t length);
/* 0 for a step that takes no option. */
uint32_t gn_step_max_option(uint32_t number);

static inline bool gn_step_fails_allocation(uint32_t number)
{
   return number == GN_STEP_FAIL_ONCE || number == GN_STEP_FAIL_FROM;
}

/* NULL for a step that is not a pass. */
const gn_pass *gn_step_pass(uint32_t number);
gn_step gn_pass_step(const gn_pass *pass);

/* structurize, cleanup, sweep, midgard. `owner` owns the items. */
gn_schedule gn_default_schedule(void *owner);

/* How many times its usual fuel the original gets. */
uint32_t gn_fuel_factor(const gn_schedule *schedule);

/* Takes out every step with that number. */
void gn_schedule_remove(gn_schedule *schedule, uint32_t number);
/* Returns the place of the last step with that number ahead of place `before`. If there is none,
 * it inserts one there first. */
uint32_t gn_schedule_require(void *owner, gn_schedule *schedule, uint32_t number, uint32_t before);
