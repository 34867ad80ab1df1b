/* Blocks, phis and calls.
 *
 * A module lists a block after those that dominate it, so one walk in order meets each value
 * before its uses, but for phis. A call suspends the walk and starts one through the callee, which
 * defines that function's ids anew. A phi is given its operands when its call ends, and they are
 * put in order once the whole graph is known.
 */
#include "ir/formats/spirv/reader/reader.h"

typedef struct {
   gn_block *block;
   uint32_t first_target, target_count;
} flow_block;

/* What a phi takes from a block. */
typedef struct {
   gn_instr *phi, *value;
   uint32_t source;
} arrival;

typedef struct {
   uint32_t at;
   gn_instr *const *leaves;
} open_phi;

typedef struct {
   uint32_t block;
   gn_instr *const *leaves;
} way_out;

typedef struct {
   definition *function;
   uint32_t number, call_at; /* 0 for the entry point */
   uint32_t next;            /* the word at which the walk goes on */
   uint32_t parameter_count, missing_labels;
   uint32_t after;    /* the block that it returns to */
   definition *label; /* of the block in hand, or NULL between blocks */
   GN_VECTOR(open_phi) phis;
   GN_VECTOR(way_out) returns;
} call;

typedef struct {
   reader *reader;
   GN_VECTOR(flow_block) blocks;
   gn_indices targets;
   GN_VECTOR(arrival) arrivals;
   GN_VECTOR(call) calls; /* in progress */
   uint32_t call_count;
   gn_hint branch_hint;
} walk;

/* ---- Blocks ---- */

static uint32_t add_block(walk *w, gn_block *block)
{
   spv_spend(w->reader, 1);
   block->index = w->blocks.count;
   gn_push(w->reader->scratch, &w->blocks, (flow_block){.block = block});
   return block->index;
}

static uint32_t new_block(walk *w)
{
   return add_block(w, gn_block_create(w->reader->shader->main));
}

static void continue_in(walk *w, uint32_t block)
{
   w->reader->builder.block = w->blocks.items[block].block;
}

/* Gives the block in hand one more successor. */
static void lead_to(walk *w, uint32_t target)
{
   flow_block *block = &w->blocks.items[w->reader->builder.block->index];

   if (block->target_count++ == 0)
      block->first_target = w->targets.count;
   gn_push(w->reader->scratch, &w->targets, target);
}

static definition *label_at(walk *w, uint32_t position)
{
   definition *label = spv_entry(w->reader, spv_word(w->reader, position));
   call *current = &gn_last(&w->calls);

   if (label->call != current->number) {
      label->call = current->number;
      label->first_block = new_block(w);
      current->missing_labels++;
   }
   return label;
}

static void begin_block(walk *w)
{
   call *current = &gn_last(&w->calls);

   spv_define(w->reader, 1, ID_LABEL);
   current->label = label_at(w, 1);
   current->missing_labels--;
   if (w->reader->builder.block)
      lead_to(w, current->label->first_block);
   continue_in(w, current->label->first_block);
}

static void end_block(walk *w)
{
   call *current = &gn_last(&w->calls);

   current->label->last_block = w->reader->builder.block->index;
   current->label = NULL;
   w->reader->builder.block = NULL;
   w->branch_hint = GN_HINT_NONE;
}

/* The IR's switch counts from 0, and its last target is the default. */
static void read_switch(walk *w)
{
   reader *r = w->reader;
   gn_instr *value = spv_leaf(r, 1), *choice = value;
   uint32_t step = value->type.bits > GN_WORD.bits ? 3 : 2, count = 0;
   bool counts_up = gn_same_type(value->type, GN_WORD);

   for (uint32_t at = 3; at < r->length; at += step, count++) {
      counts_up &= spv_word(r, at) == count;
      lead_to(w, label_at(w, at + step - 1)->first_block);
   }
   lead_to(w, label_at(w, 2)->first_block);
   for (uint32_t i = 0, at = 3; !counts_up && i < count; i++, at += step) {
      uint64_t literal = gn_pair_key(step == 3 ? spv_word(r, at + 1) : 0, spv_word(r, at));
      choice = ALU(SELECT, ALU(IEQ, value, INT(value, literal)), WORD(i), i ? choice : WORD(count));
   }
   if (count > 0)
      spv_build(r, GN_OP_SWITCH, GN_VOID, 0, choice, NULL);
}

