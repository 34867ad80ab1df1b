/* The reference for what a program does. */
#pragma once

#include "ir/ir.h"

typedef struct {
   uint32_t *words;
   uint32_t count;
} gn_buffer;

typedef struct {
   gn_buffer buffers[GN_MAX_BUFFERS];
} gn_memory;

typedef struct {
   uint32_t buffer, index, value;
} gn_store;

typedef enum {
   GN_FINISHED,
   GN_OUT_OF_FUEL,
   GN_OUT_OF_BOUNDS,  /* a load or store left its buffer */
   GN_USED_UNDEFINED, /* a result of `undef` decided a branch or an index, or was stored */
} gn_outcome;

typedef struct {
   gn_outcome outcome;
   uint64_t fuel_used;
   gn_memory memory;           /* at the end */
   GN_VECTOR(gn_store) stores; /* in order */
} gn_execution;

/* Runs a valid shader on a copy of `input`. Entering a block costs one unit of fuel.
 * The result owns all its parts. */
gn_execution *gn_interpret(void *owner, const gn_shader *shader, const gn_memory *input,
                           uint64_t fuel);
