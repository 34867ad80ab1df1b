#include "fuzz/oracles/balance.h"

#include "ir/memory/error.h"
#include "ir/memory/heap.h"

void gn_check_balance(const gn_context *place, size_t expected, size_t found)
{
   if (found < expected)
      gn_fail_rule(place, "balance/taken",
                   "%zu of the caller's nodes were freed, or moved into the shader",
                   expected - found);
   if (found == expected)
      return;

   for (const void *node = gn_first_child(place); node; node = gn_next_sibling(node)) {
      if (gn_kind_of(node) != GN_KIND_SHADER) {
         gn_blame_node(node);
         gn_fail_rule(place, "balance/leak",
                      "%zu still allocated, among them a node (%s, %zu bytes) under the caller's "
                      "context",
                      found - expected, gn_kind_name(gn_kind_of(node)), gn_size_of(node));
      }
   }
   gn_fail_rule(place, "balance/leak",
                "%zu still allocated, under an owner that outlives the shader", found - expected);
}
