/* The pointers in a tree of nodes, found without a list of the IR's pointer fields. */
#pragma once

#include "fuzz/oracles/inventory.h"

typedef struct {
   const gn_owned_node *holder;
   const void *target; /* the node, live or freed, that it points into; NULL if it is no node */
   uint32_t offset;    /* in the holder */
} gn_link;

typedef void gn_link_visitor(const gn_link *link, void *data);

/* Visits every pointer from one of the inventory's nodes to outside that node, but for those of
 * removed instructions, and those that lead where the one before did. The heap must be a checked
 * one. */
void gn_visit_links(const gn_inventory *inventory, gn_link_visitor *visit, void *data);

typedef struct {
   char text[64];
} gn_link_source;

/* Such as "the isub instruction, at byte 32". */
gn_link_source gn_describe_source(const gn_link *link);
