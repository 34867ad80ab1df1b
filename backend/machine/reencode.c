#include "backend/machine/reencode.h"

#include "backend/machine/bits.h"
#include "backend/machine/site.h"

typedef struct {
   uint8_t bytes[(GN_TAG_ALU_4 - GN_TAG_ALU_1 + 1) * GN_QUADWORD];
   unsigned size;
} encoding;

static void append(encoding *out, uint64_t word, unsigned size)
{
   memcpy(out->bytes + out->size, &word, size);
   out->size += size;
}

static uint64_t put(gn_field field, uint64_t value)
{
   return (value & all_ones(field.width)) << field.shift;
}

static uint64_t scatter_inline(const gn_inline_piece *pieces, unsigned count, uint16_t value)
{
   uint64_t source = 0;
   for (unsigned i = 0; i < count; i++)
      source |= put(pieces[i].source, get_field(value, pieces[i].constant));
   return source;
}

static uint64_t vector_source(gn_alu_source source)
{
   return put(GN_VECTOR_SOURCE_MOD, source.modifier) | put(GN_VECTOR_SOURCE_EXPAND, source.expand) |
          put(GN_VECTOR_SOURCE_SWIZZLE, source.swizzle);
}

static uint64_t vector_body(const gn_alu *alu)
{
   uint64_t second = alu->has_inline
                        ? scatter_inline(gn_vector_inline_pieces,
                                         GN_COUNT_OF(gn_vector_inline_pieces), alu->inline_value)
                        : vector_source(alu->sources[1]);
   return put(GN_VECTOR_OP, alu->op) | put(GN_VECTOR_MODE, alu->mode) |
          put(GN_VECTOR_SRC1, vector_source(alu->sources[0])) | put(GN_VECTOR_SRC2, second) |
          put(GN_VECTOR_SHRINK, alu->shrink) | put(GN_VECTOR_OUTMOD, alu->outmod) |
          put(GN_VECTOR_MASK, alu->mask);
}

static unsigned scalar_piece(bool full, unsigned half, unsigned lane)
{
   return full ? 2 * lane : half * GN_LANES + lane;
}

static uint64_t scalar_source(gn_alu_source source)
{
   bool full = !is_widened(source);
   return put(GN_SCALAR_SOURCE_MOD, source.modifier) | put(GN_SCALAR_SOURCE_FULL, full) |
          put(GN_SCALAR_SOURCE_COMP,
              scalar_piece(full, expanded_half(source, 0), selector(source.swizzle, 0)));
}

static uint64_t scalar_body(const gn_alu *alu)
{
   bool full = alu->shrink == GN_SHRINK_NONE;
   uint64_t second = alu->has_inline
                        ? scatter_inline(gn_scalar_inline_pieces,
                                         GN_COUNT_OF(gn_scalar_inline_pieces), alu->inline_value)
                        : scalar_source(alu->sources[1]);
   return put(GN_SCALAR_OP, alu->op) | put(GN_SCALAR_SRC1, scalar_source(alu->sources[0])) |
          put(GN_SCALAR_SRC2, second) | put(GN_SCALAR_OUTMOD, alu->outmod) |
          put(GN_SCALAR_DEST_FULL, full) |
          put(GN_SCALAR_DEST_COMP, scalar_piece(full, alu->shrink, __builtin_ctz(alu->mask) / 2));
}

static uint64_t register_word(const gn_alu *alu)
{
   unsigned second =
      alu->has_inline ? get_field(alu->inline_value, GN_INLINE_TOP) : alu->sources[1].reg;
   return put(GN_REGISTERS_SRC1, alu->sources[0].reg) | put(GN_REGISTERS_SRC2, second) |
          put(GN_REGISTERS_DEST, alu->dest) | put(GN_REGISTERS_INLINE, alu->has_inline);
}

static uint64_t branch_body(const gn_bundle *bundle)
{
   const gn_branch *branch = &bundle->branch;
   uint64_t offset = (uint64_t)branch->quadword - bundle->quadword - bundle->quadwords;
   uint64_t body = put(GN_BRANCH_DEST_TAG, branch->dest_tag);
   if (branch->is_jump)
      return body | put(GN_BRANCH_OP, GN_BRANCH_OP_JUMP) | put(GN_JUMP_CALL, GN_JUMP_PLAIN) |
             put(GN_JUMP_OFFSET, offset);

   body |= put(GN_BRANCH_OP, GN_BRANCH_OP_CONDITIONAL);
   if (branch->unit == GN_UNIT_COMPACT_BRANCH)
      return body | put(GN_COMPACT_OFFSET, offset) | put(GN_COMPACT_CONDITION, branch->condition);
   return body | put(GN_BRANCH_OFFSET, offset) |
          put(GN_BRANCH_CONDITION, (uint64_t)branch->condition * GN_CONDITION_REPEAT);
}

