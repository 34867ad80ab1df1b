/* Carries phi operands along with the jumps that they belong to.
 *
 * A routed jump passes routing blocks on its way to its target. A phi in each of those for every
 * phi of every target would be quadratic. But only one jump is under way at a time, so all
 * targets share *carriers*: the nth phi of a type, in whichever block, uses the nth carrier of
 * that type. `next` is carried in the same way.
 */
#include "ir/builder.h"
#include "passes/structurizer/apply.h"

/* The carrier of `next`. */
#define NEXT GN_NONE

typedef struct {
   gn_instr *phi;
   uint32_t next; /* the next passenger of the same carrier */
} passenger;

/* What a block has in one carrier. */
typedef struct {
   gn_instr *value; /* a routing block's on entry; another block's old phi */
   uint32_t carrier;
} cargo;

typedef struct {
   gn_function *function;
   const gn_role *roles;
   gn_context *scratch;
   uint32_t *top;  /* by routing block: the last place, up to it, where jumps merged or began */
   cargo *cargoes; /* by block */
   GN_VECTOR(passenger) passengers;
   gn_indices first_passenger; /* by carrier */
   GN_VECTOR(gn_instr *) unfilled, operands;
   uint32_t carrier; /* the one in hand */
   gn_type type;
   gn_instr *undefined;
} porter;

static gn_instr *cargo_of(const porter *p, uint32_t block)
{
   return p->cargoes[block].carrier == p->carrier ? p->cargoes[block].value : NULL;
}

/* NULL if the edge has nothing for this carrier. */
static gn_instr *value_on(const porter *p, const gn_old_edge *edge)
{
   const gn_instr *phi = cargo_of(p, edge->target->index);
   return phi ? gn_operand(phi, edge->phi_slot) : NULL;
}

/* What leaves a block in which old edges start, on its way to block `to`. */
static gn_instr *value_leaving(porter *p, uint32_t from, uint32_t to)
{
   const gn_role *role = &p->roles[from];
   const gn_old_edge *edge = &role->edges[gn_successors(p->function->graph, from)[0] != to];
   if (p->carrier == NEXT) {
      gn_builder b = gn_at_end(p->function, p->function->blocks[from]);
      return role->select ? role->select : gn_build_word(&b, edge->route);
   }

   gn_instr *value = value_on(p, edge), *other = role->select ? value_on(p, edge + 1) : NULL;
   if (value && other && value != other) {
      gn_builder b = gn_before(p->function, role->select);
      return gn_build(&b, GN_OP_SELECT, gn_operand(role->select, 0), value, other);
   }
   if (value || other)
      return value ? value : other;
   if (!p->undefined) {
      gn_builder b = gn_at_start(p->function, p->function->blocks[0]);
      p->undefined = gn_build_undef(&b, p->type);
   }
   return p->undefined;
}

static gn_instr *value_routed_through(porter *p, uint32_t block)
{
   const gn_graph *graph = p->function->graph;
   uint32_t top = p->top[block];
   gn_instr *value = cargo_of(p, top);
   if (value)
      return value;
   if (gn_predecessor_count(graph, top) == 1) {
      value = value_leaving(p, gn_predecessors(graph, top)[0], top);
   } else {
      value = gn_build_phi(p->function, p->function->blocks[top], p->type);
      gn_instr_set_name(value, p->carrier == NEXT ? "next" : NULL);
      gn_push(p->scratch, &p->unfilled, value);
   }
   p->cargoes[top] = (cargo){value, p->carrier};
   return value;
}

static gn_instr *value_arriving(porter *p, uint32_t from, uint32_t to)
{
   return p->roles[from].bound ? value_routed_through(p, from) : value_leaving(p, from, to);
}

static void fill_routing_phis(porter *p)
{
   while (p->unfilled.count > 0) {
      gn_instr *phi = gn_pop(&p->unfilled);
      uint32_t block = phi->block->index;
      const uint32_t *sources = gn_predecessors(p->function->graph, block);
      gn_foreach_operand(use, phi)
         gn_use_set(use, value_arriving(p, sources[use->position], block));
   }
}

static void carry_next(porter *p)
{
   p->carrier = NEXT;
   p->type = GN_WORD;
   gn_foreach_block(block, p->function) {
      uint32_t bound = p->roles[block->index].bound;
      if (bound == 0)
         continue;
      gn_instr *next = value_routed_through(p, block->index);
      gn_builder b = gn_at_end(p->function, block);
      gn_instr *below = gn_build(&b, GN_OP_ULT, next, gn_build_word(&b, bound), NULL);
      gn_build(&b, GN_OP_BRANCH, below, NULL, NULL);
   }
   fill_routing_phis(p);
}

