/* The part of settling that needs no control flow: declarations, and each instruction by itself. */
#include "ir/formats/sketch.h"

/* ---- Declarations ---- */

/* Cuts each length to what the earlier ones leave of the limit. */
static void settle_extent(uint32_t *lengths, uint32_t axes, uint32_t limit)
{
   for (uint32_t axis = 0; axis < axes; limit /= lengths[axis++])
      lengths[axis] = GN_MIN(GN_MAX(lengths[axis], 1), limit);
}

static void settle_variables(gn_sketch_variables *list, gn_space space)
{
   bool is_full = space == GN_SPACE_LOCAL || space == GN_SPACE_GLOBAL;
   uint32_t max_rank = is_full ? GN_MAX_RANK : space == GN_SPACE_REGISTER;
   gn_foreach(variable, list) {
      variable->shared &= space == GN_SPACE_GLOBAL;
      variable->rank = GN_MIN(variable->rank, max_rank);
      settle_extent(variable->lengths, variable->rank, is_full ? GN_MAX_ELEMENTS : UINT16_MAX);
      if (!is_full && gn_sketch_element_count(variable) == 1)
         variable->rank = 0;
      if (!is_full && space != GN_SPACE_PARAMETER)
         variable->name = NULL;

      /* Filling up a short initializer would let a few bytes stand for a huge one. */
      uint32_t needed = gn_sketch_element_count(variable) * variable->type.lanes;
      variable->initial.count = is_full && variable->initial.count >= needed ? needed : 0;
      gn_foreach(lane, &variable->initial)
         *lane &= gn_lane_mask(variable->type.bits);
   }
}

void gn_sketch_settle_declarations(gn_sketch *sketch)
{
   gn_info *info = &sketch->info;
   info->buffer_count = GN_MIN(info->buffer_count, GN_MAX_BUFFERS);
   info->uniform_words = GN_MIN(info->uniform_words, GN_MAX_UNIFORM_WORDS);
   settle_extent(info->threads, GN_AXES, GN_MAX_THREADS);
   settle_extent(info->groups, GN_AXES, GN_MAX_GROUPS);
   settle_variables(&sketch->globals, GN_SPACE_GLOBAL);
   gn_foreach(format, &sketch->formats) {
      format->arguments.count = GN_MIN(format->arguments.count, GN_MAX_ARGUMENTS);
      settle_variables(&format->arguments, GN_SPACE_FORMAT);
   }

   gn_sketch_function *main =
      sketch->functions.count ? sketch->functions.items[0] : gn_sketch_add_function(sketch);
   main->name = "main";
   main->parameters.count = 0;
   main->result = GN_VOID;
   gn_foreach_sketch_function(function, sketch)
   {
      function->parameters.count = GN_MIN(function->parameters.count, GN_MAX_PARAMETERS);
      settle_variables(&function->parameters, GN_SPACE_PARAMETER);
      settle_variables(&function->locals, GN_SPACE_LOCAL);
      settle_variables(&function->registers, GN_SPACE_REGISTER);
   }
}

/* ---- Instructions ---- */

static void settle_variable_access(gn_sketch_instr *instr, const gn_sketch_variable *variable)
{
   instr->any = variable->type;
   if (instr->op == GN_OP_READ && variable->rank) {
      instr->op = GN_OP_READ_AT;
   } else if (instr->op == GN_OP_WRITE && variable->rank) {
      instr->op = GN_OP_WRITE_AT;
      instr->operands[1] = instr->operands[0];
   } else if (instr->op == GN_OP_ATOMIC_GLOBAL &&
              !(variable->shared && gn_same_type(variable->type, GN_WORD))) {
      instr->op = GN_OP_LOAD_GLOBAL;
   }
}

/* Returns false if there is nothing for it to name. */
static bool settle_reference(gn_sketch_function *function, gn_sketch_instr *instr)
{
   gn_space space = gn_ops[instr->op].space;
   uint32_t first = space == GN_SPACE_FUNCTION ? function->number + 1 : 0;
   uint32_t count = gn_sketch_space_size(function, space) - first;
   if (count == 0)
      return false;
   if (instr->immediate - first >= count)
      instr->immediate = first + (instr->immediate - first) % count;

   const gn_sketch_variables *variables = gn_sketch_variables_in(function, space);
   if (variables)
      settle_variable_access(instr, &variables->items[instr->immediate]);
   else if (space == GN_SPACE_FUNCTION)
      instr->any = function->sketch->functions.items[instr->immediate]->result;
   return true;
}

static uint32_t arity_of(const gn_sketch *sketch, const gn_sketch_instr *instr)
{
   switch (instr->op) {
   case GN_OP_PHI: return instr->operand_count;
   case GN_OP_VEC: return instr->any.lanes;
   case GN_OP_CALL: return sketch->functions.items[instr->immediate]->parameters.count;
   case GN_OP_PRINT: return sketch->formats.items[instr->immediate].arguments.count;
   default: return gn_ops[instr->op].arity;
   }
}

/* Every set of widths has 32 in it. */
static gn_type fit_type(gn_type type, gn_op op)
{
   if (!gn_ops[op].widths)
      return GN_WORD;
   uint8_t least_lanes = gn_op_is(op, GN_REDUCES) ? 2 : 1;
   return (gn_type){type.bits & gn_ops[op].widths ? type.bits : GN_WORD.bits,
                    GN_MAX(type.lanes, least_lanes)};
}

static uint8_t fit_variant(uint8_t variant, gn_op op)
{
   if (gn_op_is(op, GN_COMBINES))
      return gn_op_can_combine(variant) ? variant : GN_OP_IADD;
   return op == GN_OP_BRANCH ? variant % GN_HINT_COUNT : 0;
}

void gn_sketch_settle_instr(gn_sketch_function *function, gn_sketch_instr *instr)
{
   if (instr->op == GN_OP_RESULT && function->result.bits)
      instr->any = function->result;
   else if (instr->op == GN_OP_RESULT ||
            (gn_ops[instr->op].space && !settle_reference(function, instr)))
      instr->op = GN_OP_CONST;

   gn_op op = instr->op;
   if (!gn_ops[op].space)
      instr->immediate = 0;
   if (op != GN_OP_CALL)
      instr->any = fit_type(instr->any, op);
   instr->variant = fit_variant(instr->variant, op);
   instr->exact &= gn_op_is(op, GN_ALU);
   if (instr->name && !gn_sketch_result_type(instr).bits)
      instr->name = NULL;
   for (unsigned lane = 0; op == GN_OP_CONST && lane < instr->any.lanes; lane++)
      instr->constant.lanes[lane] &= gn_lane_mask(instr->any.bits);
   uint32_t arity = arity_of(function->sketch, instr);
   if (arity != instr->operand_count)
      gn_sketch_set_operand_count(instr, arity);
}
