/* What can share an ALU bundle, and on which units.
 *
 * Stage 2 sees what stage 1 wrote, and units of one stage must not see each other. So of two
 * instructions in one bundle, if the later reads or writes what the earlier writes, they go to
 * stages 1 and 2. If it only overwrites what the earlier reads, any later unit will do.
 */
#include <string.h>

#include "backend/compile/bundle.h"

enum {
   SADD = 1 << GN_UNIT_SADD,
   SMUL = 1 << GN_UNIT_SMUL,
   SCALAR_UNITS = SADD | SMUL,
   SCALAR_UNIT_COUNT = 2,
   STAGE_1 = GN_UNITS_VMUL | SADD,
   STAGE_2 = GN_UNITS_ALL & ~STAGE_1,
};

static bool overlaps(const mir_instr *writer, const mir_instr *other, mir_operand operand)
{
   return operand.kind == MIR_LANE && operand.number < writer->dest.number + writer->lanes &&
          writer->dest.number < operand.number + other->lanes;
}

static bool reads_result(const mir_instr *reader, const mir_instr *writer)
{
   return overlaps(writer, reader, reader->sources[0]) ||
          overlaps(writer, reader, reader->sources[1]);
}

static bool add_constants(mir_bundle *bundle, const mir_instr *instr)
{
   for (unsigned i = 0; i < 2; i++) {
      if (instr->sources[i].kind != MIR_CONSTANT || mir_is_inline(instr, i))
         continue;
      unsigned lane = mir_find_constant(bundle, instr->sources[i].number);
      if (lane == GN_LANES)
         return false;
      if (lane == bundle->constant_count)
         bundle->constants[bundle->constant_count++] = instr->sources[i].number;
   }
   return true;
}

static uint8_t units_for(const mir_bundle *bundle, const mir_instr *instr)
{
   if (mir_writes_condition(instr))
      return bundle->branch ? SMUL : SADD;
   return gn_alu_ops[instr->opcode].units & (instr->lanes > 1 ? ~SCALAR_UNITS : GN_UNITS_ALL);
}

bool gn_mir_bundle_add(mir_bundle *bundle, const mir_code *code, uint32_t index)
{
   const mir_instr *instr = &code->instrs.items[index];
   unsigned place = bundle->count;

   if (place == GN_ARITHMETIC_UNITS || (bundle->has_condition && mir_writes_condition(instr)))
      return false;
   bundle->has_condition |= mir_writes_condition(instr);
   bundle->instrs[place] = index;
   bundle->allowed[place] = units_for(bundle, instr);
   bundle->follows[place] = 0;
   bundle->count++;

   for (unsigned i = 0; i < place; i++) {
      const mir_instr *earlier = &code->instrs.items[bundle->instrs[i]];
      if (reads_result(instr, earlier) || overlaps(earlier, instr, instr->dest)) {
         bundle->allowed[i] &= STAGE_1;
         bundle->allowed[place] &= STAGE_2;
         if (!bundle->allowed[i])
            return false;
      } else if (reads_result(earlier, instr)) {
         bundle->follows[place] |= 1 << i;
      }
   }
   return bundle->allowed[place] && add_constants(bundle, instr);
}

/* The units left for an instruction, given those of the ones before it. */
static unsigned open_units(const mir_bundle *bundle, const uint8_t *units, unsigned place)
{
   unsigned open = bundle->allowed[place];

   for (unsigned i = 0; i < place; i++)
      open &= bundle->follows[place] >> i & 1 ? ~0u << (units[i] + 1) : ~(1u << units[i]);
   return open;
}

/* A search with backtracking, which stops once no more could be on the scalar units. */
bool gn_mir_bundle_assign(mir_bundle *bundle)
{
   uint8_t units[GN_ARITHMETIC_UNITS] = {0}, untried[GN_ARITHMETIC_UNITS] = {bundle->allowed[0]};
   int place = 0, most_scalars = -1;

   while (place >= 0 && most_scalars < GN_MIN(bundle->count, SCALAR_UNIT_COUNT)) {
      unsigned open = untried[place];
      if (!open) {
         place--;
         continue;
      }
      units[place] = __builtin_ctz(open & SCALAR_UNITS ? open & SCALAR_UNITS : open);
      untried[place] &= ~(1u << units[place]);
      if (place + 1 < bundle->count) {
         place++;
         untried[place] = open_units(bundle, units, place);
         continue;
      }
      int scalars = 0, bytes = 0;
      for (int i = 0; i <= place; i++) {
         scalars += gn_units[units[i]].scalar;
         bytes += GN_REGISTER_WORD_BYTES + gn_units[units[i]].body_bytes;
      }
      if (scalars > most_scalars) {
         most_scalars = scalars;
         bundle->bytes = bytes;
         memcpy(bundle->units, units, sizeof(units));
      }
   }
   return most_scalars >= 0;
}

static mir_operand *reader_in_stage_2(const mir_bundle *bundle, mir_code *code, unsigned writer)
{
   const mir_instr *written = &code->instrs.items[bundle->instrs[writer]];

   for (unsigned i = writer + 1; i < bundle->count; i++) {
      mir_instr *instr = &code->instrs.items[bundle->instrs[i]];
      for (unsigned source = 0; source < 2; source++) {
         if (overlaps(written, instr, instr->sources[source]))
            return &instr->sources[source];
      }
   }
   return NULL;
}

void gn_mir_bundle_forward(const mir_bundle *bundle, mir_code *code)
{
   for (unsigned i = 0; i + 1 < bundle->count; i++) {
      mir_instr *instr = &code->instrs.items[bundle->instrs[i]];
      mir_operand *reader = instr->read_once ? reader_in_stage_2(bundle, code, i) : NULL;
      if (reader) {
         uint32_t reg = bundle->units[i] == GN_UNIT_VMUL ? GN_REG_PIPELINE_0 : GN_REG_PIPELINE_1;
         instr->dest = *reader = mir_lane(MIR_LANE_NUMBER(reg, 0));
      }
   }
}
