/* Access chains, loads, stores and atomics. */
#include "ir/formats/spirv/reader/reader.h"

static bool is_in_bytes(const pointer *p)
{
   return p->storage == IN_BUFFER || p->storage == IN_UNIFORMS;
}

static gn_instr *scaled(reader *r, gn_instr *index, uint32_t factor)
{
   return factor == 1 ? index : ALU(IMUL, index, WORD(factor));
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
   while (b) {
      uint32_t rest = a % b;
      a = b;
      b = rest;
   }
   return a;
}

/* The unit stays as large as it can, so that no index is multiplied only to be divided again. */
static void advance(reader *r, pointer *p, gn_instr *index, uint32_t stride)
{
   if (index->op == GN_OP_CONST || stride == 0) {
      p->offset += stride ? (uint32_t)gn_const_value(index) * stride : 0;
      return;
   }
   index = spv_convert(r, GN_OP_SEXT, GN_WORD.bits, index);
   uint32_t unit = p->index ? common_divisor(p->unit, stride) : stride;
   p->index = p->index
                 ? ALU(IADD, scaled(r, p->index, p->unit / unit), scaled(r, index, stride / unit))
                 : index;
   p->unit = unit;
}

/* In bytes, from one part of the target to the next. */
static uint32_t stride_in(const pointer *p)
{
   const data_type *type = p->type;

   if (type->kind == TYPE_ARRAY || !p->layout)
      return type->stride;
   if ((type->kind == TYPE_VECTOR) == p->layout->row_major)
      return p->layout->matrix_stride;
   return (type->kind == TYPE_VECTOR ? type : type->element)->stride;
}

static pointer enter_member(reader *r, pointer p, const gn_instr *index)
{
   if (index->op != GN_OP_CONST)
      spv_malformed(r, "a member must be chosen by a constant");

   uint32_t part = (uint32_t)gn_const_value(index);
   const data_type *whole = p.type;
   p.type = spv_part_type(r, whole, part);
   const member *chosen = &whole->members[part];
   if (is_in_bytes(&p)) {
      p.offset += chosen->offset;
      p.layout = chosen->matrix_stride ? chosen : NULL;
   } else {
      p.number += chosen->first_field;
   }
   return p;
}

static pointer enter(reader *r, pointer p, gn_instr *index)
{
   const data_type *whole = p.type;

   if (whole->kind == TYPE_STRUCT)
      return enter_member(r, p, index);
   if (!whole->element)
      spv_malformed(r, "the type %%%u has no parts", whole->id);
   if (is_in_bytes(&p)) {
      advance(r, &p, index, stride_in(&p));
   } else if (whole->kind == TYPE_VECTOR && p.storage != IN_SHARED) {
      p.lane = index;
      p.whole = whole->leaf;
   } else {
      p.unit *= whole->length;
      p.offset *= whole->length;
      advance(r, &p, index, 1);
   }
   p.type = whole->element;
   return p;
}

pointer spv_leaf_pointer(reader *r, pointer whole, uint32_t leaf)
{
   while (!spv_is_leaf(whole.type))
      whole = enter(r, whole, WORD(spv_part_holding(whole.type, &leaf)));
   return whole;
}

/* As the IR counts, for a pointer to a leaf. */
static gn_instr *index_of(reader *r, const pointer *p)
{
   uint32_t width = is_in_bytes(p) ? p->type->leaf.bits / 8 : 1;

   if (width == 0)
      spv_malformed(r, "a buffer cannot hold a bool");
   if (p->offset % width || (p->index && p->unit % width))
      spv_refuse(r, "an access that is not aligned to its width is not supported");
   if (!p->index)
      return WORD(p->offset / width);

   gn_instr *index = scaled(r, p->index, p->unit / width);
   return p->offset ? ALU(IADD, index, WORD(p->offset / width)) : index;
}

static const struct {
   gn_op load, store, atomic; /* 0 if there is none */
} operations[] = {
   [IN_BUFFER] = {GN_OP_LOAD, GN_OP_STORE, GN_OP_ATOMIC},
   [IN_UNIFORMS] = {GN_OP_LOAD_UNIFORM, 0, 0},
   [IN_LOCAL] = {GN_OP_LOAD_LOCAL, GN_OP_STORE_LOCAL, 0},
   [IN_PRIVATE] = {GN_OP_LOAD_GLOBAL, GN_OP_STORE_GLOBAL, 0},
   [IN_SHARED] = {GN_OP_LOAD_GLOBAL, GN_OP_STORE_GLOBAL, GN_OP_ATOMIC_GLOBAL},
   [IN_BUILT_IN] = {0, 0, 0},
};

