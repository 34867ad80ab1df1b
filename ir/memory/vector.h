/* A growing array. A zeroed one is empty. Pushing may move the items. */
#pragma once

#include <stdint.h>

#include "ir/memory/tree.h"

/* No such index. */
#define GN_NONE UINT32_MAX

#define GN_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define GN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GN_MAX(a, b) ((a) > (b) ? (a) : (b))

#define GN_VECTOR(type)         \
   struct {                     \
      type *items;              \
      uint32_t count, capacity; \
   }

typedef GN_VECTOR(uint32_t) gn_indices;

void *gn_vector_grow(void *owner, void *items, uint32_t *capacity, size_t item_size);

/* Appends an item. `owner` comes to own the storage; `vector` is evaluated more than once. */
#define gn_push(owner, vector, ...)                                                    \
   do {                                                                                \
      if ((vector)->count == (vector)->capacity)                                       \
         (vector)->items = gn_vector_grow(owner, (vector)->items, &(vector)->capacity, \
                                          sizeof(__typeof__(*(vector)->items)));       \
      (vector)->items[(vector)->count] = __VA_ARGS__;                                  \
      (vector)->count++;                                                               \
   } while (0)

#define gn_pop(vector) ((vector)->items[--(vector)->count])
#define gn_last(vector) ((vector)->items[(vector)->count - 1])

/* `item` points at each item in turn. The body must not push. */
#define gn_foreach(item, vector)                              \
   for (__typeof__(*(vector)->items) *item = (vector)->items; \
        item && item < (vector)->items + (vector)->count; item++)

/* `count` indices, each GN_NONE. */
uint32_t *gn_array_of_none(void *owner, size_t count);
