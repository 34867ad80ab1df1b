/* What a program must leave in memory on any Midgard GPU, whatever is unknown of the hardware and
 * in whatever order its threads run. */
#pragma once

#include "ir/interpret.h"

typedef struct {
   uint32_t buffer, index, value; /* the buffer may be GN_MAILBOX */
   bool near;                     /* a float whose last bits may differ */
} gn_portable_word;

/* The words that are stored to, in ascending order. */
typedef GN_VECTOR(gn_portable_word) gn_portable_result;

/* NULL if the program does not finish, or if some word cannot be told. */
gn_portable_result *gn_portable_run(void *owner, const gn_shader *shader, const gn_memory *input,
                                    uint64_t fuel);

/* What the run's prints have left in a mailbox of zeros. The run owns the words. */
gn_buffer gn_final_mailbox(gn_execution *run);
