/* Makes the blocks and edges of the machine IR.
 *
 * A straight run of blocks becomes one. A switch becomes a tree of branches. Blocks are numbered
 * in reverse postorder, and those that switches add come after them.
 */
#include "backend/compile/select.h"

enum {
   /* Up to this many cases are tested one by one, which needs no jumps. */
   LONGEST_CHAIN = 4
};

/* Neighbouring cases of a switch that lead to one block. */
typedef struct {
   uint32_t last_case, landing;
} run;

/* A block that has yet to choose among the runs from `first` to `last`. */
typedef struct {
   uint32_t block, first, last;
} choice;

typedef struct {
   gn_context *scratch;
   const gn_function *function;
   const gn_graph *graph;
   mir_code *code;
   uint32_t *numbers;  /* by block of the IR: the machine block that it begins, or GN_NONE */
   uint32_t *landings; /* by block of the IR: the machine block by which a switch last led to it */
   GN_VECTOR(run) runs;
   GN_VECTOR(choice) choices;
} flow;

static uint32_t reserve_block(const flow *f)
{
   gn_push(f->code, &f->code->blocks, (mir_block){0});
   return f->code->blocks.count - 1;
}

static void begin_block(const flow *f, uint32_t block)
{
   f->code->blocks.items[block].first = f->code->instrs.count;
   gn_push(f->code, &f->code->instrs, (mir_instr){.kind = MIR_LABEL});
}

static void add_edge(const flow *f, uint32_t from, mir_edge edge)
{
   mir_block *block = &f->code->blocks.items[from];
   block->end = f->code->instrs.count;
   block->edges[block->edge_count++] = edge;
   if (edge.target != GN_NONE)
      f->code->blocks.items[edge.target].entry_count++;
}

/* An undefined word needs no move. An undefined boolean must still be all ones or zero. */
static void add_copies(mir_code *code, const gn_instr *phi, const gn_use *use)
{
   bool undefined = use->value->op == GN_OP_UNDEF && phi->type.bits != 1;

   for (unsigned part = 0; part < phi->type.lanes; part++) {
      mir_operand source = undefined ? MIR_NO_OPERAND : gn_mir_source(code, use, part, 1);
      if (source.kind == MIR_VALUE)
         code->values.items[source.number].use_count++;
      gn_push(code, &code->copies, (mir_copy){phi->index, part, source});
   }
}

static mir_edge translate_edge(const flow *f, uint32_t edge)
{
   uint32_t target = f->graph->target[edge], first_copy = f->code->copies.count;

   gn_foreach_phi(phi, f->function->blocks[target])
      add_copies(f->code, phi, &phi->operands[f->graph->phi_slot[edge]]);
   return (mir_edge){
      .target = f->numbers[target], .first_copy = first_copy, .end_copy = f->code->copies.count};
}

/* All cases that lead to one block share a landing, so that its phis are copied once. */
static void find_runs(flow *f, uint32_t block)
{
   uint32_t first_landing = f->code->blocks.count;

   f->runs.count = 0;
   gn_foreach_edge(edge, f->graph, block) {
      uint32_t *landing = &f->landings[f->graph->target[edge]];
      if (*landing < first_landing)
         *landing = reserve_block(f);
      if (f->runs.count && gn_last(&f->runs).landing == *landing)
         f->runs.count--;
      gn_push(f->scratch, &f->runs, (run){edge - f->graph->first_edge[block], *landing});
   }
}

static mir_edge edge_to_runs(flow *f, uint32_t first, uint32_t last)
{
   if (first == last)
      return (mir_edge){.target = f->runs.items[first].landing};
   uint32_t block = reserve_block(f);
   gn_push(f->scratch, &f->choices, (choice){block, first, last});
   return (mir_edge){.target = block};
}

static void choose(flow *f, choice c, mir_operand selector)
{
   uint32_t split = c.last - c.first < LONGEST_CHAIN ? c.first : (c.first + c.last) / 2;
   mir_instr test = mir_alu(GN_ALU_ULE, mir_any_lanes(MIR_CONDITION_LANE, 1), selector,
                            mir_constant(f->runs.items[split].last_case));

   if (c.first != c.last)
      gn_mir_emit(f->code, &test);
   add_edge(f, c.block, edge_to_runs(f, c.first, split));
   if (c.first != c.last)
      add_edge(f, c.block, edge_to_runs(f, split + 1, c.last));
}

