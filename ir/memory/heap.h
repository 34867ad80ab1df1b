/* The root of an ownership tree, and the pools that its nodes come from.
 *
 * A heap is a context, and serves one thread at a time.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ir/memory/tree.h"

typedef enum {
   /* Reuses a freed slot at once. Under a sanitizer every heap is checked instead. */
   GN_HEAP_FAST,
   /* Reuses nothing before gn_heap_reset, so that a stale pointer stays recognisable. */
   GN_HEAP_CHECKED,
   /* Fast under a sanitizer too, which then sees little. For code that it does not watch. */
   GN_HEAP_ALWAYS_FAST,
} gn_heap_mode;

/* NULL if memory is short. */
gn_context *gn_heap_create(gn_heap_mode mode);
/* Frees every node, and the heap. */
void gn_heap_destroy(gn_context *heap);
/* Frees every node, and lets the pools serve again. */
void gn_heap_reset(gn_context *heap);

/* How many nodes are allocated in the heap that `node` belongs to, the heap itself aside. */
size_t gn_heap_live_nodes(const void *node);
/* What a heap that was just reset holds from malloc, beyond what it held when it was new. */
size_t gn_heap_reserved_bytes(const gn_context *root);

/* The node, live or freed, whose bytes hold `address`, in the checked heap that `node` belongs
 * to. NULL if there is none. */
const void *gn_heap_find(const void *node, uintptr_t address);
bool gn_is_freed(const void *node);

typedef enum {
   GN_NODE_WAS_MADE,
   GN_NODE_WAS_FREED,
   GN_NODE_IS_BLAMED, /* for the failure that follows */
} gn_node_event;

/* What a checked heap counts, and how it can be made awkward. Of all this a fast heap heeds only
 * `cramped`. */
typedef struct {
   uint64_t allocations; /* asked for so far, which is also the number of the next */
   size_t live_bytes, peak_bytes;
   /* Allocations with numbers in this range fail, as if memory were short. */
   uint64_t first_failure, end_of_failures;
   uint8_t fill;  /* of the bytes that are unset */
   bool descends; /* later nodes get lower addresses */
   bool cramped;  /* vectors and maps start with the least room, so that they soon move */
   /* Optional. It must not use the heap. */
   void (*watch)(const void *node, gn_node_event event);
} gn_heap_probe;

/* That of the heap that `node` belongs to. The caller may change all but the first two fields. */
gn_heap_probe *gn_heap_probe_of(const void *node);

/* Tells whoever watches the heap that a node, live or freed, is the subject of a broken rule. */
static inline void gn_blame_node(const void *node)
{
   const gn_heap_probe *probe = gn_heap_probe_of(node);
   if (probe->watch)
      probe->watch(node, GN_NODE_IS_BLAMED);
}
