/* What the simplifying passes share. Each is a rule for one instruction, so that `cleanup` can
 * apply them all in one walk. */
#pragma once

#include "ir/ir.h"

/* Returns a value that can stand for `instr` and is available there, or `instr` itself. What it
 * makes for that value it inserts just ahead of `instr`. */
typedef gn_instr *gn_rule(gn_function *function, gn_instr *instr, void *data);

/* A rule may peel one step off a chain, which any number of instructions can share. */
#define GN_MAX_REWRITES 32

/* Replaces each instruction by what `rule` returns for it, and tells whether any changed. What the
 * rule makes is put to it in turn, up to GN_MAX_REWRITES times in a row.
 * Blocks are taken in preorder of the dominator tree, so only a phi has operands that the rule has
 * yet to see. Inline, so that the rule is too. */
static inline bool gn_simplify(gn_function *function, gn_rule *rule, void *data)
{
   const uint32_t *preorder = gn_dominance_of(function)->preorder;
   bool progress = false;
   for (uint32_t i = 0; i < function->graph->block_count; i++) {
      gn_block *block = function->blocks[preorder[i]];
      gn_foreach_instr_safe(original, block) {
         unsigned rewrites = 0;
         for (gn_instr *instr = original; instr != original_next && rewrites < GN_MAX_REWRITES;) {
            gn_instr *const *place = instr->previous ? &instr->previous->next : &block->first;
            gn_instr *value = rule(function, instr, data);
            if (value == instr) {
               instr = instr->next;
               continue;
            }
            gn_instr_replace(instr, value);
            instr = *place;
            rewrites++;
            progress = true;
         }
      }
   }
   return progress;
}

/* These need no data. */
gn_rule gn_copy_rule, gn_fold_rule, gn_algebraic_rule, gn_phi_rule;

/* Its data is a table from gn_value_table_create, which serves for one walk. */
gn_rule gn_cse_rule;
typedef struct gn_value_table gn_value_table;
gn_value_table *gn_value_table_create(void *owner, const gn_function *function);

/* Whether two instructions that are not phis do the same to the same operands, `exact` aside. */
bool gn_same_operation(const gn_instr *a, const gn_instr *b);

/* Replaces each reachable phi that only one value can reach, through whatever other phis. */
bool gn_remove_redundant_phis(gn_function *function, gn_context *scratch);