/* A phi's operands cannot change in number. One that has to is superseded by its first operand,
 * which is its one remaining source or else a new phi. */
static void set_operands(porter *p, gn_instr *phi, gn_instr *const *values, uint32_t count)
{
   if (count > 1 && count != phi->operand_count) {
      gn_instr *resized = gn_instr_create(p->function, GN_OP_PHI, phi->type, count);
      gn_instr_insert(resized, phi->block, phi);
      gn_instr_set_name(resized, phi->name);
      gn_use_set(&phi->operands[0], resized);
      phi = resized;
   }
   for (uint32_t i = 0; i < count; i++)
      gn_use_set(&phi->operands[i], values[i]);
}

/* Freeing it at once lets the next carrier's phis take its place in memory. */
static void replace_if_superseded(const porter *p, gn_instr *phi)
{
   uint32_t count = gn_predecessor_count(p->function->graph, phi->block->index);
   if (count == 1 || count != phi->operand_count) {
      gn_instr_replace(phi, gn_operand(phi, 0));
      gn_free(phi);
   }
}

/* Reads all the old operands before it changes any. */
static void carry_passengers(porter *p, uint32_t first)
{
   const gn_graph *graph = p->function->graph;
   const passenger *all = p->passengers.items;
   p->type = all[first].phi->type;
   p->undefined = NULL;
   p->operands.count = 0;
   for (uint32_t i = first; i != GN_NONE; i = all[i].next)
      p->cargoes[all[i].phi->block->index] = (cargo){all[i].phi, p->carrier};
   for (uint32_t i = first; i != GN_NONE; i = all[i].next) {
      uint32_t block = all[i].phi->block->index;
      gn_foreach_predecessor(source, graph, block)
         gn_push(p->scratch, &p->operands, value_arriving(p, source, block));
   }
   fill_routing_phis(p);

   for (uint32_t i = first, used = 0; i != GN_NONE; i = all[i].next) {
      uint32_t count = gn_predecessor_count(graph, all[i].phi->block->index);
      set_operands(p, all[i].phi, &p->operands.items[used], count);
      used += count;
   }
   for (uint32_t i = first; i != GN_NONE; i = all[i].next)
      replace_if_superseded(p, all[i].phi);
}

static void board_passengers(porter *p, const gn_block *block)
{
   uint32_t boarded[GN_TYPE_COUNT] = {0};
   gn_foreach_phi(phi, block) {
      uint32_t type = gn_type_number(phi->type);
      uint32_t carrier = boarded[type]++ * GN_TYPE_COUNT + type;
      while (p->first_passenger.count <= carrier)
         gn_push(p->scratch, &p->first_passenger, GN_NONE);
      gn_push(p->scratch, &p->passengers, (passenger){phi, p->first_passenger.items[carrier]});
      p->first_passenger.items[carrier] = p->passengers.count - 1;
   }
}

static uint32_t *find_tops(const gn_graph *graph, const gn_role *roles, gn_context *scratch)
{
   uint32_t *top = gn_array_unset(scratch, uint32_t, graph->block_count);
   for (uint32_t block = 0; block < graph->block_count; block++) {
      const uint32_t *sources = gn_predecessors(graph, block);
      bool inherits = gn_predecessor_count(graph, block) == 1 && roles[sources[0]].bound;
      top[block] = inherits ? top[sources[0]] : block;
   }
   return top;
}

void gn_carry_values(gn_function *function, const gn_role *roles, gn_context *scratch)
{
   uint32_t count = function->graph->block_count;
   porter p = {.function = function, .roles = roles, .scratch = scratch};
   p.top = find_tops(function->graph, roles, scratch);
   p.cargoes = gn_array(scratch, cargo, count);

   /* Backwards, so that each list runs forwards: a chain of superseded phis is then replaced from
    * its start, and each use moves once. */
   for (uint32_t block = count; block-- > 0;)
      board_passengers(&p, function->blocks[block]);
   for (p.carrier = 0; p.carrier < p.first_passenger.count; p.carrier++) {
      if (p.first_passenger.items[p.carrier] != GN_NONE)
         carry_passengers(&p, p.first_passenger.items[p.carrier]);
   }
   carry_next(&p);
}
