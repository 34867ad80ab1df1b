/* A swept shader owns what a fresh copy of it does: no more, and no less. */
#include "fuzz/oracles/oracle.h"
#include "ir/clone.h"

#define RULE_FOR_KIND(id, name) "census/" name,
static const char *const rules[] = {GN_KINDS(RULE_FOR_KIND)};

typedef struct {
   size_t nodes, bytes;
   gn_kind owner_kind; /* of one of them */
} tally;

static void add(tally tallies[GN_KIND_COUNT], const gn_inventory *inventory)
{
   for (uint32_t i = 0; i < inventory->count; i++) {
      const gn_owned_node *item = &inventory->items[i];
      tally *sum = &tallies[item->kind];
      sum->nodes++;
      sum->bytes += item->size;
      sum->owner_kind = item->owner_kind;
   }
}

static void check(const gn_turn *turn, void *prepared)
{
   (void)prepared;
   if (turn->pass != &gn_pass_sweep || !(turn->groups & GN_ORACLE_OWNERSHIP))
      return;

   const gn_shader *shader = turn->subject->shader;
   gn_context *scratch = turn->scratch;
   tally swept[GN_KIND_COUNT] = {0}, fresh[GN_KIND_COUNT] = {0};
   gn_shader *copy = gn_clone_shader(scratch, shader, scratch);

   /* The copy has its own of what the shader borrows. */
   if (shader->borrows_info)
      add(swept, gn_take_inventory(scratch, shader->info));
   add(swept, turn->inventory);
   add(fresh, gn_take_inventory(scratch, copy));

   for (gn_kind kind = 0; kind < GN_KIND_COUNT; kind++) {
      const tally *has = &swept[kind], *needs = &fresh[kind];
      if (has->nodes != needs->nodes || has->bytes > needs->bytes)
         gn_fail_rule(
            scratch, rules[kind],
            "the swept shader has %zu of kind %s (%zu bytes, owner: %s), and a fresh copy "
            "has %zu (%zu bytes)",
            has->nodes, gn_kind_name(kind), has->bytes,
            gn_kind_name((has->nodes ? has : needs)->owner_kind), needs->nodes, needs->bytes);
   }
}

const gn_oracle gn_oracle_census = {.check = check};
