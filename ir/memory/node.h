/* What lies in front of every allocation, and the heap behind them. Private to ir/memory/. */
#pragma once

#include <setjmp.h>

#include "ir/memory/error.h"
#include "ir/memory/heap.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GN_UNDER_ASAN 1
#elif __has_feature(memory_sanitizer)
#define GN_UNDER_MSAN 1
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define GN_UNDER_ASAN 1
#endif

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

#define GN_WORD_BYTES 8
/* The largest node that a fast heap pools. */
#define GN_POOLED_BYTES 512

/* One call to malloc: either many slots, or a single large node. */
typedef struct gn_chunk {
   struct gn_heap *heap;
   struct gn_chunk *next;
   size_t size;
   uint64_t *starts; /* in a checked heap's pool: a bit for each word, set where a header begins */
} gn_chunk;

typedef struct {
   jmp_buf target;
   gn_error *error;
} gn_handler;

typedef struct gn_heap {
   gn_handler *handler;
   gn_chunk *first_pool, *pool; /* `pool` is being cut into slots, from `unused` on */
   char *unused, *pool_end;
   gn_node *free_slots[GN_POOLED_BYTES / GN_WORD_BYTES + 1]; /* by size in words */
   gn_chunk **by_address;                                    /* every chunk of a checked heap */
   size_t chunk_count, chunk_capacity;
   size_t live_nodes;
   gn_heap_probe probe;
   bool checked;
} gn_heap;

GN_TOUCHES_HEADERS static inline gn_node *gn_node_of(const void *payload)
{
   return (gn_node *)payload - 1;
}

GN_TOUCHES_HEADERS static inline gn_chunk *gn_chunk_of(const gn_node *node)
{
   return (gn_chunk *)((char *)node - (size_t)node->words_into_chunk * GN_WORD_BYTES);
}

GN_TOUCHES_HEADERS static inline gn_heap *gn_heap_of(const gn_node *node)
{
   return gn_chunk_of(node)->heap;
}

GN_TOUCHES_HEADERS static inline size_t gn_words_for(size_t size)
{
   return (size + GN_WORD_BYTES - 1) / GN_WORD_BYTES;
}

/* For slots that come from no free list, and that go to none. */
gn_node *gn_slot_create(gn_heap *heap, size_t size);
void gn_slot_retire(gn_heap *heap, gn_node *node);

/* A node with its size and place set, and nothing else. */
GN_TOUCHES_HEADERS static inline gn_node *gn_slot_take(gn_heap *heap, size_t size)
{
   gn_node *node;
   if (size <= GN_POOLED_BYTES && (node = heap->free_slots[gn_words_for(size)]))
      heap->free_slots[gn_words_for(size)] = node->next;
   else
      node = gn_slot_create(heap, size);
   node->size = (uint32_t)size;
   heap->live_nodes++;
   return node;
}

GN_TOUCHES_HEADERS static inline void gn_slot_release(gn_heap *heap, gn_node *node)
{
   heap->live_nodes--;
   node->state = GN_NODE_FREED;
   if (heap->checked || node->size > GN_POOLED_BYTES) {
      gn_slot_retire(heap, node);
   } else {
      node->next = heap->free_slots[gn_words_for(node->size)];
      heap->free_slots[gn_words_for(node->size)] = node;
   }
}

/* Marks the bytes of a new node of a checked heap as not yet written. */
void gn_slot_unset(const gn_heap *heap, void *bytes, size_t size);
