/* Control flow. Blocks that cannot be reached are left out.
 *
 * A kernel has the program's own graph and phis. The Vulkan flavour needs a merge block for each if
 * and loop, and a header and a continue target for each loop, all of which would need phis of their
 * own. There a phi is a variable instead, which its predecessors set before they branch.
 */
#include "ir/formats/export/spirv/writer.h"

/* ---- Gotos ---- */

/* A word of the code that is to be a value's id, once that has one. */
typedef struct {
   uint32_t word, value;
} forward_use;

typedef struct {
   spirv_writer *w;
   const gn_dominance *dominance;
   uint32_t first_label;
   GN_VECTOR(forward_use) uses;
   gn_indices words;
} goto_writer;

static void write_phi(goto_writer *g, const gn_instr *phi)
{
   spirv_writer *w = g->w;
   g->words.count = 0;
   gn_push(w->scratch, &g->words, gn_spirv_type(w, phi->type));
   gn_push(w->scratch, &g->words, w->values[phi->index] = gn_spirv_ids(w, 1));
   gn_foreach_operand(use, phi) {
      uint32_t source = gn_use_block(w->function, use);
      if (!gn_is_reachable(g->dominance, source))
         continue;
      gn_push(w->scratch, &g->uses,
              (forward_use){w->code.count + 1 + g->words.count, use->value->index});
      gn_push(w->scratch, &g->words, 0);
      gn_push(w->scratch, &g->words, g->first_label + source);
   }
   gn_spirv_append(w, &w->code, SpvOpPhi, g->words.items, g->words.count);
}

static void write_switch(goto_writer *g, uint32_t selector, const uint32_t *targets, uint32_t cases)
{
   spirv_writer *w = g->w;
   gn_spirv_limit(w, cases, MAX_SPIRV_CASES, "cases in a switch");
   g->words.count = 0;
   gn_push(w->scratch, &g->words, selector);
   gn_push(w->scratch, &g->words, g->first_label + targets[cases]);
   for (uint32_t i = 0; i < cases; i++) {
      gn_push(w->scratch, &g->words, i);
      gn_push(w->scratch, &g->words, g->first_label + targets[i]);
   }
   gn_spirv_append(w, &w->code, SpvOpSwitch, g->words.items, g->words.count);
}

static void write_jump(goto_writer *g, const gn_block *block)
{
   spirv_writer *w = g->w;
   const uint32_t *targets = gn_successors(w->function->graph, block->index);
   uint32_t count = gn_successor_count(w->function->graph, block->index);
   if (count == 0)
      gn_spirv_return(w);
   else if (count == 1)
      STATEMENT(w, SpvOpBranch, g->first_label + targets[0]);
   else if (block->last->op == GN_OP_BRANCH)
      STATEMENT(w, SpvOpBranchConditional, gn_spirv_operand(w, block->last, 0),
                g->first_label + targets[0], g->first_label + targets[1]);
   else
      write_switch(g, gn_spirv_operand(w, block->last, 0), targets, count - 1);
}

static void write_gotos(spirv_writer *w)
{
   const gn_graph *graph = w->function->graph;
   goto_writer g = {.w = w, .first_label = gn_spirv_ids(w, graph->block_count)};
   g.dominance = gn_dominance_create(w->scratch, graph);
   STATEMENT(w, SpvOpBranch, g.first_label);
   for (uint32_t rank = 0; rank < g.dominance->reachable_count; rank++) {
      const gn_block *block = w->function->blocks[g.dominance->order[rank]];
      STATEMENT(w, SpvOpLabel, g.first_label + block->index);
      gn_foreach_instr(instr, block) {
         if (instr->op == GN_OP_PHI)
            write_phi(&g, instr);
         else if (!gn_op_is(instr->op, GN_ENDS_BLOCK))
            gn_spirv_instr(w, instr);
      }
      write_jump(&g, block);
   }
   gn_foreach(use, &g.uses)
      w->code.items[use->word] = w->values[use->value];
}

/* ---- Ifs and loops ---- */

typedef struct {
   uint32_t merge;
   bool is_merged; /* something branches to the merge block */
   /* Of an if: the word of the code that has the label of its second arm. 0 once that has begun. */
   uint32_t else_word;
   uint32_t header, continue_target, outer_loop; /* of a loop */
} construct;

typedef struct {
   spirv_writer *w;
   uint32_t *phi_variables; /* by index */
   GN_VECTOR(construct) open;
   uint32_t loop;    /* the innermost, in `open` */
   uint32_t next;    /* block */
   bool is_live;     /* a block of the module is open */
   uint32_t skipped; /* how many ifs and loops are open that cannot be reached */
} outline_writer;

static void write_block(outline_writer *o, const gn_block *block)
{
   spirv_writer *w = o->w;
   gn_foreach_instr(instr, block) {
      if (instr->op == GN_OP_PHI)
         w->values[instr->index] =
            VALUE(w, SpvOpLoad, gn_spirv_type(w, instr->type), o->phi_variables[instr->index]);
      else if (!gn_op_is(instr->op, GN_ENDS_BLOCK))
         gn_spirv_instr(w, instr);
   }
   const gn_graph *graph = w->function->graph;
   gn_foreach_edge(edge, graph, block->index) {
      gn_foreach_phi(phi, w->function->blocks[graph->target[edge]])
         STATEMENT(w, SpvOpStore, o->phi_variables[phi->index],
                   gn_spirv_operand(w, phi, graph->phi_slot[edge]));
   }
}

static void begin_block(outline_writer *o, uint32_t label)
{
   STATEMENT(o->w, SpvOpLabel, label);
   o->is_live = true;
}

