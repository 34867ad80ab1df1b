/* Decoding is total. Whatever the decoded form cannot express (a set reserved bit, an unknown
 * opcode, a width that does not exist) is recorded as the bundle's flaw, so the rest of this folder
 * may trust every field of a bundle that has none.
 */
#include "backend/machine/decode.h"

#include "backend/machine/bits.h"

static const gn_flaw bad_tag = {"bundle/tag", "its tag is not one of a compute shader's bundles"};
static const gn_flaw cut_short = {"bundle/truncated", "the code ends inside it"};
static const gn_flaw bad_size = {"bundle/size", "its tag does not match its contents"};
static const gn_flaw bad_control = {"bundle/control", "an unused control bit is set"};
static const gn_flaw bad_padding = {"bundle/padding", "its padding is not zero"};
static const gn_flaw bad_barrier = {"bundle/barrier", "it has a barrier's tag but not its body"};
static const gn_flaw bad_alu_op = {"alu/opcode", "an ALU opcode has no known meaning"};
static const gn_flaw bad_alu_bits = {"alu/reserved", "a reserved bit of an instruction is set"};
static const gn_flaw bad_width = {"alu/width", "an instruction uses a width that does not exist"};
static const gn_flaw two_branches = {"branch/count", "it has two branches"};
static const gn_flaw bad_branch = {"branch/opcode", "its branch is not a plain one"};
static const gn_flaw bad_condition = {"branch/condition", "its condition has no known meaning"};
static const gn_flaw bad_access_op = {"access/opcode", "a load/store opcode has no known meaning"};
static const gn_flaw bad_access_bits = {"access/reserved", "a reserved load/store bit is set"};

/* No quadword holds more instructions than this. */
enum {
   MAX_PER_QUADWORD = 2
};

typedef struct {
   gn_alu *alus;
   gn_access *accesses;
} free_slots;

static void require(gn_bundle *bundle, bool condition, const gn_flaw *flaw)
{
   if (!condition && !bundle->flaw)
      bundle->flaw = flaw;
}

/* `size` is even and at most 8. */
static uint64_t load(const uint8_t *bytes, unsigned size)
{
   uint64_t word = 0;
   for (unsigned at = 0; at < size; at += 2) {
      uint16_t piece;
      memcpy(&piece, bytes + at, sizeof(piece));
      word |= (uint64_t)piece << 8 * at;
   }
   return word;
}

static void load_quad(gn_quad *quad, const uint8_t *bytes)
{
   memcpy(&quad->halves[0], bytes, sizeof(uint64_t));
   memcpy(&quad->halves[1], bytes + sizeof(uint64_t), sizeof(uint64_t));
}

static uint16_t gather_inline(const gn_inline_piece *pieces, unsigned count, uint32_t source)
{
   uint32_t value = 0;
   for (unsigned i = 0; i < count; i++)
      value |= get_field(source, pieces[i].source) << pieces[i].constant.shift;
   return (uint16_t)value;
}

static void decode_vector_source(gn_alu_source *source, uint32_t bits)
{
   source->modifier = get_field(bits, GN_VECTOR_SOURCE_MOD);
   source->expand = get_field(bits, GN_VECTOR_SOURCE_EXPAND);
   source->swizzle = get_field(bits, GN_VECTOR_SOURCE_SWIZZLE);
}

static void decode_vector(gn_bundle *bundle, gn_alu *alu, uint64_t body)
{
   alu->op = get_field(body, GN_VECTOR_OP);
   alu->mode = get_field(body, GN_VECTOR_MODE);
   alu->shrink = get_field(body, GN_VECTOR_SHRINK);
   alu->outmod = get_field(body, GN_VECTOR_OUTMOD);
   alu->mask = get_field(body, GN_VECTOR_MASK);
   decode_vector_source(&alu->sources[0], get_field(body, GN_VECTOR_SRC1));

   uint32_t second = get_field(body, GN_VECTOR_SRC2);
   if (!alu->has_inline) {
      decode_vector_source(&alu->sources[1], second);
      return;
   }
   require(bundle, get_field(second, GN_VECTOR_SOURCE_MOD) == 0, &bad_alu_bits);
   alu->inline_value |=
      gather_inline(gn_vector_inline_pieces, GN_COUNT_OF(gn_vector_inline_pieces), second);
}

/* A scalar unit names a piece. That is a 32-bit lane, or else a 16-bit lane of one half. */
static unsigned scalar_lane(gn_bundle *bundle, unsigned piece, bool full)
{
   require(bundle, !full || piece % 2 == 0, &bad_alu_bits);
   return full ? piece / 2 : piece % GN_LANES;
}

