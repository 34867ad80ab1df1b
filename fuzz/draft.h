/* A draft is to a case what a sketch is to a shader: the same in a form that need not be valid. */
#pragma once

#include "fuzz/case.h"
#include "ir/formats/sketch.h"

/* Running costs inputs times steps times the program, and a few bytes must not cost minutes. */
#define GN_MAX_DRAFT_INPUTS 16
#define GN_MAX_DRAFT_STEPS 64

/* It owns both. */
typedef struct {
   gn_sketch *sketch;
   gn_case *settings; /* a case with no shader */
} gn_draft;

/* With no block, input or step. */
gn_draft *gn_draft_create(void *owner);
/* Accepts any bytes, and returns a settled draft. */
gn_draft *gn_draft_read(void *owner, const uint8_t *bytes, size_t size);
/* `owner` owns the items. */
gn_bytes gn_draft_write(void *owner, const gn_draft *draft);

/* Makes the rest of a draft fit its sketch, which must be settled and is so afterwards: there is
 * an input, no buffer is empty, every step exists, and no index can leave its buffer. */
void gn_draft_settle(gn_draft *draft);

/* The fewest words that any input gives the buffer, and at least 1. */
uint32_t gn_draft_buffer_size(const gn_draft *draft, uint32_t buffer);
