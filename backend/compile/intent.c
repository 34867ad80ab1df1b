/* Writes down what the final instructions are meant to read and write: see backend/intent.h. */
#include "backend/compile/bundle.h"

static uint32_t name_of(mir_operand operand, unsigned word)
{
   return operand.kind == MIR_SLOT || operand.number == GN_NONE
             ? GN_NONE
             : operand.number * GN_LANES + mir_selector(operand.parts, word);
}

/* Returns how many words of the operand are in places. */
static unsigned list_words(gn_intent *intent, gn_holding *list, mir_operand operand)
{
   if (operand.kind != MIR_SLOT && (operand.kind != MIR_LANES || operand.reg == GN_REG_CONDITION))
      return 0;
   for (unsigned word = 0; word < operand.count; word++) {
      uint32_t place = operand.kind == MIR_LANES
                          ? MIR_LANE_NUMBER(operand.reg, mir_selector(operand.lanes, word))
                          : GN_FIRST_SLOT_PLACE + operand.number - MIR_WORK_LANES +
                               mir_selector(operand.parts, word);
      list[word] = (gn_holding){place, name_of(operand, word)};
      intent->place_count = GN_MAX(intent->place_count, place + 1);
   }
   return operand.count;
}

static void add_step(gn_intent *intent, const mir_instr *instr, gn_intent_step step)
{
   step.write_count = list_words(intent, step.writes, instr->dest);
   step.moves = step.write_count && step.writes[0].name == GN_NONE;
   /* What a move reads is the second source, and must be listed first. */
   for (unsigned i = 1; i <= MIR_MAX_SOURCES; i++)
      step.read_count +=
         list_words(intent, step.reads + step.read_count, instr->sources[i % MIR_MAX_SOURCES]);
   gn_push(intent, &intent->steps, step);
}

static void add_bundle(gn_intent *intent, const mir_code *code, const mir_layout *layout,
                       uint32_t index)
{
   const mir_bundle *bundle = &layout->bundles.items[index];

   for (unsigned slot = 0; slot < GN_ARITHMETIC_UNITS; slot++) {
      unsigned stage = bundle->kind == MIR_ALU ? gn_units[slot].stage : slot + 1;
      for (unsigned i = 0; i < bundle->count; i++) {
         if ((bundle->kind == MIR_ALU ? bundle->units[i] : i) == slot)
            add_step(intent, &code->instrs.items[bundle->instrs[i]],
                     (gn_intent_step){.bundle = index, .slot = slot, .stage = stage});
      }
   }
}

static gn_renaming renaming_for(const mir_code *code, uint32_t index)
{
   const mir_copy *copy = &code->copies.items[index];
   uint32_t from = copy->source.kind == MIR_NOTHING ? GN_NONE
                   : mir_is_literal(copy->source)   ? (code->first_added_value + index) * GN_LANES
                                                    : name_of(copy->source, 0);
   return (gn_renaming){copy->value * GN_LANES + copy->part, from};
}

gn_intent *gn_mir_intent(void *owner, const mir_code *code, const mir_schedule *schedule,
                         const mir_layout *layout)
{
   gn_intent *intent = gn_new(owner, gn_intent);

   intent->place_count = GN_FIRST_SLOT_PLACE;
   intent->name_count = code->value_count * GN_LANES;
   intent->first_slot_byte = code->private_words << MIR_WORD_SHIFT;
   for (uint32_t copy = 0; copy < code->copies.count; copy++)
      gn_push(intent, &intent->renamings, renaming_for(code, copy));

   for (uint32_t index = 0; index < code->blocks.count; index++) {
      const mir_block *block = &code->blocks.items[index];
      gn_intent_block result = {.first_step = intent->steps.count, .edge_count = block->edge_count};
      for (uint32_t i = 0; i < schedule->first[index + 1] - schedule->first[index]; i++)
         add_bundle(intent, code, layout, layout->starts[index] + i);
      result.end_step = intent->steps.count;
      for (uint32_t i = 0; i < block->edge_count; i++) {
         const mir_edge *edge = &block->edges[i];
         result.edges[i] = (gn_intent_edge){edge->target, edge->first_copy, edge->end_copy};
      }
      gn_push(intent, &intent->blocks, result);
   }
   return intent;
}
