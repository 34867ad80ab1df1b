/* Types, and their layouts. What no decoration places is packed. */
#include "ir/formats/spirv/reader/reader.h"

enum {
   MAX_DEPTH = 32,
   /* So that a leaf costs a bounded search, and a layout's key has room for the member. */
   MAX_MEMBERS = 16383,
};

static uint32_t capped(uint64_t count)
{
   return (uint32_t)GN_MIN(count, TOO_MANY);
}

static uint32_t stated_or(uint32_t decoration, uint32_t otherwise)
{
   return decoration == GN_NONE ? otherwise : capped(decoration);
}

const data_type *spv_type(reader *r, uint32_t position)
{
   return spv_operand(r, position, ID_TYPE)->type;
}

static const data_type *part_of(reader *r, data_type *whole, uint32_t position)
{
   const data_type *part = spv_type(r, position);

   if (part->kind == TYPE_OTHER)
      spv_malformed(r, "%%%u is not a type of data", part->id);
   if (part->kind == TYPE_POINTER)
      spv_refuse(r, "a pointer within a composite is not supported");
   if (part->depth == MAX_DEPTH)
      spv_refuse(r, "types may be nested at most %d deep", MAX_DEPTH);
   whole->depth = GN_MAX(whole->depth, part->depth + 1);
   return part;
}

static void make_scalar(reader *r, data_type *type, uint32_t bits, gn_widths widths)
{
   type->kind = TYPE_SCALAR;
   type->leaf = (gn_type){(uint8_t)bits, 1};
   type->leaf_count = type->field_count = 1;
   type->size = bits / 8;
   if (bits > 64 || !gn_type_is_in(type->leaf, widths))
      spv_refuse(r, "a width of %u bits is not supported", bits);
}

static void make_sequence(reader *r, data_type *type, type_kind kind, uint32_t length)
{
   const data_type *element = type->element = part_of(r, type, 2);

   type->kind = kind;
   type->length = length;
   type->leaf_count = capped((uint64_t)element->leaf_count * length);
   type->field_count = element->field_count;
   type->stride =
      stated_or(spv_decoration(r, type->id, GN_NONE, SpvDecorationArrayStride), element->size);
   type->size = capped((uint64_t)type->stride * length);
}

static void make_short_sequence(reader *r, data_type *type, type_kind kind, type_kind element)
{
   make_sequence(r, type, kind, spv_word(r, 3));
   if (type->element->kind != element)
      spv_malformed(r, "it cannot be made of %%%u", type->element->id);
   if (type->length < 2 || type->length > GN_MAX_LANES)
      spv_refuse(r, "a length of %u is not supported", type->length);
}

/* Only here is it known how much room a matrix takes. In an array, the stride has that in it. */
static uint32_t size_of_member(const member *part)
{
   const data_type *type = part->type;

   if (type->kind != TYPE_MATRIX || part->matrix_stride == 0)
      return type->size;
   return capped((uint64_t)part->matrix_stride * (part->row_major ? type->element : type)->length);
}

static void make_struct(reader *r, data_type *type)
{
   if (r->length - 2 > MAX_MEMBERS)
      spv_refuse(r, "a struct may have at most %d members", MAX_MEMBERS);
   member *members = gn_array(r->scratch, member, r->length - 2);

   type->kind = TYPE_STRUCT;
   type->members = members;
   type->length = r->length - 2;
   for (uint32_t i = 0; i < type->length; i++) {
      members[i] = (member){
         .type = part_of(r, type, 2 + i),
         .first_leaf = type->leaf_count,
         .first_field = type->field_count,
         .offset = stated_or(spv_decoration(r, type->id, i, SpvDecorationOffset), type->size),
         .matrix_stride = stated_or(spv_decoration(r, type->id, i, SpvDecorationMatrixStride), 0),
         .row_major = spv_decoration(r, type->id, i, SpvDecorationRowMajor) != GN_NONE,
      };
      type->leaf_count = capped(type->leaf_count + members[i].type->leaf_count);
      type->field_count = capped(type->field_count + members[i].type->field_count);
      type->size = GN_MAX(type->size, capped(members[i].offset + size_of_member(&members[i])));
   }
}

static bool make_type(reader *r, data_type *type)
{
   switch (r->opcode) {
   case SpvOpTypeVoid:
   case SpvOpTypeFunction: return true;
   case SpvOpTypeBool: make_scalar(r, type, 1, GN_WIDTHS_ALL); return true;
   case SpvOpTypeInt: make_scalar(r, type, spv_word(r, 2), GN_WIDTHS_INT); return true;
   case SpvOpTypeFloat: make_scalar(r, type, spv_word(r, 2), GN_WIDTHS_FLOAT); return true;
   case SpvOpTypeVector:
      make_short_sequence(r, type, TYPE_VECTOR, TYPE_SCALAR);
      type->leaf = (gn_type){type->element->leaf.bits, (uint8_t)type->length};
      type->leaf_count = 1;
      return true;
   case SpvOpTypeMatrix: make_short_sequence(r, type, TYPE_MATRIX, TYPE_VECTOR); return true;
   case SpvOpTypeArray:
      make_sequence(r, type, TYPE_ARRAY, spv_number(r, 3));
      if (type->length == 0)
         spv_malformed(r, "its length is 0");
      return true;
   case SpvOpTypeRuntimeArray: make_sequence(r, type, TYPE_ARRAY, 0); return true;
   case SpvOpTypeStruct: make_struct(r, type); return true;
   case SpvOpTypePointer:
      type->kind = TYPE_POINTER;
      type->class = spv_word(r, 2);
      type->element = spv_type(r, 3);
      if (type->element->kind == TYPE_POINTER)
         spv_refuse(r, "a pointer to a pointer is not supported");
      return true;
   default: return false;
   }
}

bool spv_read_type(reader *r)
{
   data_type type = {.id = r->length > 1 ? spv_word(r, 1) : 0};

   if (!make_type(r, &type))
      return false;
   spv_define(r, 1, ID_TYPE)->type = gn_copy(r->scratch, GN_KIND_DATA, &type, sizeof(type));
   return true;
}

const data_type *spv_part_type(const reader *r, const data_type *whole, uint32_t part)
{
   if (part >= whole->length)
      spv_malformed(r, "the type %%%u has no part %u", whole->id, part);
   return whole->kind == TYPE_STRUCT ? whole->members[part].type : whole->element;
}

uint32_t spv_part_holding(const data_type *whole, uint32_t *leaf)
{
   uint32_t part = 0;

   if (whole->kind != TYPE_STRUCT) {
      part = *leaf / whole->element->leaf_count;
      *leaf %= whole->element->leaf_count;
      return part;
   }
   for (uint32_t end = whole->length; end - part > 1;) {
      uint32_t middle = (part + end) / 2;
      *(whole->members[middle].first_leaf <= *leaf ? &part : &end) = middle;
   }
   *leaf -= whole->members[part].first_leaf;
   return part;
}

gn_type spv_leaf_type(const reader *r, const data_type *type, uint32_t leaf)
{
   while (!spv_is_leaf(type))
      type = spv_part_type(r, type, spv_part_holding(type, &leaf));
   return type->leaf;
}
