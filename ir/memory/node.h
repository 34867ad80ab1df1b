/* The heap behind the nodes. Private to ir/memory/. */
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
   size_t pools_begun, live_nodes;
   gn_heap_probe probe;
   uintptr_t shadow_offset;
   bool checked, was_reset;
} gn_heap;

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

GN_TOUCHES_HEADERS static inline uint64_t gn_in_every_byte(uint8_t byte)
{
   return byte * (UINT64_MAX / UINT8_MAX);
}

typedef enum {
   GN_ZEROS,
   GN_UNSET,       /* a checked heap fills them, so that reading them shows */
   GN_OVERWRITTEN, /* by the caller, at once */
} gn_contents;

/* For slots that come from no free list, and that go to none. A new node's header has its size and
 * place set, and nothing else. */
gn_node *gn_slot_create(gn_heap *heap, size_t size, gn_contents contents);
void gn_slot_retire(gn_heap *heap, gn_node *node);

GN_TOUCHES_HEADERS static inline gn_node *gn_slot_in_use(gn_heap *heap, gn_node *node, size_t size)
{
   node->size = (uint32_t)size;
   heap->live_nodes++;
   return node;
}

/* As gn_slot_create, from a free list; NULL if that is empty, as all are in a checked heap. */
GN_TOUCHES_HEADERS static inline gn_node *gn_slot_reuse(gn_heap *heap, size_t size)
{
   gn_node *node = size <= GN_POOLED_BYTES ? heap->free_slots[gn_words_for(size)] : NULL;
   if (!node)
      return NULL;
   heap->free_slots[gn_words_for(size)] = node->next;
   return gn_slot_in_use(heap, node, size);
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
