/* Edits that add, remove and reorder blocks. */
#include "fuzz/generator/edits.h"

enum {
   MAX_GRAFTED_BLOCKS = 6
};

/* A new block that some other one, if possible no return, now leads to. */
static gn_sketch_block *add_side_block(gn_editor *editor)
{
   gn_sketch_block *from = gn_any_block(editor);
   if (from->successors.count == 0)
      from = editor->function->blocks.items[0];
   gn_sketch_block *block = gn_sketch_add_block(editor->function);
   gn_link(editor, from, block);
   return block;
}

static void maybe_store(gn_editor *editor, gn_sketch_block *block)
{
   gn_move_to_end(editor, block);
   if (gn_chance(&editor->random, 60))
      gn_emit_output(editor, gn_emit_expression(editor, GN_VOID));
}

void gn_add_endless_loop(gn_editor *editor)
{
   gn_sketch_block *block = add_side_block(editor);
   gn_link(editor, block, block);
   maybe_store(editor, block);
}

void gn_add_return(gn_editor *editor)
{
   maybe_store(editor, add_side_block(editor));
}

bool gn_add_way_out(gn_editor *editor)
{
   gn_sketch_function *function = editor->function;
   const uint32_t *distance = gn_distances_to_return(function, function->graph);
   gn_sketch_block *trapped = NULL, *end = NULL;
   for (uint32_t rank = 0; rank < function->dominance->reachable_count; rank++) {
      gn_sketch_block *block = function->blocks.items[function->dominance->order[rank]];
      if (distance[block->index] == GN_NONE)
         trapped = block;
      else if (distance[block->index] == 0)
         end = block;
   }
   if (!trapped)
      return false;
   if (!end) {
      end = gn_sketch_add_block(function);
      maybe_store(editor, end);
   }
   gn_link(editor, trapped, end);
   /* The conditions ahead were made for a graph without this way. */
   gn_renew_conditions(editor);
   return true;
}

/* A value that is its own source, and has a second use. */
static void carry_value(gn_editor *editor)
{
   gn_type type = gn_random_type(editor, GN_WIDTHS_INT);
   uint32_t reg = gn_add_variable(editor, type);
   gn_value next = gn_emit_use(editor, gn_emit_read(editor, reg), type);
   gn_emit_output(editor, gn_emit_write(editor, reg, next));
}

/* It may be what is left of a loop, whose one predecessor is its back edge. */
void gn_add_unreachable_block(gn_editor *editor)
{
   gn_sketch_block *block = gn_sketch_add_block(editor->function);
   bool repeats = gn_chance(&editor->random, 35);
   for (uint32_t left = gn_below(&editor->random, 3 - repeats); left; left--)
      gn_link(editor, block, gn_any_target(editor));
   maybe_store(editor, block);
   if (repeats) {
      gn_link(editor, block, block);
      carry_value(editor);
   }
}

/* What the phis of `target` took from `old_source`, they now take from `source`. */
static void redirect_phis(gn_sketch_block *target, const gn_sketch_block *old_source,
                          gn_sketch_block *source)
{
   gn_foreach_sketch_instr(phi, target) {
      for (uint32_t i = 0; phi->op == GN_OP_PHI && i < phi->operand_count; i++) {
         if (phi->operands[i].from == old_source)
            phi->operands[i].from = source;
      }
   }
}

gn_sketch_block *gn_cut_block(gn_editor *editor)
{
   gn_sketch_function *function = editor->function;
   gn_sketch_block *head = editor->block, *tail = gn_sketch_add_block(function);
   for (uint32_t i = editor->position; i < head->instrs.count; i++)
      gn_push(function, &tail->instrs, head->instrs.items[i]);
   head->instrs.count = editor->position;

   GN_FOREACH_POINTER(target, &head->successors)
   {
      gn_push(function, &tail->successors, target);
      redirect_phis(target, head, tail);
   }
   head->successors.count = 0;
   return tail;
}

void gn_split_block(gn_editor *editor)
{
   gn_move_anywhere(editor);
   gn_sketch_block *tail = gn_cut_block(editor);
   gn_link(editor, editor->block, tail);
}

/* Points a random edge at `block`, and returns the edge's old target, whose phis are handed to
 * `last`. NULL if the edge is a new one, in place of a return. */
