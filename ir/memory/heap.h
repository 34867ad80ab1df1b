/* The root of an ownership tree, and the pools that its nodes come from.
 *
 * A heap is a context, and serves one thread at a time.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ir/memory/tree.h"

typedef enum {
   /* Reuses a freed slot at once. Under AddressSanitizer every heap is checked instead. */
   GN_HEAP_FAST,
   /* Reuses nothing before gn_heap_reset, so that a stale pointer stays recognisable. */
   GN_HEAP_CHECKED,
} gn_heap_mode;

/* NULL if memory is short. */
gn_context *gn_heap_create(gn_heap_mode mode);
/* Frees every node, and the heap. */
void gn_heap_destroy(gn_context *heap);
/* Frees every node, and lets the pools serve again. */
void gn_heap_reset(gn_context *heap);

/* How many nodes are allocated in the heap that `node` belongs to, the heap itself aside. */
size_t gn_heap_live_nodes(const void *node);

/* The node, live or freed, whose bytes hold `address`, in the checked heap that `node` belongs
 * to. NULL if there is none. */
const void *gn_heap_find(const void *node, uintptr_t address);
bool gn_is_freed(const void *node);
