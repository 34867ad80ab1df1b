/* Checks an instruction against its row in the table of operations. */
#include "ir/validator/validator.h"

#define REQUIRE_OF(v, instr, condition, rule, format, ...)                           \
   REQUIRE(v, condition, instr, rule, "%s in b%u " format, gn_ops[(instr)->op].name, \
           (instr)->block->index, ##__VA_ARGS__)

static const gn_function *callee_of(const validator *v, const gn_instr *call)
{
   return v->shader->functions[call->immediate];
}

static uint32_t arity_of(const validator *v, const gn_instr *instr)
{
   switch (instr->op) {
   case GN_OP_PHI: return gn_predecessor_count(v->function->graph, instr->block->index);
   case GN_OP_VEC: return instr->type.lanes;
   case GN_OP_CALL: return callee_of(v, instr)->parameters.count;
   case GN_OP_PRINT: return v->shader->formats[instr->immediate]->argument_count;
   default: return gn_ops[instr->op].arity;
   }
}

static bool has_fit_variant(const gn_instr *instr)
{
   return gn_op_is(instr->op, GN_REDUCES)    ? instr->variant >= 2 && instr->variant <= GN_MAX_LANES
          : gn_op_is(instr->op, GN_COMBINES) ? gn_op_can_combine(instr->variant)
          : instr->op == GN_OP_BRANCH        ? instr->variant < GN_HINT_COUNT
                                             : instr->variant == 0;
}

static void check_reference(const validator *v, const gn_instr *instr)
{
   const gn_function *function = v->function;
   REQUIRE_OF(v, instr, instr->immediate < gn_space_size(function, gn_ops[instr->op].space),
              "immediate", "names number %u, which is not declared", instr->immediate);
   if (instr->op == GN_OP_CALL)
      REQUIRE_OF(v, instr, instr->immediate > v->function_number, "call",
                 "must name a later function");
   if (instr->op == GN_OP_READ || instr->op == GN_OP_WRITE)
      REQUIRE_OF(v, instr, function->registers[instr->immediate].length == 1, "immediate",
                 "names an array, which needs an index");
   if (instr->op == GN_OP_ATOMIC_GLOBAL) {
      const gn_variable *variable = gn_variable_of(function, instr);
      REQUIRE_OF(v, instr, variable->shared && gn_same_type(variable->type, GN_WORD), "immediate",
                 "needs a shared variable of type i32");
   }
}

void gn_check_shape(const validator *v, const gn_instr *instr)
{
   if (instr->immediate != 0 || gn_ops[instr->op].space != GN_SPACE_NONE)
      check_reference(v, instr);
   REQUIRE_OF(v, instr, instr->operand_count == arity_of(v, instr), "arity",
              "has %u operands, and needs %u", instr->operand_count, arity_of(v, instr));
   REQUIRE_OF(v, instr, has_fit_variant(instr) && (!instr->exact || gn_op_is(instr->op, GN_ALU)),
              "variant", "has a variant or a flag that it cannot have");
   REQUIRE_OF(v, instr, gn_has_result(instr) || !instr->name, "name", "has a name but no result");
}

static gn_type generic_type(const validator *v, const gn_instr *instr)
{
   const gn_op_info *info = &gn_ops[instr->op];
   switch (info->space) {
   case GN_SPACE_REGISTER: return v->function->registers[instr->immediate].type;
   case GN_SPACE_LOCAL:
   case GN_SPACE_GLOBAL:
   case GN_SPACE_PARAMETER: return gn_variable_of(v->function, instr)->type;
   case GN_SPACE_FUNCTION: return callee_of(v, instr)->result;
   default: break;
   }
   if (instr->op == GN_OP_RESULT)
      return v->function->result;
   if (info->result == GN_SLOT_ANY || instr->operand_count == 0)
      return instr->type;
   uint32_t last = instr->operand_count - 1;
   return (gn_type){gn_operand(instr, last)->type.bits, (uint8_t)gn_lanes_read(instr, last)};
}

static void check_alu_operand(const validator *v, const gn_instr *instr, const gn_use *use,
                              gn_type generic)
{
   gn_slot slot = gn_ops[instr->op].operands[instr->op == GN_OP_VEC ? 0 : use->position];
   gn_type found = use->value->type, wanted = gn_slot_type(slot, generic);
   gn_widths widths = gn_source_widths(slot) ? gn_source_widths(slot) : wanted.bits;
   REQUIRE_OF(v, instr, found.bits & widths, "type", "cannot take %u bits as operand %u",
              found.bits, use->position);
   for (unsigned lane = 0; lane < wanted.lanes; lane++)
      REQUIRE_OF(v, instr, use->swizzle[lane] < found.lanes, "swizzle",
                 "reads a lane that operand %u lacks", use->position);
}

static void check_whole_operand(const validator *v, const gn_instr *instr, uint32_t position,
                                gn_type generic)
{
   gn_type wanted =
      instr->op == GN_OP_PHI     ? generic
      : instr->op == GN_OP_CALL  ? callee_of(v, instr)->parameters.items[position]->type
      : instr->op == GN_OP_PRINT ? v->shader->formats[instr->immediate]->arguments[position]
                                 : gn_slot_type(gn_ops[instr->op].operands[position], generic);
   REQUIRE_OF(v, instr, gn_same_type(gn_operand(instr, position)->type, wanted), "type",
              "needs %s as operand %u", gn_type_name(wanted), position);
   REQUIRE_OF(v, instr, gn_reads_whole(instr, position), "swizzle", "cannot have a swizzle");
}

void gn_check_types(const validator *v, const gn_instr *instr)
{
   const gn_op_info *info = &gn_ops[instr->op];
   gn_type generic = generic_type(v, instr);
   REQUIRE_OF(v, instr,
              !info->widths || instr->op == GN_OP_CALL || gn_type_is_in(generic, info->widths),
              "type", "is not defined for %u lanes of %u bits", generic.lanes, generic.bits);
   REQUIRE_OF(v, instr, gn_same_type(instr->type, gn_slot_type(info->result, generic)), "type",
              "cannot have a result of that type");
   for (unsigned lane = 0; instr->op == GN_OP_CONST && lane < generic.lanes; lane++)
      REQUIRE_OF(v, instr, gn_const_lane(instr, lane) <= gn_lane_mask(generic.bits), "constant",
                 "does not fit its type");
   gn_foreach_operand(use, instr) {
      if (info->properties & GN_ALU)
         check_alu_operand(v, instr, use, generic);
      else
         check_whole_operand(v, instr, use->position, generic);
   }
}