static void encode_alu_bundle(encoding *out, const gn_bundle *bundle, uint64_t control)
{
   const gn_alu *end = bundle->alus + bundle->alu_count;
   const gn_unit_info *branch_unit =
      bundle->branch.condition != GN_BRANCH_NEVER ? &gn_units[bundle->branch.unit] : NULL;
   for (const gn_alu *alu = bundle->alus; alu < end; alu++)
      control |= 1U << gn_units[alu->unit].control_bit;
   append(out, control | (branch_unit ? 1U << branch_unit->control_bit : 0), GN_CONTROL_BYTES);

   for (const gn_alu *alu = bundle->alus; alu < end; alu++)
      append(out, register_word(alu), GN_REGISTER_WORD_BYTES);
   for (const gn_alu *alu = bundle->alus; alu < end; alu++)
      append(out, gn_units[alu->unit].scalar ? scalar_body(alu) : vector_body(alu),
             gn_units[alu->unit].body_bytes);
   if (branch_unit)
      append(out, branch_body(bundle), branch_unit->body_bytes);

   out->size += -out->size % GN_QUADWORD;
   for (unsigned half = 0; bundle->has_constants && half < 2; half++)
      append(out, bundle->constants.halves[half], sizeof(uint64_t));
}

static uint64_t access_word(const gn_access *access)
{
   gn_argument_lane index =
      atomic_operation(access) == GN_LDST_A_CMPXCHG ? access->comparand : access->index;
   uint64_t word = put(GN_LDST_FIELD_OP, access->op) | put(GN_LDST_REG, access->reg) |
                   put(GN_LDST_MASK, access->mask) | put(GN_LDST_SWIZZLE, access->swizzle) |
                   put(GN_LDST_INDEX_REG, index.argument) | put(GN_LDST_INDEX_COMP, index.lane) |
                   put(GN_LDST_INDEX_SHIFT, access->index_shift);
   if (gn_ldst_ops[access->op].kind == GN_ACCESS_UBO)
      return word | put(GN_UBO_NUMBER, access->buffer) | put(GN_UBO_OFFSET, access->offset);
   return word | put(GN_LDST_BASE_REG, access->base.argument) |
          put(GN_LDST_BASE_COMP, access->base.lane) | put(GN_LDST_BASE_64, access->base_64) |
          put(GN_LDST_INDEX_TYPE, access->index_type) | put(GN_LDST_OFFSET, access->offset);
}

static void encode_access_bundle(encoding *out, const gn_bundle *bundle, uint64_t tags)
{
   uint64_t words[2] = {GN_LDST_NOP, GN_LDST_NOP};
   for (unsigned i = 0; i < bundle->access_count; i++)
      words[bundle->accesses[i].slot] = access_word(&bundle->accesses[i]);
   append(out, tags | words[0] << 8, sizeof(uint64_t));
   append(out, words[0] >> 56 | words[1] << (64 - GN_LDST_WORD_BITS), sizeof(uint64_t));
}

static encoding encode_bundle(const gn_bundle *bundle)
{
   encoding out = {0};
   uint64_t tags = put(GN_BUNDLE_TAG, bundle->tag) | put(GN_BUNDLE_NEXT_TAG, bundle->next_tag);
   if (is_alu_tag(bundle->tag)) {
      encode_alu_bundle(&out, bundle, tags);
   } else if (bundle->tag == GN_TAG_LDST) {
      encode_access_bundle(&out, bundle, tags);
   } else {
      append(&out, tags | GN_BARRIER_BODY << 8, sizeof(uint64_t));
      append(&out, 0, sizeof(uint64_t));
   }
   return out;
}

void gn_check_reencoding(const gn_code *code)
{
   const uint8_t *bytes = code->program->code;
   for (uint32_t i = 0; i < code->bundle_count; i++) {
      const gn_bundle *bundle = &code->bundles[i];
      size_t size = (size_t)bundle->quadwords * GN_QUADWORD;
      if (!bundle->flaw) {
         encoding again = encode_bundle(bundle);
         if (again.size != size || memcmp(again.bytes, bytes, size) != 0)
            gn_fail_at((gn_site){code, bundle}, "reencode/differs",
                       "its decoded fields encode to other bytes");
      }
      bytes += size;
   }
}
