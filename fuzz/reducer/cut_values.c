/* Cuts that make an instruction plainer: its type, flags, swizzles and constant. */
#include "fuzz/reducer/cut.h"

uint64_t gn_lowered(gn_cut *cut, uint64_t number)
{
   /* Halving helps counts and sizes, but would only garble floats and random bits. */
   const uint64_t choices[GN_WAYS_TO_LOWER] = {0, 1, number > UINT8_MAX ? number % 8 : 2,
                                               number >> 24 ? number : number / 2};
   return choices[cut->way] < number && gn_takes(cut) ? choices[cut->way] : number;
}

void gn_lower_constant(gn_cut *cut, gn_sketch_instr *instr)
{
   for (unsigned lane = 0; instr->op == GN_OP_CONST && lane < instr->any.lanes; lane++)
      instr->constant.lanes[lane] = gn_lowered(cut, instr->constant.lanes[lane]);
}

/* To one lane, or to one fewer. */
void gn_cut_lanes(gn_cut *cut, gn_sketch_instr *instr)
{
   if (instr->any.lanes > 1 + cut->way && instr->op != GN_OP_STORE && gn_takes(cut))
      instr->any.lanes = cut->way ? instr->any.lanes - 1 : 1;
}

void gn_cut_swizzles(gn_cut *cut, gn_sketch_instr *instr)
{
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      if (instr->operands[i].swizzle && gn_takes(cut))
         instr->operands[i].swizzle = 0;
   }
}

void gn_cut_marks_of_instr(gn_cut *cut, gn_sketch_instr *instr)
{
   if (instr->name && gn_takes(cut))
      instr->name = NULL;
   if (instr->exact && gn_takes(cut))
      instr->exact = false;
   if (instr->op == GN_OP_BRANCH && instr->variant && gn_takes(cut))
      instr->variant = GN_HINT_NONE;
}

void gn_cut_hints(gn_cut *cut)
{
   gn_foreach_sketch_block(block, cut->function) {
      if (block->hint && gn_takes(cut))
         block->hint = GN_HINT_NONE;
   }
}

static void widen(gn_type *type, unsigned widths)
{
   if (type->bits & widths)
      type->bits = GN_WORD.bits;
}

static void widen_variables(gn_sketch_variables *list, unsigned widths)
{
   gn_foreach(variable, list)
      widen(&variable->type, widths);
}

/* Values of one width are used together, so they all become words at once. */
void gn_use_words(gn_cut *cut)
{
   static const uint8_t others[] = {8, 16, 64};
   unsigned widths = 0;
   for (size_t i = 0; i < GN_COUNT_OF(others); i++)
      widths |= gn_takes(cut) ? others[i] : 0;

   widen_variables(&cut->sketch->globals, widths);
   gn_foreach(format, &cut->sketch->formats)
      widen_variables(&format->arguments, widths);
   gn_foreach_sketch_function(function, cut->sketch)
   {
      widen(&function->result, widths);
      for (gn_space space = GN_SPACE_REGISTER; space <= GN_SPACE_PARAMETER; space++) {
         if (space != GN_SPACE_GLOBAL)
            widen_variables(gn_sketch_variables_in(function, space), widths);
      }
      gn_foreach_sketch_block(block, function) {
         gn_foreach_sketch_instr(instr, block)
            widen(&instr->any, widths);
      }
   }
}
