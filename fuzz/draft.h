/* A draft is to a case what a sketch is to a shader: the same in a form that need not be valid. */
#pragma once

#include "fuzz/case.h"
#include "ir/formats/sketch.h"

/* These multiply the cost of running a case, and a few bytes must not cost minutes. They may be
 * raised but never lowered, or stored cases would change. */
#define GN_MAX_DRAFT_INPUTS 16
#define GN_MAX_DRAFT_STEPS 64
#define GN_MAX_DRAFT_ENLARGED_STEPS 16   /* beside one that enlarges */
#define GN_MAX_DRAFT_MILD_ENLARGEMENT 64 /* the option of that one */
#define GN_MAX_DRAFT_HUGE_STEPS 4        /* beside one with a larger option */
#define GN_MAX_DRAFT_FUEL 63             /* the option of that step */
#define GN_MAX_DRAFT_THREADS 128         /* in all workgroups */
#define GN_MAX_DRAFT_ELEMENTS 2048       /* in all arrays */
#define GN_MAX_DRAFT_INLINING 8 /* a function with all its calls inlined, over the whole shader */

/* It owns both. */
typedef struct {
   gn_sketch *sketch;
   gn_case *settings; /* a case with no shader */
} gn_draft;

/* With no function, input or step. */
gn_draft *gn_draft_create(void *owner);
/* Accepts any bytes, and returns a settled draft. */
gn_draft *gn_draft_read(void *owner, const uint8_t *bytes, size_t size);
/* `owner` owns the items. */
gn_bytes gn_draft_write(void *owner, const gn_draft *draft);

/* Makes the rest of a draft fit its sketch, which must be settled and is so afterwards: there is
 * an input, no buffer is empty, every step exists, the limits hold, and no index is out of range.
 */
void gn_draft_settle(gn_draft *draft);
/* The last of those. Whatever is too small for one access to it is padded with zeros. */
void gn_draft_mask_indices(gn_draft *draft);

/* Pads a buffer to at least `size` words in every input. */
void gn_draft_pad_buffer(gn_draft *draft, uint32_t buffer, uint32_t size);
/* The fewest words that any input gives the buffer. There must be an input. */
uint32_t gn_draft_buffer_size(const gn_draft *draft, uint32_t buffer);
/* How many indices are in range for an indexed instruction. It may be none. */
uint32_t gn_draft_index_count(const gn_draft *draft, gn_sketch_function *function,
                              const gn_sketch_instr *access);