static void jump(outline_writer *o, uint32_t label)
{
   if (o->is_live)
      STATEMENT(o->w, SpvOpBranch, label);
   o->is_live = false;
}

static void leave(outline_writer *o, construct *left)
{
   left->is_merged |= o->is_live;
   jump(o, left->merge);
}

static void open_construct(outline_writer *o, construct opened, uint32_t first_label)
{
   gn_push(o->w->scratch, &o->open, opened);
   gn_spirv_limit(o->w, o->open.count, MAX_SPIRV_NESTING, "levels of nested ifs and loops");
   begin_block(o, first_label);
}

static void open_if(outline_writer *o, bool on_true)
{
   static const SpvSelectionControlMask controls[GN_HINT_COUNT] = {
      [GN_HINT_FLATTEN] = SpvSelectionControlFlattenMask,
      [GN_HINT_KEEP] = SpvSelectionControlDontFlattenMask};
   spirv_writer *w = o->w;
   const gn_instr *branch = w->function->blocks[o->next - 1]->last;
   uint32_t arm = gn_spirv_ids(w, 2), merge = arm + 1;
   STATEMENT(w, SpvOpSelectionMerge, merge, controls[branch->variant]);
   STATEMENT(w, SpvOpBranchConditional, gn_spirv_operand(w, branch, 0), on_true ? arm : merge,
             on_true ? merge : arm);
   open_construct(o, (construct){merge, .else_word = w->code.count - (on_true ? 1 : 2)}, arm);
}

static void begin_else(outline_writer *o)
{
   construct *choice = &gn_last(&o->open);
   leave(o, choice);
   uint32_t arm = o->w->code.items[choice->else_word] = gn_spirv_ids(o->w, 1);
   choice->else_word = 0;
   begin_block(o, arm);
}

static void open_loop(outline_writer *o)
{
   static const SpvLoopControlMask controls[GN_HINT_COUNT] = {
      [GN_HINT_FLATTEN] = SpvLoopControlUnrollMask, [GN_HINT_KEEP] = SpvLoopControlDontUnrollMask};
   spirv_writer *w = o->w;
   uint32_t header = gn_spirv_ids(w, 4), body = header + 1;
   construct loop = {header + 3, .header = header, header + 2, o->loop};
   jump(o, header);
   begin_block(o, header);
   STATEMENT(w, SpvOpLoopMerge, loop.merge, loop.continue_target,
             controls[w->function->blocks[o->next]->hint]);
   jump(o, body);
   o->loop = o->open.count;
   open_construct(o, loop, body);
}

static void close_construct(outline_writer *o)
{
   construct closed = gn_pop(&o->open);
   if (closed.header) {
      jump(o, closed.continue_target);
      begin_block(o, closed.continue_target);
      jump(o, closed.header);
      o->loop = closed.outer_loop;
   }
   leave(o, &closed);
   begin_block(o, closed.merge);
   o->is_live = closed.is_merged || closed.else_word;
   if (!o->is_live)
      gn_spirv_append(o->w, &o->w->code, SpvOpUnreachable, NULL, 0);
}

static void write_mark(outline_writer *o, gn_mark mark)
{
   switch (mark) {
   case GN_MARK_BLOCK: write_block(o, o->w->function->blocks[o->next]); break;
   case GN_MARK_IF:
   case GN_MARK_IF_NOT: open_if(o, mark == GN_MARK_IF); break;
   case GN_MARK_ELSE: begin_else(o); break;
   case GN_MARK_LOOP: open_loop(o); break;
   case GN_MARK_END_IF:
   case GN_MARK_END_LOOP: close_construct(o); break;
   case GN_MARK_BREAK: leave(o, &o->open.items[o->loop]); break;
   case GN_MARK_CONTINUE: jump(o, o->open.items[o->loop].continue_target); break;
   default: gn_spirv_return(o->w); o->is_live = false;
   }
}

static void write_outline(spirv_writer *w, uint32_t *phi_variables)
{
   outline_writer o = {.w = w, .is_live = true};
   o.phi_variables = phi_variables;
   for (uint32_t i = 0; i < w->function->outline->count; i++) {
      gn_mark mark = w->function->outline->marks[i];
      bool opens = mark == GN_MARK_IF || mark == GN_MARK_IF_NOT || mark == GN_MARK_LOOP;
      bool closes = mark == GN_MARK_END_IF || mark == GN_MARK_END_LOOP;
      if (o.is_live || (!o.skipped && (closes || mark == GN_MARK_ELSE)))
         write_mark(&o, mark);
      else
         o.skipped += opens - closes;
      o.next += mark == GN_MARK_BLOCK;
   }
}

static uint32_t *declare_phi_variables(spirv_writer *w)
{
   uint32_t *variables = gn_array(w->scratch, uint32_t, w->function->index_count);
   gn_foreach_block(block, w->function) {
      gn_foreach_phi(phi, block)
         variables[phi->index] = gn_spirv_local(w, gn_spirv_type(w, phi->type), 0);
   }
   return variables;
}

void gn_spirv_function(spirv_writer *w, uint32_t number)
{
   gn_spirv_begin_function(w, number);
   uint32_t *phi_variables = w->is_kernel ? NULL : declare_phi_variables(w);
   if (number == 0)
      gn_spirv_initialize_shared(w);
   if (w->is_kernel)
      write_gotos(w);
   else
      write_outline(w, phi_variables);
   gn_spirv_append(w, &w->code, SpvOpFunctionEnd, NULL, 0);
}
