#include "tests/support/assemble.h"

#include <string.h>

static uint64_t put(uint64_t word, gn_field field, uint64_t value)
{
   uint64_t mask = ((UINT64_C(1) << field.width) - 1) << field.shift;
   return (word & ~mask) | (value << field.shift & mask);
}

part with(part changed, gn_field field, uint64_t value)
{
   changed.body = put(changed.body, field, value);
   return changed;
}

unsigned vector_source(unsigned modifier, gn_expand expand, unsigned swizzle)
{
   return put(put(modifier, GN_VECTOR_SOURCE_EXPAND, expand), GN_VECTOR_SOURCE_SWIZZLE, swizzle);
}

part alu_part(gn_unit unit, gn_alu_op op, unsigned dest, unsigned a, unsigned b)
{
   part alu = {.unit = unit, .body = op};
   alu.registers = put(a | b << GN_REGISTERS_SRC2.shift, GN_REGISTERS_DEST, dest);
   unsigned outmod = gn_alu_ops[op].float_output ? GN_OUTMOD_FLOAT_NONE : GN_OUTMOD_KEEP_LOW;
   if (gn_units[unit].scalar) {
      uint64_t x = put(0, GN_SCALAR_SOURCE_FULL, 1);
      alu = with(with(alu, GN_SCALAR_SRC1, x), GN_SCALAR_SRC2, b >= INLINE_ZERO ? 0 : x);
      return with(with(alu, GN_SCALAR_OUTMOD, outmod), GN_SCALAR_DEST_FULL, 1);
   }
   unsigned whole = vector_source(0, GN_EXPAND_NONE, GN_SWIZZLE_IDENTITY);
   alu = with(with(alu, GN_VECTOR_SRC1, whole), GN_VECTOR_SRC2, b >= INLINE_ZERO ? 0 : whole);
   alu = with(with(alu, GN_VECTOR_MODE, GN_MODE_32), GN_VECTOR_SHRINK, GN_SHRINK_NONE);
   return with(with(alu, GN_VECTOR_OUTMOD, outmod), GN_VECTOR_MASK, 0xFF);
}

part branch(gn_branch_condition condition, unsigned dest_tag, int offset)
{
   part made = {.unit = GN_UNIT_BRANCH, .body = GN_BRANCH_OP_CONDITIONAL};
   made = with(with(made, GN_BRANCH_DEST_TAG, dest_tag), GN_BRANCH_OFFSET, offset);
   return with(made, GN_BRANCH_CONDITION, condition * GN_CONDITION_REPEAT);
}

part compact_jump(unsigned dest_tag, int offset)
{
   part made = {.unit = GN_UNIT_COMPACT_BRANCH, .body = GN_BRANCH_OP_JUMP};
   made = with(with(made, GN_BRANCH_DEST_TAG, dest_tag), GN_JUMP_OFFSET, offset);
   return with(made, GN_JUMP_CALL, GN_JUMP_PLAIN);
}

part access_part(gn_ldst_op op, unsigned reg, int address)
{
   const gn_ldst_op_info *info = &gn_ldst_ops[op];
   unsigned bits = info->kind == GN_ACCESS_STORE ? GN_MIN(info->bytes, 4) : (info->bytes + 3) / 4;
   part made = with((part){.kind = PART_ACCESS, .body = op}, GN_LDST_REG, reg);
   made = with(with(made, GN_LDST_MASK, (1U << bits) - 1), GN_LDST_INDEX_REG, GN_ARGUMENT_ZERO);
   if (info->kind != GN_ACCESS_ATOMIC)
      made = with(made, GN_LDST_SWIZZLE, GN_SWIZZLE_IDENTITY);
   if (info->kind == GN_ACCESS_UBO)
      return with(made, GN_UBO_OFFSET, address);
   made = with(with(made, GN_LDST_INDEX_TYPE, GN_INDEX_UNSIGNED), GN_LDST_OFFSET, address);
   return based(made, GN_ARGUMENT_ZERO);
}

part based(part access, gn_argument base)
{
   return with(with(access, GN_LDST_BASE_REG, base), GN_LDST_BASE_64, 1);
}

/* Writes a bundle, less its next tag, and returns its size. Units must come in their order. */
static size_t write_alu_bundle(uint8_t *bytes, const part *parts, size_t count)
{
   uint32_t control = 0;
   size_t size = GN_CONTROL_BYTES;
   for (size_t i = 0; i < count; i++) {
      if (parts[i].kind == PART_UNIT && gn_units[parts[i].unit].stage < 3) {
         memcpy(bytes + size, &parts[i].registers, GN_REGISTER_WORD_BYTES);
         size += GN_REGISTER_WORD_BYTES;
      }
   }
   for (size_t i = 0; i < count && parts[i].kind == PART_UNIT; i++) {
      const gn_unit_info *unit = &gn_units[parts[i].unit];
      control |= 1U << unit->control_bit;
      memcpy(bytes + size, &parts[i].body, unit->body_bytes);
      size += unit->body_bytes;
   }
   size += -size % GN_QUADWORD;
   if (parts[count - 1].kind == PART_CONSTANTS) {
      memcpy(bytes + size, &parts[count - 1].constants, GN_QUADWORD);
      size += GN_QUADWORD;
   }
   control |= GN_TAG_ALU_1 + size / GN_QUADWORD - 1;
   memcpy(bytes, &control, GN_CONTROL_BYTES);
   return size;
}

static size_t write_bundle(uint8_t *bytes, const part *parts, size_t count)
{
   unsigned __int128 bundle = GN_BARRIER_BODY << 8 | GN_TAG_BARRIER;
   if (parts[0].kind == PART_ACCESS) {
      unsigned __int128 second = count > 1 ? parts[1].body : GN_LDST_NOP;
      bundle = (second << GN_LDST_WORD_BITS | parts[0].body) << 8 | GN_TAG_LDST;
   } else if (parts[0].kind != PART_BARRIER) {
      return write_alu_bundle(bytes, parts, count);
   }
   memcpy(bytes, &bundle, GN_QUADWORD);
   return GN_QUADWORD;
}

gn_program *assemble(void *owner, const part *parts, size_t count)
{
   gn_program *program =
      gn_alloc(owner, GN_KIND_PROGRAM, sizeof(gn_program) + (2 * count + 1) * GN_QUADWORD);
   *program = (gn_program){
      .work_registers = 4, .uniform_registers = 3, .local_size = {1, 1, 1}, .groups = {1, 1, 1}};
   uint8_t *previous = NULL;
   for (size_t start = 0, end = 0; start < count; start = ++end) {
      while (end < count && parts[end].kind != PART_NEXT)
         end++;
      uint8_t *bundle = program->code + program->size;
      program->size += write_bundle(bundle, parts + start, end - start);
      if (previous)
         *previous = put(*previous, GN_BUNDLE_NEXT_TAG, *bundle);
      else
         program->first_tag = *bundle;
      *bundle = put(*bundle, GN_BUNDLE_NEXT_TAG, GN_TAG_STOP);
      previous = bundle;
   }
   program->size += GN_QUADWORD;
   return gn_resize(program, sizeof(gn_program) + program->size);
}
