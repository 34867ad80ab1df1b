/* Chooses ALU instructions for those of the IR. */
#include "backend/compile/select.h"

#define FLOAT_ONE 0x3F800000

typedef struct {
   uint8_t opcode;
   uint8_t opposite; /* of a comparison: a op b is not (b opposite a) */
   uint8_t form;     /* mir_form */
   int32_t second;   /* the second source, for an operation of one operand */
} rule;

static const rule rules[GN_OP_COUNT] = {
   [GN_OP_MOV] = {.opcode = GN_ALU_IMOV},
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
   [GN_OP_IADD_SAT] = {.opcode = GN_ALU_IADDSAT},
   [GN_OP_UADD_SAT] = {.opcode = GN_ALU_UADDSAT},
   [GN_OP_ISUB_SAT] = {.opcode = GN_ALU_ISUBSAT},
   [GN_OP_USUB_SAT] = {.opcode = GN_ALU_USUBSAT},
   [GN_OP_IMUL_HIGH] = {.opcode = GN_ALU_IMUL, .form = MIR_SIGNED_HIGH},
   [GN_OP_UMUL_HIGH] = {.opcode = GN_ALU_IMUL, .form = MIR_UNSIGNED_HIGH},
   [GN_OP_ALL_EQUAL] = {.opcode = GN_ALU_IALL_EQ},
   [GN_OP_ANY_DIFFER] = {.opcode = GN_ALU_IANY_NE},
   [GN_OP_ZEXT] = {.opcode = GN_ALU_AND},
   [GN_OP_SEXT] = {.opcode = GN_ALU_AND},
   [GN_OP_I2F] = {.opcode = GN_ALU_I2F},
   [GN_OP_U2F] = {.opcode = GN_ALU_U2F},
   [GN_OP_F2I] = {.opcode = GN_ALU_F2I_RTZ},
   [GN_OP_F2U] = {.opcode = GN_ALU_F2U_RTZ},
   [GN_OP_F2F] = {.opcode = GN_ALU_FMUL, .second = FLOAT_ONE}, /* a move would keep a NaN's bits */
   [GN_OP_FADD] = {.opcode = GN_ALU_FADD},
   [GN_OP_FMUL] = {.opcode = GN_ALU_FMUL},
   [GN_OP_FNEG] = {.opcode = GN_ALU_FMOV},
   [GN_OP_FABS] = {.opcode = GN_ALU_FMOV},
   [GN_OP_FSAT] = {.opcode = GN_ALU_FMOV},
   [GN_OP_FMIN] = {.opcode = GN_ALU_FMIN},
   [GN_OP_FMAX] = {.opcode = GN_ALU_FMAX},
   [GN_OP_FFLOOR] = {.opcode = GN_ALU_FFLOOR},
   [GN_OP_FCEIL] = {.opcode = GN_ALU_FCEIL},
   [GN_OP_FTRUNC] = {.opcode = GN_ALU_FTRUNC},
   [GN_OP_FROUND] = {.opcode = GN_ALU_FROUNDEVEN},
   [GN_OP_FDOT] = {.opcode = GN_ALU_FDOT4},
   [GN_OP_FRCP] = {.opcode = GN_ALU_FRCP},
   [GN_OP_FSQRT] = {.opcode = GN_ALU_FSQRT},
   [GN_OP_FRSQRT] = {.opcode = GN_ALU_FRSQRT},
   [GN_OP_FEXP2] = {.opcode = GN_ALU_FEXP2},
   [GN_OP_FLOG2] = {.opcode = GN_ALU_FLOG2},
   [GN_OP_FSINPI] = {.opcode = GN_ALU_FSINPI},
   [GN_OP_FCOSPI] = {.opcode = GN_ALU_FCOSPI},
   [GN_OP_FEQ] = {.opcode = GN_ALU_FEQ},
   [GN_OP_FNE] = {.opcode = GN_ALU_FNE},
   [GN_OP_FLT] = {.opcode = GN_ALU_FLT},
   [GN_OP_FLE] = {.opcode = GN_ALU_FLE},
};

bool gn_mir_is_native(const gn_instr *instr)
{
   if (instr->op == GN_OP_FDOT)
      return instr->type.bits == 32 && instr->variant > 2;
   return rules[instr->op].opcode && instr->type.bits < 64 && gn_operand(instr, 0)->type.bits < 64;
}

static rule rule_for(const gn_instr *instr)
{
   rule chosen = rules[instr->op];
   unsigned from = gn_operand(instr, 0)->type.bits;

   if (instr->op == GN_OP_ZEXT || instr->op == GN_OP_SEXT)
      chosen.second = (int32_t)gn_mir_kept_bits(instr);
   else if (instr->op == GN_OP_FDOT && instr->variant == 3)
      chosen.opcode = GN_ALU_FDOT3;
   else if (instr->op == GN_OP_F2F && from != instr->type.bits)
      chosen = (rule){.opcode = GN_ALU_FMOV, .form = from == 16 ? MIR_FROM_HALF : MIR_TO_HALF};
   return chosen;
}

