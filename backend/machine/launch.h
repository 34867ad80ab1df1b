/* Sets a compiled program up on an input of its shader, as a driver would. */
#pragma once

#include "backend/machine/simulate.h"

/* Where a buffer, or GN_MAILBOX, is mapped. */
uint64_t gn_buffer_address(uint32_t buffer);

/* Maps a copy of each buffer and a mailbox of zeros, and binds them and the uniforms. The caller
 * sets the fuel. The result owns its parts. */
gn_launch *gn_prepare_launch(void *owner, const gn_program *program, const gn_memory *input);

/* A store of such a launch, in the interpreter's terms. */
gn_store gn_store_to_buffer(const gn_machine_store *store);
