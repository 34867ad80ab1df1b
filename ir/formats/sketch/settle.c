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
   TYPE_SLOTS = 7 * GN_MAX_LANES, /* widths are powers of two, from 1 to 64 */
};

typedef struct {
   gn_sketch_function *function;
   gn_context *scratch;
   gn_sketch_instrs sorted;
   uint32_t *slot_of;  /* by block: its place among the predecessors of the block in hand */
   uint32_t *fed_from; /* by block: the last predecessor that gave its phis their operands */
   gn_sketch_instrs available[TYPE_SLOTS];
   gn_sketch_instrs all_available; /* in the order of their coming */
} settler;

/* ---- Control flow ---- */

static bool has_edges(const gn_graph *graph, uint32_t block_count, const uint32_t *first_edge,
                      const uint32_t *targets)
{
   return graph && graph->block_count == block_count &&
          !memcmp(graph->first_edge, first_edge, (block_count + 1) * sizeof(uint32_t)) &&
          (!graph->edge_count ||
           !memcmp(graph->target, targets, graph->edge_count * sizeof(uint32_t)));
}

/* Most edits leave the edges alone, and then the old graph stays. */
static void settle_graph(gn_sketch_function *function, gn_context *scratch)
{
   uint32_t count = function->blocks.count;
   for (uint32_t i = 0; i < count; i++)
      function->blocks.items[i]->index = i;

   uint32_t *first_edge = gn_array(scratch, uint32_t, count + 1);
   gn_indices targets = {0};
   gn_foreach_sketch_block(block, function) {
      if (count == 1)
         block->successors.count = 0;
      gn_foreach(successor, &block->successors) {
         if ((*successor)->index == 0)
            *successor = function->blocks.items[1];
         gn_push(scratch, &targets, (*successor)->index);
      }
      first_edge[block->index + 1] = targets.count;
   }
   if (has_edges(function->graph, count, first_edge, targets.items))
      return;
   gn_free(function->graph);
   gn_free(function->dominance);
   function->graph = gn_graph_create(function, count, first_edge, targets.items);
   function->dominance = gn_sketch_dominance(function, function->graph);
}

static bool implies(const gn_outline *outline, const gn_graph *graph, gn_context *scratch)
{
   gn_outline_fault fault;
   return has_edges(gn_outline_graph(scratch, outline, &fault), graph->block_count,
                    graph->first_edge, graph->target);
}

void gn_sketch_settle_flow(gn_sketch_function *function)
{
   gn_context *scratch = gn_context_create(function);
   if (function->blocks.count == 0)
      gn_sketch_add_block(function);
   settle_graph(function, scratch);
   if (function->outline && !implies(function->outline, function->graph, scratch))
      function->outline = NULL;
   gn_free(scratch);
}

/* ---- Each block by itself ---- */

static bool phi_fits(const settler *state, const gn_sketch_instr *phi, uint32_t block)
{
   const gn_graph *graph = state->function->graph;
   if (phi->operand_count != gn_predecessor_count(graph, block))
      return false;
   for (uint32_t i = 0; i < phi->operand_count; i++) {
      const gn_sketch_block *from = phi->operands[i].from;
      if (from && from != state->function->blocks.items[gn_predecessors(graph, block)[i]])
         return false;
   }
   return true;
}

/* Keeps each operand with its predecessor. The others repeat the old operands in turn. */
static void refit_phi(settler *state, gn_sketch_instr *phi, uint32_t block)
{
   gn_sketch_function *function = state->function;
   const uint32_t *predecessors = gn_predecessors(function->graph, block);
   uint32_t old_count = phi->operand_count;
   const gn_sketch_operand *old =
      gn_copy(state->scratch, GN_KIND_DATA, phi->operands, old_count * sizeof(*old));

   gn_sketch_set_operand_count(phi, gn_predecessor_count(function->graph, block));
   for (uint32_t i = 0; i < phi->operand_count; i++) {
      phi->operands[i] = old[i % old_count];
      state->slot_of[predecessors[i]] = i;
   }
   for (uint32_t i = 0; i < old_count; i++) {
      const gn_sketch_block *from = old[i].from;
      uint32_t slot =
         from && from->index < function->blocks.count ? state->slot_of[from->index] : 0;
      if (slot < phi->operand_count && from == function->blocks.items[predecessors[slot]])
         phi->operands[slot] = old[i];
   }
}

static void settle_phi(settler *state, gn_sketch_instr *phi, uint32_t block)
{
   /* Filling in any number of operands could square the size. */
   uint32_t needed = gn_predecessor_count(state->function->graph, block);
   if (block == 0 || needed > 2 * (uint64_t)phi->operand_count)
      phi->op = GN_OP_MOV;
   else if (!phi_fits(state, phi, block))
      refit_phi(state, phi, block);
}