static void decode_scalar_source(gn_bundle *bundle, gn_alu_source *source, uint32_t bits)
{
   unsigned piece = get_field(bits, GN_SCALAR_SOURCE_COMP);
   bool full = get_field(bits, GN_SCALAR_SOURCE_FULL);
   require(bundle, get_field(bits, GN_SCALAR_SOURCE_RESERVED) == 0, &bad_alu_bits);
   source->modifier = get_field(bits, GN_SCALAR_SOURCE_MOD);
   source->expand = full ? GN_EXPAND_NONE : GN_EXPAND_WIDEN_LOW + piece / GN_LANES;
   source->swizzle = scalar_lane(bundle, piece, full) * 0x55;
}

static void decode_scalar(gn_bundle *bundle, gn_alu *alu, uint64_t body)
{
   unsigned piece = get_field(body, GN_SCALAR_DEST_COMP);
   bool full = get_field(body, GN_SCALAR_DEST_FULL);
   require(bundle, get_field(body, GN_SCALAR_RESERVED) == 0, &bad_alu_bits);
   alu->op = get_field(body, GN_SCALAR_OP);
   alu->mode = GN_MODE_32;
   alu->shrink = full ? GN_SHRINK_NONE : GN_SHRINK_LOW + piece / GN_LANES;
   alu->outmod = get_field(body, GN_SCALAR_OUTMOD);
   alu->mask = 3U << 2 * scalar_lane(bundle, piece, full);
   decode_scalar_source(bundle, &alu->sources[0], get_field(body, GN_SCALAR_SRC1));

   uint32_t second = get_field(body, GN_SCALAR_SRC2);
   if (alu->has_inline)
      alu->inline_value |=
         gather_inline(gn_scalar_inline_pieces, GN_COUNT_OF(gn_scalar_inline_pieces), second);
   else
      decode_scalar_source(bundle, &alu->sources[1], second);
}

/* The narrowest integer has 8 bits, and the narrowest float 16. */
static bool width_exists(const gn_alu *alu, bool is_float, bool halved)
{
   return alu->mode >= (is_float ? GN_MODE_16 : GN_MODE_8) + halved;
}

static bool widths_exist(const gn_alu *alu)
{
   const gn_alu_op_info *info = &gn_alu_ops[alu->op];
   bool widens = false;
   for (unsigned i = 0; i < 2; i++)
      widens |= reads_register(alu, i) && is_widened(alu->sources[i]);
   return alu->shrink <= GN_SHRINK_NONE && width_exists(alu, info->float_input, widens) &&
          width_exists(alu, info->float_output, alu->shrink != GN_SHRINK_NONE);
}

static bool is_plain(const gn_alu *alu)
{
   const gn_alu_op_info *info = &gn_alu_ops[alu->op];
   return alu->mode == GN_MODE_32 && alu->shrink == GN_SHRINK_NONE &&
          alu->sources[0].expand == GN_EXPAND_NONE && alu->sources[1].expand == GN_EXPAND_NONE &&
          !info->float_input && !info->float_output && info->shape != GN_SHAPE_REDUCTION &&
          info->shape != GN_SHAPE_CHOOSE;
}

static void decode_alu(gn_bundle *bundle, gn_alu *alu, gn_unit unit, uint64_t registers,
                       uint64_t body)
{
   alu->unit = unit;
   alu->dest = get_field(registers, GN_REGISTERS_DEST);
   alu->has_inline = get_field(registers, GN_REGISTERS_INLINE);
   alu->sources[0].reg = get_field(registers, GN_REGISTERS_SRC1);
   if (alu->has_inline)
      alu->inline_value = get_field(registers, GN_REGISTERS_SRC2) << GN_INLINE_TOP.shift;
   else
      alu->sources[1].reg = get_field(registers, GN_REGISTERS_SRC2);

   if (gn_units[unit].scalar)
      decode_scalar(bundle, alu, body);
   else
      decode_vector(bundle, alu, body);

   alu->plain = is_plain(alu);
   require(bundle, gn_alu_ops[alu->op].name, &bad_alu_op);
   require(bundle, alu->plain || widths_exist(alu), &bad_width);
}

