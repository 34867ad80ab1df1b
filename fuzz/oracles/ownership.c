/* The rules speak of kinds of nodes and of pointers found by scanning, and never of fields: a node
 * points at what it owns, or at a sibling of one of the few kinds that are shared.
 */
#include "fuzz/oracles/ownership.h"

#include "fuzz/oracles/pointer_audit.h"
#include "ir/memory/heap.h"

#define RULE_FOR_KIND(id, name) "ownership/" name,
static const char *const rules[] = {GN_KINDS(RULE_FOR_KIND)};

#define KIND(id) (UINT64_C(1) << GN_KIND_##id)

/* By kind: the kinds that may own it. */
static const uint64_t owners[GN_KIND_COUNT] = {
   [GN_KIND_INFO] = KIND(SHADER),
   [GN_KIND_CONSTANT_DATA] = KIND(SHADER),
   [GN_KIND_FORMAT] = KIND(SHADER),
   [GN_KIND_FUNCTION] = KIND(SHADER),
   [GN_KIND_STRING] = KIND(FORMAT),
   [GN_KIND_TYPES] = KIND(FORMAT),
   [GN_KIND_VARIABLE] = KIND(SHADER) | KIND(FUNCTION),
   [GN_KIND_LIST] = KIND(SHADER) | KIND(FUNCTION) | KIND(INITIALIZER),
   [GN_KIND_INITIALIZER] = KIND(VARIABLE) | KIND(LIST),
   [GN_KIND_NAME] = KIND(INFO) | KIND(FUNCTION) | KIND(VARIABLE) | KIND(INSTR) | KIND(CONSTANT),
   [GN_KIND_BLOCK_LIST] = KIND(FUNCTION),
   [GN_KIND_BLOCK] = KIND(FUNCTION),
   [GN_KIND_INSTR] = KIND(FUNCTION),
   [GN_KIND_CONSTANT] = KIND(FUNCTION),
   [GN_KIND_GRAPH] = KIND(FUNCTION),
   [GN_KIND_OUTLINE] = KIND(FUNCTION),
   [GN_KIND_REGISTERS] = KIND(FUNCTION),
   [GN_KIND_DOMINANCE] = KIND(FUNCTION),
   [GN_KIND_LOOPS] = KIND(FUNCTION),
   [GN_KIND_LIVENESS] = KIND(FUNCTION),
};

static const uint64_t shared_by_siblings =
   KIND(FORMAT) | KIND(FUNCTION) | KIND(VARIABLE) | KIND(BLOCK) | KIND(INSTR) | KIND(CONSTANT);

void gn_audit_owner_kinds(const gn_inventory *inventory)
{
   for (uint32_t i = 1; i < inventory->count; i++) {
      const gn_owned_node *item = &inventory->items[i];
      if (!(owners[item->kind] >> item->owner_kind & 1)) {
         gn_blame_node(item->node);
         gn_fail_rule(item->node, rules[item->kind],
                      "a node (%s, %u bytes) is under the %s, which never owns one of that kind",
                      gn_kind_name(item->kind), item->size, gn_kind_name(item->owner_kind));
      }
   }
}

static bool is_proper(const gn_shader *shader, const void *holder, const void *target)
{
   const void *owner = gn_owner_of(target);

   if (owner == gn_owner_of(holder) && shared_by_siblings >> gn_kind_of(target) & 1)
      return true;
   if (holder == shader && target == shader->info)
      return (owner != shader) == shader->borrows_info;
   return owner == holder || (target == shader && gn_owner_of(holder) == shader);
}

typedef struct {
   const gn_shader *shader;
   const gn_inventory *earlier;
   gn_link improper; /* the first */
} audit;

static void audit_link(const gn_link *link, void *data)
{
   audit *a = data;

   gn_audit_pointer(link, a->earlier);
   if (!a->improper.holder && !is_proper(a->shader, link->holder->node, link->target))
      a->improper = *link;
}

void gn_audit_links(const gn_shader *shader, const gn_inventory *inventory,
                    const gn_inventory *earlier)
{
   audit a = {.shader = shader, .earlier = earlier};

   gn_visit_links(inventory, audit_link, &a);
   if (!a.improper.holder)
      return;
   const void *target = a.improper.target;
   gn_kind kind = gn_kind_of(target);
   gn_blame_node(target);
   gn_fail_rule(shader, rules[kind], "the %s pointed to by %s, has the wrong owner (owner: %s)",
                gn_kind_name(kind), gn_describe_source(&a.improper).text,
                gn_kind_name(gn_kind_of(gn_owner_of(target))));
}
