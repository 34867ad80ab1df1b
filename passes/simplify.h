/* What the simplifying passes share. Each is a rule for one instruction, so that `cleanup` can
 * apply them all in one walk. */
#pragma once

#include "ir/ir.h"

/* Returns a value that can stand for `instr` and is available there, or `instr` itself. */
typedef gn_instr *gn_rule(gn_function *function, gn_instr *instr, void *data);

/* Replaces each instruction by what `rule` returns for it, and tells whether any changed.
 * Blocks are taken in preorder of the dominator tree, so only a phi has operands that the rule has
 * yet to see, and no use is moved twice. Inline, so that the rule is too. */
static inline bool gn_simplify(gn_function *function, gn_rule *rule, void *data)
{
   const uint32_t *preorder = gn_dominance_of(function)->preorder;
   bool progress = false;
   for (uint32_t i = 0; i < function->graph->block_count; i++) {
      gn_foreach_instr_safe(instr, function->blocks[preorder[i]]) {
         gn_instr *value = rule(function, instr, data);
         if (value != instr) {
            gn_instr_replace(instr, value);
            progress = true;
         }
      }
   }
   return progress;
}

/* These need no data. A constant that gn_fold_rule makes is inserted ahead of `instr`. */
gn_rule gn_copy_rule, gn_fold_rule, gn_phi_rule;

/* Its data is a table from gn_value_table_create, which serves for one walk. */
gn_rule gn_cse_rule;
typedef struct gn_value_table gn_value_table;
gn_value_table *gn_value_table_create(void *owner, const gn_function *function);

/* Replaces each reachable phi that only one value can reach, through whatever other phis. */
bool gn_remove_redundant_phis(gn_function *function, gn_context *scratch);
