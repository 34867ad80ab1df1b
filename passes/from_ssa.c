/* Turns phis into registers, with few registers and few copies.
 *
 * Phis that feed each other form a web, with their other operands, and a web gets one register. At
 * the end of each predecessor that register must hold the phi's operand: a *claim*. A phi whose
 * claims clash with another's gets a register of its own.
 *
 * A *resident* of the web is in the register for as long as it is live, so a claim on it needs no
 * copy, and a resident phi is read wherever it is used. Of two values that are live together, one
 * dominates the other. So one walk down the dominator tree, with a stack of residents for each
 * register, finds each that is still live when its register is overwritten, and evicts it. That
 * only shortens what the register must hold, so no earlier decision is upset. An evicted phi is
 * read once, in its place.
 *
 * At the end of a block all reads come before all writes, so no edge has to be split.
 */

#include "ir/analysis/liveness.h"
#include "ir/builder.h"
#include "ir/memory/map.h"
#include "passes/pass.h"

typedef struct {
   gn_instr *below;   /* in its register's stack */
   uint32_t web;      /* union-find, by index; GN_NONE outside all webs */
   uint32_t web_reg;  /* of a web's root */
   uint32_t reg;      /* GN_NONE outside all webs */
   uint32_t last_use; /* the latest position that uses it, in the blocks walked so far */
   bool is_resident;
} member;

typedef struct {
   gn_instr *value;
   uint32_t reg;
   uint32_t next; /* in the same block */
} claim;

typedef struct {
   gn_function *function;
   gn_context *scratch;
   const gn_dominance *dominance;
   const gn_liveness *liveness;
   member *members; /* by index */
   GN_VECTOR(gn_instr *) phis;
   GN_VECTOR(claim) claims;
   uint32_t *first_claim; /* by block */
   gn_map *claim_at;      /* by register and block */
   gn_instr **top;        /* by register: its latest resident */
   uint32_t position;     /* counts the instructions walked */
} coalescer;

#define foreach_claim(at, c, block)                                    \
   for (uint32_t at = (c)->first_claim[(block)->index]; at != GN_NONE; \
        at = (c)->claims.items[at].next)

/* ---- Webs and claims ---- */

static uint32_t root_of(member *members, uint32_t index)
{
   while (members[index].web != index)
      index = members[index].web = members[members[index].web].web;
   return index;
}

/* Phis of one block are live together, and constants are shared by unrelated phis, so neither
 * joins. Any other value joins only the first web that wants it. */
static void join_operands(coalescer *c, const gn_instr *phi)
{
   gn_foreach_operand(use, phi) {
      const gn_instr *value = use->value;
      if (value->op == GN_OP_PHI && value->block != phi->block)
         c->members[root_of(c->members, value->index)].web = root_of(c->members, phi->index);
      else if (c->members[value->index].web == GN_NONE && value->op != GN_OP_CONST &&
               value->op != GN_OP_UNDEF)
         c->members[value->index].web = phi->index;
   }
}

static bool clashes(const coalescer *c, const gn_instr *phi, uint32_t reg)
{
   gn_foreach_operand(use, phi) {
      uint32_t at = gn_map_get(c->claim_at, gn_pair_key(reg, gn_use_block(c->function, use)));
      if (at != GN_NONE && c->claims.items[at].value != use->value)
         return true;
   }
   return false;
}

static void place_phi(coalescer *c, gn_instr *phi)
{
   member *root = &c->members[root_of(c->members, phi->index)];
   if (root->web_reg == GN_NONE)
      root->web_reg = gn_register_create(c->function, phi->type);
   uint32_t reg = c->members[phi->index].reg =
      clashes(c, phi, root->web_reg) ? gn_register_create(c->function, phi->type) : root->web_reg;

   gn_foreach_operand(use, phi) {
      uint32_t block = gn_use_block(c->function, use);
      uint32_t *at = gn_map_slot(c->claim_at, gn_pair_key(reg, block));
      if (*at == GN_NONE) {
         *at = c->claims.count;
         gn_push(c->scratch, &c->claims, (claim){use->value, reg, c->first_claim[block]});
         c->first_claim[block] = *at;
      }
      member *operand = &c->members[use->value->index];
      if (use->value->op != GN_OP_PHI && operand->web == phi->index)
         operand->reg = reg;
   }
}

static void form_webs(coalescer *c)
{
   for (uint32_t index = 0; index < c->function->index_count; index++)
      c->members[index] = (member){.web = GN_NONE, .web_reg = GN_NONE, .reg = GN_NONE};
   gn_foreach(phi, &c->phis)
      c->members[(*phi)->index].web = (*phi)->index;
   gn_foreach(phi, &c->phis)
      join_operands(c, *phi);
   gn_foreach(phi, &c->phis)
      place_phi(c, *phi);
}

/* ---- Eviction ---- */

