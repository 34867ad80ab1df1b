/* What lies in front of every allocation. Only ir/memory/ looks inside; it is in a header of its
 * own so that walks over the tree make no calls. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "ir/memory/kind.h"

/* Headers stay poisoned, which makes them the red zones between slots. Such a function can inline
 * only others of its kind, so its small helpers are marked too. */
#define GN_TOUCHES_HEADERS __attribute__((no_sanitize("address")))

/* Unlikely values, so that memory from elsewhere is seldom taken for a node. */
enum {
   GN_NODE_LIVE = 0x27,
   GN_NODE_FREED = 0x33,
};

#define GN_CHUNK_OFFSET_BITS 20

typedef struct gn_node {
   struct gn_node *owner, *child, *next;
   struct gn_node **link; /* the pointer that leads here */
   uint32_t size;
   uint32_t state : 6, kind : 6, words_into_chunk : GN_CHUNK_OFFSET_BITS;
} gn_node;

_Static_assert(GN_KIND_COUNT <= 1 << 6, "a kind must fit in a header");

GN_TOUCHES_HEADERS static inline gn_node *gn_node_of(const void *payload)
{
   return (gn_node *)payload - 1;
}

GN_TOUCHES_HEADERS static inline void *gn_payload_of(gn_node *node)
{
   return node ? node + 1 : NULL;
}

typedef enum {
   GN_DOWNWARDS = -1,
   GN_UPWARDS = 1,
} gn_direction;

/* Nodes mostly lie in the order in which they were made. So a walk along a list can fetch what it
 * will soon want, without waiting for the links that lead there. */
GN_TOUCHES_HEADERS static inline void gn_prefetch_beyond(const void *node, gn_direction direction)
{
   const intptr_t distance = 2048, cache_line = 64;
   /* NOLINTBEGIN(performance-no-int-to-ptr): the address may be outside any object */
   __builtin_prefetch((const void *)((intptr_t)node + direction * distance));
   __builtin_prefetch((const void *)((intptr_t)node + direction * (distance + cache_line)));
   /* NOLINTEND(performance-no-int-to-ptr) */
}