static void read_return(walk *w)
{
   reader *r = w->reader;
   call *current = &gn_last(&w->calls);
   const data_type *type = current->function->type;
   way_out way = {r->builder.block->index, NULL};

   if (r->opcode == SpvOpReturnValue)
      way.leaves = spv_value(r, 1, type);
   else if (type->kind != TYPE_OTHER)
      spv_malformed(r, "the function must return a value");
   gn_push(r->scratch, &current->returns, way);
   lead_to(w, current->after);
}

static bool read_exit(walk *w)
{
   reader *r = w->reader;

   switch (r->opcode) {
   case SpvOpBranch: lead_to(w, label_at(w, 1)->first_block); break;
   case SpvOpBranchConditional:
      spv_build(r, GN_OP_BRANCH, GN_VOID, 0, spv_leaf(r, 1), NULL)->variant = w->branch_hint;
      lead_to(w, label_at(w, 2)->first_block);
      lead_to(w, label_at(w, 3)->first_block);
      break;
   case SpvOpSwitch: read_switch(w); break;
   case SpvOpReturn:
   case SpvOpReturnValue: read_return(w); break;
   case SpvOpUnreachable: break;
   default: return false;
   }
   end_block(w);
   return true;
}

/* ---- Phis ---- */

/* Defines the instruction's result as phis. */
static gn_instr *const *give_phis(reader *r, uint32_t operand_count)
{
   const data_type *type = spv_type(r, 1);
   gn_instr **leaves = spv_leaves_for(r, type);

   spv_spend(r, (uint64_t)type->leaf_count * operand_count);
   for (uint32_t i = 0; i < type->leaf_count; i++) {
      leaves[i] =
         gn_instr_create(r->shader->main, GN_OP_PHI, spv_leaf_type(r, type, i), operand_count);
      gn_instr_insert(leaves[i], r->builder.block, NULL);
   }
   spv_give(r, leaves, type->leaf_count);
   return leaves;
}

static void arrive(walk *w, gn_instr *const *phis, gn_instr *const *values, uint32_t source)
{
   for (uint32_t i = 0, count = spv_type(w->reader, 1)->leaf_count; i < count; i++)
      gn_push(w->reader->scratch, &w->arrivals, (arrival){phis[i], values[i], source});
}

static void close_phi(walk *w, open_phi phi)
{
   reader *r = w->reader;

   spv_fetch(r, phi.at);
   for (uint32_t at = 3; at < r->length; at += 2) {
      const definition *source = spv_operand(r, at + 1, ID_LABEL);
      arrive(w, phi.leaves, spv_value(r, at, spv_type(r, 1)), source->last_block);
   }
}

/* ---- Calls ---- */

static void begin_call(walk *w, definition *function, uint32_t call_at)
{
   reader *r = w->reader;

   if (function->is_running)
      spv_malformed(r, "a function may not call itself, even through others");
   function->is_running = true;
   spv_fetch(r, function->at);
   gn_push(r->scratch, &w->calls,
           (call){function, ++w->call_count, call_at, r->at + r->length, .after = new_block(w)});
}

static void read_parameter(walk *w)
{
   reader *r = w->reader;
   call *current = &gn_last(&w->calls);
   uint32_t at = r->at;

   if (current->call_at == 0) {
      spv_read_kernel_parameter(r);
      return;
   }
   spv_fetch(r, current->call_at);
   uint32_t position = 4 + current->parameter_count++;
   bool is_pointer = spv_entry(r, spv_word(r, position))->kind == ID_POINTER;
   const definition *argument = spv_operand(r, position, is_pointer ? ID_POINTER : ID_VALUE);

   spv_fetch(r, at);
   if (is_pointer)
      spv_give_pointer(r, *argument->pointer);
   else
      spv_give(r, argument->leaves, argument->type->leaf_count);
}

static void end_call(walk *w)
{
   reader *r = w->reader;
   call done = gn_pop(&w->calls);

   if (r->builder.block)
      spv_malformed(r, "the function has no code");
   if (done.missing_labels)
      spv_malformed(r, "a branch leads to what is not a block of the function");
   gn_foreach(phi, &done.phis)
      close_phi(w, *phi);
   done.function->is_running = false;
   continue_in(w, done.after);
   if (done.call_at == 0)
      return;

   spv_fetch(r, done.call_at);
   if (spv_type(r, 1) != done.function->type)
      spv_malformed(r, "its type is not the function's");
   gn_instr *const *result = give_phis(r, done.returns.count);
   gn_foreach(way, &done.returns)
      arrive(w, result, way->leaves, way->block);
}

