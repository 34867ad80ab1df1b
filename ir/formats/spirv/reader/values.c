/* Constants, and the instructions that only move leaves and lanes about. */
#include <string.h>

#include "ir/formats/spirv/reader/reader.h"

gn_instr **spv_leaves_for(reader *r, const data_type *type)
{
   spv_spend(r, (uint64_t)type->leaf_count * GN_MAX(type->depth, 1));
   return gn_array(r->scratch, gn_instr *, type->leaf_count);
}

gn_instr *spv_leaf(reader *r, uint32_t position)
{
   const definition *value = spv_operand(r, position, ID_VALUE);

   if (!spv_is_leaf(value->type))
      spv_malformed(r, "%%%u must be a scalar or a vector", spv_word(r, position));
   return value->leaves[0];
}

gn_instr *const *spv_value(reader *r, uint32_t position, const data_type *type)
{
   const definition *value = spv_operand(r, position, ID_VALUE);

   if (value->type != type)
      spv_malformed(r, "%%%u must have the type %%%u", spv_word(r, position), type->id);
   return value->leaves;
}

uint32_t spv_number(reader *r, uint32_t position)
{
   const gn_instr *constant = spv_leaf(r, position);

   if (constant->op != GN_OP_CONST || gn_const_value(constant) > UINT32_MAX)
      spv_malformed(r, "%%%u must be a constant of 32 bits", spv_word(r, position));
   return (uint32_t)gn_const_value(constant);
}

gn_type spv_result_type(reader *r)
{
   if (!spv_is_leaf(spv_type(r, 1)))
      spv_malformed(r, "its result must be a scalar or a vector");
   return spv_type(r, 1)->leaf;
}

void spv_give(reader *r, gn_instr *const *leaves, uint32_t count)
{
   const data_type *type = spv_type(r, 1);
   gn_instr **copy = spv_leaves_for(r, type);
   bool fits = count == type->leaf_count;

   if (type->kind == TYPE_POINTER)
      spv_refuse(r, "a pointer as its result is not supported");
   for (uint32_t i = 0; fits && i < count; i++) {
      copy[i] = leaves[i];
      fits = gn_same_type(leaves[i]->type, spv_leaf_type(r, type, i));
   }
   if (!fits)
      spv_malformed(r, "its operands cannot give a result of the type %%%u", type->id);

   definition *value = spv_define(r, 2, ID_VALUE);
   value->type = type;
   value->leaves = copy;
}

void spv_give_leaf(reader *r, gn_instr *leaf)
{
   spv_give(r, &leaf, 1);
}

static void give_zeros(reader *r)
{
   const data_type *type = spv_type(r, 1);
   gn_instr **leaves = spv_leaves_for(r, type);

   for (uint32_t i = 0; i < type->leaf_count; i++) {
      gn_type leaf = spv_leaf_type(r, type, i);
      bool repeats = i > 0 && gn_same_type(leaf, leaves[i - 1]->type);
      leaves[i] = repeats ? leaves[i - 1] : spv_constant(r, leaf, 0);
   }
   spv_give(r, leaves, type->leaf_count);
}

static void construct_vector(reader *r)
{
   gn_instr *lanes[GN_MAX_LANES];
   unsigned count = 0;

   for (uint32_t position = 3; position < r->length || count == 0; position++) {
      gn_instr *part = spv_leaf(r, position);
      if (count + part->type.lanes > GN_MAX_LANES)
         spv_malformed(r, "it has too many lanes");
      for (unsigned lane = 0; lane < part->type.lanes; lane++)
         lanes[count++] = spv_lane(r, part, lane);
   }
   spv_give_leaf(r, spv_vector(r, lanes, count));
}

static void construct(reader *r)
{
   const data_type *type = spv_type(r, 1);
   gn_instr **leaves = spv_leaves_for(r, type);
   uint32_t count = 0;

   if (spv_is_leaf(type)) {
      construct_vector(r);
      return;
   }
   for (uint32_t position = 3; position < r->length; position++) {
      const data_type *part = spv_part_type(r, type, position - 3);
      memcpy(&leaves[count], spv_value(r, position, part), part->leaf_count * sizeof(gn_instr *));
      count += part->leaf_count;
   }
   spv_give(r, leaves, count);
}

/* Some leaves of a value, or one lane of a leaf. */
typedef struct {
   const data_type *type;
   uint32_t first_leaf, lane;
} extent;

static extent follow_indices(reader *r, const data_type *type, uint32_t position)
{
   extent found = {type, 0, GN_NONE};

   for (; position < r->length; position++) {
      const data_type *whole = found.type;
      uint32_t part = spv_word(r, position);
      found.type = spv_part_type(r, whole, part);
      if (whole->kind == TYPE_VECTOR)
         found.lane = part;
      else
         found.first_leaf += whole->kind == TYPE_STRUCT ? whole->members[part].first_leaf
                                                        : part * found.type->leaf_count;
   }
   return found;
}

