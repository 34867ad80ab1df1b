/* Replaces an instruction by an equal one that dominates it.
 *
 * The walk is in preorder of the dominator tree, so an entry that does not dominate the current
 * block dominates no later one either. It is overwritten, and the table needs no scopes.
 */

#include "ir/memory/heap.h"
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
   size_t capacity, room;
   const gn_block *block; /* of the latest load */
   uint32_t epoch;        /* each block and each effect begins a new one */
};

gn_value_table *gn_value_table_create(void *owner, const gn_function *function)
{
   gn_value_table *table = gn_new(owner, gn_value_table);
   uint32_t expected = gn_heap_probe_of(owner)->cramped ? 0 : function->index_count;
   table->capacity = 1ull << (64 - __builtin_clzll(expected | 4ull));
   table->room = table->capacity / 4 * 3;
   table->entries = gn_array(table, entry, table->capacity);
   return table;
}

static bool reads_state(const gn_instr *instr)
{
   return gn_ops[instr->op].space != GN_SPACE_NONE && !gn_op_is(instr->op, GN_STEADY);
}

static uint32_t current_epoch(gn_value_table *table, const gn_block *block)
{
   table->epoch += block != table->block;
   table->block = block;
   return table->epoch;
}

static uint64_t mix(uint64_t value)
{
   value *= 0x9e3779b97f4a7c15u;
   return value ^ value >> 32;
}

static inline uint64_t key_of(const gn_instr *instr, const gn_use *use)
{
   uint64_t key = use->value->index + 1ull;
   if (use->value->type.lanes > 1) {
      for (unsigned lane = 0; lane < gn_lanes_read(instr, use->position); lane++)
         key = key << 8 | use->swizzle[lane];
   }
   return key;
}

static uint32_t hash_of(const gn_instr *instr, uint32_t epoch)
{
   uint64_t hash = (uint64_t)epoch << 32 | instr->immediate;
   if (instr->op == GN_OP_CONST) {
      for (unsigned lane = 0; lane < instr->type.lanes; lane++)
         hash = mix(hash + gn_const_lane(instr, lane));
   } else if (gn_op_is(instr->op, GN_COMMUTES)) {
      hash = mix(key_of(instr, &instr->operands[0])) + mix(key_of(instr, &instr->operands[1]));
   } else {
      gn_foreach_operand(use, instr)
         hash = mix(hash) + key_of(instr, use);
   }
   return mix(hash ^ (uint64_t)instr->op << 48);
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

static bool same_lanes(const gn_instr *a, const gn_instr *b)
{
   unsigned lane = 0;
   while (lane < a->type.lanes && gn_const_lane(a, lane) == gn_const_lane(b, lane))
      lane++;
   return lane == a->type.lanes;
}

bool gn_same_operation(const gn_instr *a, const gn_instr *b)
{
   if (a->op != b->op || !gn_same_type(a->type, b->type) || a->immediate != b->immediate ||
       a->variant != b->variant)
      return false;
   if (a->op == GN_OP_CONST)
      return same_lanes(a, b);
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

__attribute__((cold)) static void grow(gn_value_table *table)
{
   gn_value_table old = *table;
   table->room = table->capacity / 4 * 3;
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
   if (instr->op == GN_OP_PHI || gn_op_is(instr->op, GN_EFFECT)) {
      table->epoch++;
      return instr;
   }

   uint32_t epoch = reads_state(instr) ? current_epoch(table, instr->block) : 0;
   entry sought = {instr, hash_of(instr, epoch), epoch}, *found = probe(table, sought);
   gn_instr *earlier = found->instr;
   if (earlier && gn_dominates(function->dominance, earlier->block->index, instr->block->index)) {
      earlier->exact |= instr->exact;
      return earlier;
   }
   *found = sought;
   if (!earlier && --table->room == 0)
      grow(table);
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
