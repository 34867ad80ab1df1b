/* Makes instructions, and folds those of constants.
 *
 * Folding is what evaluates OpSpecConstantOp, and what makes a division by a constant cheap.
 */
#include <string.h>

#include "ir/evaluate.h"
#include "ir/formats/spirv/reader/reader.h"

static gn_instr *add_constant(reader *r, gn_type type, const gn_lanes *value)
{
   gn_builder at_entry = {r->builder.function, r->prologue, NULL};

   spv_spend(r, 1);
   return gn_build_lanes(&at_entry, type, value);
}

/* Scalars of up to 32 bits, which are most, are made only once. */
static gn_instr *constant_of(reader *r, gn_type type, const gn_lanes *value)
{
   if (type.lanes > 1 || type.bits > GN_WORD.bits)
      return add_constant(r, type, value);

   uint32_t *number =
      gn_map_slot(r->constant_numbers, gn_pair_key(type.bits, (uint32_t)value->lanes[0]));
   if (*number == GN_NONE) {
      *number = r->constants.count;
      gn_push(r->scratch, &r->constants, add_constant(r, type, value));
   }
   return r->constants.items[*number];
}

gn_instr *spv_constant(reader *r, gn_type type, uint64_t value)
{
   value &= gn_lane_mask(type.bits);
   return constant_of(r, type, &(gn_lanes){{value, value, value, value}});
}

gn_instr *spv_float(reader *r, unsigned bits, double value)
{
   return spv_constant(r, (gn_type){(uint8_t)bits, 1}, gn_float_encode(bits, value));
}

gn_instr *spv_build(reader *r, gn_op op, gn_type type, uint32_t immediate, gn_instr *a, gn_instr *b)
{
   spv_spend(r, 1);
   return gn_build_instr(&r->builder, op, type, immediate, (gn_instr *[]){a, b}, gn_ops[op].arity);
}

/* Takes a new ALU instruction whose operands fit it. */
static gn_instr *fold(reader *r, gn_instr *instr)
{
   gn_lanes values[GN_MAX_LANES];
   const gn_lanes *operands[GN_MAX_LANES] = {0};

   spv_spend(r, 1);
   instr->exact = r->exact;
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      if (gn_operand(instr, i)->op != GN_OP_CONST)
         return instr;
      values[i] = gn_const_lanes(gn_operand(instr, i));
      operands[i] = &values[i];
   }
   gn_lanes result = gn_evaluate_instr(instr, operands);
   gn_type type = instr->type;
   gn_instr_remove(instr);
   gn_free(instr);
   return constant_of(r, type, &result);
}

static void require_fit(const reader *r, bool fits)
{
   if (!fits)
      spv_malformed(r, "an operand has the wrong type");
}

gn_instr *spv_alu(reader *r, gn_op op, gn_instr *const operands[GN_MAX_ARITY])
{
   const gn_op_info *info = &gn_ops[op];
   gn_type generic = operands[info->arity - 1]->type;

   for (unsigned i = 0; i < info->arity; i++)
      generic.lanes = GN_MAX(generic.lanes, operands[i]->type.lanes);
   require_fit(r, gn_type_is_in(generic, info->widths));

   gn_instr *instr = gn_build_instr(&r->builder, op, gn_slot_type(info->result, generic), 0,
                                    operands, info->arity);
   instr->variant = gn_op_is(op, GN_REDUCES) ? generic.lanes : 0;
   gn_foreach_operand(use, instr) {
      gn_type found = use->value->type;
      require_fit(r, found.bits == gn_slot_type(info->operands[use->position], generic).bits &&
                        (found.lanes == 1 || found.lanes == generic.lanes));
      if (found.lanes < generic.lanes)
         memset(use->swizzle, 0, sizeof(use->swizzle));
   }
   return fold(r, instr);
}

gn_instr *spv_convert(reader *r, gn_op op, unsigned bits, gn_instr *value)
{
   if ((op == GN_OP_ZEXT || op == GN_OP_SEXT || op == GN_OP_F2F) && bits == value->type.bits)
      return value;
   require_fit(r, gn_type_is_in((gn_type){(uint8_t)bits, 1}, gn_ops[op].widths) &&
                     gn_type_is_in(value->type, gn_source_widths(gn_ops[op].operands[0])));
   return fold(r, gn_build_conversion(&r->builder, op, bits, value));
}

gn_instr *spv_lane(reader *r, gn_instr *vector, uint32_t lane)
{
   if (lane >= vector->type.lanes)
      spv_malformed(r, "the vector has no lane %u", lane);
   if (vector->type.lanes == 1)
      return vector;
   return fold(r, gn_build_swizzle(&r->builder, vector, &(uint8_t){(uint8_t)lane}, 1));
}

gn_instr *spv_vector(reader *r, gn_instr *const *lanes, unsigned count)
{
   gn_type type = {lanes[0]->type.bits, (uint8_t)count};

   for (unsigned i = 0; i < count; i++)
      require_fit(r, gn_same_type(lanes[i]->type, (gn_type){type.bits, 1}));
   if (count == 1)
      return lanes[0];
   return fold(r, gn_build_instr(&r->builder, GN_OP_VEC, type, 0, lanes, count));
}

gn_instr *spv_bitcast(reader *r, unsigned bits, gn_instr *value)
{
   unsigned from = value->type.bits, total = from * value->type.lanes;
   gn_instr *lanes[GN_MAX_LANES] = {0};

   if (from == bits)
      return value;
   require_fit(r, total % bits == 0 && total / bits <= GN_MAX_LANES);
   for (unsigned done = 0; done < total; done += GN_MIN(from, bits)) {
      gn_instr *piece = spv_lane(r, value, done / from), **lane = &lanes[done / bits];
      if (done % from)
         piece = ALU(USHR, piece, INT(piece, done % from));
      piece = spv_convert(r, GN_OP_ZEXT, bits, piece);
      *lane = *lane ? ALU(OR, *lane, ALU(SHL, piece, INT(piece, done % bits))) : piece;
   }
   return spv_vector(r, lanes, total / bits);
}

gn_instr *spv_extract_lane(reader *r, gn_instr *vector, gn_instr *lane)
{
   if (lane->op == GN_OP_CONST)
      return spv_lane(r, vector, gn_const_value(lane) % vector->type.lanes);

   gn_instr *found = spv_lane(r, vector, 0);
   for (unsigned i = 1; i < vector->type.lanes; i++)
      found = ALU(SELECT, ALU(IEQ, lane, INT(lane, i)), spv_lane(r, vector, i), found);
   return found;
}

gn_instr *spv_insert_lane(reader *r, gn_instr *vector, gn_instr *lane, gn_instr *value)
{
   gn_instr *lanes[GN_MAX_LANES];
   bool is_known = lane->op == GN_OP_CONST;

   for (unsigned i = 0; i < vector->type.lanes; i++)
      lanes[i] = !is_known                   ? INT(lane, i)
                 : gn_const_value(lane) == i ? value
                                             : spv_lane(r, vector, i);
   gn_instr *made = spv_vector(r, lanes, vector->type.lanes);
   return is_known ? made : ALU(SELECT, ALU(IEQ, made, lane), value, vector);
}
