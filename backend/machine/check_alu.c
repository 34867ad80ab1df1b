/* The rules for an ALU bundle. Parts of a register are compared as sets of its 16 bytes. */
#include "backend/machine/check.h"
#include "backend/machine/footprint.h"

enum {
   LANE_W_BYTES = 0xF << 4 * GN_LANE_W
};

#define fail_alu(site, alu, rule, format, ...)                                                     \
   gn_fail_at(site, rule, "%s.%s " format, gn_units[(alu)->unit].name, gn_alu_ops[(alu)->op].name, \
              ##__VA_ARGS__)

static void check_mask(gn_site site, const gn_alu *alu, gn_alu_shape shape)
{
   unsigned step = lane_pieces(alu), whole = (unsigned)all_ones(step);
   unsigned leading = alu->mask & 0xFF / whole;
   if (alu->mask != leading * whole)
      fail_alu(site, alu, "alu/mask", "has mask %02x, which splits a lane", alu->mask);

   bool single = shape == GN_SHAPE_TABLE || shape == GN_SHAPE_REDUCTION || shape == GN_SHAPE_FUSED;
   if (single && __builtin_popcount(leading) != 1)
      fail_alu(site, alu, "alu/one-lane", "must write exactly one lane");
}

static void check_form(gn_site site, const gn_alu *alu)
{
   const gn_alu_op_info *info = &gn_alu_ops[alu->op];
   if (!(info->units >> alu->unit & 1))
      fail_alu(site, alu, "alu/unit", "is not an operation of that unit");
   check_mask(site, alu, info->shape);
   if (!info->float_output && alu->shrink == GN_SHRINK_NONE && alu->outmod != GN_OUTMOD_KEEP_LOW)
      fail_alu(site, alu, "alu/outmod", "has an output modifier, but does not narrow its integer");

   if (info->shape == GN_SHAPE_MOVE && alu->sources[0].reg != GN_REG_UNUSED)
      fail_alu(site, alu, "alu/unused-source", "must name r%d first", GN_REG_UNUSED);
   if (is_unary(alu)) {
      if (!alu->has_inline || alu->inline_value != 0)
         fail_alu(site, alu, "alu/unused-source", "must have an inline 0 as its second source");
   } else if (alu->has_inline && alu->mode == GN_MODE_64) {
      fail_alu(site, alu, "alu/inline", "has an inline constant in 64-bit mode");
   }
}

static void check_swizzle_64(gn_site site, const gn_alu *alu, unsigned index)
{
   gn_alu_source source = alu->sources[index];
   unsigned used = used_pieces(alu, index);
   for (unsigned lane = 0; lane < 2; lane++) {
      unsigned low = selector(source.swizzle, 2 * lane);
      bool paired = low % 2 == 0 && selector(source.swizzle, 2 * lane + 1) == low + 1;
      if (used >> 4 * lane & 1 && !paired)
         fail_alu(site, alu, "alu/swizzle", "splits a 64-bit lane");
   }
   if (is_widened(source) && selector(source.swizzle, 0) != selector(source.swizzle, 2))
      fail_alu(site, alu, "alu/swizzle", "widens two different lanes to 64 bits");
}

static void check_source_form(gn_site site, const gn_alu *alu, unsigned index)
{
   gn_alu_source source = alu->sources[index];
   if (!gn_alu_ops[alu->op].float_input && !is_widened(source) && source.modifier != 0)
      fail_alu(site, alu, "alu/modifier", "has a modifier on an integer that it does not widen");
   if (alu->mode >= GN_MODE_32 && source.expand != GN_EXPAND_NONE &&
       source.expand != GN_EXPAND_WIDEN_LOW && source.expand != GN_EXPAND_WIDEN_HIGH)
      fail_alu(site, alu, "alu/expand", "rearranges halves in %u-bit mode", lane_bits(alu));
   if (alu->mode == GN_MODE_64)
      check_swizzle_64(site, alu, index);
}

/* `first_stage` is the set of registers that stage 1 has written, as `alu` sees it. */
static void check_source_register(gn_site site, const gn_alu *alu, unsigned reg,
                                  uint32_t first_stage)
{
   const gn_program *program = site.code->program;
   if (is_pipeline(reg)) {
      if (!(first_stage >> reg & 1))
         fail_alu(site, alu, "register/pipeline", "reads r%u, which no earlier stage writes", reg);
   } else if (reg == GN_REG_CONSTANTS) {
      if (!site.bundle->has_constants)
         fail_alu(site, alu, "register/constants", "reads constants, but the bundle has none");
   } else if (reg >= program->work_registers && reg != GN_REG_PC_SP &&
              GN_REG_UNIFORM_0 - reg >= program->uniform_registers) {
      fail_alu(site, alu, "register/read", "may not read r%u", reg);
   }
}

static void check_destination(gn_site site, const gn_alu *alu)
{
   unsigned reg = alu->dest;
   if (is_pipeline(reg)) {
      if (stage_of(alu) != 1)
         fail_alu(site, alu, "register/pipeline", "writes r%u after stage 1", reg);
   } else if (reg >= site.code->program->work_registers && reg != GN_REG_A0 && reg != GN_REG_A1 &&
              reg != GN_REG_CONDITION) {
      fail_alu(site, alu, "register/write", "may not write r%u", reg);
   }
}

static void check_parallel(gn_site site, const gn_alu *earlier, const gn_alu *alu)
{
   const char *other = gn_units[earlier->unit].name;
   unsigned reg = earlier->dest;
   if (alu->dest == reg && written_bytes(earlier) & written_bytes(alu))
      fail_alu(site, alu, "stage/write-write", "and %s write one lane of r%u", other, reg);

   /* From here up, a number means one thing as a source and another as a destination. */
   if (reg >= GN_REG_A0)
      return;
   for (unsigned i = 0; i < 2; i++) {
      if (alu->sources[i].reg == reg && reads_register(alu, i) &&
          read_bytes(alu, i) & written_bytes(earlier))
         fail_alu(site, alu, "stage/write-read", "reads a lane of r%u that %s writes", reg, other);
   }
}

static void require_condition(gn_site site, gn_unit unit, unsigned bytes, const char *consumer)
{
   for (unsigned i = 0; i < site.bundle->alu_count; i++) {
      const gn_alu *alu = &site.bundle->alus[i];
      if (alu->unit == unit && alu->dest == GN_REG_CONDITION && !(bytes & ~written_bytes(alu)))
         return;
   }
   gn_fail_at(site, "condition/producer", "%s does not write the condition of the %s",
              gn_units[unit].name, consumer);
}

static void check_condition(gn_site site)
{
   const gn_alu *select = NULL;
   bool branches = is_conditional(&site.bundle->branch);
   for (unsigned i = 0; i < site.bundle->alu_count; i++) {
      const gn_alu *alu = &site.bundle->alus[i];
      if (!is_select(alu))
         continue;
      if (select || branches)
         fail_alu(site, alu, "condition/consumers", "is not alone in using the condition");
      select = alu;
   }

   if (branches)
      require_condition(site, GN_UNIT_SMUL, LANE_W_BYTES, "branch");
   else if (select && gn_alu_ops[select->op].shape == GN_SHAPE_SELECT)
      require_condition(site, GN_UNIT_SADD, LANE_W_BYTES, "select");
   else if (select)
      require_condition(site, GN_UNIT_VMUL, bytes_of_pieces(select->mask), "select");
}

void gn_check_alu_bundle(gn_site site)
{
   const gn_alu *alus = site.bundle->alus;
   uint32_t first_stage = 0;
   for (unsigned index = 0; index < site.bundle->alu_count; index++) {
      const gn_alu *alu = &alus[index];
      unsigned stage = stage_of(alu);
      check_form(site, alu);
      check_destination(site, alu);
      for (unsigned i = 0; i < 2; i++) {
         if (!reads_register(alu, i))
            continue;
         check_source_form(site, alu, i);
         check_source_register(site, alu, alu->sources[i].reg, stage == 1 ? 0 : first_stage);
      }
      for (unsigned i = 0; i < index; i++) {
         if (stage_of(&alus[i]) == stage)
            check_parallel(site, &alus[i], alu);
      }
      if (stage == 1)
         first_stage |= 1U << alu->dest;
   }
   check_condition(site);
}
