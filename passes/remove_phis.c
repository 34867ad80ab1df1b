/* Removes phis that merge nothing.
 *
 * Picture values flowing from a root to every instruction that is not a phi, and from operands on
 * to phis. A phi is redundant exactly when all that flows to it passes through one other value:
 * when something besides the root dominates it in that graph. So one dominator tree finds every
 * redundant cycle, however they nest. The value is then also the latest of its kind on each path
 * to the phi, so it dominates the phi in the program too.
 *
 * An undef gives way only to a constant. Any other value would have to stay live along the path
 * that never needed it, which after a jump out of a deep nest is the whole nest.
 */

#include "ir/builder.h"
#include "passes/pass.h"
#include "passes/simplify.h"

/* An operand that can arrive, and brings something new. */
static bool counts(const gn_function *function, const gn_instr *phi, const gn_use *use)
{
   const gn_dominance *dominance = function->dominance;
   return use->value != phi && (dominance->reachable_count == function->graph->block_count ||
                                gn_is_reachable(dominance, gn_use_block(function, use)));
}

gn_instr *gn_phi_rule(gn_function *function, gn_instr *instr, void *data)
{
   (void)data;
   if (instr->op != GN_OP_PHI)
      return instr;

   gn_instr *source = NULL, *undefined = NULL;
   gn_foreach_operand(use, instr) {
      if (use->value == source || !counts(function, instr, use))
         continue;
      if (use->value->op == GN_OP_UNDEF)
         undefined = use->value;
      else if (source)
         return instr;
      else
         source = use->value;
   }
   if (source && undefined && source->op != GN_OP_CONST)
      return instr;
   source = source ? source : undefined;
   return source && source->block != instr->block &&
                gn_dominates(function->dominance, source->block->index, instr->block->index)
             ? source
             : instr;
}

typedef GN_VECTOR(gn_instr *) instr_list;

typedef struct {
   gn_function *function;
   gn_context *scratch;
   /* By index: 0 for a value that stays, unless it has been given a node in the flow graph. */
   uint32_t *node_of;
   instr_list nodes; /* the root, the suspect phis, then the values that flow into them */
   uint32_t suspect_end;
} flow;

/* Two different values that stay make a phi stay. That settles most without a graph. */
static bool clearly_stays(const flow *values, const gn_instr *phi)
{
   const gn_instr *first = NULL;
   gn_foreach_operand(use, phi) {
      if (values->node_of[use->value->index] || !counts(values->function, phi, use))
         continue;
      if (first && first != use->value)
         return true;
      first = use->value;
   }
   return false;
}

static void add_node(flow *values, gn_instr *value)
{
   values->node_of[value->index] = values->nodes.count;
   gn_push(values->scratch, &values->nodes, value);
}

static void drop_clear_suspects(flow *values)
{
   uint32_t count = values->nodes.count;
   values->nodes.count = 1;
   for (uint32_t node = 1; node < count; node++) {
      gn_instr *phi = values->nodes.items[node];
      if (clearly_stays(values, phi))
         values->node_of[phi->index] = 0;
      else
         add_node(values, phi);
   }
}

static void find_suspects(flow *values)
{
   const gn_dominance *dominance = gn_dominance_of(values->function);
   gn_push(values->scratch, &values->nodes, NULL);
   for (uint32_t i = 0; i < dominance->reachable_count; i++) {
      gn_foreach_phi(phi, values->function->blocks[dominance->order[i]])
         add_node(values, phi);
   }
   /* The second time, loop headers know about the phis at their latches. */
   drop_clear_suspects(values);
   drop_clear_suspects(values);
   values->suspect_end = values->nodes.count;
}

static bool is_suspect(const flow *values, const gn_instr *value)
{
   uint32_t node = values->node_of[value->index];
   return node && node < values->suspect_end;
}

