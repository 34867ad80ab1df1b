/* Cuts chunks into slots.
 *
 * A fast heap keeps a free list for each small size and passes large nodes to malloc. A checked
 * heap only ever moves forward, keeps freed slots poisoned, and records where each slot begins.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ir/memory/shadow.h"
#include "ir/memory/vector.h"

#if defined(GN_UNDER_ASAN) || defined(GN_UNDER_MSAN)
#define ALWAYS_CHECKED true
#else
#define ALWAYS_CHECKED false
#endif

enum {
   FIRST_POOL_BYTES = 64 << 10,
   LARGEST_POOL_BYTES = GN_WORD_BYTES << GN_CHUNK_OFFSET_BITS,
   HUGE_PAGE_BYTES = 2 << 20,
   CHECKED_POOLED_BYTES = 32 << 10,
   POOLS_KEPT_BY_RESET = 22, /* 128 MiB, which is what a stretched case takes */
   DROPPED_BYTES = 512 << 10,
   MAP_BITS = 64,
   FILL = 0xa5, /* no valid pointer, bool or small index */
};

/* In a heap that serves again and again, the pools that a reset keeps take large nodes too, which
 * then need no new pages. Others do not, since the pages of a pooled node are never dropped. */
GN_TOUCHES_HEADERS static bool is_pooled(const gn_heap *heap, size_t size)
{
   if (!heap->checked)
      return size <= GN_POOLED_BYTES;
   return size <= CHECKED_POOLED_BYTES ||
          (size < HUGE_PAGE_BYTES && heap->was_reset && heap->pools_begun < POOLS_KEPT_BY_RESET);
}

/* How many chunks begin at or below `address`. */
GN_TOUCHES_HEADERS static size_t chunks_up_to(const gn_heap *heap, uintptr_t address)
{
   size_t low = 0, high = heap->chunk_count;
   while (low < high) {
      size_t middle = (low + high) / 2;
      if ((uintptr_t)heap->by_address[middle] <= address)
         low = middle + 1;
      else
         high = middle;
   }
   return low;
}

static void record_chunk(gn_heap *heap, gn_chunk *chunk)
{
   size_t place = chunks_up_to(heap, (uintptr_t)chunk);
   memmove(&heap->by_address[place + 1], &heap->by_address[place],
           (heap->chunk_count++ - place) * sizeof(gn_chunk *));
   heap->by_address[place] = chunk;
}

/* With small pages, faults and address translation are half the time of a large function. */
static void *allocate(size_t size)
{
   void *memory;
   if (size < HUGE_PAGE_BYTES)
      return malloc(size);
   if (posix_memalign(&memory, HUGE_PAGE_BYTES, size) != 0)
      return NULL;
   madvise(memory, size, MADV_HUGEPAGE);
   return memory;
}

/* Whether the probe wants the latest allocation to fail. It does so as if malloc had. */
GN_TOUCHES_HEADERS static bool is_starved(const gn_heap *heap)
{
   const gn_heap_probe *probe = &heap->probe;
   return heap->checked && probe->allocations > probe->first_failure &&
          probe->allocations <= probe->end_of_failures;
}

static gn_chunk *create_chunk(gn_heap *heap, size_t size)
{
   if (heap->checked && heap->chunk_count == heap->chunk_capacity) {
      size_t capacity = 2 * heap->chunk_capacity + POOLS_KEPT_BY_RESET;
      gn_chunk **table = realloc(heap->by_address, capacity * sizeof(gn_chunk *));
      if (!table)
         gn_fail(heap, GN_OUT_OF_MEMORY, "out of memory");
      heap->by_address = table;
      heap->chunk_capacity = capacity;
   }
   gn_chunk *chunk = is_starved(heap) ? NULL : allocate(size);
   if (!chunk)
      gn_fail(heap, GN_OUT_OF_MEMORY, "out of memory");
   *chunk = (gn_chunk){.heap = heap, .size = size};
   if (heap->checked)
      record_chunk(heap, chunk);
   return chunk;
}

static void start_next_pool(gn_heap *heap)
{
   gn_chunk **link = heap->pool ? &heap->pool->next : &heap->first_pool;
   bool is_new = !*link;
   if (is_new) {
      size_t size = heap->pool ? 2 * heap->pool->size : FIRST_POOL_BYTES;
      *link = create_chunk(heap, GN_MIN(size, LARGEST_POOL_BYTES));
   }
   gn_chunk *pool = heap->pool = *link;
   heap->pools_begun++;
   heap->unused = (char *)(pool + 1);
   heap->pool_end = (char *)pool + pool->size;
   if (heap->checked) {
      size_t map_bytes = gn_words_for(pool->size) / MAP_BITS * sizeof(uint64_t);
      pool->starts = memset(heap->unused, 0, map_bytes);
      heap->unused += map_bytes;
      /* In a pool that has served before, each slot was poisoned as it was freed. */
      if (is_new)
         gn_poison(heap, heap->unused, (size_t)(heap->pool_end - heap->unused));
   }
}

