/* Frees all that a shader owns and no longer needs.
 *
 * The shader and each function first hand all that they own to the scratch context, and then take
 * back what the program reaches. Instructions and blocks are too many for that: whether one is
 * needed shows in the node itself, so they are judged in one walk in the order of allocation, which
 * runs through memory nearly in sequence.
 */

#include "passes/pass.h"

static void free_children_except(void *owner, const void *first, const void *second)
{
   for (void *child = gn_first_child(owner), *next; child; child = next) {
      next = gn_next_sibling(child);
      if (child != first && child != second)
         gn_free(child);
   }
}

/* For a node that owns nothing. It may be NULL. */
static void keep_leaf(void *owner, void *node)
{
   if (node)
      free_children_except(gn_give(owner, node), NULL, NULL);
}

/* Returns the list, without its spare room. */
static void *keep_list(void *owner, void *items, size_t size)
{
   if (size == 0)
      return NULL;
   keep_leaf(owner, items);
   return gn_size_of(items) > size ? gn_resize(items, size) : items;
}

static void keep_variables(void *owner, gn_variables *list)
{
   list->items = keep_list(owner, list->items, list->count * sizeof(gn_variable *));
   gn_foreach(variable, list)
      free_children_except(gn_give(owner, *variable), (*variable)->name, (*variable)->initializer);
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

static void sweep_function(gn_function *function, gn_context *garbage)
{
   function->dominance = NULL;
   function->loops = NULL;
   function->liveness = NULL;
   function->valid_analyses = 0;
   function->index_count = 0;

   for (void *child = gn_first_child(function), *next; child; child = next) {
      next = gn_next_sibling(child);
      gn_kind kind = gn_kind_of(child);
      if (kind == GN_KIND_INSTR || kind == GN_KIND_CONSTANT)
         sweep_instr(function, child);
      else if (kind == GN_KIND_BLOCK && is_in_function(function, child))
         free_children_except(child, NULL, NULL);
      else
         gn_give(garbage, child); /* not freed yet: an instruction may still ask about its block */
   }

   keep_leaf(function, function->name);
   keep_leaf(function, function->graph);
   keep_leaf(function, function->blocks);
   keep_leaf(function, function->outline);
   function->registers =
      keep_list(function, function->registers, function->register_count * sizeof(gn_register));
   keep_variables(function, &function->parameters);
   keep_variables(function, &function->locals);
}

static bool sweep(gn_shader *shader, gn_context *scratch)
{
   gn_adopt(scratch, shader);
   if (!shader->borrows_info)
      free_children_except(gn_give(shader, shader->info), shader->info->name, shader->info->label);
   keep_leaf(shader, shader->constant_data);
   keep_variables(shader, &shader->globals);

   shader->formats =
      keep_list(shader, shader->formats, shader->format_count * sizeof(gn_print_format *));
   for (uint32_t i = 0; i < shader->format_count; i++) {
      gn_print_format *format = gn_give(shader, shader->formats[i]);
      free_children_except(format, format->text, format->arguments);
   }

   shader->functions =
      keep_list(shader, shader->functions, shader->function_count * sizeof(gn_function *));
   gn_foreach_function(function, shader)
      sweep_function(gn_give(shader, function), scratch);
   return false;
}

const gn_pass gn_pass_sweep = {
   .name = "sweep",
   .summary = "Free all that the program no longer needs",
   .run_on_shader = sweep,
};
