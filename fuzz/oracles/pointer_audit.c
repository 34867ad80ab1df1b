#include "fuzz/oracles/pointer_audit.h"

#include "ir/memory/error.h"
#include "ir/memory/heap.h"

#define RULE_FOR_KIND(id, name) "pointer-audit/freed " name,
static const char *const rules[] = {GN_KINDS(RULE_FOR_KIND)};

/* The sweep moves what it frees, so the allocator's answer is only the second best. */
static gn_kind owner_kind_of(const void *freed, const gn_inventory *earlier)
{
   for (uint32_t i = 0; i < earlier->count; i++) {
      if (earlier->items[i].node == freed)
         return earlier->items[i].owner_kind;
   }
   return gn_kind_of(gn_owner_of(freed));
}

void gn_audit_pointer(const gn_link *link, const gn_inventory *earlier)
{
   if (!link->target)
      gn_fail_rule(link->holder->node, "pointer-audit/foreign",
                   "memory that is not a node is pointed to by %s", gn_describe_source(link).text);
   if (!gn_is_freed(link->target))
      return;
   gn_kind kind = gn_kind_of(link->target);
   gn_blame_node(link->target);
   gn_fail_rule(link->holder->node, rules[kind], "a freed %s (owner: %s) is still pointed to by %s",
                gn_kind_name(kind), gn_kind_name(owner_kind_of(link->target, earlier)),
                gn_describe_source(link).text);
}
