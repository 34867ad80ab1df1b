#include "fuzz/oracles/scratch.h"

#include "ir/memory/heap.h"

static bool is_working_memory(gn_kind kind)
{
   return kind == GN_KIND_CONTEXT || kind == GN_KIND_DATA || kind == GN_KIND_PROGRAM;
}

void gn_check_scratch(const gn_shader *shader, const gn_inventory *inventory)
{
   for (const void *node = gn_first_child(gn_owner_of(shader)); node;
        node = gn_next_sibling(node)) {
      if (node != shader) {
         gn_blame_node(node);
         gn_fail_rule(
            shader, "scratch/beside-shader",
            "a node (%s, %zu bytes) is left beside the shader, under the caller's context",
            gn_kind_name(gn_kind_of(node)), gn_size_of(node));
      }
   }

   for (uint32_t i = 0; i < inventory->count; i++) {
      const gn_owned_node *item = &inventory->items[i];
      if (is_working_memory(item->kind)) {
         gn_blame_node(item->node);
         gn_fail_rule(shader, "scratch/under-shader",
                      "a node (%s, %u bytes) is left in the shader, under its %s",
                      gn_kind_name(item->kind), item->size, gn_kind_name(item->owner_kind));
      }
      /* A front end cannot count on a sweep to collect the record that it replaces. */
      if (item->kind == GN_KIND_INFO && item->node != shader->info)
         gn_fail_rule(shader, "scratch/replaced-info",
                      "an info record that was replaced is left under its owner, the %s",
                      gn_kind_name(item->owner_kind));
   }
}
