/* Chooses machine instructions for those of the IR. A true boolean is all ones. */
#include "backend/compile/select.h"

typedef struct {
   uint8_t opcode;
   int8_t second;    /* the second source, for an operation of one operand */
   uint8_t opposite; /* of a comparison: a op b is not (b opposite a) */
} rule;

static const rule rules[GN_OP_COUNT] = {
   [GN_OP_NOT] = {.opcode = GN_ALU_NOR},
   [GN_OP_AND] = {.opcode = GN_ALU_AND},
   [GN_OP_OR] = {.opcode = GN_ALU_OR},
   [GN_OP_XOR] = {.opcode = GN_ALU_XOR},
   [GN_OP_IADD] = {.opcode = GN_ALU_IADD},
   [GN_OP_ISUB] = {.opcode = GN_ALU_ISUB},
   [GN_OP_IMUL] = {.opcode = GN_ALU_IMUL},
   [GN_OP_INEG] = {.opcode = GN_ALU_IMUL, .second = -1},
   [GN_OP_IABS] = {.opcode = GN_ALU_IABSDIFF},
   [GN_OP_IMIN] = {.opcode = GN_ALU_IMIN},
   [GN_OP_IMAX] = {.opcode = GN_ALU_IMAX},
   [GN_OP_UMIN] = {.opcode = GN_ALU_UMIN},
   [GN_OP_UMAX] = {.opcode = GN_ALU_UMAX},
   [GN_OP_SHL] = {.opcode = GN_ALU_SHL},
   [GN_OP_ISHR] = {.opcode = GN_ALU_ASR},
   [GN_OP_USHR] = {.opcode = GN_ALU_LSR},
   [GN_OP_CLZ] = {.opcode = GN_ALU_CLZ},
   [GN_OP_IEQ] = {.opcode = GN_ALU_IEQ, .opposite = GN_ALU_INE},
   [GN_OP_INE] = {.opcode = GN_ALU_INE, .opposite = GN_ALU_IEQ},
   [GN_OP_ILT] = {.opcode = GN_ALU_ILT, .opposite = GN_ALU_ILE},
   [GN_OP_ILE] = {.opcode = GN_ALU_ILE, .opposite = GN_ALU_ILT},
   [GN_OP_ULT] = {.opcode = GN_ALU_ULT, .opposite = GN_ALU_ULE},
   [GN_OP_ULE] = {.opcode = GN_ALU_ULE, .opposite = GN_ALU_ULT},
};

mir_operand gn_mir_operand_of(const gn_instr *value)
{
   if (value->op == GN_OP_UNDEF)
      return mir_constant(0);
   if (!mir_is_constant(value))
      return (mir_operand){MIR_VALUE, value->index};
   uint32_t bits = (uint32_t)gn_const_value(value);
   return mir_constant(gn_same_type(value->type, GN_BOOL) ? -bits : bits);
}

static mir_operand source(const gn_instr *instr, uint32_t position)
{
   return gn_mir_operand_of(gn_operand(instr, position));
}

void gn_mir_emit(mir_code *code, mir_instr instr)
{
   for (unsigned i = 0; i < MIR_MAX_SOURCES; i++) {
      if (instr.sources[i].kind == MIR_VALUE)
         code->values.items[instr.sources[i].number].use_count++;
   }
   gn_push(code, &code->instrs, instr);
}

static mir_operand new_value(mir_code *code)
{
   gn_push(code, &code->values, (mir_value){.root = code->values.count});
   return (mir_operand){MIR_VALUE, code->values.count - 1};
}

void gn_mir_number_values(mir_code *code, const gn_block *block)
{
   gn_foreach_instr(instr, block) {
      if (gn_has_result(instr) && gn_mir_operand_of(instr).kind == MIR_VALUE)
         instr->index = new_value(code).number;
   }
}

static mir_instr by_rule(const gn_instr *instr, mir_operand dest)
{
   const rule *chosen = &rules[instr->op];
   return mir_alu(chosen->opcode, dest, source(instr, 0),
                  instr->operand_count > 1 ? source(instr, 1) : mir_constant(chosen->second));
}

/* Whether a use is as a condition that its user computes afresh, which costs no more than moving
 * it. From another block that would keep two values live in place of one. */
static bool fuses(const gn_use *use)
{
   const gn_instr *user = gn_use_instr(use);
   return use->position == 0 && (user->op == GN_OP_BRANCH || user->op == GN_OP_SELECT) &&
          rules[use->value->op].opcode && use->value->block == user->block;
}

static bool needs_code(const gn_instr *instr)
{
   gn_foreach_use(use, instr) {
      if (!fuses(use) && !mir_folds_into_address(use))
         return true;
   }
   return false;
}

