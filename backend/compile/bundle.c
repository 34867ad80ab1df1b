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

static bool reads_result(const mir_instr *reader, const mir_instr *writer)
{
   return mir_overlap(&writer->dest, &reader->sources[0]) ||
          mir_overlap(&writer->dest, &reader->sources[1]);
}

/* Where a constant is among the bundle's, or their count if it is not. */
static unsigned find_constant(const mir_bundle *bundle, uint32_t bits)
{
   unsigned lane = 0;
   while (lane < bundle->constant_count && bundle->constants[lane] != bits)
      lane++;
   return lane;
}

static bool add_constants(mir_bundle *bundle, const mir_code *code, const mir_operand *source)
{
   for (unsigned word = 0; mir_is_literal(*source) && word < source->count; word++) {
      uint32_t bits = mir_literal_word(code, *source, word);
      unsigned lane = find_constant(bundle, bits);
      if (lane == GN_LANES)
         return false;
      if (lane == bundle->constant_count)
         bundle->constants[bundle->constant_count++] = bits;
   }
   return true;
}

static uint8_t units_for(const mir_bundle *bundle, const mir_instr *instr)
{
   if (mir_writes_condition(instr))
      return bundle->branch ? SMUL : instr->dest.count > 1 ? GN_UNITS_VMUL : SADD;
   bool needs_vector = instr->dest.count > 1 || instr->form >= MIR_SIGNED_HIGH;
   return gn_alu_ops[instr->opcode].units & (needs_vector ? ~SCALAR_UNITS : GN_UNITS_ALL);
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
      if (reads_result(instr, earlier) || mir_overlap(&earlier->dest, &instr->dest)) {
         bundle->allowed[i] &= STAGE_1;
         bundle->allowed[place] &= STAGE_2;
         if (!bundle->allowed[i])
            return false;
      } else if (reads_result(earlier, instr)) {
         bundle->follows[place] |= 1 << i;
      }
   }
   return bundle->allowed[place] && add_constants(bundle, code, &instr->sources[0]) &&
          add_constants(bundle, code, &instr->sources[1]);
}

/* The units left for an instruction, given those of the ones before it. */
static unsigned open_units(const mir_bundle *bundle, const uint8_t *units, unsigned place)
{
   unsigned open = bundle->allowed[place];

   for (unsigned i = 0; i < place; i++)
      open &= bundle->follows[place] >> i & 1 ? ~0u << (units[i] + 1) : ~(1u << units[i]);
   return open;
}

static unsigned cheapest_unit(unsigned units)
{
   return __builtin_ctz(units & SCALAR_UNITS ? units & SCALAR_UNITS : units);
}

static unsigned bytes_on(unsigned unit)
{
   return GN_REGISTER_WORD_BYTES + gn_units[unit].body_bytes;
}

/* A search with backtracking, which stops once no more could be on the scalar units. */
static bool search_units(mir_bundle *bundle)
{
   uint8_t units[GN_ARITHMETIC_UNITS] = {0}, untried[GN_ARITHMETIC_UNITS] = {bundle->allowed[0]};
   int place = 0, most_scalars = -1;

   while (place >= 0 && most_scalars < GN_MIN(bundle->count, SCALAR_UNIT_COUNT)) {
      unsigned open = untried[place];
      if (!open) {
         place--;
         continue;
      }
      units[place] = cheapest_unit(open);
      untried[place] &= ~(1u << units[place]);
      if (place + 1 < bundle->count) {
         place++;
         untried[place] = open_units(bundle, units, place);
         continue;
      }
      int scalars = 0, bytes = 0;
      for (int i = 0; i <= place; i++) {
         scalars += gn_units[units[i]].scalar;
         bytes += bytes_on(units[i]);
      }
      if (scalars > most_scalars) {
         most_scalars = scalars;
         bundle->bytes = bytes;
         memcpy(bundle->units, units, sizeof(units));
      }
   }
   return most_scalars >= 0;
}

bool gn_mir_bundle_assign(mir_bundle *bundle)
{
   if (bundle->count == 1) {
      bundle->units[0] = cheapest_unit(bundle->allowed[0]);
      bundle->bytes = bytes_on(bundle->units[0]);
      return true;
   }
   return search_units(bundle);
}

static void forward(const mir_bundle *bundle, mir_code *code, unsigned writer)
{
   mir_operand *dest = &code->instrs.items[bundle->instrs[writer]].dest;

   for (unsigned i = writer + 1; i < bundle->count; i++) {
      mir_operand *sources = code->instrs.items[bundle->instrs[i]].sources;
      for (mir_operand *source = sources; source < sources + 2; source++) {
         if (mir_overlap(dest, source) && source->number == dest->number)
            dest->reg = source->reg =
               bundle->units[writer] == GN_UNIT_VMUL ? GN_REG_PIPELINE_0 : GN_REG_PIPELINE_1;
      }
   }
}

static void place_constants(const mir_bundle *bundle, const mir_code *code, mir_operand *source)
{
   source->reg = GN_REG_CONSTANTS;
   for (unsigned word = 0; word < GN_LANES; word++) {
      uint32_t bits = mir_literal_word(code, *source, GN_MIN(word, source->count - 1u));
      source->lanes |= find_constant(bundle, bits) << word * MIR_SELECTOR_BITS;
   }
}

void gn_mir_bundle_finish(const mir_bundle *bundle, mir_code *code)
{
   for (unsigned i = 0; i < bundle->count && bundle->kind == MIR_ALU; i++) {
      mir_instr *instr = &code->instrs.items[bundle->instrs[i]];
      for (unsigned source = 0; source < 2; source++) {
         if (mir_is_literal(instr->sources[source]))
            place_constants(bundle, code, &instr->sources[source]);
      }
      /* Each lane of the select has the same lane of the condition. */
      if (instr->opcode == GN_ALU_ICSEL_V)
         instr[-1].dest.lanes = instr->dest.lanes;
      if (instr->read_once)
         forward(bundle, code, i);
   }
}
