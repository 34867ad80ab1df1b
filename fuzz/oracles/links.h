/* The pointers in a tree of nodes, found without a list of the IR's pointer fields. */
#pragma once

#include "fuzz/oracles/inventory.h"

typedef struct {
   const gn_owned_node *holder;
   const void *target; /* the node, live or freed, that it points into; NULL if it is no node */
   uint32_t offset;    /* in the holder */
} gn_link;

typedef GN_VECTOR(gn_link) gn_links;

/* Every pointer from one of the inventory's nodes to outside that node, but for those of removed
 * instructions. The heap must be a checked one. `owner` owns the items. */
gn_links gn_find_links(void *owner, const gn_inventory *inventory);

typedef struct {
   char text[64];
} gn_link_source;

/* Such as "the isub instruction, at byte 32". */
gn_link_source gn_describe_source(const gn_link *link);
