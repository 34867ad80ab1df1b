/* Restores dominance after routing, without dominance frontiers.
 *
 * Routing adds paths that never run, and some lead to a use without passing its value. Every path
 * that does pass the value also passes the highest dominator of the use that does not dominate the
 * value, so a phi goes there, and its operands are found in the same way. Where the value cannot
 * have been computed since the loops around it last repeated, it is undefined.
 */
#include "ir/builder.h"
#include "passes/leaps.h"
#include "passes/structurizer/apply.h"

typedef struct {
   gn_instr *phi;
   const gn_instr *value; /* the one that `phi` stands for */
} site;

typedef struct {
   gn_function *function;
   const gn_dominance *dominance;
   gn_context *scratch;
   site *sites; /* by block; NULL until something needs repair */
   const uint32_t *leaps;
   GN_VECTOR(gn_use *) broken;
} repairer;

typedef struct {
   const gn_dominance *dominance;
   uint32_t home;
} search;

static bool dominates_home(uint32_t block, const void *data)
{
   const search *s = data;
   return gn_dominates(s->dominance, block, s->home);
}

/* NULL where it is undefined. */
static gn_instr *value_in(repairer *r, gn_instr *value, uint32_t block)
{
   uint32_t home = value->block->index;
   if (gn_dominates(r->dominance, home, block))
      return value;
   if (block < home)
      return NULL;
   block = gn_climb(r->dominance, r->leaps, block, dominates_home, &(search){r->dominance, home});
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
   if (r->broken.count > 0 && !r->sites) {
      r->sites = gn_array(r->scratch, site, r->function->graph->block_count);
      r->leaps = gn_leaps_create(r->scratch, r->dominance, r->function->graph->block_count);
   }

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