static gn_sketch_block *divert_edge(gn_editor *editor, gn_sketch_block *from,
                                    gn_sketch_block *block, gn_sketch_block *last)
{
   if (from->successors.count == 0) {
      gn_link(editor, from, block);
      return NULL;
   }
   gn_sketch_block **edge = &gn_any_item(&editor->random, &from->successors), *target = *edge;
   *edge = block;
   redirect_phis(target, from, last);
   return target;
}

void gn_split_edge(gn_editor *editor)
{
   gn_sketch_block *from = gn_any_block(editor), *block = gn_sketch_add_block(editor->function);
   gn_sketch_block *target = divert_edge(editor, from, block, block);
   if (target)
      gn_link(editor, block, target);
   maybe_store(editor, block);
}

void gn_graft_blocks(gn_editor *editor, gn_sketch_function *donor)
{
   gn_sketch_function *function = editor->function;
   uint32_t reachable = donor->dominance->reachable_count;
   uint32_t first = gn_below(&editor->random, reachable);
   uint32_t count = gn_between(&editor->random, 1, GN_MIN(reachable - first, MAX_GRAFTED_BLOCKS));
   gn_sketch_block *from = gn_any_block(editor);
   for (uint32_t i = 0; i < count; i++)
      gn_push(function, &function->blocks, donor->blocks.items[donor->dominance->order[first + i]]);

   gn_sketch_block **grafted = &function->blocks.items[function->blocks.count - count];
   gn_sketch_block *onward = divert_edge(editor, from, grafted[0], grafted[count - 1]);
   if (!onward)
      onward = gn_sketch_add_block(function);
   for (uint32_t i = 0; i < count; i++) {
      gn_sketch_block *block = donor->blocks.items[donor->dominance->order[first + i]];
      gn_foreach(target, &block->successors) {
         if (donor->dominance->rank[(*target)->index] - first >= count)
            *target = onward;
      }
      if (block->successors.count == 0)
         gn_link(editor, block, onward);
      gn_unsteer(block);
   }
}

/* Its predecessors go on to a successor of it, the latest in reverse postorder. If there is none,
 * they lose the edge. Unreachable blocks go first. */
void gn_remove_block(gn_editor *editor)
{
   gn_sketch_function *function = editor->function;
   const gn_dominance *dominance = function->dominance;
   gn_sketch_block *gone = function->blocks.items[dominance->order[function->blocks.count - 1]];
   if (gn_is_reachable(dominance, gone->index))
      gone = gn_any_target(editor);
   if (gone->index == 0)
      return;

   gn_sketch_block *heir = NULL;
   GN_FOREACH_POINTER(target, &gone->successors)
   {
      if (target != gone &&
          (!heir || dominance->rank[target->index] > dominance->rank[heir->index]))
         heir = target;
   }
   gn_foreach_predecessor(index, function->graph, gone->index) {
      gn_sketch_block *source = function->blocks.items[index];
      uint32_t kept = 0;
      GN_FOREACH_POINTER(target, &source->successors)
      {
         if (target != gone || heir)
            source->successors.items[kept++] = target == gone ? heir : target;
      }
      source->successors.count = kept;
      if (heir)
         redirect_phis(heir, gone, source);
   }
   gn_erase(&function->blocks, gone->index);
}

void gn_shuffle_blocks(gn_editor *editor)
{
   for (uint32_t i = 1; i < editor->function->blocks.count; i++)
      gn_swap_with_any(&editor->random, &editor->function->blocks, i, i);
}

void gn_change_hint(gn_editor *editor)
{
   gn_sketch_block *block = gn_any_block(editor);
   bool of_branch = gn_has_condition(block) && gn_chance(&editor->random, 50);
   uint8_t *hint = of_branch ? &gn_last(&block->instrs)->variant : &block->hint;
   *hint += gn_between(&editor->random, 1, GN_HINT_COUNT - 1);
}

void gn_renew_condition(gn_editor *editor)
{
   gn_unsteer(gn_any_block(editor));
}

void gn_renew_conditions(gn_editor *editor)
{
   gn_foreach_sketch_block(block, editor->function)
      gn_unsteer(block);
}
