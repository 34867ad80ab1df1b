/* Replaces each value of 64 bits with one for its low words and one for its high words.
 *
 * Each first gets two moves or phis with no operands, which its users can read. Those are completed
 * afterwards, so the order of blocks does not matter.
 */
#include "backend/compile/prepare.h"

typedef struct {
   gn_instr *low, *high;
} pair;

static bool is_wide(const gn_instr *value)
{
   return value->type.bits == 64;
}

static gn_type halved(gn_type type)
{
   return (gn_type){32, type.lanes};
}

static pair each_half(gn_builder *b, gn_op op, pair x, pair y)
{
   gn_instr *low = mir_build(b, op, x.low, y.low);
   return (pair){low, mir_build(b, op, x.high, y.high)};
}

static pair choose(gn_builder *b, gn_instr *condition, pair x, pair y)
{
   gn_instr *low = gn_build(b, GN_OP_SELECT, condition, x.low, y.low);
   return (pair){low, gn_build(b, GN_OP_SELECT, condition, x.high, y.high)};
}

static pair twice(gn_builder *b, gn_type type, uint32_t word)
{
   gn_instr *constant = gn_build_const(b, halved(type), word);
   return (pair){constant, constant};
}

static gn_instr *is_negative(gn_builder *b, gn_instr *word)
{
   return mir_build_with(b, GN_OP_ILT, word, 0);
}

/* All ones where x < y. */
static gn_instr *below_mask(gn_builder *b, gn_instr *x, gn_instr *y)
{
   return gn_build_conversion(b, GN_OP_SEXT, 32, mir_build(b, GN_OP_ULT, x, y));
}

static pair add(gn_builder *b, pair x, pair y)
{
   pair sum = each_half(b, GN_OP_IADD, x, y);
   return (pair){sum.low, mir_build(b, GN_OP_ISUB, sum.high, below_mask(b, sum.low, x.low))};
}

static pair subtract(gn_builder *b, pair x, pair y)
{
   pair rest = each_half(b, GN_OP_ISUB, x, y);
   return (pair){rest.low, mir_build(b, GN_OP_IADD, rest.high, below_mask(b, x.low, y.low))};
}

static pair negate(gn_builder *b, pair x)
{
   return subtract(b, twice(b, x.low->type, 0), x);
}

static pair multiply(gn_builder *b, pair x, pair y)
{
   pair crossed = each_half(b, GN_OP_IMUL, x, (pair){y.high, y.low});
   gn_instr *high = mir_build(b, GN_OP_IADD, crossed.low, crossed.high);

   high = mir_build(b, GN_OP_IADD, high, mir_build(b, GN_OP_UMUL_HIGH, x.low, y.low));
   return (pair){mir_build(b, GN_OP_IMUL, x.low, y.low), high};
}

/* `op` is one of the four ordering comparisons. */
static gn_instr *compare(gn_builder *b, gn_op op, pair x, pair y)
{
   bool is_signed = op == GN_OP_ILT || op == GN_OP_ILE, strict = op == GN_OP_ILT || op == GN_OP_ULT;
   gn_instr *low = mir_build(b, strict ? GN_OP_ULT : GN_OP_ULE, x.low, y.low);
   gn_instr *tie = mir_build(b, GN_OP_AND, low, mir_build(b, GN_OP_IEQ, x.high, y.high));

   return mir_build(b, GN_OP_OR, tie,
                    mir_build(b, is_signed ? GN_OP_ILT : GN_OP_ULT, x.high, y.high));
}

/* A word's shift takes its count modulo 32. So what crosses from the word that leads into the one
 * that follows is shifted back by 1 and then by ~count, which gives 0 for a count of 0. */
static pair shift(gn_builder *b, gn_op op, pair x, gn_instr *count)
{
   bool left = op == GN_OP_SHL;
   gn_op back = left ? GN_OP_USHR : GN_OP_SHL;
   gn_instr *leads = left ? x.low : x.high, *follows = left ? x.high : x.low;
   gn_instr *crossing = mir_build_with(b, back, leads, 1);

   crossing = mir_build(b, back, crossing, mir_build(b, GN_OP_NOT, count, NULL));
   follows = mir_build(b, GN_OP_OR, crossing, mir_build(b, left ? op : GN_OP_USHR, follows, count));
   gn_instr *fill =
      op == GN_OP_ISHR ? mir_build_with(b, op, leads, 31) : gn_build_const(b, leads->type, 0);
   leads = mir_build(b, op, leads, count);

   gn_instr *far = mir_build_with(b, GN_OP_INE, mir_build_with(b, GN_OP_AND, count, 32), 0);
   return left ? choose(b, far, (pair){fill, leads}, (pair){leads, follows})
               : choose(b, far, (pair){leads, fill}, (pair){follows, leads});
}