GN_TOUCHES_HEADERS static inline gn_node *cut_slot(gn_heap *heap, size_t size)
{
   size_t bytes = sizeof(gn_node) + gn_words_for(size) * GN_WORD_BYTES;
   while ((uintptr_t)heap->pool_end - (uintptr_t)heap->unused < bytes)
      start_next_pool(heap);
   gn_node *node = (gn_node *)heap->unused;
   if (heap->checked && heap->probe.descends)
      node = (gn_node *)(heap->pool_end -= bytes);
   else
      heap->unused += bytes;
   size_t word = (size_t)((char *)node - (char *)heap->pool) / GN_WORD_BYTES;
   node->words_into_chunk = (uint32_t)word;
   if (heap->checked) {
      heap->pool->starts[word / MAP_BITS] |= UINT64_C(1) << word % MAP_BITS;
      gn_unpoison(heap, node + 1, size);
   }
   return node;
}

GN_TOUCHES_HEADERS static gn_node *only_node_of(gn_chunk *chunk)
{
   gn_node *node = (gn_node *)(chunk + 1);
   node->words_into_chunk = sizeof(gn_chunk) / GN_WORD_BYTES;
   gn_poison(chunk->heap, node, sizeof(gn_node));
   return node;
}

GN_TOUCHES_HEADERS static gn_node *large_slot(gn_heap *heap, size_t size)
{
   if (size > UINT32_MAX)
      gn_fail(heap, GN_OVER_LIMIT, "one allocation is limited to 4 GiB");
   return only_node_of(create_chunk(heap, sizeof(gn_chunk) + sizeof(gn_node) + size));
}

/* A checked heap's small nodes by volatile words, since the sanitizers make memset slow to start.
 */
GN_TOUCHES_HEADERS static void fill_slot(const gn_heap *heap, gn_node *node, uint8_t byte)
{
   if (!heap->checked || node->size > CHECKED_POOLED_BYTES) {
      memset(node + 1, byte, node->size);
      return;
   }
   typedef uint64_t two_words __attribute__((vector_size(16), aligned(GN_WORD_BYTES)));
   uint64_t word = gn_in_every_byte(byte);
   volatile uint64_t *at = (uint64_t *)(node + 1), *end = at + gn_words_for(node->size);
   for (; at + 1 < end; at += 2)
      *(volatile two_words *)at = (two_words){word, word};
   if (at < end)
      *at = word;
}

GN_TOUCHES_HEADERS gn_node *gn_slot_create(gn_heap *heap, size_t size, gn_contents contents)
{
   gn_heap_probe *probe = &heap->probe;
   probe->allocations++;
   gn_node *node =
      is_pooled(heap, size) && !is_starved(heap) ? cut_slot(heap, size) : large_slot(heap, size);
   gn_slot_in_use(heap, node, size);
   if (contents == GN_ZEROS)
      fill_slot(heap, node, 0);
   if (!heap->checked)
      return node;

   if (contents == GN_UNSET) {
      fill_slot(heap, node, probe->fill);
      gn_mark_unset(node + 1, size);
   }
   probe->live_bytes += size;
   probe->peak_bytes = GN_MAX(probe->peak_bytes, probe->live_bytes);
   if (probe->watch)
      probe->watch(node + 1, GN_NODE_WAS_MADE);
   return node;
}

/* A freed large node must keep its addresses, but not its pages. */
static void drop_pages(char *start, size_t size)
{
   size_t page = (size_t)sysconf(_SC_PAGESIZE);
   size_t ahead = -(uintptr_t)start % page;
   madvise(start + ahead, (size - ahead) / page * page, MADV_DONTNEED);
}

GN_TOUCHES_HEADERS void gn_slot_retire(gn_heap *heap, gn_node *node)
{
   if (heap->checked) {
      heap->probe.live_bytes -= node->size;
      if (heap->probe.watch)
         heap->probe.watch(node + 1, GN_NODE_WAS_FREED);
      gn_poison(heap, node + 1, node->size);
      gn_mark_unset(node + 1, node->size);
      if (node->size > DROPPED_BYTES && !gn_chunk_of(node)->starts)
         drop_pages((char *)(node + 1), node->size);
   } else {
      free(gn_chunk_of(node));
   }
}

