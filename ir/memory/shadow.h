/* Tells the sanitizers which bytes of a pool may be used. Private to ir/memory/.
 *
 * A case makes thousands of small nodes, and a call into AddressSanitizer costs more than all else
 * that happens to one. So this writes its shadow bytes directly: one for each word, holding 0 if
 * the whole word may be used, or else how many of its bytes may, or else a mark.
 */
#pragma once

#include "ir/memory/node.h"

#ifdef GN_UNDER_ASAN
#include <sanitizer/asan_interface.h>

enum {
   GN_POISONED_BY_USER = 0xf7
};

static inline uintptr_t gn_shadow_offset(void)
{
   size_t scale, offset;
   __asan_get_shadow_mapping(&scale, &offset);
   return offset;
}

/* The stores are volatile, or the compiler would call memset, which refuses to touch the shadow. */
GN_TOUCHES_HEADERS static inline volatile uint8_t *
gn_set_shadow(const gn_heap *heap, const void *start, size_t words, uint8_t value)
{
   typedef uint64_t eight_bytes __attribute__((aligned(1)));
   /* NOLINTNEXTLINE(performance-no-int-to-ptr): the shadow is no object */
   volatile uint8_t *at = (uint8_t *)((uintptr_t)start / GN_WORD_BYTES + heap->shadow_offset);
   for (; words >= sizeof(eight_bytes); words -= sizeof(eight_bytes), at += sizeof(eight_bytes))
      *(volatile eight_bytes *)at = gn_in_every_byte(value);
   while (words-- > 0)
      *at++ = value;
   return at;
}

/* For both, `start` is aligned, and the rest of the last word is not in use. */
GN_TOUCHES_HEADERS static inline void gn_poison(const gn_heap *heap, const void *start, size_t size)
{
   gn_set_shadow(heap, start, gn_words_for(size), GN_POISONED_BY_USER);
}

GN_TOUCHES_HEADERS static inline void gn_unpoison(const gn_heap *heap, const void *start,
                                                  size_t size)
{
   volatile uint8_t *last = gn_set_shadow(heap, start, size / GN_WORD_BYTES, 0);
   if (size % GN_WORD_BYTES)
      *last = size % GN_WORD_BYTES;
}
#else
#define gn_shadow_offset() 0
#define gn_poison(heap, start, size) ((void)(heap))
#define gn_unpoison(heap, start, size) ((void)(heap))
#endif

#ifdef GN_UNDER_MSAN
#include <sanitizer/msan_interface.h>
#define gn_mark_unset(start, size) __msan_allocated_memory(start, size)
#else
#define gn_mark_unset(start, size) ((void)0)
#endif
