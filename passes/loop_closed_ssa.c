/* Lets a value leave its loop only as the operand of a phi, on an edge out of that loop.
 *
 * For a use outside, a phi goes in the highest of its dominators that is past the loop: no way from
 * the value to the use avoids that block. Its operands are found in the same way. The phi may lie
 * in a loop itself, and is then closed in its turn. Uses in unreachable blocks do not count.
 */

#include "ir/analysis/loops.h"
#include "ir/builder.h"
#include "passes/leaps.h"
#include "passes/pass.h"

typedef struct {
   gn_instr *phi;
   const gn_instr *value; /* the one that `phi` stands for */
} site;

typedef struct {
   gn_function *function;
   const gn_dominance *dominance;
   const gn_loops *loops;
   gn_context *scratch;
   const uint32_t *leaps;
   site *sites; /* by block */
   GN_VECTOR(gn_instr *) unclosed;
   GN_VECTOR(gn_use *) open_uses;
   gn_instr *value; /* the one in hand */
   uint32_t loop;   /* its innermost */
} closer;

static bool is_not_past_loop(uint32_t block, const void *data)
{
   const closer *c = data;
   return gn_loop_holds(c->loops, c->loop, block) ||
          gn_dominates(c->dominance, block, c->value->block->index);
}

static gn_instr *value_in(closer *c, uint32_t block)
{
   if (gn_loop_holds(c->loops, c->loop, block))
      return c->value;
   if (!gn_is_reachable(c->dominance, block)) {
      gn_builder b = gn_at_end(c->function, c->function->blocks[block]);
      return gn_build_undef(&b, c->value->type);
   }
   block = gn_climb(c->dominance, c->leaps, block, is_not_past_loop, c);
   site *at = &c->sites[block];
   if (at->value != c->value) {
      *at = (site){gn_build_phi(c->function, c->function->blocks[block], c->value->type), c->value};
      gn_instr_set_name(at->phi, c->value->name);
      gn_push(c->scratch, &c->unclosed, at->phi);
      gn_foreach_operand(use, at->phi)
         gn_push(c->scratch, &c->open_uses, use);
   }
   return at->phi;
}

static void close_value(closer *c, gn_instr *value)
{
   c->value = value;
   c->loop = c->loops->loop_of[value->block->index];
   if (c->loop == GN_NONE)
      return;
   gn_foreach_use(use, value) {
      uint32_t block = gn_use_block(c->function, use);
      if (!gn_loop_holds(c->loops, c->loop, block) && gn_is_reachable(c->dominance, block))
         gn_push(c->scratch, &c->open_uses, use);
   }
   while (c->open_uses.count) {
      gn_use *use = gn_pop(&c->open_uses);
      gn_use_set(use, value_in(c, gn_use_block(c->function, use)));
   }
}

static bool close_loops(gn_function *function, gn_context *scratch)
{
   closer c = {function, gn_dominance_of(function), gn_loops_of(function), .scratch = scratch};
   if (c.loops->count == 0)
      return false;
   uint32_t block_count = function->graph->block_count, index_count = function->index_count;
   c.leaps = gn_leaps_create(scratch, c.dominance, block_count);
   c.sites = gn_array(scratch, site, block_count);
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         close_value(&c, instr);
         while (c.unclosed.count)
            close_value(&c, gn_pop(&c.unclosed));
      }
   }
   return function->index_count != index_count;
}

const gn_pass gn_pass_loop_closed_ssa = {
   .name = "loop-closed-ssa",
   .summary = "Let values leave their loops only through phis",
   .run = close_loops,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
