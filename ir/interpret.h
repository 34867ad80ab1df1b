/* The reference for what a program does. */
#pragma once

#include "ir/ir.h"

typedef struct {
   uint32_t *words;
   uint32_t count;
} gn_buffer;

/* An index counts elements of the access's width, and a vector's lanes are neighbours. */
typedef struct {
   gn_buffer buffers[GN_MAX_BUFFERS];
   gn_buffer uniforms; /* words that it lacks, up to the number declared, are 0 */
} gn_memory;

/* A `print` stores to a mailbox: XXH32 of its format's text (seed 0) in word 0, and then a word for
 * each lane of its arguments, zero-extended, or two for a lane of 64 bits. */
#define GN_MAILBOX GN_MAX_BUFFERS
#define GN_MAILBOX_WORDS (1 + GN_MAX_ARGUMENTS * GN_MAX_LANES * 2)

/* One lane of a store or an atomic, or half of a lane of 64 bits. */
typedef struct {
   uint32_t buffer, index; /* of the word */
   uint32_t value, mask;   /* the bits that were written, in their place, and which those are */
} gn_store;

typedef enum {
   GN_FINISHED,
   GN_OUT_OF_FUEL,
   GN_OUT_OF_BOUNDS,  /* an index was out of range */
   GN_USED_UNDEFINED, /* a result of `undef` decided a branch or an index, or went to a buffer */
   GN_DIVERGED,       /* the threads of a workgroup did not all come to the same barrier */
} gn_outcome;

typedef struct {
   gn_outcome outcome;
   bool repeats; /* see GN_NOTICE_CYCLES */
   uint64_t fuel_used;
   gn_memory memory;           /* at the end */
   GN_VECTOR(gn_store) stores; /* in order */
} gn_execution;

/* Runs a valid shader on a copy of `input`. Entering a block costs one unit of fuel.
 * Workgroups run one after another, and their threads in order, each up to its next barrier.
 * The result owns all its parts. */
gn_execution *gn_interpret(void *owner, const gn_shader *shader, const gn_memory *input,
                           uint64_t fuel);

typedef enum {
   GN_INTERPRET_PLAINLY,
   /* A thread that is seen to come back to an earlier state ends the run as out of fuel, with
    * `repeats` set: no amount of fuel would be enough. */
   GN_NOTICE_CYCLES,
   /* The result of a float operation that is not `exact` is unknown, unless its float operands and
    * result are all whole numbers from 1 to 32, of either sign. What is unknown spreads as what is
    * undefined does, and through buffers too: its store is logged with an empty mask. */
   GN_DOUBT_INEXACT,
   /* Likewise, but every float that is made without `exact` is unknown, and nothing else. */
   GN_TRUST_ONLY_EXACT,
} gn_interpreter_mode;

gn_execution *gn_interpret_as(void *owner, const gn_shader *shader, const gn_memory *input,
                              uint64_t fuel, gn_interpreter_mode mode);

typedef struct {
   gn_lanes bits;
   unsigned undefined; /* a bit for each lane */
} gn_run_value;

/* An instruction, other than a phi, a call or a barrier, that has just run. */
typedef struct {
   const gn_instr *instr;
   gn_run_value
      *values; /* of its function, by index. A watcher may change the instruction's own. */
   uint32_t group, thread;
   uint64_t round; /* counts up with each barrier and each workgroup */
} gn_event;

typedef void gn_watcher(const gn_event *event, void *data);

/* As gn_interpret, and tells `watcher` of each event. */
gn_execution *gn_interpret_watched(void *owner, const gn_shader *shader, const gn_memory *input,
                                   uint64_t fuel, gn_watcher *watcher, void *data);
