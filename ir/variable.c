#include "ir/variable.h"

#include <string.h>

void *gn_list_grow(void *owner, gn_kind kind, void *items, uint32_t count, size_t item_size)
{
   if (!items)
      return gn_alloc(owner, kind, item_size);
   size_t used = count * item_size;
   if (used < gn_size_of(items))
      return items;
   /* Spare room is zeroed, so that nothing in it looks like a pointer. */
   char *grown = gn_resize(items, 2 * used);
   memset(grown + used, 0, used);
   return grown;
}

gn_variable *gn_variable_create(void *owner, gn_variables *list, gn_type type, const char *name)
{
   gn_variable *variable = gn_alloc(owner, GN_KIND_VARIABLE, sizeof(gn_variable));
   variable->type = type;
   if (name)
      variable->name = gn_copy_string(variable, GN_KIND_NAME, name, strlen(name));
   list->items = gn_list_grow(owner, GN_KIND_LIST, list->items, list->count, sizeof(gn_variable *));
   list->items[list->count++] = variable;
   return variable;
}

gn_variable *gn_variable_copy(void *owner, gn_variables *list, const gn_variable *source)
{
   gn_variable *copy = gn_variable_create(owner, list, source->type, source->name);
   copy->shared = source->shared;
   copy->rank = source->rank;
   memcpy(copy->lengths, source->lengths, sizeof(copy->lengths));
   if (source->initializer) {
      gn_initializer_create(copy);
      for (uint32_t i = 0, count = gn_element_count(source); i < count; i++)
         *gn_initial_value(copy, i) = *gn_initial_value(source, i);
   }
   return copy;
}

uint32_t gn_element_count(const gn_variable *variable)
{
   uint32_t count = 1;
   for (uint32_t axis = 0; axis < variable->rank; axis++)
      count *= variable->lengths[axis];
   return count;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GN_MAX_RANK */
static gn_initializer *create_zeros(void *owner, const uint32_t *lengths, uint32_t rank)
{
   gn_initializer *node = gn_alloc(owner, GN_KIND_INITIALIZER, sizeof(gn_initializer));
   if (rank > 0) {
      node->count = lengths[0];
      node->elements = gn_alloc(node, GN_KIND_LIST, node->count * sizeof(gn_initializer *));
      for (uint32_t i = 0; i < node->count; i++)
         node->elements[i] = create_zeros(node->elements, lengths + 1, rank - 1);
   }
   return node;
}

void gn_initializer_create(gn_variable *variable)
{
   variable->initializer = create_zeros(variable, variable->lengths, variable->rank);
}

gn_lanes *gn_initial_value(const gn_variable *variable, uint32_t element)
{
   gn_initializer *node = variable->initializer;
   for (uint32_t stride = gn_element_count(variable); node->elements; element %= stride) {
      stride /= node->count;
      node = node->elements[element / stride];
   }
   return &node->value;
}