/* ---- The walk ---- */

static gn_hint hint_of(uint32_t control, uint32_t flatten, uint32_t keep)
{
   return control & flatten ? GN_HINT_FLATTEN : control & keep ? GN_HINT_KEEP : GN_HINT_NONE;
}

static void read_in_block(walk *w, call *current)
{
   reader *r = w->reader;

   switch (r->opcode) {
   case SpvOpPhi:
      gn_push(r->scratch, &current->phis, (open_phi){r->at, give_phis(r, (r->length - 2) / 2)});
      break;
   case SpvOpSelectionMerge:
      w->branch_hint = hint_of(spv_word(r, 2), SpvSelectionControlFlattenMask,
                               SpvSelectionControlDontFlattenMask);
      break;
   case SpvOpLoopMerge:
      w->blocks.items[current->label->first_block].block->hint =
         hint_of(spv_word(r, 3), SpvLoopControlUnrollMask, SpvLoopControlDontUnrollMask);
      break;
   case SpvOpFunctionCall: begin_call(w, spv_operand(r, 3, ID_FUNCTION), r->at); break;
   case SpvOpVariable: spv_read_local(r, current->call_at != 0); break;
   case SpvOpExtInst: spv_read_extended(r); break;
   case SpvOpLabel:
   case SpvOpFunction:
   case SpvOpFunctionEnd: spv_malformed(r, "the block before it has not ended");
   default:
      if (!read_exit(w) && !spv_read_access(r) && !spv_read_composite(r) &&
          !spv_read_arithmetic(r) && !spv_read_matrix_operation(r))
         spv_unsupported(r, "SpvOp", r->opcode);
   }
}

static void read_next(walk *w)
{
   reader *r = w->reader;
   call *current = &gn_last(&w->calls);

   spv_fetch(r, current->next);
   current->next += r->length;
   r->exact = r->length > 2 &&
              spv_decoration(r, spv_word(r, 2), GN_NONE, SpvDecorationNoContraction) != GN_NONE;
   if (spv_is_ignored(r))
      return;
   if (current->label)
      read_in_block(w, current);
   else if (r->opcode == SpvOpLabel)
      begin_block(w);
   else if (r->opcode == SpvOpFunctionParameter && r->builder.block)
      read_parameter(w);
   else if (r->opcode == SpvOpFunctionEnd)
      end_call(w);
   else
      spv_malformed(r, "it is outside any block");
}

static void install_graph(const walk *w)
{
   const reader *r = w->reader;
   uint32_t count = w->blocks.count, *first_edge = gn_array(r->scratch, uint32_t, count + 1);
   uint32_t *targets = gn_array(r->scratch, uint32_t, w->targets.count);
   gn_block **blocks = gn_array(r->scratch, gn_block *, count);

   for (uint32_t i = 0, edge = 0; i < count; first_edge[++i] = edge) {
      const flow_block *block = &w->blocks.items[i];
      blocks[i] = block->block;
      for (uint32_t target = 0; target < block->target_count; target++)
         targets[edge++] = w->targets.items[block->first_target + target];
   }
   gn_function_set_flow(r->shader->main, gn_graph_create(r->scratch, count, first_edge, targets),
                        NULL, blocks);
}

static void order_phi_operands(const walk *w)
{
   const gn_graph *graph = w->reader->shader->main->graph;
   gn_map *slots = gn_map_create(w->reader->scratch);

   for (uint32_t block = 0; block < graph->block_count; block++) {
      gn_foreach_edge(edge, graph, block)
         *gn_map_slot(slots, gn_pair_key(block, graph->target[edge])) = graph->phi_slot[edge];
   }
   gn_foreach(each, &w->arrivals) {
      uint32_t slot = gn_map_get(slots, gn_pair_key(each->source, each->phi->block->index));
      if (slot >= each->phi->operand_count)
         gn_fail(slots, GN_BAD_INPUT, "an OpPhi does not list just the blocks that lead to it");
      gn_use_set(&each->phi->operands[slot], each->value);
   }
}

void spv_read_code(reader *r, definition *entry_point)
{
   walk w = {.reader = r};

   add_block(&w, r->prologue);
   begin_call(&w, entry_point, 0);
   while (w.calls.count)
      read_next(&w);
   install_graph(&w);
   order_phi_operands(&w);
}