/* The nearest resident of the register that dominates the block, or NULL. */
static gn_instr *occupant(coalescer *c, uint32_t reg, const gn_block *block)
{
   gn_instr **top = &c->top[reg];
   while (*top && !(c->members[(*top)->index].is_resident &&
                    gn_dominates(c->dominance, (*top)->block->index, block->index)))
      *top = c->members[(*top)->index].below;
   return *top;
}

/* `value` goes into the register, just after the instruction at the walk's position. */
static void overwrite(coalescer *c, uint32_t reg, const gn_instr *value, const gn_block *block)
{
   const gn_instr *old = occupant(c, reg, block);
   if (old && old != value &&
       (c->members[old->index].last_use > c->position ||
        gn_is_live_out(c->liveness, old->index, block->index)))
      c->members[old->index].is_resident = false;
}

static void walk_block(coalescer *c, const gn_block *block)
{
   uint32_t position = c->position;
   gn_foreach_instr(instr, block) {
      position++;
      for (uint32_t i = 0; instr->op != GN_OP_PHI && i < instr->operand_count; i++)
         c->members[gn_operand(instr, i)->index].last_use = position;
   }
   gn_foreach_instr(instr, block) {
      member *self = &c->members[instr->index];
      c->position++;
      if (self->reg != GN_NONE) {
         overwrite(c, self->reg, instr, block);
         self->below = c->top[self->reg];
         self->is_resident = true;
         c->top[self->reg] = instr;
      }
   }
   foreach_claim(at, c, block)
      overwrite(c, c->claims.items[at].reg, c->claims.items[at].value, block);
}

/* ---- Rewriting ---- */

static void write_residents(const coalescer *c, gn_block *block)
{
   gn_foreach_instr_safe(instr, block) {
      const member *self = &c->members[instr->index];
      if (self->is_resident && instr->op != GN_OP_PHI)
         gn_build_write(&(gn_builder){c->function, block, instr->next}, self->reg, instr);
   }
}

/* Returns the first of the writes, or else the block's exit, if any. */
static gn_instr *write_claims(const coalescer *c, gn_block *block)
{
   gn_builder b = gn_at_end(c->function, block);
   foreach_claim(at, c, block)
   {
      const claim *wanted = &c->claims.items[at];
      const member *source = &c->members[wanted->value->index];
      if (!source->is_resident || source->reg != wanted->reg)
         b.before = gn_build_write(&b, wanted->reg, wanted->value);
   }
   return b.before;
}

static gn_instr *read_of(const coalescer *c, const gn_instr *phi, gn_instr *before)
{
   gn_builder b = gn_before(c->function, before);
   gn_instr *read = gn_build_read(&b, c->members[phi->index].reg);
   gn_instr_set_name(read, phi->name);
   return read;
}

/* `ending` and all that follows it read before any of them writes. */
static void read_residents(const coalescer *c, gn_block *block, gn_instr *ending)
{
   bool is_ending = false;
   gn_foreach_instr(instr, block) {
      is_ending |= instr == ending;
      gn_foreach_operand(use, instr) {
         if (use->value->op == GN_OP_PHI)
            gn_use_set(use, read_of(c, use->value, is_ending ? ending : instr));
      }
   }
}

static void rewrite(const coalescer *c)
{
   gn_function *function = c->function;
   gn_instr **endings = gn_array_unset(c->scratch, gn_instr *, function->graph->block_count);
   gn_foreach_block(block, function) {
      write_residents(c, block);
      endings[block->index] = write_claims(c, block);
   }
   gn_foreach(phi, &c->phis) {
      if (c->members[(*phi)->index].is_resident)
         gn_instr_remove(*phi);
      else
         gn_instr_replace(*phi, read_of(c, *phi, *phi));
   }
   gn_foreach_block(block, function)
      read_residents(c, block, endings[block->index]);
}

static bool leave_ssa(gn_function *function, gn_context *scratch)
{
   coalescer c = {.function = function, .scratch = scratch};
   gn_foreach_block(block, function) {
      gn_foreach_phi(phi, block)
         gn_push(scratch, &c.phis, phi);
   }
   if (c.phis.count == 0)
      return false;

   c.dominance = gn_dominance_of(function);
   c.liveness = gn_liveness_of(function);
   c.members = gn_array_unset(scratch, member, function->index_count);
   c.first_claim = gn_array_of_none(scratch, function->graph->block_count);
   c.claim_at = gn_map_create(scratch);
   form_webs(&c);
   c.top = gn_array(scratch, gn_instr *, function->register_count);
   for (uint32_t place = 0; place < function->graph->block_count; place++)
      walk_block(&c, function->blocks[c.dominance->preorder[place]]);
   rewrite(&c);
   return true;
}

const gn_pass gn_pass_from_ssa = {
   .name = "from-ssa",
   .summary = "Turn phis into registers, shared where their values are not live together",
   .run = leave_ssa,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
