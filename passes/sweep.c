/* Frees all that a shader owns and no longer needs.
 *
 * Whether a node is needed shows in the node itself, so the sweep is one walk over the ownership
 * tree. That follows the order of allocation, not of the program, and so runs through memory
 * nearly in sequence. It visits no node twice, and no instruction that stays is moved.
 */

#include "passes/pass.h"

#define foreach_child_safe(child, owner)                    \
   for (void *child = gn_first_child(owner), *child##_next; \
        child && (child##_next = gn_next_sibling(child), 1); child = child##_next)

static void free_children_except(void *owner, const void *first, const void *second)
{
   foreach_child_safe(child, owner)
   {
      if (child != first && child != second)
         gn_free(child);
   }
}

static bool is_in_function(const gn_function *function, const gn_block *block)
{
   return block && block->index < function->graph->block_count &&
          function->blocks[block->index] == block;
}

static void sweep_instr(gn_function *function, gn_instr *instr)
{
   if (is_in_function(function, instr->block)) {
      instr->index = function->index_count++;
      free_children_except(instr, instr->name, NULL);
   } else {
      gn_free(instr);
   }
}

static bool is_current_table(const gn_function *function, const void *node)
{
   return node == function->graph || node == function->blocks || node == function->outline ||
          node == function->registers;
}

static void sweep_function(gn_function *function, gn_context *scratch)
{
   function->dominance = NULL;
   function->valid_analyses = 0;
   function->index_count = 0;

   foreach_child_safe(child, function)
   {
      gn_kind kind = gn_kind_of(child);
      if (kind == GN_KIND_INSTR || kind == GN_KIND_CONSTANT)
         sweep_instr(function, child);
      else if (kind == GN_KIND_BLOCK ? is_in_function(function, child)
                                     : is_current_table(function, child))
         free_children_except(child, NULL, NULL);
      else
         gn_give(scratch, child); /* not freed yet: an instruction may still ask about its block */
   }

   size_t size = function->register_count * sizeof(gn_type);
   if (function->registers && gn_size_of(function->registers) > size)
      function->registers = gn_resize(function->registers, size);
}

static bool sweep(gn_shader *shader, gn_context *scratch)
{
   free_children_except(shader, shader->info, shader->main);
   if (!shader->borrows_info)
      free_children_except(shader->info, shader->info->name, NULL);
   sweep_function(shader->main, scratch);
   return false;
}

const gn_pass gn_pass_sweep = {
   .name = "sweep",
   .summary = "Free all that the program no longer needs",
   .run_on_shader = sweep,
};
