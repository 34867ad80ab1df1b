/* Turns any sketch into a valid one.
 *
 * First the edges are put right, then each block by itself, and last the operands. Those are
 * resolved in a walk of the dominator tree that keeps, for each type, a stack of the values that
 * are available; a rank counts down from the top of it.
 *
 * Two things must hold. A valid sketch comes through unchanged, or stored programs would change
 * their meaning. And nothing grows by more than a constant factor, or a few bytes could stand for
 * a huge program.
 */
#include <string.h>

#include "ir/formats/sketch.h"

enum {
   MAX_LANES = 4,
   TYPE_SLOTS = 7 * MAX_LANES, /* widths are powers of two, from 1 to 64 */
};

typedef struct {
   gn_sketch *sketch;
   gn_context *scratch;
   gn_sketch_instrs sorted;
   uint32_t *slot_of;  /* by block: its place among the predecessors of the block in hand */
   uint32_t *fed_from; /* by block: the last predecessor that gave its phis their operands */
   gn_sketch_instrs available[TYPE_SLOTS];
} settler;

/* ---- Control flow ---- */

static gn_graph *graph_of(gn_sketch *sketch, gn_context *scratch)
{
   uint32_t count = sketch->blocks.count;
   for (uint32_t i = 0; i < count; i++)
      sketch->blocks.items[i]->index = i;

   uint32_t *first_edge = gn_array(scratch, uint32_t, count + 1);
   gn_indices targets = {0};
   gn_foreach_sketch_block(block, sketch) {
      if (count == 1)
         block->successors.count = 0;
      gn_foreach(successor, &block->successors) {
         if ((*successor)->index == 0)
            *successor = sketch->blocks.items[1];
         gn_push(scratch, &targets, (*successor)->index);
      }
      first_edge[block->index + 1] = targets.count;
   }
   return gn_graph_create(sketch, count, first_edge, targets.items);
}

static bool implies(const gn_outline *outline, const gn_graph *graph, gn_context *scratch)
{
   gn_outline_fault fault;
   const gn_graph *implied = gn_outline_graph(scratch, outline, &fault);
   return implied && implied->block_count == graph->block_count &&
          !memcmp(implied->first_edge, graph->first_edge,
                  (graph->block_count + 1) * sizeof(uint32_t)) &&
          !memcmp(implied->target, graph->target, graph->edge_count * sizeof(uint32_t));
}

void gn_sketch_settle_flow(gn_sketch *sketch)
{
   gn_context *scratch = gn_context_create(sketch);
   if (sketch->blocks.count == 0)
      gn_sketch_add_block(sketch);
   gn_free(sketch->graph);
   gn_free(sketch->dominance);
   sketch->graph = graph_of(sketch, scratch);
   sketch->dominance = gn_dominance_create(sketch, sketch->graph);
   if (sketch->outline && !implies(sketch->outline, sketch->graph, scratch))
      sketch->outline = NULL;
   gn_free(scratch);
}

/* ---- Each block by itself ---- */

static gn_type valid_type(gn_type type)
{
   return gn_same_type(type, GN_WORD) || gn_type_name(type) ? type : GN_WORD;
}

static void settle_fields(gn_sketch *sketch, gn_sketch_instr *instr)
{
   const gn_op_info *info = &gn_ops[instr->op];
   instr->any = info->widths == GN_WIDTHS_ALL ? valid_type(instr->any) : GN_WORD;
   if (instr->op != GN_OP_PHI)
      instr->operand_count = info->arity;
   if (info->result == GN_SLOT_NONE)
      instr->name = NULL;

   if (info->space == GN_SPACE_REGISTER) {
      if (sketch->registers.count == 0)
         gn_push(sketch, &sketch->registers, instr->any);
      instr->immediate %= sketch->registers.count;
      instr->any = sketch->registers.items[instr->immediate];
   } else if (info->space == GN_SPACE_BUFFER) {
      sketch->buffer_count = GN_MAX(sketch->buffer_count, 1);
      instr->immediate %= sketch->buffer_count;
   } else {
      instr->immediate &= instr->op == GN_OP_CONST ? UINT64_MAX >> (64 - instr->any.bits) : 0;
   }
}

static bool phi_fits(const settler *state, const gn_sketch_instr *phi, uint32_t block)
{
   const gn_graph *graph = state->sketch->graph;
   if (phi->operand_count != gn_predecessor_count(graph, block))
      return false;
   for (uint32_t i = 0; i < phi->operand_count; i++) {
      const gn_sketch_block *from = phi->operands[i].from;
      if (from && from != state->sketch->blocks.items[gn_predecessors(graph, block)[i]])
         return false;
   }
   return true;
}

/* Keeps each operand with its predecessor. The others repeat the old operands in turn. */
static void refit_phi(settler *state, gn_sketch_instr *phi, uint32_t block)
{
   gn_sketch *sketch = state->sketch;
   const uint32_t *predecessors = gn_predecessors(sketch->graph, block);
   const gn_sketch_operand *old = phi->operands;
   uint32_t old_count = phi->operand_count;

   gn_sketch_reset_phi(sketch, phi, gn_predecessor_count(sketch->graph, block));
   for (uint32_t i = 0; i < phi->operand_count; i++) {
      phi->operands[i] = old[i % old_count];
      state->slot_of[predecessors[i]] = i;
   }
   for (uint32_t i = 0; i < old_count; i++) {
      const gn_sketch_block *from = old[i].from;
      uint32_t slot = from && from->index < sketch->blocks.count ? state->slot_of[from->index] : 0;
      if (slot < phi->operand_count && from == sketch->blocks.items[predecessors[slot]])
         phi->operands[slot] = old[i];
   }
}