static pair count_zeros(gn_builder *b, pair x)
{
   pair zeros = each_half(b, GN_OP_CLZ, x, (pair){0});
   gn_instr *longer = mir_build_with(b, GN_OP_IADD, zeros.low, 32);
   gn_instr *count =
      gn_build(b, GN_OP_SELECT, mir_build_with(b, GN_OP_IEQ, x.high, 0), longer, zeros.high);

   return (pair){count, gn_build_const(b, count->type, 0)};
}

static pair extend(gn_builder *b, const gn_instr *instr, pair x)
{
   if (instr->type.bits < 64)
      return (pair){gn_build_conversion(b, GN_OP_ZEXT, instr->type.bits, x.low), NULL};
   if (x.high)
      return x;
   gn_instr *low = gn_build_conversion(b, instr->op, 32, x.low);
   return (pair){low, instr->op == GN_OP_SEXT ? mir_build_with(b, GN_OP_ISHR, low, 31)
                                              : gn_build_const(b, low->type, 0)};
}

static gn_instr *test_equality(gn_builder *b, const gn_instr *instr, pair x, pair y)
{
   gn_instr *halves[2];

   for (unsigned i = 0; i < 2; i++) {
      gn_instr *operands[] = {i ? x.high : x.low, i ? y.high : y.low};
      halves[i] = gn_build_instr(b, instr->op, instr->type, 0, operands, 2);
      halves[i]->variant = instr->variant;
   }
   bool all = instr->op == GN_OP_IEQ || instr->op == GN_OP_ALL_EQUAL;
   return mir_build(b, all ? GN_OP_AND : GN_OP_OR, halves[0], halves[1]);
}

static pair split_constant(gn_builder *b, const gn_instr *constant)
{
   gn_lanes low = {0}, high = {0};

   for (unsigned lane = 0; lane < constant->type.lanes; lane++) {
      low.lanes[lane] = (uint32_t)gn_const_lane(constant, lane);
      high.lanes[lane] = gn_const_lane(constant, lane) >> 32;
   }
   gn_instr *first = gn_build_lanes(b, halved(constant->type), &low);
   return (pair){first, gn_build_lanes(b, halved(constant->type), &high)};
}

static pair gather(gn_builder *b, const pair *lanes, unsigned count)
{
   gn_instr *low[GN_MAX_LANES] = {0}, *high[GN_MAX_LANES] = {0};

   for (unsigned lane = 0; lane < count; lane++) {
      low[lane] = lanes[lane].low;
      high[lane] = lanes[lane].high;
   }
   gn_instr *first = mir_build_vector(b, low, count);
   return (pair){first, mir_build_vector(b, high, count)};
}

/* One access reaches two lanes. */
static pair load(gn_builder *b, const gn_instr *instr, gn_instr *index)
{
   pair lanes[GN_MAX_LANES] = {0};
   gn_instr *start = mir_build_with(b, GN_OP_IMUL, index, 2), *words = NULL;

   for (unsigned lane = 0; lane < instr->type.lanes; lane++) {
      if (lane % 2 == 0)
         words =
            mir_build_load(b, (gn_type){32, lane + 1 < instr->type.lanes ? 4 : 2}, instr->immediate,
                           lane ? mir_build_with(b, GN_OP_IADD, start, GN_LANES) : start);
      lanes[lane].low = mir_build_lane(b, words, lane % 2 * 2);
      lanes[lane].high = mir_build_lane(b, words, lane % 2 * 2 + 1);
   }
   return gather(b, lanes, instr->type.lanes);
}

static void store(gn_builder *b, uint32_t buffer, gn_instr *index, pair x)
{
   gn_instr *start = mir_build_with(b, GN_OP_IMUL, index, 2), *words[GN_LANES];

   for (unsigned first = 0; first < x.low->type.lanes; first += 2) {
      unsigned count = first + 1 < x.low->type.lanes ? 4 : 2;
      for (unsigned i = 0; i < count; i++)
         words[i] = mir_build_lane(b, i % 2 ? x.high : x.low, first + i / 2);
      gn_instr *data = mir_build_vector(b, words, count);
      gn_build_store(b, buffer, first ? mir_build_with(b, GN_OP_IADD, start, GN_LANES) : start,
                     data);
   }
}