GN_TOUCHES_HEADERS gn_context *gn_heap_create(gn_heap_mode mode)
{
   gn_chunk *chunk = calloc(1, sizeof(gn_chunk) + sizeof(gn_node) + sizeof(gn_heap));
   if (!chunk)
      return NULL;
   chunk->heap = (gn_heap *)((gn_node *)(chunk + 1) + 1);
   chunk->heap->shadow_offset = gn_shadow_offset();
   gn_node *root = only_node_of(chunk);
   root->kind = GN_KIND_CONTEXT;
   root->state = GN_NODE_LIVE;
   chunk->heap->checked = mode == GN_HEAP_CHECKED || (mode == GN_HEAP_FAST && ALWAYS_CHECKED);
   chunk->heap->probe.fill = FILL;
   return (gn_context *)chunk->heap;
}

static void empty_heap(gn_heap *heap, unsigned pools_to_keep)
{
   for (void *child; (child = gn_first_child(heap));)
      gn_free(child);
   for (size_t i = 0; i < heap->chunk_count; i++) {
      if (!heap->by_address[i]->starts)
         free(heap->by_address[i]);
   }
   heap->chunk_count = 0;

   gn_chunk **link = &heap->first_pool;
   for (; *link && pools_to_keep > 0; link = &(*link)->next, pools_to_keep--) {
      if (heap->checked)
         record_chunk(heap, *link);
   }
   for (gn_chunk *pool; (pool = *link); free(pool))
      *link = pool->next;

   heap->pool = NULL;
   heap->pools_begun = 0;
   heap->was_reset = true;
   heap->unused = heap->pool_end = NULL;
   memset(heap->free_slots, 0, sizeof(heap->free_slots));
}

void gn_heap_reset(gn_context *heap)
{
   empty_heap((gn_heap *)heap, POOLS_KEPT_BY_RESET);
}

void gn_heap_destroy(gn_context *heap)
{
   empty_heap((gn_heap *)heap, 0);
   free(((gn_heap *)heap)->by_address);
   free(gn_chunk_of(gn_node_of(heap)));
}

size_t gn_heap_live_nodes(const void *node)
{
   return gn_heap_of(gn_node_of(node))->live_nodes;
}

size_t gn_heap_reserved_bytes(const gn_context *root)
{
   const gn_heap *heap = (const gn_heap *)root;
   size_t bytes = heap->chunk_capacity * sizeof(gn_chunk *);
   for (const gn_chunk *pool = heap->first_pool; pool; pool = pool->next)
      bytes += pool->size;
   return bytes;
}

gn_heap_probe *gn_heap_probe_of(const void *node)
{
   return &gn_heap_of(gn_node_of(node))->probe;
}

/* The last header that begins at or before `word`, or NULL. */
GN_TOUCHES_HEADERS static const gn_node *header_before(const gn_chunk *pool, size_t word)
{
   size_t cell = word / MAP_BITS;
   uint64_t bits = pool->starts[cell] & UINT64_MAX >> (MAP_BITS - 1 - word % MAP_BITS);
   while (!bits && cell > 0)
      bits = pool->starts[--cell];
   if (!bits)
      return NULL;
   word = cell * MAP_BITS + (MAP_BITS - 1 - (size_t)__builtin_clzll(bits));
   return (const gn_node *)((const char *)pool + word * GN_WORD_BYTES);
}

GN_TOUCHES_HEADERS const void *gn_heap_find(const void *node, uintptr_t address)
{
   const gn_heap *heap = gn_heap_of(gn_node_of(node));
   const gn_chunk *chunk = gn_chunk_of(gn_node_of(node));
   /* Most pointers lead to somewhere near. */
   if (!chunk->starts || address - (uintptr_t)chunk >= chunk->size) {
      size_t count = chunks_up_to(heap, address);
      if (count == 0)
         return NULL;
      chunk = heap->by_address[count - 1];
   }
   size_t offset = address - (uintptr_t)chunk;
   if (offset >= chunk->size)
      return NULL;
   const gn_node *found =
      chunk->starts ? header_before(chunk, offset / GN_WORD_BYTES) : (const gn_node *)(chunk + 1);
   return found && address - (uintptr_t)(found + 1) < GN_MAX(found->size, 1) ? found + 1 : NULL;
}

GN_TOUCHES_HEADERS bool gn_is_freed(const void *node)
{
   return gn_node_of(node)->state == GN_NODE_FREED;
}
