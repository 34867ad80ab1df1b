#include "passes/structurizer/apply.h"

#include "ir/builder.h"

typedef struct {
   uint32_t block, side;
} way_out;

typedef struct {
   gn_function *function; /* still with its old graph and block list */
   gn_context *scratch;
   GN_VECTOR(gn_block *) blocks;
   GN_VECTOR(gn_role) roles;
   GN_VECTOR(uint8_t) marks;
   GN_VECTOR(way_out) open_ways; /* those that the coming edges and tests belong to */
   gn_instr **choices;           /* by old block: the operand of its branch or switch */
   bool *kept;                   /* by old block */
   bool loop_ended, routes_after_loop;
} applier;

static void add_mark(applier *a, gn_mark mark)
{
   gn_push(a->scratch, &a->marks, mark);
}

static void add_block(applier *a, gn_block *block, uint32_t bound)
{
   add_mark(a, GN_MARK_BLOCK);
   gn_push(a->scratch, &a->blocks, block);
   gn_push(a->scratch, &a->roles, (gn_role){.bound = bound});
}

static void open_way(applier *a, uint32_t side)
{
   gn_push(a->scratch, &a->open_ways, (way_out){a->blocks.count - 1, side});
}

static void keep_block(applier *a, const gn_item *item)
{
   gn_block *block = a->function->blocks[item->block];
   gn_instr *exit = gn_block_exit(block);
   a->kept[item->block] = true;
   add_block(a, block, 0);
   open_way(a, 0);
   if (exit) {
      a->choices[item->block] = gn_operand(exit, 0);
      if (exit->op == GN_OP_SWITCH || item[1].kind != GN_ITEM_IF_CHOICE) {
         gn_instr_remove(exit);
         gn_free(exit);
      }
   }
}

static void test_choice(applier *a, const gn_item *item)
{
   a->open_ways.count--;
   if (item[-1].kind != GN_ITEM_BLOCK)
      add_block(a, gn_block_create(a->function), 0);
   open_way(a, !item->negated);
   open_way(a, item->negated);

   gn_builder b = gn_at_end(a->function, gn_last(&a->blocks));
   gn_instr *condition = a->choices[item->block];
   if (!gn_same_type(condition->type, GN_BOOL))
      condition = gn_build(&b, GN_OP_ULT, condition, gn_build_word(&b, item->number), NULL);
   if (item->kind == GN_ITEM_SELECT) {
      gn_instr *first = gn_build_word(&b, item[1].route),
               *second = gn_build_word(&b, item[2].route);
      gn_last(&a->roles).select = gn_build(&b, GN_OP_SELECT, condition, first, second);
   } else if (!b.before) {
      gn_build(&b, GN_OP_BRANCH, condition, NULL, NULL);
   }
}

static void test_next(applier *a, const gn_item *item)
{
   add_block(a, gn_block_create(a->function), item->number);
   a->routes_after_loop |= a->loop_ended;
}

static void note_edge(applier *a, const gn_item *item)
{
   const gn_graph *graph = a->function->graph;
   uint32_t edge = graph->first_edge[item->block] + item->number;
   way_out way = gn_pop(&a->open_ways);
   a->roles.items[way.block].edges[way.side] =
      (gn_old_edge){a->function->blocks[graph->target[edge]], graph->phi_slot[edge], item->route};
}

static void apply_item(applier *a, const gn_item *item)
{
   switch ((gn_item_kind)item->kind) {
   case GN_ITEM_BLOCK: keep_block(a, item); break;
   case GN_ITEM_EDGE: note_edge(a, item); break;
   case GN_ITEM_SELECT: test_choice(a, item); break;
   case GN_ITEM_IF_CHOICE:
   case GN_ITEM_IF_NEXT:
      (item->kind == GN_ITEM_IF_NEXT ? test_next : test_choice)(a, item);
      add_mark(a, item->negated ? GN_MARK_IF_NOT : GN_MARK_IF);
      break;
   case GN_ITEM_ELSE: add_mark(a, GN_MARK_ELSE); break;
   case GN_ITEM_END_IF:
      a->marks.count -= gn_last(&a->marks) == GN_MARK_ELSE;
      add_mark(a, GN_MARK_END_IF);
      break;
   case GN_ITEM_LOOP: add_mark(a, GN_MARK_LOOP); break;
   case GN_ITEM_END_LOOP:
      a->loop_ended = true;
      add_mark(a, GN_MARK_END_LOOP);
      break;
   case GN_ITEM_BREAK: add_mark(a, GN_MARK_BREAK); break;
   case GN_ITEM_CONTINUE: add_mark(a, GN_MARK_CONTINUE); break;
   case GN_ITEM_RETURN:
      a->open_ways.count--;
      add_mark(a, GN_MARK_RETURN);
      break;
   }
}

static void empty_dropped_blocks(const applier *a)
{
   gn_foreach_block(block, a->function) {
      while (!a->kept[block->index] && block->first)
         gn_instr_remove(block->first);
   }
}

bool gn_apply_structure(gn_function *function, gn_structure structure, gn_context *scratch)
{
   applier a = {.function = function, .scratch = gn_context_create(scratch)};
   a.choices = gn_array_unset(a.scratch, gn_instr *, function->graph->block_count);
   a.kept = gn_array(a.scratch, bool, function->graph->block_count);
   gn_foreach(item, &structure)
      apply_item(&a, item);
   gn_free(structure.items);
   empty_dropped_blocks(&a);

   gn_outline_fault fault;
   gn_outline *outline = gn_outline_create(a.scratch, a.marks.items, a.marks.count);
   gn_graph *graph = gn_outline_graph(a.scratch, outline, &fault);
   if (!graph)
      gn_fail_rule(scratch, "structurizer/outline", "at mark %u: %s", fault.mark, fault.cause);
   gn_function_set_flow(function, graph, outline, a.blocks.items);
   gn_carry_values(function, a.roles.items, a.scratch);
   gn_free(a.scratch);
   return a.routes_after_loop;
}
