/* Gives each use that its value does not dominate the value as last computed, or else zero. */
#include "passes/repair_ssa.h"

#include "ir/builder.h"
#include "passes/pass.h"
#include "passes/to_ssa.h"

static gn_builder where_used(gn_function *function, const gn_use *use)
{
   gn_instr *user = gn_use_instr(use);
   return user->op == GN_OP_PHI ? gn_at_end(function, function->blocks[gn_use_block(function, use)])
                                : gn_before(function, user);
}

static gn_instr *read_for(gn_builder at, uint32_t reg, const gn_instr *value)
{
   gn_instr *read = gn_build_read(&at, reg);
   gn_instr_set_name(read, value->name);
   return read;
}

/* Every way into the block writes the register, so a write ahead of a branch does no harm on the
 * other edges. The writes take values and not registers, so their order does not matter. */
void gn_demote_phis(gn_function *function, gn_block *block)
{
   gn_foreach_phi(phi, block) {
      uint32_t reg = gn_register_create(function, phi->type);
      gn_foreach_operand(use, phi) {
         gn_builder at_end = where_used(function, use);
         gn_build_write(&at_end, reg, use->value);
      }
      gn_instr_replace(phi, read_for(gn_before(function, phi), reg, phi));
   }
}

void gn_demote_uses(gn_function *function, gn_block *block, gn_use_test *test, const void *data)
{
   gn_instr *last_phi = NULL;
   gn_foreach_phi(phi, block)
      last_phi = phi;

   gn_foreach_instr(value, block) {
      uint32_t reg = GN_NONE;
      gn_foreach_use_safe(use, value) {
         if (!test(function, use, data))
            continue;
         if (reg == GN_NONE)
            reg = gn_register_create(function, value->type);
         gn_use_set(use, read_for(where_used(function, use), reg, value));
      }
      if (reg != GN_NONE) {
         const gn_instr *after = last_phi && value->op == GN_OP_PHI ? last_phi : value;
         gn_build_write(&(gn_builder){function, block, after->next}, reg, value);
      }
   }
}

typedef struct {
   const gn_dominance *dominance;
   uint32_t *positions; /* by index: they ascend in each block */
   uint32_t count;      /* an instruction beyond is a new read, which stands right */
} ordering;

static bool is_undominated(const gn_function *function, const gn_use *use, const void *data)
{
   const ordering *order = data;
   const gn_instr *value = use->value, *user = gn_use_instr(use);
   uint32_t block = gn_use_block(function, use);
   if (block != value->block->index)
      return !gn_dominates(order->dominance, value->block->index, block);
   return user->op != GN_OP_PHI && value->index < order->count &&
          order->positions[value->index] >= order->positions[user->index];
}

void gn_demote_undominated_uses(gn_function *function, gn_context *scratch)
{
   ordering order = {gn_dominance_of(function),
                     gn_array_unset(scratch, uint32_t, function->index_count),
                     function->index_count};
   uint32_t position = 0;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block)
         order.positions[instr->index] = position++;
   }
   gn_foreach_block(block, function)
      gn_demote_uses(function, block, is_undominated, &order);
}

static bool repair_ssa(gn_function *function, gn_context *scratch)
{
   uint32_t first_temporary = function->register_count;
   gn_demote_undominated_uses(function, scratch);
   return gn_promote_registers(function, first_temporary, scratch);
}

const gn_pass gn_pass_repair_ssa = {
   .name = "repair-ssa",
   .summary = "Add phis for uses that their values do not dominate",
   .run = repair_ssa,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
