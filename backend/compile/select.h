/* Between the two halves of selection: flow.c makes blocks and edges, and select.c fills them. */
#pragma once

#include "backend/compile/mir.h"

/* Makes a value for each instruction that needs one, and sets its index to the value's number. */
void gn_mir_number_values(mir_code *code, const gn_block *block);
mir_operand gn_mir_operand_of(const gn_instr *value);

void gn_mir_emit(mir_code *code, mir_instr instr);

/* Appends the code for an instruction that does not end a block, if it needs any. */
void gn_mir_select_instr(mir_code *code, const gn_instr *instr);

/* Appends what puts the condition of a branch or select in MIR_CONDITION_LANE. Returns whether it
 * is negated there. */
bool gn_mir_select_condition(mir_code *code, const gn_instr *user);