static void extract(reader *r)
{
   const definition *whole = spv_operand(r, 3, ID_VALUE);
   extent part = follow_indices(r, whole->type, 4);

   if (part.lane == GN_NONE)
      spv_give(r, &whole->leaves[part.first_leaf], part.type->leaf_count);
   else
      spv_give_leaf(r, spv_lane(r, whole->leaves[part.first_leaf], part.lane));
}

static void insert(reader *r)
{
   const data_type *type = spv_type(r, 1);
   extent part = follow_indices(r, type, 5);
   gn_instr **leaves = spv_leaves_for(r, type), **place = &leaves[part.first_leaf];
   gn_instr *const *given = spv_value(r, 3, part.type);

   memcpy(leaves, spv_value(r, 4, type), type->leaf_count * sizeof(gn_instr *));
   if (part.lane == GN_NONE)
      memcpy(place, given, part.type->leaf_count * sizeof(gn_instr *));
   else
      *place = spv_insert_lane(r, *place, WORD(part.lane), given[0]);
   spv_give(r, leaves, type->leaf_count);
}

static gn_instr *shuffle(reader *r)
{
   gn_instr *a = spv_leaf(r, 3), *b = spv_leaf(r, 4), *lanes[GN_MAX_LANES];
   unsigned count = spv_result_type(r).lanes;

   for (unsigned i = 0; i < count; i++) {
      uint32_t lane = spv_word(r, 5 + i) == UINT32_MAX ? 0 : spv_word(r, 5 + i);
      lanes[i] = lane < a->type.lanes ? spv_lane(r, a, lane) : spv_lane(r, b, lane - a->type.lanes);
   }
   return spv_vector(r, lanes, count);
}

static void select_leaves(reader *r)
{
   const data_type *type = spv_type(r, 1);
   gn_instr **leaves = spv_leaves_for(r, type), *condition = spv_leaf(r, 3);
   gn_instr *const *chosen = spv_value(r, 4, type), *const *other = spv_value(r, 5, type);

   for (uint32_t i = 0; i < type->leaf_count; i++)
      leaves[i] = ALU(SELECT, condition, chosen[i], other[i]);
   spv_give(r, leaves, type->leaf_count);
}

static void copy(reader *r)
{
   const definition *value = spv_operand(r, 3, ID_VALUE);
   spv_give(r, value->leaves, value->type->leaf_count);
}

bool spv_read_composite(reader *r)
{
   switch (r->opcode) {
   case SpvOpUndef: give_zeros(r); break;
   case SpvOpCompositeConstruct: construct(r); break;
   case SpvOpCompositeExtract: extract(r); break;
   case SpvOpCompositeInsert: insert(r); break;
   case SpvOpSelect: select_leaves(r); break;
   case SpvOpCopyObject:
   case SpvOpCopyLogical: copy(r); break;
   case SpvOpVectorShuffle: spv_give_leaf(r, shuffle(r)); break;
   case SpvOpVectorExtractDynamic:
      spv_give_leaf(r, spv_extract_lane(r, spv_leaf(r, 3), spv_leaf(r, 4)));
      break;
   case SpvOpVectorInsertDynamic:
      spv_give_leaf(r, spv_insert_lane(r, spv_leaf(r, 3), spv_leaf(r, 5), spv_leaf(r, 4)));
      break;
   default: return false;
   }
   return true;
}

/* Reads it as the instruction that it names, which has the same operands but that name. */
static void specialize(reader *r)
{
   r->opcode = spv_word(r, 3);

   uint32_t *words = gn_array(r->scratch, uint32_t, --r->length);
   for (uint32_t i = 0; i < r->length; i++)
      words[i] = r->operands[i + (i >= 3)];
   r->operands = words;
   if (!spv_read_composite(r) && !spv_read_arithmetic(r))
      spv_unsupported(r, "SpvOp", r->opcode);
}

static gn_instr *read_literal(reader *r)
{
   gn_type type = spv_result_type(r);
   uint64_t high = type.bits > GN_WORD.bits ? spv_word(r, 4) : 0;
   return spv_constant(r, type, high << GN_WORD.bits | spv_word(r, 3));
}

bool spv_read_constant(reader *r)
{
   switch (r->opcode) {
   case SpvOpConstantTrue:
   case SpvOpSpecConstantTrue: spv_give_leaf(r, spv_constant(r, GN_BOOL, true)); break;
   case SpvOpConstantFalse:
   case SpvOpSpecConstantFalse: spv_give_leaf(r, spv_constant(r, GN_BOOL, false)); break;
   case SpvOpConstant:
   case SpvOpSpecConstant: spv_give_leaf(r, read_literal(r)); break;
   case SpvOpConstantComposite:
   case SpvOpSpecConstantComposite: construct(r); break;
   case SpvOpConstantNull:
   case SpvOpUndef: give_zeros(r); break;
   case SpvOpSpecConstantOp: specialize(r); break;
   default: return false;
   }
   return true;
}
