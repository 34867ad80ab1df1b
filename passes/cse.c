/* Replaces an instruction by an equal one that dominates it.
 *
 * The walk is in preorder of the dominator tree, so an entry that does not dominate the current
 * block dominates no later one either. It is overwritten, and the table needs no scopes.
 */

#include "passes/pass.h"
#include "passes/simplify.h"

struct gn_value_table {
   gn_instr **slots;
   uint32_t shift; /* from a hash to a slot */
   /* What a load or a register read saw holds until the next effect, or the end of its block. */
   uint32_t effect_count;
   uint32_t *effects_before; /* by slot */
};

gn_value_table *gn_value_table_create(void *owner, const gn_function *function)
{
   /* A walk enters at most one value for each instruction that there is now. */
   uint32_t bits = 65 - __builtin_clzll(function->index_count | 1ull);
   gn_value_table *table = gn_new(owner, gn_value_table);
   table->slots = gn_array(table, gn_instr *, 1ull << bits);
   table->effects_before = gn_array_unset(table, uint32_t, 1ull << bits);
   table->shift = 64 - bits;
   return table;
}

static bool reads_state(const gn_instr *instr)
{
   return gn_ops[instr->op].space != GN_SPACE_NONE;
}

static uint64_t mix(uint64_t value)
{
   value *= 0x9e3779b97f4a7c15u;
   return value ^ value >> 32;
}

static uint64_t hash_of(const gn_value_table *table, const gn_instr *instr)
{
   uint64_t hash = gn_op_is(instr->op, GN_ALU) ? 0
                   : instr->op == GN_OP_CONST  ? gn_const_value(instr)
                   : reads_state(instr)
                      ? mix(mix(instr->block->index) + table->effect_count) + instr->immediate
                      : 0;
   bool commutes = gn_op_is(instr->op, GN_COMMUTES);
   gn_foreach_operand(use, instr)
      hash = (commutes ? hash : mix(hash)) + mix(use->value->index + 1);
   return mix(hash ^ (uint64_t)instr->op << 40);
}

static bool same_operands(const gn_instr *a, const gn_instr *b)
{
   if (gn_op_is(a->op, GN_COMMUTES) && gn_operand(a, 0) == gn_operand(b, 1))
      return gn_operand(a, 1) == gn_operand(b, 0);
   gn_foreach_operand(use, a) {
      if (use->value != gn_operand(b, use->position))
         return false;
   }
   return true;
}

static bool slot_matches(const gn_value_table *table, size_t slot, const gn_instr *instr)
{
   const gn_instr *entry = table->slots[slot];
   if (entry->op != instr->op || !gn_same_type(entry->type, instr->type))
      return false;
   if (instr->op == GN_OP_CONST)
      return gn_const_value(entry) == gn_const_value(instr);
   if (reads_state(instr) &&
       (entry->immediate != instr->immediate || entry->block != instr->block ||
        table->effects_before[slot] != table->effect_count))
      return false;
   return same_operands(entry, instr);
}

gn_instr *gn_cse_rule(gn_function *function, gn_instr *instr, void *data)
{
   gn_value_table *table = data;
   if (gn_op_is(instr->op, GN_EFFECT)) {
      table->effect_count++;
      return instr;
   }
   if (instr->op == GN_OP_PHI)
      return instr;

   size_t slot = hash_of(table, instr) >> table->shift;
   while (table->slots[slot] && !slot_matches(table, slot, instr))
      slot = (slot + 1) & UINT64_MAX >> table->shift;

   gn_instr *entry = table->slots[slot];
   if (entry && gn_dominates(function->dominance, entry->block->index, instr->block->index))
      return entry;
   table->effects_before[slot] = table->effect_count;
   return table->slots[slot] = instr;
}

static bool share_values(gn_function *function, gn_context *scratch)
{
   return gn_simplify(function, gn_cse_rule, gn_value_table_create(scratch, function));
}

const gn_pass gn_pass_cse = {
   .name = "cse",
   .summary = "Replace an instruction by an equal one that dominates it",
   .run = share_values,
   .keeps = GN_ANALYSIS_DOMINANCE,
};
