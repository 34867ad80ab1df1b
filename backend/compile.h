/* From a shader to Midgard machine code. See docs/backend.md. */
#pragma once

#include "backend/intent.h"
#include "backend/program.h"
#include "ir/ir.h"

/* Spill code takes the registers that it needs even under a lower limit: up to three, or one if
 * there are no vectors. */
#define GN_MOST_FILL_REGISTERS 3
#define GN_MIN_REGISTER_LIMIT 1
#define GN_MAX_REGISTER_LIMIT 16

typedef struct {
   uint32_t register_limit; /* how many work registers the code may use; 0 means all */
   gn_intent **intent;      /* unless NULL, gets a record that the program owns */
} gn_compile_options;

/* Compiles a valid shader, in goto or structured form, and leaves it unchanged. `options` may be
 * NULL. Working data lives under `scratch` until the call returns, and `owner` gets nothing unless
 * it succeeds.
 *
 * Fails with GN_BAD_INPUT if the register limit is out of range, and with GN_OVER_LIMIT if a branch
 * would have to reach further than the hardware allows. */
gn_program *gn_compile(void *owner, const gn_shader *shader, const gn_compile_options *options,
                       gn_context *scratch);
