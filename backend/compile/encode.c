/* Writes bundles as bytes. */
#include <endian.h>
#include <string.h>

#include "backend/compile/bundle.h"

enum {
   SELECTOR_BITS = 2,   /* for each lane, in a swizzle */
   HALVES_PER_LANE = 2, /* masks and scalar positions count in steps of 16 bits */
   ALL_BYTES = 0xF,     /* the mask of a whole 32-bit store */
};

typedef struct {
   const mir_code *code;
   const mir_layout *layout;
   gn_program *program;
   uint8_t *at;
} encoder;

static uint64_t pack(gn_field field, uint64_t value)
{
   return (value & (((uint64_t)1 << field.width) - 1)) << field.shift;
}

/* Writing goes upwards, and zeros follow the code, so there is always room for eight bytes. */
static void put(encoder *e, uint64_t bits, unsigned bytes)
{
   uint64_t little = htole64(bits);

   memcpy(e->at, &little, sizeof(little));
   e->at += bytes;
}

/* Also counts the register among those that the program needs. */
static uint32_t register_of(const encoder *e, uint32_t lane)
{
   uint32_t reg = lane / GN_LANES;
   gn_program *program = e->program;

   if (reg < GN_MAX_WORK_REGISTERS)
      program->work_registers = GN_MAX(program->work_registers, reg + 1);
   else if (reg <= GN_REG_UNIFORM_0)
      program->uniform_registers = GN_MAX(program->uniform_registers, GN_REG_UNIFORM_0 - reg + 1);
   return reg;
}

static gn_tag tag_of(const encoder *e, uint32_t index)
{
   const mir_layout *layout = e->layout;

   if (index == layout->bundles.count)
      return GN_TAG_STOP;
   if (layout->bundles.items[index].is_memory)
      return GN_TAG_LDST;
   return GN_TAG_ALU_1 + layout->addresses[index + 1] - layout->addresses[index] - 1;
}

/* For a source that is not inline. */
static uint32_t source_lane(const mir_bundle *bundle, mir_operand source)
{
   return source.kind == MIR_LANE ? source.number
          : source.kind == MIR_NOTHING
             ? MIR_LANE_NUMBER(GN_REG_UNUSED, 0)
             : MIR_LANE_NUMBER(GN_REG_CONSTANTS, mir_find_constant(bundle, source.number));
}

static uint64_t register_word(const encoder *e, const mir_bundle *bundle, const mir_instr *instr)
{
   uint64_t word = pack(GN_REGISTERS_SRC1, register_of(e, source_lane(bundle, instr->sources[0]))) |
                   pack(GN_REGISTERS_DEST, register_of(e, instr->dest.number));

   if (mir_is_inline(instr, 1))
      return word | pack(GN_REGISTERS_INLINE, 1) |
             pack(GN_REGISTERS_SRC2, instr->sources[1].number >> GN_INLINE_TOP.shift);
   return word | pack(GN_REGISTERS_SRC2, register_of(e, source_lane(bundle, instr->sources[1])));
}

static uint64_t scatter(uint32_t constant, const gn_inline_piece *pieces, unsigned count)
{
   uint64_t bits = 0;

   for (unsigned i = 0; i < count; i++)
      bits |= pack(pieces[i].source, constant >> pieces[i].constant.shift);
   return bits;
}

static uint64_t scalar_source(const mir_bundle *bundle, const mir_instr *instr, unsigned source)
{
   if (mir_is_inline(instr, source))
      return scatter(instr->sources[source].number, gn_scalar_inline_pieces,
                     GN_COUNT_OF(gn_scalar_inline_pieces));
   uint32_t lane = source_lane(bundle, instr->sources[source]) % GN_LANES;
   return pack(GN_SCALAR_SOURCE_FULL, 1) | pack(GN_SCALAR_SOURCE_COMP, lane * HALVES_PER_LANE);
}

static uint64_t scalar_body(const mir_bundle *bundle, const mir_instr *instr)
{
   return pack(GN_SCALAR_OP, instr->opcode) |
          pack(GN_SCALAR_SRC1, scalar_source(bundle, instr, 0)) |
          pack(GN_SCALAR_SRC2, scalar_source(bundle, instr, 1)) |
          pack(GN_SCALAR_OUTMOD, GN_OUTMOD_KEEP_LOW) | pack(GN_SCALAR_DEST_FULL, 1) |
          pack(GN_SCALAR_DEST_COMP, instr->dest.number % GN_LANES * HALVES_PER_LANE);
}