/* The instruction for as many lanes of the result as `dest` has, from lane `first` on. */
static mir_instr by_rule(mir_code *code, const gn_instr *instr, rule chosen, mir_operand dest,
                         unsigned first)
{
   gn_alu_shape shape = gn_alu_ops[chosen.opcode].shape;
   mir_instr result = mir_alu(chosen.opcode, dest, MIR_NO_OPERAND, mir_constant(chosen.second));
   uint8_t lanes = mir_run_from(first), count = dest.count;

   if (shape == GN_SHAPE_REDUCTION) {
      /* The lanes that it lacks repeat its first. */
      lanes = GN_SWIZZLE_IDENTITY & ((1u << instr->variant * MIR_SELECTOR_BITS) - 1);
      count = chosen.opcode == GN_ALU_FDOT3 ? instr->variant : GN_LANES;
   }
   result.form = chosen.form;
   result.sources[shape == GN_SHAPE_MOVE] = gn_mir_source(code, &instr->operands[0], lanes, count);
   if (instr->operand_count > 1)
      result.sources[1] = gn_mir_source(code, &instr->operands[1], lanes, count);
   else if (shape == GN_SHAPE_UNARY || shape == GN_SHAPE_TABLE)
      result.sources[1].kind = MIR_INLINE;
   return result;
}

/* Whether a use is as a condition that its user computes afresh, which costs no more than moving
 * it. From another block that would keep two values live in place of one. */
static bool fuses(const gn_use *use)
{
   const gn_instr *user = gn_use_instr(use), *value = use->value;
   return use->position == 0 && (user->op == GN_OP_BRANCH || user->op == GN_OP_SELECT) &&
          value->type.lanes == 1 && value->block == user->block && value->op != GN_OP_MOV &&
          gn_alu_ops[rules[value->op].opcode].units == GN_UNITS_ADD_MUL;
}

static bool needs_code(const gn_instr *instr)
{
   gn_foreach_use(use, instr) {
      if (!fuses(use) && !mir_folds_into_address(use) && !gn_mir_sees_through(use))
         return true;
   }
   return false;
}

/* Only a second source can be inline, so a comparison is turned round if that helps. */
static mir_instr condition_for(mir_code *code, const gn_instr *user, mir_operand dest,
                               bool *negated)
{
   const gn_instr *condition = gn_operand(user, 0);

   *negated = false;
   if (!fuses(&user->operands[0]))
      return mir_move(dest, gn_mir_source(code, user->operands, GN_SWIZZLE_IDENTITY, dest.count));
   mir_instr test = by_rule(code, condition, rule_for(condition), dest, 0);
   if (test.sources[0].kind != MIR_CONSTANT || !rules[condition->op].opposite)
      return test;
   *negated = true;
   return mir_alu(rules[condition->op].opposite, dest, test.sources[1], test.sources[0]);
}

bool gn_mir_select_condition(mir_code *code, const gn_instr *branch)
{
   bool negated;
   mir_instr test = condition_for(code, branch, mir_any_lanes(MIR_CONDITION_LANE, 1), &negated);

   gn_mir_emit(code, &test);
   return negated;
}

static mir_operand new_dest(mir_code *code, unsigned size)
{
   return mir_parts(gn_mir_new_value(code, size), 0, size);
}

static void emit_alu(mir_code *code, uint8_t opcode, mir_operand dest, mir_operand a, mir_operand b)
{
   mir_instr instr = mir_alu(opcode, dest, a, b);
   gn_mir_emit(code, &instr);
}

static unsigned constant_words(mir_operand source)
{
   return source.kind == MIR_CONSTANTS ? source.count : source.kind == MIR_CONSTANT;
}

/* Instructions that must share a bundle share its four constants. Any more go to registers. */
static void fit_constants(mir_code *code, mir_instr *instrs, unsigned count)
{
   unsigned words = 0;

   for (unsigned i = 0; i < 2 * count; i++)
      words += constant_words(instrs[i / 2].sources[i % 2]);
   for (unsigned i = 0; i < 2 * count && words > GN_LANES; i++) {
      mir_operand *source = &instrs[i / 2].sources[i % 2], constants = *source;
      if (constants.kind == MIR_CONSTANTS) {
         *source = new_dest(code, constants.count);
         source->modifier = constants.modifier;
         constants.modifier = 0;
         emit_alu(code, GN_ALU_IMOV, *source, MIR_NO_OPERAND, constants);
         words -= constants.count;
      }
   }
}

/* As (condition & (a - b)) + b, because a select would need a quadword of constants. */
static void select_between_constants(mir_code *code, mir_instr test, mir_operand dest, uint32_t a,
                                     uint32_t b)
{
   mir_operand result = test.sources[1];

   if (test.opcode != GN_ALU_IMOV || a - b == UINT32_MAX) {
      result = test.dest = new_dest(code, 1);
      gn_mir_emit(code, &test);
   }
   if (a - b != UINT32_MAX) {
      mir_operand masked = new_dest(code, 1);
      emit_alu(code, GN_ALU_AND, masked, result, mir_constant(a - b));
      result = masked;
   }
   if (b != 0)
      emit_alu(code, GN_ALU_IADD, dest, result, mir_constant(b));
   else
      gn_last(&code->instrs).dest = dest;
}

