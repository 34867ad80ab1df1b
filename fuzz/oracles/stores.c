#include "fuzz/oracles/stores.h"

#include <stdio.h>
#include <string.h>

#include "ir/memory/map.h"

typedef struct {
   char text[64];
} phrase;

static unsigned first_byte(const gn_store *store)
{
   return (unsigned)__builtin_ctz(store->mask) / 8;
}

static uint32_t stored_value(const gn_store *store)
{
   return store->value >> 8 * first_byte(store);
}

static phrase place_of(const gn_store *store)
{
   phrase place;
   char byte[sizeof("byte 3 of ")] = "", buffer[sizeof("buffer 4294967295")] = "the mailbox";

   if (store->mask != UINT32_MAX)
      snprintf(byte, sizeof(byte), "byte %u of ", first_byte(store) % 4);
   if (store->buffer != GN_MAILBOX)
      snprintf(buffer, sizeof(buffer), "buffer %u", store->buffer);
   snprintf(place.text, sizeof(place.text), "%sword %u of %s", byte, store->index, buffer);
   return place;
}

static uint32_t *slot_for(gn_map *map, const gn_store *store)
{
   return gn_map_slot(map, gn_pair_key(4 * store->buffer + first_byte(store), store->index));
}

static void drop_common_prefix(gn_store_log *a, gn_store_log *b)
{
   while (a->count && b->count && memcmp(a->items, b->items, sizeof(gn_store)) == 0) {
      a->items++, a->count--;
      b->items++, b->count--;
   }
}

static bool has_whole_words(gn_store_log log)
{
   for (uint32_t i = 0; i < log.count; i++) {
      if (log.items[i].mask != UINT32_MAX)
         return false;
   }
   return true;
}

static gn_store_log split_into_bytes(gn_store_log log, gn_context *scratch)
{
   gn_store *bytes = gn_array_unset(scratch, gn_store, (size_t)4 * log.count);
   uint32_t count = 0;

   for (uint32_t i = 0; i < log.count; i++) {
      const gn_store *store = &log.items[i];
      for (uint32_t mask = 0xFF; mask; mask <<= 8) {
         if (store->mask & mask)
            bytes[count++] = (gn_store){store->buffer, store->index, store->value & mask, mask};
      }
   }
   return (gn_store_log){bytes, count, log.finished};
}

void gn_compare_stores(gn_store_log original, gn_store_log later, const char *rule, uint32_t input,
                       gn_context *scratch)
{
   drop_common_prefix(&original, &later);
   if ((!original.count && (!later.count || !original.finished)) ||
       (!later.count && !later.finished))
      return;
   if (!has_whole_words(original) || !has_whole_words(later)) {
      original = split_into_bytes(original, scratch);
      later = split_into_bytes(later, scratch);
   }

   /* For each place, a queue of the original's stores that are still to be matched. */
   gn_map *due = gn_map_create(scratch);
   uint32_t *next = gn_array_unset(scratch, uint32_t, original.count);
   for (uint32_t i = original.count; i-- > 0;) {
      uint32_t *first = slot_for(due, &original.items[i]);
      next[i] = *first;
      *first = i;
   }

   for (uint32_t i = 0; i < later.count; i++) {
      const gn_store *store = &later.items[i];
      uint32_t *first = slot_for(due, store);
      if (*first == GN_NONE && !original.finished)
         continue;
      if (*first == GN_NONE)
         gn_fail_rule(scratch, rule, "input %u: %s gets an extra store, of 0x%x", input,
                      place_of(store).text, stored_value(store));
      if (original.items[*first].value != store->value)
         gn_fail_rule(scratch, rule, "input %u: %s gets 0x%x instead of 0x%x", input,
                      place_of(store).text, stored_value(store),
                      stored_value(&original.items[*first]));
      *first = next[*first];
   }

   for (uint32_t i = 0; later.finished && i < original.count; i++) {
      const gn_store *store = &original.items[i];
      if (*slot_for(due, store) == i)
         gn_fail_rule(scratch, rule, "input %u: %s never gets its store of 0x%x", input,
                      place_of(store).text, stored_value(store));
   }
}