static bool has_scattered_lanes(const pointer *p)
{
   return p->type->kind == TYPE_VECTOR &&
          (p->storage == IN_SHARED || (p->layout && p->layout->row_major));
}

static gn_instr *load_element(reader *r, const pointer *p)
{
   gn_type type = p->lane ? p->whole : p->type->leaf;

   if (p->storage == IN_BUILT_IN)
      return spv_built_in(r, p->number, type, NULL);
   return spv_build(r, operations[p->storage].load, type, p->number, index_of(r, p), NULL);
}

static gn_instr *load_leaf(reader *r, pointer p)
{
   gn_instr *lanes[GN_MAX_LANES];

   if (p.storage == IN_BUILT_IN && p.lane && p.lane->op == GN_OP_CONST)
      return spv_built_in(r, p.number, p.whole, p.lane);
   if (p.lane)
      return spv_extract_lane(r, load_element(r, &p), p.lane);
   if (!has_scattered_lanes(&p))
      return load_element(r, &p);
   for (uint32_t i = 0; i < p.type->length; i++) {
      pointer lane = enter(r, p, WORD(i));
      lanes[i] = load_element(r, &lane);
   }
   return spv_vector(r, lanes, p.type->length);
}

static void store_element(reader *r, pointer p, gn_instr *value)
{
   if (!operations[p.storage].store)
      spv_malformed(r, "its target can only be read");
   if (p.lane)
      value = spv_insert_lane(r, load_element(r, &p), p.lane, value);
   spv_build(r, operations[p.storage].store, GN_VOID, p.number, index_of(r, &p), value);
}

void spv_store(reader *r, pointer target, gn_instr *const *leaves)
{
   spv_spend(r, (uint64_t)target.type->leaf_count * target.type->depth);
   for (uint32_t i = 0; i < target.type->leaf_count; i++) {
      pointer p = spv_leaf_pointer(r, target, i);
      if (!has_scattered_lanes(&p)) {
         store_element(r, p, leaves[i]);
         continue;
      }
      for (uint32_t lane = 0; lane < p.type->length; lane++) {
         gn_instr *value = spv_lane(r, leaves[i], lane);
         store_element(r, enter(r, p, WORD(lane)), value);
      }
   }
}

static gn_instr **load(reader *r, pointer source)
{
   gn_instr **leaves = spv_leaves_for(r, source.type);

   for (uint32_t i = 0; i < source.type->leaf_count; i++)
      leaves[i] = load_leaf(r, spv_leaf_pointer(r, source, i));
   return leaves;
}

void spv_give_loaded(reader *r, pointer source)
{
   spv_give(r, load(r, source), source.type->leaf_count);
}

static pointer pointer_at(reader *r, uint32_t position)
{
   return *spv_operand(r, position, ID_POINTER)->pointer;
}

static void read_chain(reader *r, bool steps_over_targets)
{
   pointer p = pointer_at(r, 3);

   if (steps_over_targets && !is_in_bytes(&p))
      spv_refuse(r, "it is supported only in buffers");
   if (steps_over_targets)
      advance(r, &p, spv_leaf(r, 4), p.type->size);
   for (uint32_t position = 4 + steps_over_targets; position < r->length; position++)
      p = enter(r, p, spv_leaf(r, position));
   spv_give_pointer(r, p);
}

static void cast_pointer(reader *r)
{
   pointer p = pointer_at(r, 3);
   const data_type *target = spv_type(r, 1)->element;

   if (target != p.type && !is_in_bytes(&p))
      spv_refuse(r, "a cast of a pointer is supported only in buffers");
   p.type = target;
   spv_give_pointer(r, p);
}

static void read_store(reader *r)
{
   pointer target = pointer_at(r, 1);
   gn_instr *const *leaves = spv_value(r, 2, target.type);
   const pointer *table = spv_entry(r, spv_word(r, 2))->table;

   /* A table has held its constant from the start. */
   if (table != spv_entry(r, spv_word(r, 1))->pointer)
      spv_store(r, target, leaves);
}

static void copy_memory(reader *r)
{
   pointer target = pointer_at(r, 1), source = pointer_at(r, 2);

   if (target.type != source.type)
      spv_malformed(r, "its pointers differ in type");
   spv_store(r, target, load(r, source));
}

