#include "fuzz/oracles/stores.h"

#include "ir/memory/map.h"

static uint32_t *slot_for(gn_map *map, const gn_store *store)
{
   return gn_map_slot(map, gn_pair_key(store->buffer, store->index));
}

static uint32_t common_prefix(gn_store_log a, gn_store_log b)
{
   uint32_t count = 0;

   while (count < a.count && count < b.count && a.items[count].buffer == b.items[count].buffer &&
          a.items[count].index == b.items[count].index &&
          a.items[count].value == b.items[count].value)
      count++;
   return count;
}

void gn_compare_stores(gn_store_log original, gn_store_log later, const char *rule, uint32_t input,
                       gn_context *scratch)
{
   uint32_t same = common_prefix(original, later);
   bool original_ends = same == original.count, later_ends = same == later.count;

   if ((original_ends && later_ends) || (original_ends && !original.finished) ||
       (later_ends && !later.finished))
      return;

   /* For each word, a queue of the original's stores that are still to be matched. */
   gn_map *due = gn_map_create(scratch);
   uint32_t *next = gn_array_unset(scratch, uint32_t, original.count);
   for (uint32_t i = original.count; i-- > same;) {
      uint32_t *first = slot_for(due, &original.items[i]);
      next[i] = *first;
      *first = i;
   }

   for (uint32_t i = same; i < later.count; i++) {
      const gn_store *store = &later.items[i];
      uint32_t *first = slot_for(due, store);
      if (*first == GN_NONE && !original.finished)
         continue;
      if (*first == GN_NONE)
         gn_fail_rule(scratch, rule, "input %u: word %u of buffer %u gets an extra store, of 0x%x",
                      input, store->index, store->buffer, store->value);
      if (original.items[*first].value != store->value)
         gn_fail_rule(scratch, rule, "input %u: word %u of buffer %u gets 0x%x instead of 0x%x",
                      input, store->index, store->buffer, store->value,
                      original.items[*first].value);
      *first = next[*first];
   }

   for (uint32_t i = same; later.finished && i < original.count; i++) {
      const gn_store *store = &original.items[i];
      if (*slot_for(due, store) == i)
         gn_fail_rule(scratch, rule, "input %u: word %u of buffer %u never gets its store of 0x%x",
                      input, store->index, store->buffer, store->value);
   }
}
