/* Removes functions that are never called, and locals, globals and registers whose values are never
 * used, with the instructions that write them. The rest are renumbered in their order. */

#include "passes/pass.h"
#include "passes/renumber.h"

/* A call counts even if its result is not used; a load or an atomic does not. */
static void mark_needed(const gn_function *function, gn_space space, bool *needed)
{
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (gn_ops[instr->op].space == space && (instr->uses || instr->op == GN_OP_CALL))
            needed[instr->immediate] = true;
      }
   }
}

static bool *needed_in(const gn_function *function, gn_space space, gn_context *scratch)
{
   bool *needed = gn_array(scratch, bool, gn_space_size(function, space));
   mark_needed(function, space, needed);
   return needed;
}

/* Returns the new numbers, or NULL if all stay. */
static const uint32_t *keep_variables(gn_variables *list, const bool *needed, gn_context *scratch)
{
   uint32_t count = list->count;
   uint32_t *numbers = gn_compact(scratch, list->items, sizeof(*list->items), &list->count, needed);
   if (!list->count)
      list->items = NULL;
   return list->count < count ? numbers : NULL;
}

static bool remove_functions(gn_shader *shader, gn_context *scratch)
{
   uint32_t count = shader->function_count;
   bool *needed = gn_array(scratch, bool, count);
   needed[0] = true;
   for (uint32_t i = 0; i + 1 < count; i++) {
      if (needed[i])
         mark_needed(shader->functions[i], GN_SPACE_FUNCTION, needed);
   }
   const uint32_t *numbers = gn_compact(scratch, shader->functions, sizeof(*shader->functions),
                                        &shader->function_count, needed);
   if (shader->function_count == count)
      return false;
   gn_foreach_function(function, shader)
      gn_renumber(function, GN_SPACE_FUNCTION, numbers);
   return true;
}

static bool remove_globals(gn_shader *shader, gn_context *scratch)
{
   bool *needed = gn_array(scratch, bool, shader->globals.count);
   gn_foreach_function(function, shader)
      mark_needed(function, GN_SPACE_GLOBAL, needed);
   const uint32_t *numbers = keep_variables(&shader->globals, needed, scratch);
   if (!numbers)
      return false;
   gn_foreach_function(function, shader)
      gn_renumber(function, GN_SPACE_GLOBAL, numbers);
   return true;
}

static bool remove_locals(gn_function *function, gn_context *scratch)
{
   const uint32_t *numbers =
      keep_variables(&function->locals, needed_in(function, GN_SPACE_LOCAL, scratch), scratch);
   if (numbers)
      gn_renumber(function, GN_SPACE_LOCAL, numbers);
   return numbers != NULL;
}

static bool remove_variables(gn_shader *shader, gn_context *scratch)
{
   bool progress = remove_functions(shader, scratch);
   if (shader->globals.count)
      progress |= remove_globals(shader, scratch);
   gn_foreach_function(function, shader) {
      if (function->locals.count)
         progress |= remove_locals(function, scratch);
      if (function->register_count)
         progress |=
            gn_keep_registers(function, needed_in(function, GN_SPACE_REGISTER, scratch), scratch);
   }
   return progress;
}

const gn_pass gn_pass_remove_variables = {
   .name = "remove-variables",
   .summary = "Remove variables and registers that are never read, and functions never called",
   .run_on_shader = remove_variables,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
