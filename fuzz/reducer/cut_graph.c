/* Cuts of edges and blocks. They leave a function in goto form. */
#include "fuzz/reducer/cut.h"

static gn_sketch_block *block_of_rank(const gn_sketch_function *function, uint32_t rank)
{
   return function->blocks.items[function->dominance->order[rank]];
}

/* The predecessor that comes first in reverse postorder, if it is ahead of the block; or NULL. */
static gn_sketch_block *way_into(const gn_sketch_function *function, const gn_sketch_block *block)
{
   const uint32_t *ranks = function->dominance->rank;
   uint32_t least = ranks[block->index];
   gn_foreach_predecessor(predecessor, function->graph, block->index)
      least = GN_MIN(least, ranks[predecessor]);
   return least < ranks[block->index] ? block_of_rank(function, least) : NULL;
}

void gn_move_code(gn_sketch_block *to, gn_sketch_block *from, const gn_sketch_block *source)
{
   gn_foreach_sketch_instr(instr, from) {
      if (instr->op == GN_OP_PHI) {
         instr->op = GN_OP_MOV;
         for (uint32_t i = 0; i < instr->operand_count; i++) {
            if (instr->operands[i].from == source)
               instr->operands[0] = instr->operands[i];
         }
      }
      gn_push(to, &to->instrs, instr);
   }
}

void gn_keep_blocks(gn_cut *cut, gn_sketch_block *const *heirs)
{
   gn_sketch_function *function = cut->function;
   uint32_t kept = 0;
   gn_foreach_sketch_block(block, function) {
      if (heirs[block->index] != block)
         continue;
      function->blocks.items[kept++] = block;
      gn_foreach_sketch_instr(phi, block) {
         for (uint32_t i = 0; phi->op == GN_OP_PHI && i < phi->operand_count; i++)
            phi->operands[i].from = heirs[phi->operands[i].from->index];
      }
   }
   function->blocks.count = kept;
}

void gn_drop_unreachable_blocks(gn_cut *cut)
{
   gn_sketch_function *function = cut->function;
   gn_sketch_block **heirs = gn_array(cut->scratch, gn_sketch_block *, function->blocks.count);
   for (uint32_t rank = 0; rank < function->dominance->reachable_count; rank++)
      heirs[function->dominance->order[rank]] = block_of_rank(function, rank);
   gn_keep_blocks(cut, heirs);
}

void gn_cut_edges(gn_cut *cut)
{
   for (uint32_t rank = 0; rank < cut->function->blocks.count; rank++) {
      gn_sketch_block *block = block_of_rank(cut->function, rank);
      GN_CLOSE_GAPS(&block->successors, gn_new_numbers(cut, 0, block->successors.count));
   }
}

/* Chooses the blocks to go, and returns heirs as for gn_keep_blocks: for each that goes, the
 * nearest on the way into it that stays, or else NULL. */
static gn_sketch_block **choose_blocks(gn_cut *cut)
{
   gn_sketch_function *function = cut->function;
   gn_sketch_block **heirs = gn_array(cut->scratch, gn_sketch_block *, function->blocks.count);
   for (uint32_t rank = 0; rank < function->blocks.count; rank++) {
      gn_sketch_block *block = block_of_rank(function, rank), *source = way_into(function, block);
      if (rank == 0 || !gn_takes(cut))
         heirs[block->index] = block;
      else if (source)
         heirs[block->index] = heirs[source->index];
   }
   return heirs;
}

/* Points edges at `targets`, which is by block, and drops those for which it has NULL. */
static void redirect_edges(gn_sketch_block *block, gn_sketch_block *const *targets)
{
   uint32_t kept = 0;
   GN_FOREACH_POINTER(successor, &block->successors)
   {
      if (targets[successor->index])
         block->successors.items[kept++] = targets[successor->index];
   }
   block->successors.count = kept;
}

/* A block goes with its code. What led to it leads to its last successor, or to its first. */
void gn_bypass_blocks(gn_cut *cut)
{
   gn_sketch_function *function = cut->function;
   gn_sketch_block **heirs = choose_blocks(cut);
   gn_sketch_block **onward = gn_array(cut->scratch, gn_sketch_block *, function->blocks.count);
   gn_foreach_sketch_block(block, function)
      onward[block->index] = heirs[block->index] == block ? block : NULL;
   for (uint32_t rank = function->blocks.count; rank-- > 0;) {
      gn_sketch_block *block = block_of_rank(function, rank);
      uint32_t count = block->successors.count;
      for (uint32_t i = 0; i < count && !onward[block->index]; i++)
         onward[block->index] =
            onward[block->successors.items[cut->way ? i : count - 1 - i]->index];
   }
   gn_foreach_sketch_block(block, function)
      redirect_edges(block, onward);
   gn_keep_blocks(cut, heirs);
}

typedef struct {
   gn_sketch_block *from, *to;
} edge;

typedef GN_VECTOR(edge) edge_stack;

static void push_edges(gn_cut *cut, edge_stack *stack, gn_sketch_block *from)
{
   while (from->successors.count) {
      gn_sketch_block *to = gn_pop(&from->successors);
      gn_push(cut->scratch, stack, (edge){from, to});
   }
}

/* A block joins the one on the way into it, and its edges take the place of the one between them.
 * That keeps the rest of the graph's shape. */
void gn_merge_blocks(gn_cut *cut)
{
   gn_sketch_function *function = cut->function;
   gn_sketch_block **heirs = choose_blocks(cut);
   gn_sketch_block **awaits = gn_array(cut->scratch, gn_sketch_block *, function->blocks.count);
   gn_foreach_sketch_block(block, function)
      awaits[block->index] = heirs[block->index] == block ? NULL : way_into(function, block);

   edge_stack stack = {0};
   gn_foreach_sketch_block(block, function) {
      if (heirs[block->index] != block)
         continue;
      for (push_edges(cut, &stack, block); stack.count;) {
         edge next = gn_pop(&stack);
         if (awaits[next.to->index] == next.from) {
            awaits[next.to->index] = NULL;
            gn_move_code(block, next.to, next.from);
            push_edges(cut, &stack, next.to);
         } else {
            gn_push(block, &block->successors, next.to);
         }
      }
      redirect_edges(block, heirs);
   }
   gn_keep_blocks(cut, heirs);
}

void gn_sort_blocks(gn_cut *cut)
{
   gn_sketch_function *function = cut->function;
   if (function->outline || !gn_takes(cut))
      return;
   gn_sketch_block **sorted = gn_array(function, gn_sketch_block *, function->blocks.count);
   for (uint32_t rank = 0; rank < function->blocks.count; rank++)
      sorted[rank] = block_of_rank(function, rank);
   function->blocks.items = sorted;
   function->blocks.capacity = function->blocks.count;
}
