#include "ir/memory/vector.h"

#include <string.h>

#include "ir/memory/error.h"
#include "ir/memory/heap.h"

enum {
   FIRST_CAPACITY = 16
};

void *gn_vector_grow(void *owner, void *items, uint32_t *capacity, size_t item_size)
{
   if (*capacity > UINT32_MAX / 2)
      gn_fail(owner, GN_OVER_LIMIT, "a list is limited to %u items", *capacity);
   uint32_t least = gn_heap_probe_of(owner)->cramped ? 1 : FIRST_CAPACITY;
   uint32_t wanted = GN_MAX(2 * *capacity, least);
   items = items ? gn_resize(items, wanted * item_size)
                 : gn_alloc_unset(owner, GN_KIND_DATA, wanted * item_size);
   *capacity = wanted;
   return items;
}

uint32_t *gn_array_of_none(void *owner, size_t count)
{
   return memset(gn_array_unset(owner, uint32_t, count), UINT8_MAX, count * sizeof(uint32_t));
}
