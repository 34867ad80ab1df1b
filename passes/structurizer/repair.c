/* Restores dominance after routing, without dominance frontiers.
 *
 * Routing adds paths that never run, and some lead to a use without passing its value. Every path
 * that does pass the value also passes the highest dominator of the use that does not dominate the
 * value, so a phi goes there, and its operands are found in the same way. Where the value cannot
 * have been computed since the loops around it last repeated, it is undefined.
 */
#include "ir/builder.h"
#include "passes/structurizer/apply.h"

typedef struct {
   gn_instr *phi;
   const gn_instr *value; /* the one that `phi` stands for */
   uint32_t depth;
   uint32_t leap; /* an ancestor, spaced so that a climb takes logarithmic time */
} site;

typedef struct {
   gn_function *function;
   const gn_dominance *dominance;
   gn_context *scratch;
   site *sites; /* by block; NULL until something needs repair */
   GN_VECTOR(gn_use *) broken;
} repairer;

static void prepare_sites(repairer *r)
{
   uint32_t count = r->function->graph->block_count;
   site *sites = r->sites = gn_array(r->scratch, site, count);
   for (uint32_t i = 1; i < count; i++) {
      uint32_t block = r->dominance->order[i], parent = r->dominance->parent[block];
      const site *near = &sites[parent], *middle = &sites[near->leap], *far = &sites[middle->leap];
      sites[block].depth = near->depth + 1;
      sites[block].leap =
         near->depth - middle->depth == middle->depth - far->depth ? middle->leap : parent;
   }
}

/* The highest dominator of `block` that does not dominate `home`. */
static uint32_t highest_apart_from(const repairer *r, uint32_t block, uint32_t home)
{
   while (!gn_dominates(r->dominance, r->dominance->parent[block], home)) {
      uint32_t leap = r->sites[block].leap;
      block = gn_dominates(r->dominance, leap, home) ? r->dominance->parent[block] : leap;
   }
   return block;
}

/* NULL where it is undefined. */
static gn_instr *value_in(repairer *r, gn_instr *value, uint32_t block)
{
   uint32_t home = value->block->index;
   if (gn_dominates(r->dominance, home, block))
      return value;
   if (block < home)
      return NULL;
   block = highest_apart_from(r, block, home);
   if (block < home || gn_predecessor_count(r->function->graph, block) == 1)
      return NULL;

   site *site = &r->sites[block];
   if (site->value != value) {
      site->value = value;
      site->phi = gn_build_phi(r->function, r->function->blocks[block], value->type);
      gn_instr_set_name(site->phi, value->name);
      gn_foreach_operand(use, site->phi)
         gn_push(r->scratch, &r->broken, use);
   }
   return site->phi;
}

static void repair_value(repairer *r, gn_instr *value)
{
   gn_foreach_use(use, value) {
      if (!gn_dominates(r->dominance, value->block->index, gn_use_block(r->function, use)))
         gn_push(r->scratch, &r->broken, use);
   }
   if (r->broken.count > 0 && !r->sites)
      prepare_sites(r);

   for (gn_instr *undefined = NULL; r->broken.count > 0;) {
      gn_use *use = gn_pop(&r->broken);
      gn_instr *found = value_in(r, value, gn_use_block(r->function, use));
      if (!found && !undefined) {
         gn_builder b = gn_at_start(r->function, r->function->blocks[0]);
         undefined = gn_build_undef(&b, value->type);
      }
      gn_use_set(use, found ? found : undefined);
   }
}

void gn_repair_dominance(gn_function *function, gn_context *scratch)
{
   repairer r = {.function = function, .dominance = gn_dominance_of(function), .scratch = scratch};
   uint32_t first_new = function->index_count;
   for (uint32_t i = 1; i < function->graph->block_count; i++) {
      gn_foreach_instr(instr, function->blocks[i]) {
         if (instr->index < first_new)
            repair_value(&r, instr);
      }
   }
}
