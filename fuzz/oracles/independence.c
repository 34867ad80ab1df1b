#include "fuzz/oracles/independence.h"

#include "fuzz/oracles/links.h"
#include "ir/memory/heap.h"

#define RULE_FOR_KIND(id, name) "independence/shared " name,
static const char *const rules[] = {GN_KINDS(RULE_FOR_KIND)};

/* A borrowed info record counts too. A shader's tree is never more than a few levels deep. */
static bool is_part_of(const void *node, const gn_shader *shader)
{
   while (node && node != shader && !(shader->borrows_info && node == shader->info))
      node = gn_owner_of(node);
   return node != NULL;
}

typedef struct {
   const gn_shader *shader;
   const char *name;
} other_side;

static void keep_out(const gn_link *link, void *data)
{
   const other_side *other = data;

   if (!is_part_of(link->target, other->shader))
      return;
   gn_kind kind = gn_kind_of(link->target);
   gn_blame_node(link->target);
   gn_fail_rule(other->shader, rules[kind],
                "the %s's %s (owner: %s) is pointed to by %s in the other", other->name,
                gn_kind_name(kind), gn_kind_name(gn_kind_of(gn_owner_of(link->target))),
                gn_describe_source(link).text);
}

void gn_check_independence(const gn_shader *source, const gn_shader *copy, gn_context *scratch)
{
   gn_visit_links(gn_take_inventory(scratch, copy), keep_out, &(other_side){source, "source"});
   gn_visit_links(gn_take_inventory(scratch, source), keep_out, &(other_side){copy, "copy"});
}
