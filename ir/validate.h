#pragma once

#include "ir/ir.h"

typedef enum {
   GN_ALL_RULES,
   GN_ALL_BUT_DOMINANCE, /* enough for the pass repair-ssa, and for no other */
   GN_NO_RULES,
} gn_rules;

/* Checks structure, types, use lists, phis and dominance, in linear time, trusting no cached
 * analysis. Fails with a rule named "validator/...". If `culprit` is not NULL, it is first set to
 * the instruction at fault, or to NULL where there is none. */
void gn_validate(const gn_shader *shader, gn_context *scratch, const gn_instr **culprit);
void gn_validate_by(gn_rules rules, const gn_shader *shader, gn_context *scratch,
                    const gn_instr **culprit);
