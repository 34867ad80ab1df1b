/* Structurizes a caller's own control-flow graph. This header needs nothing else of gnarl.
 *
 * Any graph will do: irreducible loops, switches, endless loops, edges to the entry. The result
 * is a tree of blocks, ifs and loops, written out flat. It holds each reachable block once, and
 * where jumps need more than break and continue it routes them with one integer, `next`.
 *
 * Running a block chooses the number of one of its successors: that block's *choice*.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
   GN_ITEM_BLOCK,     /* run `block` */
   GN_ITEM_IF_CHOICE, /* if ((choice of `block` < `number`) != `negated`) { */
   GN_ITEM_IF_NEXT,   /* if ((next < `number`) != `negated`) { */
   GN_ITEM_ELSE,
   GN_ITEM_END_IF,
   GN_ITEM_LOOP, /* repeats until a break */
   GN_ITEM_END_LOOP,
   GN_ITEM_BREAK,
   GN_ITEM_CONTINUE,
   GN_ITEM_RETURN,
   /* `block` leaves for its successor `number`, or for a later one in a run of equal successors.
    * Copies for that successor's phis belong here. Unless `route` is GN_UNROUTED: next = route. */
   GN_ITEM_EDGE,
   /* Two edges follow. Take the first if choice of `block` < `number`, otherwise the second. */
   GN_ITEM_SELECT,
} gn_item_kind;

#define GN_UNROUTED UINT32_MAX

typedef struct {
   uint8_t kind; /* gn_item_kind */
   bool negated;
   uint32_t block, number, route;
} gn_item;

typedef struct {
   gn_item *items;
   uint32_t count;
} gn_structure;

/* Block 0 is the entry, and block b leads to targets[first_edge[b] .. first_edge[b + 1]).
 * Returns NULL if the graph is malformed or too large, or memory is short; `cause`, unless it is
 * NULL, then says which. Safe to call from many threads at once. */
gn_structure *gn_structurize(uint32_t block_count, const uint32_t *first_edge,
                             const uint32_t *targets, const char **cause);
void gn_structure_free(gn_structure *structure);