/* What is not wide is the low half of a pair, here and in the result. */
static pair compute(gn_builder *b, const gn_instr *instr, const pair *operands)
{
   pair x = operands[0], y = operands[1];
   gn_op op = instr->op;

   switch (op) {
   case GN_OP_CONST: return split_constant(b, instr);
   case GN_OP_UNDEF: x.low = gn_build_undef(b, halved(instr->type)); return (pair){x.low, x.low};
   case GN_OP_LOAD: return load(b, instr, x.low);
   case GN_OP_STORE: store(b, instr->immediate, x.low, y); return (pair){0};
   case GN_OP_VEC: return gather(b, operands, instr->operand_count);
   case GN_OP_SELECT: return choose(b, x.low, y, operands[2]);
   case GN_OP_IADD: return add(b, x, y);
   case GN_OP_ISUB: return subtract(b, x, y);
   case GN_OP_IMUL: return multiply(b, x, y);
   case GN_OP_INEG: return negate(b, x);
   case GN_OP_IABS: y = negate(b, x); return choose(b, is_negative(b, x.high), y, x);
   case GN_OP_IMIN: return choose(b, compare(b, GN_OP_ILT, x, y), x, y);
   case GN_OP_IMAX: return choose(b, compare(b, GN_OP_ILT, x, y), y, x);
   case GN_OP_UMIN: return choose(b, compare(b, GN_OP_ULT, x, y), x, y);
   case GN_OP_UMAX: return choose(b, compare(b, GN_OP_ULT, x, y), y, x);
   case GN_OP_SHL:
   case GN_OP_ISHR:
   case GN_OP_USHR: return shift(b, op, x, y.low);
   case GN_OP_CLZ: return count_zeros(b, x);
   case GN_OP_ZEXT:
   case GN_OP_SEXT: return extend(b, instr, x);
   case GN_OP_IEQ:
   case GN_OP_INE:
   case GN_OP_ALL_EQUAL:
   case GN_OP_ANY_DIFFER: return (pair){test_equality(b, instr, x, y), NULL};
   case GN_OP_ILT:
   case GN_OP_ILE:
   case GN_OP_ULT:
   case GN_OP_ULE: return (pair){compare(b, op, x, y), NULL};
   default: return each_half(b, op, x, y);
   }
}

static void expand(gn_function *function, const pair *halves, gn_instr *instr)
{
   pair own = is_wide(instr) ? halves[instr->index] : (pair){0}, operands[GN_MAX_LANES] = {0};

   if (instr->op == GN_OP_PHI) {
      gn_foreach_operand(use, instr) {
         gn_use_set(&own.low->operands[use->position], halves[use->value->index].low);
         gn_use_set(&own.high->operands[use->position], halves[use->value->index].high);
      }
      return;
   }
   gn_builder b = gn_before(function, own.low ? own.low : instr);
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      gn_instr *value = gn_operand(instr, i);
      pair whole = is_wide(value) ? halves[value->index] : (pair){value, NULL};
      operands[i].low = mir_build_read(&b, instr, i, whole.low);
      operands[i].high = whole.high ? mir_build_read(&b, instr, i, whole.high) : NULL;
   }
   pair result = compute(&b, instr, operands);
   if (own.low) {
      gn_use_set(&own.low->operands[0], result.low);
      gn_use_set(&own.high->operands[0], result.high);
   } else if (result.low) {
      gn_instr_replace(instr, result.low);
   }
}

static gn_instr *stand_in(gn_function *function, gn_instr *wide)
{
   bool phi = wide->op == GN_OP_PHI;
   gn_instr *fresh = gn_instr_create(function, phi ? GN_OP_PHI : GN_OP_MOV, halved(wide->type),
                                     phi ? wide->operand_count : 1);
   gn_instr_insert(fresh, wide->block, wide);
   return fresh;
}

void gn_mir_expand_wide(gn_function *function, gn_context *scratch)
{
   GN_VECTOR(gn_instr *) wide = {0};

   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (is_wide(instr) ||
             (instr->operand_count && is_wide(gn_operand(instr, instr->operand_count - 1))))
            gn_push(scratch, &wide, instr);
      }
   }
   if (wide.count == 0)
      return;

   pair *halves = gn_array_unset(scratch, pair, function->index_count);
   gn_foreach(instr, &wide) {
      if (is_wide(*instr)) {
         halves[(*instr)->index].low = stand_in(function, *instr);
         halves[(*instr)->index].high = stand_in(function, *instr);
      }
   }
   gn_foreach(instr, &wide)
      expand(function, halves, *instr);
   gn_foreach(instr, &wide) {
      if ((*instr)->block)
         gn_instr_remove(*instr);
   }
}