static void decode_branch(gn_bundle *bundle, gn_unit unit, uint64_t body)
{
   gn_branch *branch = &bundle->branch;
   require(bundle, branch->condition == GN_BRANCH_NEVER, &two_branches);

   unsigned op = get_field(body, GN_BRANCH_OP);
   int32_t offset;
   if (unit == GN_UNIT_BRANCH) {
      uint32_t table = get_field(body, GN_BRANCH_CONDITION);
      require(bundle, op == GN_BRANCH_OP_CONDITIONAL && !get_field(body, GN_BRANCH_CALL),
              &bad_branch);
      require(bundle, table % GN_CONDITION_REPEAT == 0, &bad_condition);
      branch->condition = table / GN_CONDITION_REPEAT;
      offset = get_signed_field(body, GN_BRANCH_OFFSET);
   } else if (op == GN_BRANCH_OP_JUMP) {
      require(bundle, get_field(body, GN_JUMP_CALL) == GN_JUMP_PLAIN, &bad_branch);
      branch->is_jump = true;
      branch->condition = GN_BRANCH_ALWAYS;
      offset = get_signed_field(body, GN_JUMP_OFFSET);
   } else {
      require(bundle, op == GN_BRANCH_OP_CONDITIONAL, &bad_branch);
      branch->condition = get_field(body, GN_COMPACT_CONDITION);
      offset = get_signed_field(body, GN_COMPACT_OFFSET);
   }
   require(bundle, branch->condition != GN_BRANCH_NEVER, &bad_condition);
   branch->unit = unit;
   branch->dest_tag = get_field(body, GN_BRANCH_DEST_TAG);
   branch->quadword = (int32_t)(bundle->quadword + bundle->quadwords) + offset;
}

/* Finds the enabled units, and what their number says about padding and constants. */
static unsigned decode_layout(gn_bundle *bundle, const uint8_t *bytes)
{
   uint64_t control = load(bytes, GN_CONTROL_BYTES) & ~all_ones(8);
   unsigned units = 0, size = GN_CONTROL_BYTES;
   for (unsigned unit = 0; unit < GN_UNIT_COUNT && control; unit++) {
      uint64_t bit = UINT64_C(1) << gn_units[unit].control_bit;
      if (!(control & bit))
         continue;
      control ^= bit;
      units |= 1U << unit;
      size += gn_units[unit].body_bytes + (unit < GN_ARITHMETIC_UNITS ? GN_REGISTER_WORD_BYTES : 0);
   }

   unsigned needed = (size + GN_QUADWORD - 1) / GN_QUADWORD;
   bundle->has_constants = bundle->quadwords == needed + 1;
   require(bundle, control == 0, &bad_control);
   require(bundle, bundle->has_constants || bundle->quadwords == needed, &bad_size);
   if (bundle->flaw)
      return 0;

   for (; size % GN_QUADWORD != 0; size += 2)
      require(bundle, load(bytes + size, 2) == 0, &bad_padding);
   if (bundle->has_constants)
      load_quad(&bundle->constants, bytes + size);
   return units;
}

static void decode_alu_bundle(gn_bundle *bundle, const uint8_t *bytes, gn_alu *alus)
{
   unsigned units = decode_layout(bundle, bytes);
   const uint8_t *registers = bytes + GN_CONTROL_BYTES;
   size_t arithmetic = __builtin_popcount(units & GN_UNITS_ALL);
   const uint8_t *bodies = registers + arithmetic * GN_REGISTER_WORD_BYTES;

   bundle->alus = alus;
   for (; units; units &= units - 1) {
      gn_unit unit = __builtin_ctz(units);
      uint64_t body = load(bodies, gn_units[unit].body_bytes);
      bodies += gn_units[unit].body_bytes;
      if (gn_units[unit].stage == gn_units[GN_UNIT_BRANCH].stage) {
         decode_branch(bundle, unit, body);
         continue;
      }
      decode_alu(bundle, &alus[bundle->alu_count++], unit, load(registers, GN_REGISTER_WORD_BYTES),
                 body);
      registers += GN_REGISTER_WORD_BYTES;
   }
}

static gn_argument_lane argument_lane(uint64_t word, gn_field argument, gn_field lane)
{
   return (gn_argument_lane){get_field(word, argument), get_field(word, lane)};
}

static void decode_address(gn_bundle *bundle, gn_access *access, uint64_t word)
{
   const gn_argument_lane none = {GN_ARGUMENT_ZERO, 0};
   access->index = argument_lane(word, GN_LDST_INDEX_REG, GN_LDST_INDEX_COMP);
   access->index_shift = get_field(word, GN_LDST_INDEX_SHIFT);
   if (gn_ldst_ops[access->op].kind == GN_ACCESS_UBO) {
      require(bundle, get_field(word, GN_UBO_RESERVED) == 0, &bad_access_bits);
      access->base = none;
      access->index_type = GN_INDEX_UNSIGNED;
      access->buffer = get_field(word, GN_UBO_NUMBER);
      access->offset = (int32_t)get_field(word, GN_UBO_OFFSET);
      return;
   }

   access->base = argument_lane(word, GN_LDST_BASE_REG, GN_LDST_BASE_COMP);
   access->base_64 = get_field(word, GN_LDST_BASE_64);
   access->index_type = get_field(word, GN_LDST_INDEX_TYPE);
   access->offset = get_signed_field(word, GN_LDST_OFFSET);
   if (atomic_operation(access) == GN_LDST_A_CMPXCHG) {
      access->comparand = access->index;
      access->index = none;
   } else if (has_address(access)) {
      require(bundle, access->index_type != 0, &bad_access_bits);
   }
}