/* Selectors go by the lane that is written. */
static uint64_t vector_source(const mir_bundle *bundle, const mir_instr *instr, unsigned source)
{
   if (mir_is_inline(instr, source))
      return scatter(instr->sources[source].number, gn_vector_inline_pieces,
                     GN_COUNT_OF(gn_vector_inline_pieces));
   uint32_t from = source_lane(bundle, instr->sources[source]) % GN_LANES, swizzle = 0;
   for (unsigned i = 0; i < instr->lanes; i++)
      swizzle |= (from + i) << SELECTOR_BITS * (instr->dest.number % GN_LANES + i);
   return pack(GN_VECTOR_SOURCE_SWIZZLE, swizzle);
}

static uint64_t vector_body(const mir_bundle *bundle, const mir_instr *instr)
{
   uint32_t mask = ((1u << instr->lanes * HALVES_PER_LANE) - 1)
                   << instr->dest.number % GN_LANES * HALVES_PER_LANE;

   return pack(GN_VECTOR_OP, instr->opcode) | pack(GN_VECTOR_MODE, GN_MODE_32) |
          pack(GN_VECTOR_SRC1, vector_source(bundle, instr, 0)) |
          pack(GN_VECTOR_SRC2, vector_source(bundle, instr, 1)) |
          pack(GN_VECTOR_SHRINK, GN_SHRINK_NONE) | pack(GN_VECTOR_OUTMOD, GN_OUTMOD_KEEP_LOW) |
          pack(GN_VECTOR_MASK, mask);
}

static uint64_t branch_body(const encoder *e, uint32_t index)
{
   const mir_bundle *bundle = &e->layout->bundles.items[index];
   int64_t offset = mir_branch_offset(e->layout, index);
   uint64_t body = pack(GN_BRANCH_DEST_TAG, tag_of(e, bundle->target));

   if (!mir_fits_signed(offset, GN_BRANCH_OFFSET.width))
      gn_fail(e->program, GN_OVER_LIMIT,
              "a branch would cross %lld quadwords, and Midgard's branch offset has %u bits",
              (long long)(offset < 0 ? -offset : offset), GN_BRANCH_OFFSET.width);
   if (bundle->far_branch)
      return body | pack(GN_BRANCH_OP, GN_BRANCH_OP_CONDITIONAL) | pack(GN_BRANCH_OFFSET, offset) |
             pack(GN_BRANCH_CONDITION, (uint64_t)bundle->branch * GN_CONDITION_REPEAT);
   if (bundle->branch == GN_BRANCH_ALWAYS)
      return body | pack(GN_BRANCH_OP, GN_BRANCH_OP_JUMP) | pack(GN_JUMP_CALL, GN_JUMP_PLAIN) |
             pack(GN_JUMP_OFFSET, offset);
   return body | pack(GN_BRANCH_OP, GN_BRANCH_OP_CONDITIONAL) | pack(GN_COMPACT_OFFSET, offset) |
          pack(GN_COMPACT_CONDITION, bundle->branch);
}

static uint8_t *start_of(const encoder *e, uint32_t index)
{
   return e->program->code + (size_t)e->layout->addresses[index] * GN_QUADWORD;
}

