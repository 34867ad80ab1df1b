/* The ownership tree.
 *
 * Every allocation is a node with one owner, and freeing a node frees all that it owns. Any node
 * can own others; a context is a node that does nothing else. The root is a heap (heap.h).
 *
 * Allocation never returns NULL: it fails through gn_fail (error.h). Nodes are 8-byte aligned.
 */
#pragma once

#include "ir/memory/header.h"

typedef struct gn_context gn_context;

gn_context *gn_context_create(void *owner);

/* `size` zero bytes. */
void *gn_alloc(void *owner, gn_kind kind, size_t size) __attribute__((returns_nonnull));
/* `size` bytes that the caller writes before it reads them. A checked heap fills them. */
void *gn_alloc_unset(void *owner, gn_kind kind, size_t size) __attribute__((returns_nonnull));
void *gn_copy(void *owner, gn_kind kind, const void *bytes, size_t size);
/* A terminated copy of `length` characters. */
char *gn_copy_string(void *owner, gn_kind kind, const char *text, size_t length);

#define gn_new(owner, type) ((type *)gn_alloc(owner, GN_KIND_DATA, sizeof(type)))
#define gn_array(owner, type, count) \
   ((type *)gn_alloc(owner, GN_KIND_DATA, sizeof(type) * (size_t)(count)))
#define gn_array_unset(owner, type, count) \
   ((type *)gn_alloc_unset(owner, GN_KIND_DATA, sizeof(type) * (size_t)(count)))

/* Moves a node to `size` bytes, keeping its owner, kind and children. Added bytes are unset. */
void *gn_resize(void *node, size_t size) __attribute__((returns_nonnull));

/* Frees a node and all below it. NULL is ignored. */
void gn_free(void *node);
/* Hands a node to another owner in the same heap, and returns it. NULL is ignored. */
void *gn_give(void *owner, void *node);
/* Hands everything that `old_owner` owns to `owner`. */
void gn_adopt(void *owner, void *old_owner);

/* These three also answer for a freed node of a checked heap, as it was when it was freed. */
GN_TOUCHES_HEADERS static inline void *gn_owner_of(const void *node)
{
   return gn_payload_of(gn_node_of(node)->owner);
}

GN_TOUCHES_HEADERS static inline gn_kind gn_kind_of(const void *node)
{
   return gn_node_of(node)->kind;
}

GN_TOUCHES_HEADERS static inline size_t gn_size_of(const void *node)
{
   return gn_node_of(node)->size;
}

/* These two give NULL at the end. The order is unspecified, but the same in every run. */
GN_TOUCHES_HEADERS static inline void *gn_first_child(const void *node)
{
   return gn_payload_of(gn_node_of(node)->child);
}

GN_TOUCHES_HEADERS static inline void *gn_next_sibling(const void *node)
{
   gn_prefetch_beyond(node, GN_DOWNWARDS);
   return gn_payload_of(gn_node_of(node)->next);
}