static void end_with_switch(flow *f, uint32_t number, const gn_instr *exit)
{
   mir_operand selector = mir_scalar_source(f->code, exit, 0);

   find_runs(f, exit->block->index);
   choose(f, (choice){number, 0, f->runs.count - 1}, selector);
   while (f->choices.count) {
      choice next = gn_pop(&f->choices);
      begin_block(f, next.block);
      choose(f, next, selector);
   }
   gn_foreach_edge(edge, f->graph, exit->block->index) {
      uint32_t landing = f->landings[f->graph->target[edge]];
      if (f->code->blocks.items[landing].edge_count == 0) {
         begin_block(f, landing);
         add_edge(f, landing, translate_edge(f, edge));
      }
   }
}

static void end_block(flow *f, uint32_t number, const gn_block *block)
{
   const gn_instr *exit = gn_block_exit(block);
   uint32_t edge = f->graph->first_edge[block->index];

   if (gn_successor_count(f->graph, block->index) == 0) {
      add_edge(f, number, (mir_edge){.target = GN_NONE});
   } else if (!exit) {
      add_edge(f, number, translate_edge(f, edge));
   } else if (exit->op == GN_OP_SWITCH) {
      end_with_switch(f, number, exit);
   } else {
      bool negated = gn_mir_select_condition(f->code, exit);
      add_edge(f, number, translate_edge(f, edge + negated));
      add_edge(f, number, translate_edge(f, edge + !negated));
   }
}

static bool continues_predecessor(const flow *f, uint32_t block)
{
   const gn_instr *first = f->function->blocks[block]->first;

   return gn_predecessor_count(f->graph, block) == 1 && !(first && first->op == GN_OP_PHI) &&
          gn_successor_count(f->graph, gn_predecessors(f->graph, block)[0]) == 1;
}

static void select_instr(mir_code *code, const gn_instr *instr)
{
   if (gn_op_is(instr->op, GN_ALU))
      gn_mir_select_alu(code, instr);
   else if (gn_op_is(instr->op, GN_INDEXED))
      gn_mir_select_access(code, instr);
   else if (gn_ops[instr->op].space == GN_SPACE_AXIS)
      gn_mir_select_id(code, instr);
   else if (instr->op == GN_OP_BARRIER)
      gn_push(code, &code->instrs, (mir_instr){.kind = MIR_BARRIER});
}

static void translate_run_of_blocks(flow *f, uint32_t first)
{
   uint32_t block = first;

   begin_block(f, f->numbers[first]);
   for (;;) {
      gn_foreach_instr(instr, f->function->blocks[block])
         select_instr(f->code, instr);
      if (gn_successor_count(f->graph, block) != 1 ||
          f->numbers[gn_successors(f->graph, block)[0]] != GN_NONE)
         break;
      block = gn_successors(f->graph, block)[0];
   }
   end_block(f, f->numbers[first], f->function->blocks[block]);
}

mir_code *gn_mir_select(gn_context *scratch, gn_function *function)
{
   const gn_dominance *dominance = gn_dominance_of(function);
   mir_code *code = gn_new(scratch, mir_code);
   flow f = {
      .scratch = scratch,
      .function = function,
      .graph = function->graph,
      .code = code,
      .numbers = gn_array_of_none(scratch, function->graph->block_count),
      .landings = gn_array(scratch, uint32_t, function->graph->block_count),
   };

   mir_reserve(code, &code->blocks, function->graph->block_count);
   mir_reserve(code, &code->copies, function->graph->edge_count);
   mir_reserve(code, &code->instrs, function->index_count / 2);
   mir_reserve(code, &code->values, function->index_count / 2 + GN_BOUND_REGISTERS);
   code->buffer_count = function->shader->info->buffer_count;
   for (unsigned uniform = 0; uniform < GN_BOUND_REGISTERS; uniform++)
      gn_mir_new_value(code, GN_LANES);
   GN_FOREACH_IN_SPAN(block, dominance->order, dominance->reachable_count)
   {
      gn_mir_number_values(code, function->blocks[block]);
      if (!continues_predecessor(&f, block))
         f.numbers[block] = reserve_block(&f);
   }
   GN_FOREACH_IN_SPAN(block, dominance->order, dominance->reachable_count)
   {
      if (f.numbers[block] != GN_NONE)
         translate_run_of_blocks(&f, block);
   }
   return code;
}
