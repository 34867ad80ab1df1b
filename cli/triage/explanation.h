/* What a person needs to understand a failure: the program on each side of the step that failed. */
#pragma once

#include "cli/workers/pool.h"

/* Either may be NULL: there was no such program, or it was too damaged or too large to print. */
typedef struct {
   /* Lines of IR, or after `midgard` of machine code. Each starts with two more columns: "> " at
    * the place to blame, "- " or "+ " if the other side lacks it, or else two spaces. */
   const char *text;
   const char *dot;
} program_view;

typedef struct {
   program_view before, after;
   const char
      *node_history; /* for a fault in a node's memory, where it was made and freed; or NULL */
} explanation;

/* `failing` holds one case, and `failure` is its trial, just run in a pool with the same limits as
 * `pool`, which must be idle. Runs the case again. The result owns its parts. */
explanation *explain_failure(void *owner, worker_pool *pool, const source *failing,
                             const trial *failure);

/* For a failure in another compiler, of which only the program before is known. */
explanation *show_program(void *owner, const source *failing);
