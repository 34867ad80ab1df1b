/* Structurizes a graph that is not in gnarl's IR, and prints the result as pseudo-code. */
#include <stdio.h>

#include "passes/structurizer/structure.h"

/* Blocks 1 and 2 form a loop that can be entered at either. */
enum {
   BLOCK_COUNT = 4
};
static const uint32_t first_edge[BLOCK_COUNT + 1] = {0, 2, 4, 5, 5};
static const uint32_t targets[] = {1, 2, /**/ 2, 3, /**/ 1};

static void print_edge(const gn_item *edge)
{
   if (edge->route != GN_UNROUTED)
      printf("next = %u; ", edge->route);
   printf("/* %u -> %u */", edge->block, targets[first_edge[edge->block] + edge->number]);
}

static void print_item(const gn_item *item)
{
   const char *relation = item->negated ? ">=" : "<";
   switch ((gn_item_kind)item->kind) {
   case GN_ITEM_BLOCK: printf("choice%u = block%u();", item->block, item->block); break;
   case GN_ITEM_IF_CHOICE:
      printf("if (choice%u %s %u) {", item->block, relation, item->number);
      break;
   case GN_ITEM_IF_NEXT: printf("if (next %s %u) {", relation, item->number); break;
   case GN_ITEM_ELSE: printf("} else {"); break;
   case GN_ITEM_LOOP: printf("for (;;) {"); break;
   case GN_ITEM_END_IF:
   case GN_ITEM_END_LOOP: printf("}"); break;
   case GN_ITEM_BREAK: printf("break;"); break;
   case GN_ITEM_CONTINUE: printf("continue;"); break;
   case GN_ITEM_RETURN: printf("return;"); break;
   case GN_ITEM_EDGE: print_edge(item); break;
   case GN_ITEM_SELECT:
      printf("if (choice%u < %u) { ", item->block, item->number);
      print_edge(item + 1);
      printf(" } else { ");
      print_edge(item + 2);
      printf(" }");
      break;
   }
}

int main(void)
{
   const char *cause;
   gn_structure *structure = gn_structurize(BLOCK_COUNT, first_edge, targets, &cause);
   if (!structure) {
      fprintf(stderr, "cannot structurize: %s\n", cause);
      return 1;
   }

   int depth = 0;
   for (uint32_t i = 0; i < structure->count; i++) {
      const gn_item *item = &structure->items[i];
      gn_item_kind kind = item->kind;
      depth -= kind == GN_ITEM_ELSE || kind == GN_ITEM_END_IF || kind == GN_ITEM_END_LOOP;
      printf("%*s", 3 * depth, "");
      print_item(item);
      printf("\n");
      depth += kind == GN_ITEM_IF_CHOICE || kind == GN_ITEM_IF_NEXT || kind == GN_ITEM_ELSE ||
               kind == GN_ITEM_LOOP;
      i += kind == GN_ITEM_SELECT ? 2 : 0;
   }
   gn_structure_free(structure);
   return 0;
}
