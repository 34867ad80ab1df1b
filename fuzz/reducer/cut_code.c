/* Cuts that take instructions away, and give their users something else to read. */
#include <xxhash.h>

#include "fuzz/reducer/cut.h"

static bool is_computed(const gn_sketch_instr *instr)
{
   return instr->op != GN_OP_CONST && gn_sketch_result_type(instr).bits;
}

void gn_cut_effect(gn_cut *cut, gn_sketch_instr *instr)
{
   if (gn_op_is(instr->op, GN_EFFECT) && !gn_op_is(instr->op, GN_ENDS_BLOCK))
      cut->fates[instr->index].leaves = gn_takes(cut);
}

/* Settling gives its users a neighbour of the same type. */
void gn_cut_value(gn_cut *cut, gn_sketch_instr *instr)
{
   if (gn_sketch_result_type(instr).bits)
      cut->fates[instr->index].leaves = gn_takes(cut);
}

void gn_forward_operand(gn_cut *cut, gn_sketch_instr *instr)
{
   if (is_computed(instr) && cut->way < instr->operand_count && gn_takes(cut))
      cut->fates[instr->index] = (gn_fate){true, instr->operands[cut->way]};
}

/* A read gives way to the last value that the code above it puts there. */
void gn_forward_variable(gn_cut *cut, gn_sketch_instr *instr)
{
   gn_space space = gn_ops[instr->op].space;
   if (space < GN_SPACE_BUFFER || space > GN_SPACE_GLOBAL)
      return;
   gn_sketch_instr **written = gn_remembered(cut, gn_pair_key(space, instr->immediate));
   if (gn_op_is(instr->op, GN_EFFECT))
      *written = instr->operands[instr->operand_count - 1].value;
   else if (*written && gn_takes(cut))
      cut->fates[instr->index] = (gn_fate){true, {.value = *written}};
}

/* A constant gives way to the first that is equal, or else to the first of its type. */
void gn_share_constant(gn_cut *cut, gn_sketch_instr *instr)
{
   if (instr->op != GN_OP_CONST)
      return;
   size_t compared = cut->way == 0 ? instr->any.lanes * sizeof(uint64_t) : 0;
   gn_sketch_instr **first =
      gn_remembered(cut, XXH64(instr->constant.lanes, compared, gn_type_number(instr->any)));
   if (!*first) {
      *first = instr;
   } else if (gn_takes(cut)) {
      gn_fate *fate = &cut->fates[(*first)->index];
      if (!fate->leaves && !gn_dominates(cut->function->dominance, (*first)->block, instr->block)) {
         fate->leaves = true;
         gn_push(cut->scratch, &cut->prologue, *first);
      }
      cut->fates[instr->index] = (gn_fate){true, {.value = *first}};
   }
}

/* ---- The values that the program really computes ---- */

typedef struct {
   gn_map *places; /* in `copies`, by the address of an instruction that is still of interest */
   gn_sketch_instrs copies;
   bool keeps_first;
} observer;

static void observe(observer *state, const gn_event *event, const gn_instr *instr)
{
   uint32_t *place = gn_map_slot(state->places, (uintptr_t)instr);
   if (*place != GN_NONE)
      state->copies.items[*place]->constant = event->values[instr->index].bits;
   if (state->keeps_first)
      *place = GN_NONE;
}

/* Phis and calls are seen only as operands. */
static void watch(const gn_event *event, void *data)
{
   observe(data, event, event->instr);
   gn_foreach_operand(use, event->instr)
      observe(data, event, use->value);
}

/* Leaves in each instruction's `constant` its last value on the first input, or else its first. */
void gn_observe_values(gn_cut *cut)
{
   const gn_shader *shader = cut->original->shader;
   if (cut->places->end == 0)
      return;
   observer state = {gn_map_create(cut->scratch), .keeps_first = cut->way};
   gn_foreach_sketch_function(function, cut->sketch)
   {
      gn_foreach_sketch_block(block, function) {
         const gn_instr *instr = shader->functions[function->number]->blocks[block->index]->first;
         for (uint32_t i = 0; i < block->instrs.count; i++, instr = instr->next) {
            *gn_map_slot(state.places, (uintptr_t)instr) = state.copies.count;
            gn_push(cut->scratch, &state.copies, block->instrs.items[i]);
         }
      }
   }
   gn_free(gn_interpret_watched(cut->scratch, shader, cut->original->inputs.items,
                                gn_fuel_for_shader(shader), watch, &state));
}

static void change_op(gn_sketch_instr *instr, gn_op op)
{
   instr->any = gn_sketch_result_type(instr);
   instr->op = op;
   gn_sketch_set_operand_count(instr, gn_ops[op].arity);
}

void gn_use_observed_constant(gn_cut *cut, gn_sketch_instr *instr)
{
   if (is_computed(instr) && gn_takes(cut))
      change_op(instr, GN_OP_CONST);
}

/* With room for any value, in every input. Returns its number. */
static uint32_t add_buffer(gn_cut *cut, gn_type type, const gn_lanes *value)
{
   uint32_t number = cut->sketch->info.buffer_count++;
   uint32_t count = (type.bits * type.lanes + GN_WORD.bits - 1) / GN_WORD.bits;
   gn_foreach(input, &cut->settings->inputs) {
      uint32_t *words = gn_array(cut->settings, uint32_t, count);
      for (uint32_t bit = 0; bit < type.bits * type.lanes; bit++)
         words[bit / GN_WORD.bits] |=
            (uint32_t)(value->lanes[bit / type.bits] >> bit % type.bits & 1) << bit % GN_WORD.bits;
      input->buffers[number] = (gn_buffer){words, count};
   }
   return number;
}

static bool fits_new_buffer(const gn_cut *cut, const gn_sketch_instr *instr)
{
   return cut->original->shader->info->buffer_count < GN_MAX_BUFFERS && is_computed(instr) &&
          gn_type_is_in(gn_sketch_result_type(instr), GN_WIDTHS_INT);
}

/* Unlike a constant, a load is not folded away before it meets the fault. */
void gn_load_observed_value(gn_cut *cut, gn_sketch_instr *instr)
{
   if (!fits_new_buffer(cut, instr) || !gn_takes(cut) ||
       cut->sketch->info.buffer_count == GN_MAX_BUFFERS)
      return;
   change_op(instr, GN_OP_LOAD);
   instr->immediate = add_buffer(cut, instr->any, &instr->constant);
   instr->operands[0].value = gn_zero_word(cut);
}

/* Makes one value the program's only output, so that the way from it to the old ones can go. */
void gn_store_one_value(gn_cut *cut)
{
   gn_foreach_sketch_function(function, cut->sketch)
   {
      gn_foreach_sketch_block(block, function) {
         gn_sketch_instrs old = block->instrs;
         block->instrs = (gn_sketch_instrs){0};
         gn_foreach(at, &old) {
            gn_sketch_instr *instr = *at;
            if (instr->op != GN_OP_STORE && instr->op != GN_OP_PRINT)
               gn_push(block, &block->instrs, instr);
            if (!fits_new_buffer(cut, instr) || !gn_takes(cut))
               continue;
            gn_type type = gn_sketch_result_type(instr);
            gn_sketch_insert(block, block->instrs.count, GN_OP_CONST, GN_WORD);
            gn_sketch_instr *store =
               gn_sketch_insert(block, block->instrs.count, GN_OP_STORE, type);
            store->immediate = add_buffer(cut, type, &(gn_lanes){0});
            store->operands[1].value = instr;
         }
      }
   }
}