static void put_alu_bundle(encoder *e, uint32_t index, uint64_t control)
{
   const mir_bundle *bundle = &e->layout->bundles.items[index];
   const mir_instr *on_unit[GN_ARITHMETIC_UNITS] = {0};

   for (unsigned i = 0; i < bundle->count; i++) {
      on_unit[bundle->units[i]] = &e->code->instrs.items[bundle->instrs[i]];
      control |= 1u << gn_units[bundle->units[i]].control_bit;
   }
   if (bundle->branch)
      control |= 1u << gn_units[mir_branch_unit(bundle)].control_bit;
   put(e, control, GN_CONTROL_BYTES);

   for (unsigned unit = 0; unit < GN_ARITHMETIC_UNITS; unit++) {
      if (on_unit[unit])
         put(e, register_word(e, bundle, on_unit[unit]), GN_REGISTER_WORD_BYTES);
   }
   for (unsigned unit = 0; unit < GN_ARITHMETIC_UNITS; unit++) {
      if (on_unit[unit])
         put(e, (gn_units[unit].scalar ? scalar_body : vector_body)(bundle, on_unit[unit]),
             gn_units[unit].body_bytes);
   }
   if (bundle->branch)
      put(e, branch_body(e, index), gn_units[mir_branch_unit(bundle)].body_bytes);

   e->at = start_of(e, index + 1) - GN_QUADWORD;
   for (unsigned i = 0; i < bundle->constant_count; i++)
      put(e, bundle->constants[i], sizeof(uint32_t));
}

static gn_argument argument_of(mir_operand lane, gn_argument otherwise)
{
   return lane.kind == MIR_LANE ? GN_ARGUMENT_A0 + lane.number / GN_LANES - GN_REG_A0 : otherwise;
}

static uint64_t access_word(const encoder *e, const mir_instr *instr)
{
   mir_operand base = instr->sources[MIR_BASE], index = instr->sources[MIR_INDEX];
   mir_operand data = instr->sources[MIR_DATA];
   uint64_t word = pack(GN_LDST_FIELD_OP, instr->opcode) |
                   pack(GN_LDST_BASE_REG, argument_of(base, GN_ARGUMENT_STORAGE)) |
                   pack(GN_LDST_BASE_COMP, base.number % GN_LANES) | pack(GN_LDST_BASE_64, 1) |
                   pack(GN_LDST_INDEX_REG, argument_of(index, GN_ARGUMENT_ZERO)) |
                   pack(GN_LDST_INDEX_COMP, index.number % GN_LANES) |
                   pack(GN_LDST_INDEX_TYPE, GN_INDEX_SIGNED) |
                   pack(GN_LDST_INDEX_SHIFT, MIR_WORD_SHIFT) |
                   pack(GN_LDST_OFFSET, instr->offset << MIR_WORD_SHIFT);

   if (data.kind == MIR_NOTHING)
      return word | pack(GN_LDST_REG, register_of(e, instr->dest.number)) |
             pack(GN_LDST_MASK, 1u << instr->dest.number % GN_LANES);
   return word | pack(GN_LDST_REG, argument_of(data, GN_ARGUMENT_ZERO)) |
          pack(GN_LDST_MASK, ALL_BYTES) | pack(GN_LDST_SWIZZLE, data.number % GN_LANES);
}

/* Only one of the two words may reach memory, so the second is empty. */
static void put_memory_bundle(encoder *e, const mir_bundle *bundle, uint64_t tags)
{
   put(e, tags, 1);
   put(e,
       access_word(e, &e->code->instrs.items[bundle->instrs[0]]) | (uint64_t)GN_LDST_NOP
                                                                      << GN_LDST_WORD_BITS,
       sizeof(uint64_t));
}

gn_program *gn_mir_encode(void *owner, const mir_code *code, const mir_layout *layout)
{
   uint32_t count = layout->bundles.count;
   uint64_t size = count ? ((uint64_t)layout->addresses[count] + 1) * GN_QUADWORD : 0;

   if (size > UINT32_MAX)
      gn_fail(owner, GN_OVER_LIMIT, "the code would be over the limit of 4 GiB");
   gn_program *program = gn_alloc(owner, GN_KIND_PROGRAM, sizeof(gn_program) + size);
   encoder e = {.code = code, .layout = layout, .program = program};

   program->size = size;
   program->bundle_count = count;
   program->first_tag = tag_of(&e, 0);
   for (uint32_t i = 0; i < count; i++) {
      uint64_t tags =
         pack(GN_BUNDLE_TAG, tag_of(&e, i)) | pack(GN_BUNDLE_NEXT_TAG, tag_of(&e, i + 1));
      e.at = start_of(&e, i);
      if (layout->bundles.items[i].is_memory)
         put_memory_bundle(&e, &layout->bundles.items[i], tags);
      else
         put_alu_bundle(&e, i, tags);
   }
   return program;
}
