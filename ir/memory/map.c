#include "ir/memory/map.h"

#include <stdbool.h>
#include <xxhash.h>

#include "ir/memory/heap.h"

enum {
   FIRST_CAPACITY = 16
};

typedef struct {
   uint64_t key;
   uint32_t value;
   bool used;
} entry;

struct gn_map {
   entry *entries; /* a power of two of them, at most half used */
   size_t count, capacity;
};

gn_map *gn_map_create(void *owner)
{
   gn_map *map = gn_new(owner, gn_map);
   map->capacity = gn_heap_probe_of(map)->cramped ? 2 : FIRST_CAPACITY;
   map->entries = gn_array(map, entry, map->capacity);
   return map;
}

static entry *probe(const gn_map *map, uint64_t key)
{
   size_t place = XXH3_64bits(&key, sizeof(key));
   for (;; place++) {
      entry *found = &map->entries[place & (map->capacity - 1)];
      if (!found->used || found->key == key)
         return found;
   }
}

static void grow(gn_map *map)
{
   gn_map old = *map;
   map->entries = gn_array(map, entry, 2 * old.capacity);
   map->capacity *= 2;
   for (size_t i = 0; i < old.capacity; i++) {
      if (old.entries[i].used)
         *probe(map, old.entries[i].key) = old.entries[i];
   }
   gn_free(old.entries);
}

uint32_t gn_map_get(const gn_map *map, uint64_t key)
{
   const entry *found = probe(map, key);
   return found->used ? found->value : GN_NONE;
}

uint32_t *gn_map_slot(gn_map *map, uint64_t key)
{
   if (2 * map->count >= map->capacity)
      grow(map);
   entry *found = probe(map, key);
   if (!found->used) {
      *found = (entry){key, GN_NONE, true};
      map->count++;
   }
   return &found->value;
}