static gn_instr *array_length(reader *r)
{
   pointer array = enter(r, pointer_at(r, 3), WORD(spv_word(r, 4)));
   uint32_t bytes = r->buffer_words * sizeof(uint32_t);

   if (array.storage != IN_BUFFER || array.type->kind != TYPE_ARRAY || array.type->stride == 0)
      spv_malformed(r, "it needs an array in a buffer");
   return WORD((bytes - GN_MIN(array.offset, bytes)) / array.type->stride);
}

static void read_atomic(reader *r, gn_op combination, gn_instr *given)
{
   pointer p = pointer_at(r, 3);

   if (!operations[p.storage].atomic || !gn_same_type(p.type->leaf, GN_WORD))
      spv_refuse(r, "it is supported only on 32 bits, in a buffer or in shared memory");
   gn_instr *old =
      spv_build(r, operations[p.storage].atomic, GN_WORD, p.number, index_of(r, &p), given);
   old->variant = combination;
   spv_give_leaf(r, old);
}

/* The IR has no such atomic. This is one as long as threads take turns only at barriers. */
static void compare_and_exchange(reader *r)
{
   read_atomic(r, GN_OP_OR, WORD(0));

   gn_instr *old = spv_leaf(r, 2);
   read_atomic(r, GN_OP_MOV, ALU(SELECT, ALU(IEQ, old, spv_leaf(r, 8)), spv_leaf(r, 7), old));
}

static bool read_any_atomic(reader *r)
{
   switch (r->opcode) {
   case SpvOpAtomicExchange: read_atomic(r, GN_OP_MOV, spv_leaf(r, 6)); break;
   case SpvOpAtomicIAdd: read_atomic(r, GN_OP_IADD, spv_leaf(r, 6)); break;
   case SpvOpAtomicISub: read_atomic(r, GN_OP_IADD, ALU(INEG, spv_leaf(r, 6))); break;
   case SpvOpAtomicIIncrement: read_atomic(r, GN_OP_IADD, WORD(1)); break;
   case SpvOpAtomicIDecrement: read_atomic(r, GN_OP_IADD, WORD(UINT32_MAX)); break;
   case SpvOpAtomicSMin: read_atomic(r, GN_OP_IMIN, spv_leaf(r, 6)); break;
   case SpvOpAtomicUMin: read_atomic(r, GN_OP_UMIN, spv_leaf(r, 6)); break;
   case SpvOpAtomicSMax: read_atomic(r, GN_OP_IMAX, spv_leaf(r, 6)); break;
   case SpvOpAtomicUMax: read_atomic(r, GN_OP_UMAX, spv_leaf(r, 6)); break;
   case SpvOpAtomicAnd: read_atomic(r, GN_OP_AND, spv_leaf(r, 6)); break;
   case SpvOpAtomicOr: read_atomic(r, GN_OP_OR, spv_leaf(r, 6)); break;
   case SpvOpAtomicXor: read_atomic(r, GN_OP_XOR, spv_leaf(r, 6)); break;
   case SpvOpAtomicCompareExchange: compare_and_exchange(r); break;
   case SpvOpAtomicStore:
      spv_store(r, pointer_at(r, 1), spv_value(r, 4, pointer_at(r, 1).type));
      break;
   default: return false;
   }
   return true;
}

bool spv_read_access(reader *r)
{
   switch (r->opcode) {
   case SpvOpAccessChain:
   case SpvOpInBoundsAccessChain: read_chain(r, false); break;
   case SpvOpPtrAccessChain:
   case SpvOpInBoundsPtrAccessChain: read_chain(r, true); break;
   case SpvOpCopyObject:
   case SpvOpBitcast:
      if (spv_type(r, 1)->kind != TYPE_POINTER)
         return false;
      cast_pointer(r);
      break;
   case SpvOpLoad:
   case SpvOpAtomicLoad: spv_give_loaded(r, pointer_at(r, 3)); break;
   case SpvOpStore: read_store(r); break;
   case SpvOpCopyMemory: copy_memory(r); break;
   case SpvOpArrayLength: spv_give_leaf(r, array_length(r)); break;
   case SpvOpControlBarrier:
      if (spv_number(r, 1) != SpvScopeWorkgroup)
         spv_refuse(r, "it is supported only for a workgroup");
      spv_build(r, GN_OP_BARRIER, GN_VOID, 0, NULL, NULL);
      break;
   case SpvOpMemoryBarrier: break; /* the IR keeps all accesses in order */
   default: return read_any_atomic(r);
   }
   return true;
}
