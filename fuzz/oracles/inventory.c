#include "fuzz/oracles/inventory.h"

#include "ir/memory/heap.h"

static gn_owned_node holding_of(const void *node, gn_kind owner_kind)
{
   return (gn_owned_node){node, (uint32_t)gn_size_of(node), gn_kind_of(node), owner_kind};
}

gn_inventory *gn_take_inventory(void *owner, const void *root)
{
   size_t most = gn_heap_live_nodes(root);
   gn_inventory *inventory =
      gn_alloc_unset(owner, GN_KIND_DATA, sizeof(gn_inventory) + most * sizeof(gn_owned_node));
   gn_owned_node *end = inventory->items;

   inventory->bytes = 0;
   *end++ = holding_of(root, gn_kind_of(gn_owner_of(root)));
   for (const gn_owned_node *next = inventory->items; next < end; next++) {
      inventory->bytes += next->size;
      for (const void *child = gn_first_child(next->node); child; child = gn_next_sibling(child))
         *end++ = holding_of(child, next->kind);
   }
   inventory->count = (uint32_t)(end - inventory->items);
   return inventory;
}

size_t gn_count_nodes(const void *root)
{
   size_t count = 1;

   for (const void *at = root, *next = gn_first_child(root); next || at != root;) {
      if (next) {
         count++;
         at = next;
         next = gn_first_child(at);
      } else {
         next = gn_next_sibling(at);
         at = gn_owner_of(at);
      }
   }
   return count;
}