static gn_graph *flow_graph(flow *values)
{
   gn_indices targets = {0};
   for (uint32_t node = 1; node < values->suspect_end; node++) {
      gn_instr *phi = values->nodes.items[node];
      gn_foreach_operand(use, phi) {
         if (!values->node_of[use->value->index] && counts(values->function, phi, use)) {
            gn_push(values->scratch, &targets, values->nodes.count);
            add_node(values, use->value);
         }
      }
   }

   uint32_t *first_edge = gn_array(values->scratch, uint32_t, values->nodes.count + 1);
   for (uint32_t node = 1; node < values->nodes.count; node++) {
      first_edge[node] = targets.count;
      gn_foreach_use(use, values->nodes.items[node]) {
         const gn_instr *user = gn_use_instr(use);
         if (is_suspect(values, user) && counts(values->function, user, use))
            gn_push(values->scratch, &targets, values->node_of[user->index]);
      }
   }
   first_edge[values->nodes.count] = targets.count;
   return gn_graph_create(values->scratch, values->nodes.count, first_edge, targets.items);
}

bool gn_remove_redundant_phis(gn_function *function, gn_context *scratch)
{
   flow values = {.function = function,
                  .scratch = scratch,
                  .node_of = gn_array(scratch, uint32_t, function->index_count)};
   find_suspects(&values);
   if (values.suspect_end == 1)
      return false;

   const gn_dominance *tree = gn_dominance_create(scratch, flow_graph(&values));
   gn_instr **nodes = values.nodes.items;
   bool progress = false;
   for (uint32_t i = 1; i < tree->reachable_count; i++) {
      uint32_t node = tree->order[i], parent = tree->parent[node];
      if (parent != 0) {
         gn_instr_replace(nodes[node], nodes[parent]);
         nodes[node] = nodes[parent];
         progress = true;
      }
   }
   return progress;
}

/* One of the phi's sources, if they are all the same move; otherwise NULL. */
static const gn_instr *common_move(const gn_function *function, const gn_instr *phi)
{
   const gn_instr *first = NULL;
   gn_foreach_operand(use, phi) {
      if (!counts(function, phi, use))
         continue;
      if (first ? !gn_same_operation(first, use->value) : use->value->op != GN_OP_MOV)
         return NULL;
      first = first ? first : use->value;
   }
   return first;
}

/* None of the moves need dominate the phi, but what they read dominates them all. */
static gn_instr *repeat_move(gn_builder *after_phis, const gn_instr *move, const char *name)
{
   gn_instr *copy = gn_instr_copy(after_phis->function, move);
   gn_use_set(&copy->operands[0], gn_operand(move, 0));
   gn_instr_set_name(copy, name);
   gn_instr_insert(copy, after_phis->block, after_phis->before);
   return copy;
}

static bool remove_trivial_phis(gn_function *function, gn_block *block)
{
   gn_builder after_phis = {0};
   bool progress = false;
   gn_foreach_phi(phi, block) {
      gn_instr *value = gn_phi_rule(function, phi, NULL);
      const gn_instr *move = value == phi ? common_move(function, phi) : NULL;
      if (move && gn_is_reachable(function->dominance, block->index)) {
         after_phis = after_phis.block ? after_phis : gn_at_start(function, block);
         value = repeat_move(&after_phis, move, phi->name);
      }
      if (value != phi) {
         gn_instr_replace(phi, value);
         progress = true;
      }
   }
   return progress;
}

static bool remove_phis(gn_function *function, gn_context *scratch)
{
   bool progress = gn_remove_redundant_phis(function, scratch);
   const uint32_t *preorder = gn_dominance_of(function)->preorder;
   for (uint32_t i = 0; i < function->graph->block_count; i++)
      progress |= remove_trivial_phis(function, function->blocks[preorder[i]]);
   return progress;
}

const gn_pass gn_pass_remove_phis = {
   .name = "remove-phis",
   .summary = "Remove phis, and cycles of phis, that merge nothing",
   .run = remove_phis,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
