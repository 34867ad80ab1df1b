#include <string.h>
#include <xxhash.h>

#include "ir/evaluate.h"
#include "ir/interpreter/machine.h"

/* ---- Buffers, uniforms and constant data ---- */

static uint64_t read_lane(const gn_buffer *memory, uint64_t element, unsigned bits)
{
   const uint32_t *at = &memory->words[element * bits / 32];
   return bits == 64 ? at[0] | (uint64_t)at[1] << 32
                     : at[0] >> element * bits % 32 & gn_lane_mask(bits);
}

static bool is_unknown(const machine *m, uint32_t buffer, uint64_t element, unsigned bits)
{
   return m->unknown && read_lane(&(gn_buffer){m->unknown[buffer], 0}, element, bits) != 0;
}

static void write_lane(machine *m, uint32_t buffer, uint64_t element, unsigned bits, uint64_t lane,
                       bool unknown)
{
   for (unsigned done = 0; done < bits; done += 32) {
      uint64_t start = element * bits + done;
      uint32_t index = (uint32_t)(start / 32), mask = (uint32_t)gn_lane_mask(bits) << start % 32;
      uint32_t placed = unknown ? 0 : (uint32_t)(lane >> done) << start % 32;
      gn_push(m->execution, &m->execution->stores,
              (gn_store){buffer, index, placed, unknown ? 0 : mask});
      if (buffer == GN_MAILBOX)
         continue;
      uint32_t *at = &m->execution->memory.buffers[buffer].words[index];
      *at = (*at & ~mask) | placed;
      if (m->unknown)
         m->unknown[buffer][index] = (m->unknown[buffer][index] & ~mask) | (unknown ? mask : 0);
   }
}

static uint64_t combine(const gn_instr *atomic, uint64_t old, uint64_t given)
{
   return atomic->variant == GN_OP_MOV ? given
                                       : gn_evaluate(atomic->variant, 32, 32, old, given, 0);
}

bool gn_interpret_memory(machine *m, const frame *f, const gn_instr *instr, value *result)
{
   gn_memory *all = &m->execution->memory;
   gn_buffer data = {m->shader->constant_data, m->shader->constant_words};
   const gn_buffer *memory = instr->op == GN_OP_LOAD_DATA      ? &data
                             : instr->op == GN_OP_LOAD_UNIFORM ? &all->uniforms
                                                               : &all->buffers[instr->immediate];
   const gn_instr *carried = instr->operand_count > 1 ? gn_operand(instr, 1) : instr;
   const value *given = instr->operand_count > 1 ? operand(f, instr, 1) : NULL;
   gn_type type = carried->type;
   uint64_t index = operand(f, instr, 0)->bits.lanes[0];
   if (operand(f, instr, 0)->undefined || (given && given->undefined && !m->unknown))
      return stop(m, GN_USED_UNDEFINED);
   if ((index + type.lanes) * type.bits > (uint64_t)memory->count * 32)
      return stop(m, GN_OUT_OF_BOUNDS);

   result->undefined = 0;
   for (unsigned lane = 0; lane < type.lanes; lane++) {
      uint64_t old = result->bits.lanes[lane] = read_lane(memory, index + lane, type.bits);
      bool unknown = !gn_op_is(instr->op, GN_STEADY) &&
                     is_unknown(m, instr->immediate, index + lane, type.bits);
      result->undefined |= (unsigned)unknown << lane;
      if (instr->op == GN_OP_STORE)
         write_lane(m, instr->immediate, index + lane, type.bits, given->bits.lanes[lane],
                    given->undefined >> lane & 1);
      else if (given)
         write_lane(m, instr->immediate, index, type.bits,
                    combine(instr, old, given->bits.lanes[0]), unknown || given->undefined);
   }
   return true;
}

bool gn_interpret_print(machine *m, const frame *f, const gn_instr *instr)
{
   const char *text = m->shader->formats[instr->immediate]->text;
   uint32_t place = 0;
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      if (operand(f, instr, i)->undefined && !m->unknown)
         return stop(m, GN_USED_UNDEFINED);
   }
   write_lane(m, GN_MAILBOX, place++, 32, XXH32(text, strlen(text), 0), false);
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      gn_type type = gn_operand(instr, i)->type;
      const value *argument = operand(f, instr, i);
      for (unsigned lane = 0; lane < type.lanes; lane++) {
         for (unsigned done = 0; done < type.bits; done += 32)
            write_lane(m, GN_MAILBOX, place++, 32, argument->bits.lanes[lane] >> done,
                       argument->undefined >> lane & 1);
      }
   }
   return true;
}

/* ---- Variables and registers ---- */

void gn_interpret_reset(machine *m, array *storage, uint32_t count, const gn_variable *variable)
{
   if (!storage->elements)
      *storage = (array){gn_array_unset(m->scratch, value, count), count};
   memset(storage->elements, 0, count * sizeof(value));
   for (uint32_t i = 0; variable && variable->initializer && i < count; i++)
      storage->elements[i].bits = *gn_initial_value(variable, i);
}

bool gn_interpret_array(machine *m, const frame *f, const gn_instr *instr, value *result)
{
   gn_space space = gn_ops[instr->op].space;
   const array *storage = &(space == GN_SPACE_REGISTER ? f->registers
                            : space == GN_SPACE_LOCAL  ? f->locals
                                                       : m->thread->globals)[instr->immediate];
   const value *index = operand(f, instr, 0);
   if (index->undefined)
      return stop(m, GN_USED_UNDEFINED);
   if (index->bits.lanes[0] >= storage->count)
      return stop(m, GN_OUT_OF_BOUNDS);

   value *element = &storage->elements[index->bits.lanes[0]];
   assign(result, element);
   if (instr->operand_count > 1)
      assign(element, operand(f, instr, 1));
   if (instr->op == GN_OP_ATOMIC_GLOBAL) {
      element->bits.lanes[0] = combine(instr, result->bits.lanes[0], element->bits.lanes[0]);
      element->undefined |= instr->variant == GN_OP_MOV ? 0 : result->undefined;
   }
   return true;
}
