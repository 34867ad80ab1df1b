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
   [GN_KIND_INSTR] = FIELDS(gn_instr, index, type),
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

static bool is_data(gn_kind kind, size_t offset)
{
   if (kind == GN_KIND_INSTR && offset >= offsetof(gn_instr, operands))
      return (offset - offsetof(gn_instr, operands)) % sizeof(gn_use) == offsetof(gn_use, position);
   return offset >= data_in[kind].begin && offset < data_in[kind].end;
}

static void scan(void *owner, gn_links *links, const gn_owned_node *holder)
{
   const char *node = holder->node;
   span data = data_in[holder->kind];
   uint32_t size = data.end == UINT32_MAX ? data.begin : holder->size;

   for (uint32_t offset = 0; offset + sizeof(uintptr_t) <= size; offset += sizeof(uintptr_t)) {
      if (is_data(holder->kind, offset))
         continue;
      uintptr_t word = *(const uintptr_t *)(node + offset);
      if (word >= LOWEST_ADDRESS && word - (uintptr_t)node > holder->size)
         gn_push(owner, links, (gn_link){holder, gn_heap_find(node, word), offset});
   }
}

gn_links gn_find_links(void *owner, const gn_inventory *inventory)
{
   gn_links links = {0};

   for (const gn_owned_node *at = inventory->items; at < inventory->items + inventory->count;
        at++) {
      if (!as_instr(at) || as_instr(at)->block)
         scan(owner, &links, at);
   }
   return links;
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