static void decode_access(gn_bundle *bundle, gn_access *accesses, unsigned slot, uint64_t word)
{
   if (word == GN_LDST_NOP)
      return;
   gn_access *access = &accesses[bundle->access_count++];
   access->slot = slot;
   access->op = get_field(word, GN_LDST_FIELD_OP);
   access->reg = get_field(word, GN_LDST_REG);
   access->mask = get_field(word, GN_LDST_MASK);
   access->swizzle = get_field(word, GN_LDST_SWIZZLE);
   access->value = argument_lane(access->swizzle, GN_ATOMIC_VALUE_REG, GN_ATOMIC_VALUE_COMP);

   switch (gn_ldst_ops[access->op].kind) {
   case GN_ACCESS_UNKNOWN: require(bundle, false, &bad_access_op); break;
   case GN_ACCESS_NOP: require(bundle, false, &bad_access_bits); break;
   default: decode_address(bundle, access, word);
   }
}

static void decode_access_bundle(gn_bundle *bundle, const uint8_t *bytes, gn_access *accesses)
{
   uint64_t low = load(bytes, 8), high = load(bytes + 8, 8);
   bundle->accesses = accesses;
   decode_access(bundle, accesses, 0, (low >> 8 | high << 56) & all_ones(GN_LDST_WORD_BITS));
   decode_access(bundle, accesses, 1, high >> (64 - GN_LDST_WORD_BITS));
}

static void decode_bundle(const gn_code *code, gn_bundle *bundle, free_slots *slots)
{
   const uint8_t *bytes = code->program->code + (size_t)bundle->quadword * GN_QUADWORD;
   bundle->tag = get_field(bytes[0], GN_BUNDLE_TAG);
   bundle->next_tag = get_field(bytes[0], GN_BUNDLE_NEXT_TAG);
   bundle->quadwords = is_alu_tag(bundle->tag) ? bundle->tag - GN_TAG_ALU_1 + 1 : 1;

   if (bundle->quadwords > code->quadwords - bundle->quadword) {
      bundle->quadwords = code->quadwords - bundle->quadword;
      bundle->flaw = &cut_short;
   } else if (is_alu_tag(bundle->tag)) {
      decode_alu_bundle(bundle, bytes, slots->alus);
      slots->alus += bundle->alu_count;
   } else if (bundle->tag == GN_TAG_LDST) {
      decode_access_bundle(bundle, bytes, slots->accesses);
      slots->accesses += bundle->access_count;
   } else {
      require(bundle, bundle->tag == GN_TAG_BARRIER, &bad_tag);
      require(bundle, load(bytes, 8) >> 8 == GN_BARRIER_BODY && !load(bytes + 8, 8), &bad_barrier);
   }
}

static void resolve_branches(gn_code *code)
{
   uint32_t *bundle_at = gn_array_of_none(code, code->quadwords + 1);
   for (uint32_t i = 0; i < code->bundle_count; i++)
      bundle_at[code->bundles[i].quadword] = i;
   bundle_at[code->quadwords] = code->bundle_count;

   for (uint32_t i = 0; i < code->bundle_count; i++) {
      gn_branch *branch = &code->bundles[i].branch;
      uint32_t quadword = (uint32_t)branch->quadword;
      branch->target = quadword <= code->quadwords ? bundle_at[quadword] : GN_NONE;
   }
   gn_free(bundle_at);
}

static uint32_t count_quadwords(const gn_program *program)
{
   uint32_t count = program->size / GN_QUADWORD;
   if (count == 0)
      return 0;
   const uint8_t *last = program->code + (size_t)(count - 1) * GN_QUADWORD;
   return load(last, 8) || load(last + 8, 8) ? count : count - 1;
}

gn_code *gn_decode(void *owner, const gn_program *program)
{
   gn_code *code = gn_new(owner, gn_code);
   code->program = program;
   code->quadwords = count_quadwords(program);
   code->bundles = gn_array(code, gn_bundle, code->quadwords);

   free_slots slots = {
      .alus = gn_array(code, gn_alu, MAX_PER_QUADWORD * code->quadwords),
      .accesses = gn_array(code, gn_access, MAX_PER_QUADWORD * code->quadwords),
   };
   for (uint32_t quadword = 0; quadword < code->quadwords;) {
      gn_bundle *bundle = &code->bundles[code->bundle_count++];
      bundle->quadword = quadword;
      decode_bundle(code, bundle, &slots);
      quadword += bundle->quadwords;
   }
   resolve_branches(code);
   return code;
}
