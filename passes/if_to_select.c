/* Runs both arms of a small if, and selects among their results.
 *
 * The arms are chained one after the other, so an if that has been converted is a straight run,
 * and can be an arm of the if around it. Blocks are taken in postorder, inner ifs first.
 */

#include "ir/builder.h"
#include "passes/pass.h"
#include "passes/reshape.h"

enum {
   MAX_COST = 8 /* instructions in both arms, and selects */
};

/* The straight run that begins at a block. */
typedef struct {
   uint32_t last;
   uint32_t cost;
   uint32_t source_count; /* the block's predecessors */
   bool is_harmless;      /* it may run when it was not meant to */
} run;

typedef struct {
   gn_link entry, exit; /* the same if it has no block */
   const run *blocks;   /* NULL then */
} arm;

typedef struct {
   gn_function *function;
   gn_rewiring *draft;
   run *runs; /* by old block */
} converter;

static void measure(run *self, const gn_block *block)
{
   self->last = block->index;
   self->is_harmless = true;
   gn_foreach_instr(instr, block) {
      self->is_harmless &= !gn_op_is(instr->op, GN_EFFECT | GN_INDEXED);
      self->cost += instr->op != GN_OP_CONST && instr->op != GN_OP_UNDEF && instr->op != GN_OP_PHI;
   }
}

static void extend(const converter *c, run *self)
{
   if (gn_link_count(c->draft, self->last) != 1)
      return;
   const run *next = &c->runs[gn_links(c->draft, self->last)->target];
   if (next->source_count == 1) {
      self->last = next->last;
      self->cost += next->cost;
      self->is_harmless &= next->is_harmless;
   }
}

static arm arm_at(const converter *c, gn_link entry)
{
   const run *blocks = &c->runs[entry.target];
   if (blocks->source_count == 1 && blocks->is_harmless &&
       gn_link_count(c->draft, blocks->last) == 1)
      return (arm){entry, *gn_links(c->draft, blocks->last), blocks};
   return (arm){entry, entry, NULL};
}

static uint32_t cost_of(const arm *arms, const gn_block *merge)
{
   uint32_t cost = 0;
   for (unsigned side = 0; side < 2; side++)
      cost += arms[side].blocks ? arms[side].blocks->cost : 0;
   gn_foreach_phi(phi, merge)
      cost += gn_operand(phi, arms[0].exit.phi_slot) != gn_operand(phi, arms[1].exit.phi_slot);
   return cost;
}

/* The selects become the operands that the first arm brought. */
static void select_operands(gn_builder b, gn_instr *condition, const arm *arms, gn_block *merge)
{
   gn_foreach_phi(phi, merge) {
      gn_use *if_true = &phi->operands[arms[0].exit.phi_slot];
      gn_instr *if_false = gn_operand(phi, arms[1].exit.phi_slot);
      if (if_true->value == if_false)
         continue;
      gn_instr *select = gn_build(&b, GN_OP_SELECT, condition, if_true->value, if_false);
      for (unsigned lane = 0; lane < phi->type.lanes; lane++)
         select->operands[0].swizzle[lane] = 0;
      gn_instr_set_name(select, phi->name);
      gn_use_set(if_true, select);
   }
}

/* Returns whether it converted the if, and then makes `self` the run up to its selects. */
static bool convert(const converter *c, gn_instr *branch, run *self)
{
   uint32_t block = branch->block->index;
   const gn_link *links = gn_links(c->draft, block);
   arm arms[] = {arm_at(c, links[0]), arm_at(c, links[1])};
   if (links[0].target == links[1].target || arms[0].exit.target != arms[1].exit.target)
      return false;
   gn_block *merge = c->function->blocks[arms[0].exit.target];
   uint32_t cost = cost_of(arms, merge);
   if (cost > MAX_COST && branch->variant != GN_HINT_FLATTEN)
      return false;

   gn_block *selects = gn_rewire_add_block(c->draft, 1);
   *gn_links(c->draft, selects->index) = arms[0].exit;
   select_operands(gn_at_end(c->function, selects), gn_operand(branch, 0), arms, merge);
   gn_link next = {selects->index, 0};
   for (unsigned side = 2; side-- > 0;) {
      if (arms[side].blocks) {
         gn_rewire_jump(c->draft, arms[side].blocks->last, next);
         next = arms[side].entry;
      }
   }
   gn_rewire_jump(c->draft, block, next);
   c->runs[merge->index].source_count--;

   self->cost = cost;
   measure(self, c->function->blocks[block]);
   self->last = selects->index;
   return true;
}

static bool convert_ifs(gn_function *function, gn_context *scratch)
{
   const gn_dominance *dominance = gn_dominance_of(function);
   gn_reshaping reshaping = gn_reshape_begin(function, scratch);
   converter c = {function, &reshaping.draft, gn_array(scratch, run, function->graph->block_count)};
   gn_foreach_block(block, function)
      c.runs[block->index].source_count = gn_predecessor_count(function->graph, block->index);

   bool progress = false;
   for (uint32_t rank = dominance->reachable_count; rank-- > 0;) {
      gn_block *block = function->blocks[dominance->order[rank]];
      gn_instr *exit = gn_block_exit(block);
      run *self = &c.runs[block->index];
      if (exit && exit->op == GN_OP_BRANCH && exit->variant != GN_HINT_KEEP &&
          convert(&c, exit, self))
         progress = true;
      else
         measure(self, block);
      extend(&c, self);
   }
   if (progress)
      gn_reshape_finish(&reshaping);
   return progress;
}

const gn_pass gn_pass_if_to_select = {
   .name = "if-to-select",
   .summary = "Turn small ifs without effects into selects",
   .run = convert_ifs,
};
