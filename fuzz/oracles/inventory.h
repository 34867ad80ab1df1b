/* What a node owns, as the allocator has it. The ownership oracles start from this, and never from
 * the IR's fields, so that a field which the sweep forgets is not forgotten here too. */
#pragma once

#include "ir/memory/vector.h"

typedef struct {
   const void *node;
   uint32_t size;
   uint8_t kind, owner_kind; /* gn_kind */
} gn_owned_node;

typedef struct {
   size_t bytes;
   uint32_t count;
   gn_owned_node items[];
} gn_inventory;

/* Lists `root` and all below it. The result is one node; `owner` must not be in that tree. */
gn_inventory *gn_take_inventory(void *owner, const void *root);
/* How many those are. */
size_t gn_count_nodes(const void *root);
