/* Replaces an instruction by an equal one that dominates it.
 *
 * The walk is in preorder of the dominator tree, so an entry that does not dominate the current
 * block dominates no later one either. It is overwritten, and the table needs no scopes.
 */

#include "passes/pass.h"
#include "passes/simplify.h"
#include "passes/source.h"

typedef struct {
   gn_instr *instr;
   uint32_t hash;
   uint32_t epoch; /* in which a load or a register read saw memory; 0 for anything else */
} entry;

struct gn_value_table {
   entry *entries; /* a power of two of them, at most three quarters used */
   size_t count, capacity;
   const gn_block *block;
   uint32_t epoch; /* each block and each effect begins a new one */
};

gn_value_table *gn_value_table_create(void *owner, const gn_function *function)
{
   gn_value_table *table = gn_new(owner, gn_value_table);
   table->capacity = 1ull << (64 - __builtin_clzll(function->index_count | 4ull));
   table->entries = gn_array(table, entry, table->capacity);
   return table;
}

static bool reads_state(const gn_instr *instr)
{
   return gn_ops[instr->op].space != GN_SPACE_NONE && !gn_op_is(instr->op, GN_STEADY);
}

static uint64_t mix(uint64_t value)
{
   value *= 0x9e3779b97f4a7c15u;
   return value ^ value >> 32;
}

static uint64_t hash_operand(const gn_instr *instr, const gn_use *use)
{
   uint64_t key = use->value->index + 1ull;
   if (use->value->type.lanes > 1) {
      for (unsigned lane = 0; lane < gn_lanes_read(instr, use->position); lane++)
         key = key * GN_MAX_LANES + use->swizzle[lane];
   }
   return mix(key);
}

static uint32_t hash_of(const gn_instr *instr, uint32_t epoch)
{
   uint64_t hash = (uint64_t)epoch << 32 | instr->immediate;
   for (unsigned lane = 0; instr->op == GN_OP_CONST && lane < instr->type.lanes; lane++)
      hash = mix(hash) + gn_const_lane(instr, lane);
   bool commutes = gn_op_is(instr->op, GN_COMMUTES);
   gn_foreach_operand(use, instr)
      hash = (commutes ? hash : mix(hash)) + hash_operand(instr, use);
   return mix(mix(hash) + (instr->op << 16 | instr->type.bits << 8 | instr->type.lanes));
}

static bool same_operands(const gn_instr *a, const gn_instr *b, bool swapped)
{
   gn_foreach_operand(use, a) {
      if (!gn_same_source(gn_source_of(use), gn_source_of(&b->operands[use->position ^ swapped]),
                          gn_lanes_read(a, use->position)))
         return false;
   }
   return true;
}

bool gn_same_operation(const gn_instr *a, const gn_instr *b)
{
   if (a->op != b->op || !gn_same_type(a->type, b->type) || a->immediate != b->immediate ||
       a->variant != b->variant)
      return false;
   if (a->op == GN_OP_CONST)
      return memcmp(a + 1, b + 1, a->type.lanes * sizeof(uint64_t)) == 0;
   return same_operands(a, b, false) || (gn_op_is(a->op, GN_COMMUTES) && same_operands(a, b, true));
}

/* The equal entry, or else the free one where it belongs. */
static inline entry *probe(const gn_value_table *table, entry sought)
{
   for (size_t slot = sought.hash;; slot++) {
      entry *found = &table->entries[slot & (table->capacity - 1)];
      if (!found->instr || (found->hash == sought.hash && found->epoch == sought.epoch &&
                            gn_same_operation(found->instr, sought.instr)))
         return found;
   }
}

static void grow(gn_value_table *table)
{
   gn_value_table old = *table;
   table->capacity *= 2;
   table->entries = gn_array(table, entry, table->capacity);
   for (size_t slot = 0; slot < old.capacity; slot++) {
      if (old.entries[slot].instr)
         *probe(table, old.entries[slot]) = old.entries[slot];
   }
   gn_free(old.entries);
}

gn_instr *gn_cse_rule(gn_function *function, gn_instr *instr, void *data)
{
   gn_value_table *table = data;
   table->epoch += instr->block != table->block || gn_op_is(instr->op, GN_EFFECT);
   table->block = instr->block;
   if (instr->op == GN_OP_PHI || gn_op_is(instr->op, GN_EFFECT))
      return instr;
   if (4 * table->count >= 3 * table->capacity)
      grow(table);

   uint32_t epoch = reads_state(instr) ? table->epoch : 0;
   entry sought = {instr, hash_of(instr, epoch), epoch}, *found = probe(table, sought);
   gn_instr *earlier = found->instr;
   if (earlier && gn_dominates(function->dominance, earlier->block->index, instr->block->index)) {
      earlier->exact |= instr->exact;
      return earlier;
   }
   table->count += !earlier;
   *found = sought;
   return instr;
}

static bool share_values(gn_function *function, gn_context *scratch)
{
   return gn_simplify(function, gn_cse_rule, gn_value_table_create(scratch, function));
}

const gn_pass gn_pass_cse = {
   .name = "cse",
   .summary = "Replace an instruction by an equal one that dominates it",
   .run = share_values,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