/* Phis first, then the code, then the branch or switch that the successors call for. */
static void settle_block(settler *state, gn_sketch_block *block)
{
   gn_sketch_function *function = state->function;
   gn_sketch_instr *exit = NULL;
   uint32_t count = 0;
   state->sorted.count = 0;
   block->hint %= GN_HINT_COUNT;
   gn_foreach_sketch_instr(instr, block) {
      if (instr->op == GN_OP_PHI)
         settle_phi(state, instr, block->index);
      gn_sketch_settle_instr(function, instr);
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
      gn_push(function, &block->instrs, exit);
   else
      exit = gn_sketch_insert(block, count, GN_OP_BRANCH, GN_WORD);
   if (block->successors.count > 2)
      exit->op = GN_OP_SWITCH;
   else if (function->outline)
      exit->op = GN_OP_BRANCH;
   gn_sketch_settle_instr(function, exit);
}

/* ---- Operands ---- */

static gn_sketch_instrs *stack_of(settler *state, gn_type type)
{
   return &state->available[__builtin_ctz(type.bits) * GN_MAX_LANES + type.lanes - 1];
}

static void enter(settler *state, uint32_t block)
{
   gn_sketch_instrs *all = &state->all_available;
   while (all->count && !gn_dominates(state->function->dominance, gn_last(all)->block, block))
      stack_of(state, gn_sketch_result_type(gn_pop(all)))->count--;
}

static inline void define(settler *state, gn_sketch_instr *instr, uint32_t block)
{
   instr->index = state->function->instr_count++;
   instr->block = block;
   gn_type type = gn_sketch_result_type(instr);
   if (type.bits) {
      gn_sketch_instrs *stack = stack_of(state, type);
      instr->depth = stack->count;
      gn_push(state->scratch, stack, instr);
      gn_push(state->scratch, &state->all_available, instr);
   }
}

static bool is_in(const gn_sketch_instrs *stack, const gn_sketch_instr *value)
{
   return value && value->depth < stack->count && stack->items[value->depth] == value;
}

/* Resolves an operand that is read ahead of `*position`. If no value of its type is available,
 * a zero is put there, and `*position` moves on. */
static inline void resolve(settler *state, gn_sketch_operand *operand, gn_type type,
                           gn_sketch_block *block, uint32_t *position)
{
   gn_sketch_instrs *stack = stack_of(state, type);
   if (stack->count == 0)
      define(state, gn_sketch_insert(block, (*position)++, GN_OP_CONST, type), block->index);
   if (!is_in(stack, operand->value))
      operand->value = stack->items[stack->count - 1 - operand->rank % stack->count];
   operand->rank = stack->count - 1 - operand->value->depth;
   operand->type = type;
}

static void resolve_phis_after(settler *state, gn_sketch_block *block)
{
   const gn_graph *graph = state->function->graph;
   uint32_t end = block->instrs.count - (block->successors.count > 1);
   gn_foreach_edge(edge, graph, block->index) {
      const gn_sketch_block *target = state->function->blocks.items[graph->target[edge]];
      if (state->fed_from[target->index] == block->index)
         continue;
      state->fed_from[target->index] = block->index;
      for (uint32_t i = 0; i < target->instrs.count && target->instrs.items[i]->op == GN_OP_PHI;
           i++) {
         const gn_sketch_instr *phi = target->instrs.items[i];
         gn_sketch_operand *operand = &phi->operands[graph->phi_slot[edge]];
         operand->from = block;
         operand->swizzle = 0;
         resolve(state, operand, phi->any, block, &end);
      }
   }
}

/* An ALU operand's value may have any number of lanes, and in a conversion one of several widths.
 * Returns its type, and fits the swizzle to that. */
static gn_type choose_source(gn_sketch_operand *operand, gn_slot slot, gn_type usual)
{
   gn_widths widths = gn_source_widths(slot) ? gn_source_widths(slot) : usual.bits;
   gn_type wished = operand->value ? gn_sketch_result_type(operand->value) : operand->type;
   gn_type type = wished.bits & widths ? wished : usual;
   uint8_t swizzle = 0;
   for (unsigned lane = 0; (operand->swizzle || type.lanes < usual.lanes) && lane < usual.lanes;
        lane++)
      swizzle |= gn_sketch_route(lane, gn_sketch_lane(operand->swizzle, lane) % type.lanes);
   operand->swizzle = swizzle;
   return type;
}

static void resolve_block(settler *state, gn_sketch_block *block)
{
   enter(state, block->index);
   for (uint32_t position = 0; position < block->instrs.count; position++) {
      gn_sketch_instr *instr = block->instrs.items[position];
      for (uint32_t i = 0; instr->op != GN_OP_PHI && i < instr->operand_count; i++) {
         gn_sketch_operand *operand = &instr->operands[i];
         gn_type type = gn_sketch_operand_type(state->function, instr, i);
         if (gn_op_is(instr->op, GN_ALU))
            type = choose_source(operand, gn_sketch_slot(instr->op, i), type);
         else
            operand->swizzle = 0;
         resolve(state, operand, type, block, &position);
      }
      define(state, instr, block->index);
   }
   resolve_phis_after(state, block);
}

void gn_sketch_settle_code(gn_sketch_function *function)
{
   settler state = {.function = function, .scratch = gn_context_create(function)};
   gn_sketch_settle_flow(function);
   state.slot_of = gn_array(state.scratch, uint32_t, function->blocks.count);
   state.fed_from = gn_array_of_none(state.scratch, function->blocks.count);
   gn_foreach_sketch_block(block, function)
      settle_block(&state, block);

   function->instr_count = 0;
   for (uint32_t i = 0; i < function->blocks.count; i++)
      resolve_block(&state, function->blocks.items[function->dominance->preorder[i]]);
   gn_free(state.scratch);
}

void gn_sketch_settle(gn_sketch *sketch)
{
   gn_sketch_settle_declarations(sketch);
   gn_foreach_sketch_function(function, sketch) gn_sketch_settle_code(function);
}