static void settle_phi(settler *state, gn_sketch_instr *phi, uint32_t block)
{
   /* Filling in any number of operands could square the size. */
   uint32_t needed = gn_predecessor_count(state->sketch->graph, block);
   if (block == 0 || needed > 2 * (uint64_t)phi->operand_count)
      phi->op = GN_OP_MOV;
   else if (!phi_fits(state, phi, block))
      refit_phi(state, phi, block);
}

/* Phis first, then the code, then the branch or switch that the successors call for. */
static void settle_block(settler *state, gn_sketch_block *block)
{
   gn_sketch *sketch = state->sketch;
   gn_sketch_instr *exit = NULL;
   uint32_t count = 0;
   state->sorted.count = 0;
   gn_foreach_sketch_instr(instr, block) {
      if (instr->op == GN_OP_PHI)
         settle_phi(state, instr, block->index);
      settle_fields(sketch, instr);
      if (instr->op == GN_OP_PHI)
         block->instrs.items[count++] = instr;
      else if (gn_op_is(instr->op, GN_ENDS_BLOCK))
         exit = instr;
      else
         gn_push(state->scratch, &state->sorted, instr);
   }
   gn_foreach(instr, &state->sorted)
      block->instrs.items[count++] = *instr;
   block->instrs.count = count;

   if (block->successors.count < 2)
      return;
   if (exit)
      gn_push(sketch, &block->instrs, exit);
   else
      exit = gn_sketch_insert(sketch, block, count, GN_OP_BRANCH, GN_WORD);
   if (block->successors.count > 2)
      exit->op = GN_OP_SWITCH;
   else if (sketch->outline)
      exit->op = GN_OP_BRANCH;
}

/* ---- Operands ---- */

static gn_sketch_instrs *stack_of(settler *state, gn_type type)
{
   return &state->available[__builtin_ctz(type.bits) * MAX_LANES + type.lanes - 1];
}

static void enter(settler *state, uint32_t block)
{
   for (gn_sketch_instrs *stack = state->available; stack < state->available + TYPE_SLOTS;
        stack++) {
      while (stack->count && !gn_dominates(state->sketch->dominance, gn_last(stack)->block, block))
         stack->count--;
   }
}

static inline void define(settler *state, gn_sketch_instr *instr, uint32_t block)
{
   instr->index = state->sketch->instr_count++;
   instr->block = block;
   gn_type type = gn_sketch_result_type(instr);
   if (type.bits) {
      gn_sketch_instrs *stack = stack_of(state, type);
      instr->depth = stack->count;
      gn_push(state->scratch, stack, instr);
   }
}

/* Resolves an operand that is read ahead of `*position`. If no value of its type is available,
 * a zero is put there, and `*position` moves on. */
static inline void resolve(settler *state, gn_sketch_operand *operand, gn_type type,
                           gn_sketch_block *block, uint32_t *position)
{
   gn_sketch_instrs *stack = stack_of(state, type);
   if (stack->count == 0)
      define(state, gn_sketch_insert(state->sketch, block, (*position)++, GN_OP_CONST, type),
             block->index);

   const gn_sketch_instr *wish = operand->value;
   if (!wish || wish->depth >= stack->count || stack->items[wish->depth] != wish)
      operand->value = stack->items[stack->count - 1 - operand->rank % stack->count];
   operand->rank = stack->count - 1 - operand->value->depth;
}

static void resolve_phis_after(settler *state, gn_sketch_block *block)
{
   const gn_graph *graph = state->sketch->graph;
   uint32_t end = block->instrs.count - (block->successors.count > 1);
   gn_foreach_edge(edge, graph, block->index) {
      const gn_sketch_block *target = state->sketch->blocks.items[graph->target[edge]];
      if (state->fed_from[target->index] == block->index)
         continue;
      state->fed_from[target->index] = block->index;
      for (uint32_t i = 0; i < target->instrs.count && target->instrs.items[i]->op == GN_OP_PHI;
           i++) {
         const gn_sketch_instr *phi = target->instrs.items[i];
         gn_sketch_operand *operand = &phi->operands[graph->phi_slot[edge]];
         operand->from = block;
         resolve(state, operand, phi->any, block, &end);
      }
   }
}

static void resolve_block(settler *state, gn_sketch_block *block)
{
   enter(state, block->index);
   for (uint32_t position = 0; position < block->instrs.count; position++) {
      gn_sketch_instr *instr = block->instrs.items[position];
      for (uint32_t i = 0; instr->op != GN_OP_PHI && i < instr->operand_count; i++)
         resolve(state, &instr->operands[i], gn_sketch_operand_type(instr, i), block, &position);
      define(state, instr, block->index);
   }
   resolve_phis_after(state, block);
}

void gn_sketch_settle(gn_sketch *sketch)
{
   settler state = {.sketch = sketch, .scratch = gn_context_create(sketch)};
   gn_sketch_settle_flow(sketch);
   state.slot_of = gn_array(state.scratch, uint32_t, sketch->blocks.count);
   state.fed_from = gn_array_of_none(state.scratch, sketch->blocks.count);

   sketch->buffer_count = GN_MIN(sketch->buffer_count, GN_MAX_BUFFERS);
   gn_foreach(type, &sketch->registers)
      *type = valid_type(*type);
   gn_foreach_sketch_block(block, sketch)
      settle_block(&state, block);

   sketch->instr_count = 0;
   for (uint32_t i = 0; i < sketch->blocks.count; i++)
      resolve_block(&state, sketch->blocks.items[sketch->dominance->preorder[i]]);
   gn_free(state.scratch);
}
