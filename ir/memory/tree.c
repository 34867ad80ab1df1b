#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/memory/node.h"

const char *gn_kind_name(gn_kind kind)
{
#define NAME_OF(id, name) name,
   static const char *const names[] = {GN_KINDS(NAME_OF)};
#undef NAME_OF
   return names[kind];
}

GN_TOUCHES_HEADERS __attribute__((noreturn, cold)) static void reject(const gn_node *node)
{
   if (node->state == GN_NODE_FREED) {
      gn_blame_node(node + 1);
      gn_fail_rule(node + 1, "allocator/freed-node", "a freed %s was freed, moved or given a child",
                   gn_kind_name(node->kind));
   }
   /* No heap can be found from here, and so no handler. */
   fputs("gnarl: the ownership tree was given memory that is not a node\n", stderr);
   abort();
}

GN_TOUCHES_HEADERS static gn_node *live_node(const void *payload)
{
   gn_node *node = gn_node_of(payload);
   if (node->state != GN_NODE_LIVE)
      reject(node);
   return node;
}

GN_TOUCHES_HEADERS static void attach(gn_node *node, gn_node *owner)
{
   node->owner = owner;
   node->link = &owner->child;
   node->next = owner->child;
   if (node->next)
      node->next->link = &node->next;
   owner->child = node;
}

GN_TOUCHES_HEADERS static void detach(gn_node *node)
{
   *node->link = node->next;
   if (node->next)
      node->next->link = node->link;
}

GN_TOUCHES_HEADERS static inline void *enter_tree(gn_node *node, gn_node *parent, gn_kind kind)
{
   node->child = NULL;
   node->kind = kind;
   node->state = GN_NODE_LIVE;
   attach(node, parent);
   return node + 1;
}

/* Out of line, so that reusing a slot needs no stack frame. */
GN_TOUCHES_HEADERS __attribute__((noinline)) static void *
allocate_fresh(gn_node *parent, gn_kind kind, size_t size, gn_contents contents)
{
   return enter_tree(gn_slot_create(gn_heap_of(parent), size, contents), parent, kind);
}

GN_TOUCHES_HEADERS static inline void *allocate(void *owner, gn_kind kind, size_t size,
                                                gn_contents contents)
{
   gn_node *parent = live_node(owner), *node = gn_slot_reuse(gn_heap_of(parent), size);
   if (!node)
      return allocate_fresh(parent, kind, size, contents);
   void *payload = enter_tree(node, parent, kind);
   return contents == GN_ZEROS ? memset(payload, 0, size) : payload;
}

GN_TOUCHES_HEADERS void *gn_alloc_unset(void *owner, gn_kind kind, size_t size)
{
   return allocate(owner, kind, size, GN_UNSET);
}

GN_TOUCHES_HEADERS void *gn_alloc(void *owner, gn_kind kind, size_t size)
{
   return allocate(owner, kind, size, GN_ZEROS);
}

GN_TOUCHES_HEADERS gn_context *gn_context_create(void *owner)
{
   return allocate(owner, GN_KIND_CONTEXT, 0, GN_OVERWRITTEN);
}

GN_TOUCHES_HEADERS void *gn_copy(void *owner, gn_kind kind, const void *bytes, size_t size)
{
   void *copy = allocate(owner, kind, size, GN_OVERWRITTEN);
   return size ? memcpy(copy, bytes, size) : copy;
}

GN_TOUCHES_HEADERS char *gn_copy_string(void *owner, gn_kind kind, const char *text, size_t length)
{
   char *copy = allocate(owner, kind, length + 1, GN_OVERWRITTEN);
   copy[length] = '\0';
   return length ? memcpy(copy, text, length) : copy;
}

void *gn_resize(void *node, size_t size)
{
   void *moved = gn_alloc_unset(gn_owner_of(node), gn_kind_of(node), size);
   memcpy(moved, node, size < gn_size_of(node) ? size : gn_size_of(node));
   gn_adopt(moved, node);
   gn_free(node);
   return moved;
}

GN_TOUCHES_HEADERS void gn_free(void *node)
{
   if (!node)
      return;
   gn_node *top = live_node(node);
   gn_heap *heap = gn_heap_of(top);
   detach(top);

   /* Takes the first child off each time it goes down, so the way back up needs no stack. */
   for (gn_node *at = top; at;) {
      gn_node *child = at->child;
      if (child) {
         gn_prefetch_beyond(child, GN_DOWNWARDS);
         at->child = child->next;
         at = child;
      } else {
         gn_node *owner = at == top ? NULL : at->owner;
         gn_slot_release(heap, at);
         at = owner;
      }
   }
}

GN_TOUCHES_HEADERS void *gn_give(void *owner, void *node)
{
   if (node) {
      gn_node *parent = live_node(owner);
      detach(live_node(node));
      attach(gn_node_of(node), parent);
   }
   return node;
}

GN_TOUCHES_HEADERS void gn_adopt(void *owner, void *old_owner)
{
   gn_node *to = live_node(owner), *from = live_node(old_owner);
   if (!from->child || to == from)
      return;
   gn_node *last = from->child;
   for (; last->next; last = last->next)
      last->owner = to;
   last->owner = to;

   last->next = to->child;
   if (last->next)
      last->next->link = &last->next;
   to->child = from->child;
   to->child->link = &to->child;
   from->child = NULL;
}
