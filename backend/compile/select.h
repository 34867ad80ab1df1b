/* Between the parts of selection. flow.c makes blocks and edges, select.c and select_access.c fill
 * them, and sources.c makes the operands. */
#pragma once

#include "backend/compile/prepare.h"

/* Returns the number of a new value of `size` words. */
uint32_t gn_mir_new_value(mir_code *code, unsigned size);
/* Makes a value for each instruction that needs one, and sets its index to the value's number. */
void gn_mir_number_values(mir_code *code, const gn_block *block);

static inline mir_operand mir_dest_of(const gn_instr *instr)
{
   return mir_parts(instr->index, 0, instr->type.lanes);
}

/* Whether a load is of what a uniform register holds, and so needs no code. */
bool gn_mir_is_in_register(const mir_code *code, const gn_instr *load);
/* The bits of its source's word that a `zext` or `sext` keeps. */
uint32_t gn_mir_kept_bits(const gn_instr *conversion);
/* Whether a use is of a move or a modifier that the operand itself can do the work of. */
bool gn_mir_sees_through(const gn_use *use);

/* `count` of an operand's lanes, as the swizzle `lanes` picks them. */
mir_operand gn_mir_source(mir_code *code, const gn_use *use, uint8_t lanes, unsigned count);

static inline mir_operand mir_scalar_source(mir_code *code, const gn_instr *instr,
                                            uint32_t position)
{
   return gn_mir_source(code, &instr->operands[position], 0, 1);
}

void gn_mir_emit(mir_code *code, const mir_instr *instr);

/* These append the code for an instruction, if it needs any. */
void gn_mir_select_alu(mir_code *code, const gn_instr *instr);
void gn_mir_select_access(mir_code *code, const gn_instr *instr);
void gn_mir_select_id(mir_code *code, const gn_instr *instr);

/* Appends what puts a branch's condition in MIR_CONDITION_LANE. Returns whether it is negated. */
bool gn_mir_select_condition(mir_code *code, const gn_instr *branch);