static void select_select(mir_code *code, const gn_instr *instr)
{
   const uint8_t *swizzle = instr->operands[0].swizzle;
   unsigned lanes = instr->type.lanes;
   bool by_lane = false, negated;

   for (unsigned lane = 1; lane < lanes; lane++)
      by_lane |= swizzle[lane] != swizzle[0];
   mir_operand condition = by_lane ? mir_any_lanes(MIR_LANE_NUMBER(GN_REG_CONDITION, 0), lanes)
                                   : mir_any_lanes(MIR_CONDITION_LANE, 1);
   mir_instr test = condition_for(code, instr, condition, &negated);
   mir_operand a = gn_mir_source(code, &instr->operands[1 + negated], GN_SWIZZLE_IDENTITY, lanes);
   mir_operand b = gn_mir_source(code, &instr->operands[2 - negated], GN_SWIZZLE_IDENTITY, lanes);

   if (lanes == 1 && a.kind == MIR_CONSTANT && b.kind == MIR_CONSTANT) {
      select_between_constants(code, test, mir_dest_of(instr), a.number, b.number);
      return;
   }
   mir_instr both[] = {test,
                       mir_alu(by_lane ? GN_ALU_ICSEL_V : GN_ALU_ICSEL, mir_dest_of(instr), a, b)};
   fit_constants(code, both, 2);
   gn_mir_emit(code, &both[0]);
   gn_mir_emit(code, &both[1]);
}

/* Neighbouring lanes from one value take one move. */
static void select_vector(mir_code *code, const gn_instr *instr)
{
   for (unsigned first = 0, count; first < instr->operand_count; first += count) {
      mir_operand run = mir_scalar_source(code, instr, first);
      for (count = 1; first + count < instr->operand_count && run.kind == MIR_VALUE; count++) {
         mir_operand next = mir_scalar_source(code, instr, first + count);
         if (next.kind != MIR_VALUE || next.number != run.number)
            break;
         run.parts |= next.parts << count * MIR_SELECTOR_BITS;
      }
      run.count = count;
      emit_alu(code, GN_ALU_IMOV, mir_parts(instr->index, first, count), MIR_NO_OPERAND, run);
   }
}

/* The `fsat` that is all that reads a result, if the result's own instruction can do its work. */
static const gn_instr *clamp_of(const gn_instr *instr)
{
   if (!gn_op_is(instr->op, GN_MAKES_FLOAT) || instr->uses->next)
      return NULL;
   const gn_instr *user = gn_use_instr(instr->uses);
   return user->op == GN_OP_FSAT && user->block == instr->block &&
                rules[instr->op].opcode != GN_ALU_FMOV && gn_reads_whole(user, 0)
             ? user
             : NULL;
}

static void select_by_rule(mir_code *code, const gn_instr *instr)
{
   const gn_instr *clamp = clamp_of(instr);
   mir_operand whole = mir_dest_of(clamp ? clamp : instr);
   rule chosen = rule_for(instr);
   bool halves = chosen.form == MIR_TO_HALF;
   bool by_lane = chosen.form != MIR_WORDS || gn_alu_ops[chosen.opcode].shape == GN_SHAPE_TABLE;
   unsigned count = by_lane ? 1 : whole.count;
   uint32_t value = halves ? gn_mir_new_value(code, whole.count) : whole.number;

   for (unsigned first = 0; first < whole.count; first += count) {
      mir_instr piece = by_rule(code, instr, chosen, mir_parts(value, first, count), first);
      piece.saturates = clamp || instr->op == GN_OP_FSAT;
      piece.sources[1].modifier |= instr->op == GN_OP_FABS   ? GN_MOD_ABS
                                   : instr->op == GN_OP_FNEG ? GN_MOD_NEGATE
                                                             : 0;
      if (piece.sources[0].kind == MIR_CONSTANTS || piece.sources[1].kind == MIR_CONSTANTS)
         fit_constants(code, &piece, 1);
      gn_mir_emit(code, &piece);
   }
   if (halves)
      emit_alu(code, GN_ALU_LSR, whole, mir_parts(value, 0, whole.count), mir_constant(16));
}

static void note_root(mir_code *code, const gn_instr *sum)
{
   mir_operand term = mir_scalar_source(code, sum, 0);

   if (term.kind == MIR_VALUE && code->values.items[term.number].size == 1) {
      const mir_value *from = &code->values.items[term.number];
      code->values.items[sum->index].root = from->root;
      code->values.items[sum->index].offset = from->offset + mir_constant_of(sum);
   }
}

void gn_mir_select_alu(mir_code *code, const gn_instr *instr)
{
   if (!needs_code(instr) || (instr->op == GN_OP_FSAT && clamp_of(gn_operand(instr, 0))))
      return;
   code->values.items[instr->index].computed = true;
   if (mir_has_constant(instr, GN_OP_IADD))
      note_root(code, instr);
   if (instr->op == GN_OP_SELECT)
      select_select(code, instr);
   else if (instr->op == GN_OP_VEC)
      select_vector(code, instr);
   else
      select_by_rule(code, instr);
}