/* Only a second source can be inline, so a comparison is turned round if that helps. */
static mir_instr condition_for(const gn_instr *user, mir_operand dest, bool *negated)
{
   const gn_instr *condition = gn_operand(user, 0);

   *negated = false;
   if (!fuses(&user->operands[0]))
      return mir_move(dest, source(user, 0));
   mir_instr test = by_rule(condition, dest);
   if (test.sources[0].kind != MIR_CONSTANT || !rules[condition->op].opposite)
      return test;
   *negated = true;
   return mir_alu(rules[condition->op].opposite, dest, test.sources[1], test.sources[0]);
}

bool gn_mir_select_condition(mir_code *code, const gn_instr *user)
{
   bool negated;
   gn_mir_emit(code, condition_for(user, mir_lane(MIR_CONDITION_LANE), &negated));
   return negated;
}

static mir_operand emit_with_constant(mir_code *code, uint8_t opcode, mir_operand a, uint32_t b)
{
   mir_operand dest = new_value(code);
   gn_mir_emit(code, mir_alu(opcode, dest, a, mir_constant(b)));
   return dest;
}

/* As (condition & (a - b)) + b, because a select would need a quadword of constants. */
static void select_between_constants(mir_code *code, const gn_instr *instr)
{
   bool negated;
   mir_instr test = condition_for(instr, new_value(code), &negated);
   uint32_t a = source(instr, 1 + negated).number, b = source(instr, 2 - negated).number;
   mir_operand result = test.dest;

   if (test.opcode == GN_ALU_IMOV && a - b != UINT32_MAX)
      result = test.sources[1];
   else
      gn_mir_emit(code, test);
   if (a - b != UINT32_MAX)
      result = emit_with_constant(code, GN_ALU_AND, result, a - b);
   if (b != 0)
      emit_with_constant(code, GN_ALU_IADD, result, b);
   gn_last(&code->instrs).dest = gn_mir_operand_of(instr);
}

static void select_select(mir_code *code, const gn_instr *instr)
{
   if (source(instr, 1).kind == MIR_CONSTANT && source(instr, 2).kind == MIR_CONSTANT) {
      select_between_constants(code, instr);
      return;
   }
   bool negated = gn_mir_select_condition(code, instr);
   gn_mir_emit(code, mir_alu(GN_ALU_ICSEL, gn_mir_operand_of(instr), source(instr, 1 + negated),
                             source(instr, 2 - negated)));
}

static void select_access(mir_code *code, const gn_instr *instr)
{
   const gn_instr *index = gn_operand(instr, 0);
   uint32_t uniform = GN_REG_UNIFORM_0 - instr->immediate / GN_BUFFERS_PER_UNIFORM;
   uint32_t lane = instr->immediate % GN_BUFFERS_PER_UNIFORM * MIR_POINTER_LANES;
   mir_instr access = {.kind = MIR_MEMORY};

   access.sources[MIR_BASE] = mir_lane(MIR_LANE_NUMBER(uniform, lane));
   access.sources[MIR_INDEX] = gn_mir_operand_of(index);
   /* A sum that is computed anyway spares its operand a longer life. */
   if (index->op == GN_OP_IADD && !code->values.items[index->index].computed) {
      access.sources[MIR_INDEX] = source(index, 0);
      access.offset = mir_constant_of(index);
   }
   if (instr->op == GN_OP_LOAD) {
      access.opcode = GN_LDST_LD_32;
      access.dest = gn_mir_operand_of(instr);
   } else {
      access.opcode = GN_LDST_ST_32;
      access.sources[MIR_DATA] = source(instr, 1);
   }
   gn_mir_emit(code, access);
}

static void note_root(mir_code *code, const gn_instr *sum)
{
   if (source(sum, 0).kind == MIR_VALUE) {
      const mir_value *from = &code->values.items[source(sum, 0).number];
      code->values.items[sum->index].root = from->root;
      code->values.items[sum->index].offset = from->offset + mir_constant_of(sum);
   }
}

void gn_mir_select_instr(mir_code *code, const gn_instr *instr)
{
   if (gn_ops[instr->op].space == GN_SPACE_BUFFER) {
      select_access(code, instr);
   } else if (gn_op_is(instr->op, GN_ALU) && needs_code(instr)) {
      code->values.items[instr->index].computed = true;
      if (mir_has_constant(instr, GN_OP_IADD))
         note_root(code, instr);
      if (instr->op == GN_OP_SELECT)
         select_select(code, instr);
      else
         gn_mir_emit(code, by_rule(instr, gn_mir_operand_of(instr)));
   }
}
