/* Writes bundles as bytes. */
#include <endian.h>
#include <string.h>

#include "backend/compile/encode.h"

typedef struct {
   const mir_code *code;
   const mir_layout *layout;
   gn_program *program;
   uint8_t *at;
} encoder;

/* Writing goes upwards, and zeros follow the code, so there is always room for eight bytes. */
static void put(encoder *e, uint64_t bits, unsigned bytes)
{
   uint64_t little = htole64(bits);

   memcpy(e->at, &little, sizeof(little));
   e->at += bytes;
}

static void count_registers(gn_program *program, const mir_instr *instr)
{
   if (instr->dest.mask && instr->dest.reg < GN_MAX_WORK_REGISTERS)
      program->work_registers = GN_MAX(program->work_registers, instr->dest.reg + 1u);
   for (const mir_operand *source = instr->sources; source < instr->sources + 2; source++) {
      if (source->mask && source->reg < GN_MAX_WORK_REGISTERS)
         program->work_registers = GN_MAX(program->work_registers, source->reg + 1u);
      else if (source->mask && source->reg <= GN_REG_UNIFORM_0)
         program->uniform_registers =
            GN_MAX(program->uniform_registers, GN_REG_UNIFORM_0 - source->reg + 1u);
   }
}

static gn_tag tag_of(const encoder *e, uint32_t index)
{
   const mir_layout *layout = e->layout;

   if (index == layout->bundles.count)
      return GN_TAG_STOP;
   if (layout->bundles.items[index].kind != MIR_ALU)
      return layout->bundles.items[index].kind == MIR_MEMORY ? GN_TAG_LDST : GN_TAG_BARRIER;
   return GN_TAG_ALU_1 + layout->addresses[index + 1] - layout->addresses[index] - 1;
}

static uint64_t branch_body(const encoder *e, uint32_t index)
{
   const mir_bundle *bundle = &e->layout->bundles.items[index];
   int64_t offset = mir_branch_offset(e->layout, index);
   uint64_t body = mir_pack(GN_BRANCH_DEST_TAG, tag_of(e, bundle->target));

   if (!mir_fits_signed(offset, GN_BRANCH_OFFSET.width))
      gn_fail(e->program, GN_OVER_LIMIT,
              "a branch would cross %lld quadwords, and Midgard's branch offset has %u bits",
              (long long)(offset < 0 ? -offset : offset), GN_BRANCH_OFFSET.width);
   if (bundle->far_branch)
      return body | mir_pack(GN_BRANCH_OP, GN_BRANCH_OP_CONDITIONAL) |
             mir_pack(GN_BRANCH_OFFSET, offset) |
             mir_pack(GN_BRANCH_CONDITION, (uint64_t)bundle->branch * GN_CONDITION_REPEAT);
   if (bundle->branch == GN_BRANCH_ALWAYS)
      return body | mir_pack(GN_BRANCH_OP, GN_BRANCH_OP_JUMP) |
             mir_pack(GN_JUMP_CALL, GN_JUMP_PLAIN) | mir_pack(GN_JUMP_OFFSET, offset);
   return body | mir_pack(GN_BRANCH_OP, GN_BRANCH_OP_CONDITIONAL) |
          mir_pack(GN_COMPACT_OFFSET, offset) | mir_pack(GN_COMPACT_CONDITION, bundle->branch);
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
         put(e, gn_mir_register_word(on_unit[unit]), GN_REGISTER_WORD_BYTES);
   }
   for (unsigned unit = 0; unit < GN_ARITHMETIC_UNITS; unit++) {
      if (on_unit[unit])
         put(e, (gn_units[unit].scalar ? gn_mir_scalar_body : gn_mir_vector_body)(on_unit[unit]),
             gn_units[unit].body_bytes);
   }
   if (bundle->branch)
      put(e, branch_body(e, index), gn_units[mir_branch_unit(bundle)].body_bytes);

   e->at = start_of(e, index + 1) - GN_QUADWORD;
   for (unsigned i = 0; i < bundle->constant_count; i++)
      put(e, bundle->constants[i], sizeof(uint32_t));
}

static void put_memory_bundle(encoder *e, const mir_bundle *bundle, uint64_t tags)
{
   uint64_t words[2] = {GN_LDST_NOP, GN_LDST_NOP};

   for (unsigned i = 0; i < bundle->count; i++)
      words[i] = gn_mir_access_word(&e->code->instrs.items[bundle->instrs[i]]);
   put(e, tags, 1);
   put(e, words[0] | words[1] << GN_LDST_WORD_BITS, sizeof(uint64_t));
   put(e, words[1] >> (64 - GN_LDST_WORD_BITS), sizeof(uint64_t) - 1);
}

static void put_bundle(encoder *e, uint32_t index)
{
   const mir_bundle *bundle = &e->layout->bundles.items[index];
   uint64_t tags = mir_pack(GN_BUNDLE_TAG, tag_of(e, index)) |
                   mir_pack(GN_BUNDLE_NEXT_TAG, tag_of(e, index + 1));

   for (unsigned i = 0; i < bundle->count; i++)
      count_registers(e->program, &e->code->instrs.items[bundle->instrs[i]]);
   e->at = start_of(e, index);
   if (bundle->kind == MIR_ALU)
      put_alu_bundle(e, index, tags);
   else if (bundle->kind == MIR_MEMORY)
      put_memory_bundle(e, bundle, tags);
   else
      put(e, tags | GN_BARRIER_BODY << 8, sizeof(uint64_t));
}

gn_program *gn_mir_encode(void *owner, const mir_code *code, const mir_layout *layout,
                          const gn_indices *constants)
{
   uint32_t count = layout->bundles.count;
   uint64_t size = count ? ((uint64_t)layout->addresses[count] + 1) * GN_QUADWORD : 0;
   size_t constant_bytes = constants->count * sizeof(uint32_t);

   if (size > UINT32_MAX)
      gn_fail(owner, GN_OVER_LIMIT, "the code would be over the limit of 4 GiB");
   gn_program *program =
      gn_alloc(owner, GN_KIND_PROGRAM, sizeof(gn_program) + size + constant_bytes);
   encoder e = {.code = code, .layout = layout, .program = program};

   program->size = size;
   program->bundle_count = count;
   program->first_tag = tag_of(&e, 0);
   program->constant_words = constants->count;
   for (uint32_t i = 0; i < count; i++)
      put_bundle(&e, i);
   if (constant_bytes)
      memcpy(program->code + size, constants->items, constant_bytes);
   return program;
}
