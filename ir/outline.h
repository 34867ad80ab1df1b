/* The structured form of a function: its tree of blocks, ifs and loops, written out flat.
 *
 * A structured function keeps its graph, so analyses, the interpreter and the backend need not
 * know of the tree. The outline must imply exactly that graph's edges:
 *
 * - The nth BLOCK mark is block n. Control passes from a block to the next one that the marks
 *   lead to, unless the block returns.
 * - IF or IF_NOT follows each block that ends in a branch, and nothing else. IF takes its first
 *   arm when the condition is true, IF_NOT when it is false. ELSE is optional.
 * - A loop begins with a block or another loop, and repeats when control reaches its END_LOOP.
 * - BREAK and CONTINUE act on the innermost loop. They, and RETURN, which follows each block
 *   without successors, are last in their arm, loop or function.
 *
 * So an arm with nothing in it but a break needs no block, and nor does the place after an if.
 */
#pragma once

#include "ir/graph.h"

/* The numbers are stored in corpora. */
typedef enum {
   GN_MARK_BLOCK = 0,
   GN_MARK_IF = 1,
   GN_MARK_IF_NOT = 2,
   GN_MARK_ELSE = 3,
   GN_MARK_END_IF = 4,
   GN_MARK_LOOP = 5,
   GN_MARK_END_LOOP = 6,
   GN_MARK_BREAK = 7,
   GN_MARK_CONTINUE = 8,
   GN_MARK_RETURN = 9,
   GN_MARK_COUNT
} gn_mark;

typedef struct {
   uint32_t count;
   uint8_t marks[]; /* gn_mark */
} gn_outline;

gn_outline *gn_outline_create(void *owner, const uint8_t *marks, uint32_t count);

typedef struct {
   uint32_t mark;
   const char *cause;
} gn_outline_fault;

/* The graph that an outline implies. For any marks that break the rules above: NULL, and why. */
gn_graph *gn_outline_graph(void *owner, const gn_outline *outline, gn_outline_fault *fault);
