#include "ir/clone.h"

#include <string.h>

static void clone_instrs(gn_function *function, const gn_function *source, gn_context *scratch)
{
   gn_instr **copies = gn_array_unset(scratch, gn_instr *, source->index_count);
   gn_foreach_block(block, source) {
      function->blocks[block->index]->hint = block->hint;
      gn_foreach_instr(instr, block) {
         copies[instr->index] = gn_instr_copy(function, instr);
         gn_instr_insert(copies[instr->index], function->blocks[block->index], NULL);
      }
   }
   gn_foreach_block(block, source) {
      gn_foreach_instr(instr, block) {
         gn_use *operands = copies[instr->index]->operands;
         gn_foreach_operand(use, instr)
            gn_use_set(&operands[use->position], copies[use->value->index]);
      }
   }
   gn_free(copies);
}

static void clone_variables(void *owner, gn_variables *list, const gn_variables *source)
{
   gn_foreach(variable, source)
      gn_variable_copy(owner, list, *variable);
}

static void clone_function(gn_function *function, const gn_function *source, gn_context *scratch)
{
   const gn_graph *graph = source->graph;
   const gn_outline *outline = source->outline;
   gn_function_set_flow(
      function, gn_graph_create(function, graph->block_count, graph->first_edge, graph->target),
      outline ? gn_outline_create(function, outline->marks, outline->count) : NULL, NULL);

   function->register_count = source->register_count;
   if (source->register_count)
      function->registers = gn_copy(function, GN_KIND_REGISTERS, source->registers,
                                    source->register_count * sizeof(gn_register));
   function->result = source->result;
   clone_variables(function, &function->parameters, &source->parameters);
   clone_variables(function, &function->locals, &source->locals);
   clone_instrs(function, source, scratch);
}

static void clone_info(gn_info *info, const gn_info *source)
{
   char *name = info->name;
   *info = *source;
   info->name = name;
   if (source->label)
      info->label = gn_copy_string(info, GN_KIND_NAME, source->label, strlen(source->label));
}

gn_shader *gn_clone_shader(void *owner, const gn_shader *shader, gn_context *scratch)
{
   gn_shader *copy = gn_shader_create(owner, shader->info->name, shader->info->buffer_count);
   clone_info(copy->info, shader->info);
   gn_shader_set_constant_data(copy, shader->constant_data, shader->constant_words);
   for (uint32_t i = 0; i < shader->format_count; i++) {
      const gn_print_format *format = shader->formats[i];
      gn_print_format_create(copy, format->text, format->arguments, format->argument_count);
   }
   clone_variables(copy, &copy->globals, &shader->globals);
   gn_foreach_function(function, shader) {
      bool is_main = function == shader->main;
      clone_function(is_main ? copy->main : gn_function_create(copy, function->name), function,
                     scratch);
   }
   return copy;
}
