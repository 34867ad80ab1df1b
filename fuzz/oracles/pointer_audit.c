/* Scans as a conservative collector does: every word of every node is taken for a pointer, unless
 * it is known to be data. This file lists the data and not the pointers, so a new field or a new
 * kind of node is scanned without anyone having to remember it.
 */
#include "fuzz/oracles/pointer_audit.h"

#include <string.h>

#include "ir/ir.h"
#include "ir/memory/heap.h"

#define RULE_FOR_KIND(id, name) "pointer-audit/freed " name,
static const char *const rules[] = {GN_KINDS(RULE_FOR_KIND)};

typedef struct {
   uint32_t begin, end;
} span;

#define FIELDS(type, first, last)                                             \
   {                                                                          \
      offsetof(type, first), offsetof(type, last) + sizeof(((type *)0)->last) \
   }
#define ALL_FROM(offset) \
   {                     \
      offset, UINT32_MAX \
   }

/* By kind: the bytes that hold no pointer. */
static const span data_in[GN_KIND_COUNT] = {
   [GN_KIND_SHADER] = FIELDS(gn_shader, borrows_info, borrows_info),
   [GN_KIND_INFO] = FIELDS(gn_info, buffer_count, buffer_count),
   [GN_KIND_FUNCTION] = FIELDS(gn_function, register_count, valid_analyses),
   [GN_KIND_BLOCK] = FIELDS(gn_block, index, index),
   [GN_KIND_INSTR] = FIELDS(gn_instr, index, type),
   [GN_KIND_CONSTANT] = ALL_FROM(offsetof(gn_instr, index)),
   [GN_KIND_GRAPH] = ALL_FROM(offsetof(gn_graph, block_count)),
   [GN_KIND_DOMINANCE] = ALL_FROM(offsetof(gn_dominance, reachable_count)),
   [GN_KIND_NAME] = ALL_FROM(0),
   [GN_KIND_STRING] = ALL_FROM(0),
   [GN_KIND_OUTLINE] = ALL_FROM(0),
   [GN_KIND_REGISTERS] = ALL_FROM(0),
};

static bool is_operand_position(gn_kind kind, size_t offset)
{
   return kind == GN_KIND_INSTR && offset >= offsetof(gn_instr, operands) &&
          (offset - offsetof(gn_instr, operands)) % sizeof(gn_use) == offsetof(gn_use, position);
}

/* The sweep moves what it frees, so the allocator's answer is only the second best. */
static gn_kind owner_kind_of(const void *freed, const gn_inventory *earlier)
{
   for (uint32_t i = 0; i < earlier->count; i++) {
      if (earlier->items[i].node == freed)
         return earlier->items[i].owner_kind;
   }
   return gn_kind_of(gn_owner_of(freed));
}

__attribute__((noreturn)) static void report(const gn_owned_node *holder, size_t offset,
                                             const void *freed, const gn_inventory *earlier)
{
   gn_kind kind = gn_kind_of(freed);
   bool is_instr = holder->kind == GN_KIND_INSTR || holder->kind == GN_KIND_CONSTANT;
   const char *op = is_instr ? gn_ops[((const gn_instr *)holder->node)->op].name : "";

   gn_fail_rule(holder->node, rules[kind],
                "a freed %s (owner: %s) is still pointed to by the %s%s%s, at byte %zu",
                gn_kind_name(kind), gn_kind_name(owner_kind_of(freed, earlier)), op,
                is_instr ? " " : "", gn_kind_name(holder->kind), offset);
}

static void scan(const gn_owned_node *holder, const gn_inventory *earlier)
{
   const char *node = holder->node;
   span data = data_in[holder->kind];
   size_t size = data.end == UINT32_MAX ? data.begin : holder->size;

   for (size_t offset = 0; offset + sizeof(uintptr_t) <= size; offset += sizeof(uintptr_t)) {
      uintptr_t word;
      memcpy(&word, node + offset, sizeof(word));
      if (!word || (offset >= data.begin && offset < data.end) ||
          is_operand_position(holder->kind, offset))
         continue;

      const void *target = gn_heap_find(node, word);
      if (target && gn_is_freed(target))
         report(holder, offset, target, earlier);
   }
}

void gn_audit_pointers(const gn_inventory *inventory, const gn_inventory *earlier)
{
   for (uint32_t i = 0; i < inventory->count; i++)
      scan(&inventory->items[i], earlier);
}
