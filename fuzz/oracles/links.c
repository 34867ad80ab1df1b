/* Scans as a conservative collector does: every word of every node is taken for a pointer, unless
 * it is known to be data. This file lists the data and not the pointers, so a new field or a new
 * kind of node is scanned without anyone having to remember it.
 */
#include "fuzz/oracles/links.h"

#include <stdio.h>

#include "ir/analysis/loops.h"
#include "ir/memory/heap.h"

enum {
   LOWEST_ADDRESS = 1 << 16
};

typedef struct {
   uint32_t begin, end;
} span;

/* clang-format off */
#define FIELDS(type, first, last) \
   {offsetof(type, first), offsetof(type, last) + sizeof(((type *)0)->last)}
#define ALL_FROM(offset) {offset, UINT32_MAX}
/* clang-format on */

/* By kind: the bytes that hold no pointer. */
static const span data_in[GN_KIND_COUNT] = {
   [GN_KIND_SHADER] = FIELDS(gn_shader, globals.count, borrows_info),
   [GN_KIND_INFO] = FIELDS(gn_info, buffer_count, usage),
   [GN_KIND_FUNCTION] = FIELDS(gn_function, locals.count, result),
   [GN_KIND_BLOCK] = FIELDS(gn_block, index, hint),
   [GN_KIND_INSTR] = ALL_FROM(offsetof(gn_instr, index)), /* but for its operands */
   [GN_KIND_VARIABLE] = FIELDS(gn_variable, lengths, shared),
   [GN_KIND_INITIALIZER] = FIELDS(gn_initializer, count, value),
   [GN_KIND_FORMAT] = FIELDS(gn_print_format, argument_count, argument_count),
   [GN_KIND_CONSTANT] = ALL_FROM(offsetof(gn_instr, index)),
   [GN_KIND_GRAPH] = ALL_FROM(offsetof(gn_graph, block_count)),
   [GN_KIND_DOMINANCE] = ALL_FROM(offsetof(gn_dominance, reachable_count)),
   [GN_KIND_LOOPS] = ALL_FROM(offsetof(gn_loops, count)),
   [GN_KIND_LIVENESS] = ALL_FROM(0),
   [GN_KIND_NAME] = ALL_FROM(0),
   [GN_KIND_STRING] = ALL_FROM(0),
   [GN_KIND_OUTLINE] = ALL_FROM(0),
   [GN_KIND_REGISTERS] = ALL_FROM(0),
   [GN_KIND_TYPES] = ALL_FROM(0),
   [GN_KIND_CONSTANT_DATA] = ALL_FROM(0),
};

static const gn_instr *as_instr(const gn_owned_node *item)
{
   return item->kind == GN_KIND_INSTR || item->kind == GN_KIND_CONSTANT ? item->node : NULL;
}

typedef struct {
   gn_link_visitor *visit;
   void *data;
   gn_link link;
} scanner;

static inline void scan(scanner *s, uint32_t begin, uint32_t end)
{
   const char *node = s->link.holder->node;

   for (uint32_t offset = begin; offset + sizeof(uintptr_t) <= end; offset += sizeof(uintptr_t)) {
      uintptr_t word = *(const uintptr_t *)(node + offset);
      if (word < LOWEST_ADDRESS || word - (uintptr_t)node <= s->link.holder->size)
         continue;
      const void *target = gn_heap_find(node, word);
      if (target && target == s->link.target)
         continue;
      s->link.target = target;
      s->link.offset = offset;
      s->visit(&s->link, s->data);
   }
}

static void scan_node(scanner *s, const gn_owned_node *holder)
{
   span data = data_in[holder->kind];
   uint32_t size = holder->size;

   s->link = (gn_link){.holder = holder};
   scan(s, 0, GN_MIN(data.begin, size));
   if (holder->kind == GN_KIND_INSTR) {
      for (uint32_t use = offsetof(gn_instr, operands); use < size; use += sizeof(gn_use))
         scan(s, use, use + offsetof(gn_use, position));
   } else if (data.end < size) {
      scan(s, (data.end + sizeof(uintptr_t) - 1) & ~(sizeof(uintptr_t) - 1), size);
   }
}

void gn_visit_links(const gn_inventory *inventory, gn_link_visitor *visit, void *data)
{
   scanner s = {.visit = visit, .data = data};

   for (const gn_owned_node *at = inventory->items; at < inventory->items + inventory->count;
        at++) {
      if (!as_instr(at) || as_instr(at)->block)
         scan_node(&s, at);
   }
}

gn_link_source gn_describe_source(const gn_link *link)
{
   const gn_instr *instr = as_instr(link->holder);
   bool has_op = instr && instr->op != GN_OP_CONST;
   gn_link_source source;

   snprintf(source.text, sizeof(source.text), "the %s%s%s, at byte %u",
            has_op ? gn_ops[instr->op].name : "", has_op ? " " : "",
            gn_kind_name(link->holder->kind), link->offset);
   return source;
}
