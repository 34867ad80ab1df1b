/* Turns locals into SSA values, if all their indices are constants in range.
 *
 * Each element that the code names becomes a register for the moment, so the cost follows the code
 * and not the size of the arrays. The variables themselves are left to remove-variables.
 */

#include "ir/builder.h"
#include "ir/memory/map.h"
#include "passes/pass.h"
#include "passes/to_ssa.h"

static bool is_access(const gn_instr *instr)
{
   return gn_ops[instr->op].space == GN_SPACE_LOCAL;
}

/* By local. */
static bool *find_locals_that_stay(const gn_function *function, gn_context *scratch)
{
   bool *stays = gn_array(scratch, bool, function->locals.count);
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (!is_access(instr))
            continue;
         const gn_instr *index = gn_operand(instr, 0);
         stays[instr->immediate] |=
            index->op != GN_OP_CONST ||
            gn_const_value(index) >= gn_element_count(gn_variable_of(function, instr));
      }
   }
   return stays;
}

static uint32_t register_for(gn_function *function, const gn_instr *access, gn_map *registers)
{
   uint32_t element = gn_const_value(gn_operand(access, 0));
   uint32_t *reg = gn_map_slot(registers, gn_pair_key(access->immediate, element));
   if (*reg != GN_NONE)
      return *reg;

   const gn_variable *variable = gn_variable_of(function, access);
   *reg = gn_register_create(function, variable->type);
   gn_builder at_entry = gn_at_start(function, function->blocks[0]);
   gn_instr *initial = variable->initializer ? gn_build_lanes(&at_entry, variable->type,
                                                              gn_initial_value(variable, element))
                                             : gn_build_const(&at_entry, variable->type, 0);
   gn_instr_set_name(initial, variable->name);
   gn_build_write(&at_entry, *reg, initial);
   return *reg;
}

static void lower_access(gn_function *function, gn_instr *access, gn_map *registers)
{
   const char *name = gn_variable_of(function, access)->name;
   uint32_t reg = register_for(function, access, registers);
   gn_builder builder = gn_before(function, access);
   if (access->op == GN_OP_LOAD_LOCAL) {
      gn_instr *read = gn_build_read(&builder, reg);
      gn_instr_set_name(read, name);
      gn_instr_replace(access, read);
      return;
   }
   gn_instr *value = gn_operand(access, 1);
   if (!value->name)
      gn_instr_set_name(value, name);
   gn_build_write(&builder, reg, value);
   gn_instr_remove(access);
}

static bool promote_locals(gn_function *function, gn_context *scratch)
{
   if (!function->locals.count)
      return false;

   const bool *stays = find_locals_that_stay(function, scratch);
   gn_map *registers = gn_map_create(scratch); /* by local and element */
   uint32_t first = function->register_count;
   gn_foreach_block(block, function) {
      gn_foreach_instr_safe(instr, block) {
         if (is_access(instr) && !stays[instr->immediate])
            lower_access(function, instr, registers);
      }
   }
   return gn_promote_registers(function, first, scratch);
}

const gn_pass gn_pass_vars_to_ssa = {
   .name = "vars-to-ssa",
   .summary = "Turn locals that only constants index into SSA values",
   .run = promote_locals,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
