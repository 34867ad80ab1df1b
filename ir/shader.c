/* Shaders and functions, and what they declare. */
#include <string.h>

#include "ir/ir.h"

static char *copy_text(void *owner, gn_kind kind, const char *text)
{
   return gn_copy_string(owner, kind, text, strlen(text));
}

gn_shader *gn_shader_create(void *owner, const char *name, uint32_t buffer_count)
{
   gn_shader *shader = gn_alloc(owner, GN_KIND_SHADER, sizeof(gn_shader));
   gn_info *info = shader->info = gn_alloc(shader, GN_KIND_INFO, sizeof(gn_info));
   info->name = copy_text(info, GN_KIND_NAME, name);
   info->buffer_count = buffer_count;
   for (unsigned axis = 0; axis < GN_AXES; axis++)
      info->threads[axis] = info->groups[axis] = 1;
   shader->main = gn_function_create(shader, "main");
   return shader;
}

void gn_shader_borrow_info(gn_shader *shader, gn_info *info)
{
   if (!shader->borrows_info)
      gn_free(shader->info);
   shader->info = info;
   shader->borrows_info = true;
}

gn_function *gn_function_create(gn_shader *shader, const char *name)
{
   gn_function *function = gn_alloc(shader, GN_KIND_FUNCTION, sizeof(gn_function));
   function->shader = shader;
   function->name = copy_text(function, GN_KIND_NAME, name);
   shader->functions = gn_list_grow(shader, GN_KIND_LIST, shader->functions, shader->function_count,
                                    sizeof(gn_function *));
   shader->functions[shader->function_count++] = function;
   return function;
}

void gn_print_format_create(gn_shader *shader, const char *text, const gn_type *arguments,
                            uint32_t count)
{
   gn_print_format *format = gn_alloc(shader, GN_KIND_FORMAT, sizeof(gn_print_format));
   format->text = copy_text(format, GN_KIND_STRING, text);
   format->argument_count = count;
   if (count > 0)
      format->arguments = gn_copy(format, GN_KIND_TYPES, arguments, count * sizeof(gn_type));
   shader->formats = gn_list_grow(shader, GN_KIND_LIST, shader->formats, shader->format_count,
                                  sizeof(gn_print_format *));
   shader->formats[shader->format_count++] = format;
}

void gn_shader_set_constant_data(gn_shader *shader, const uint32_t *words, uint32_t count)
{
   shader->constant_words = count;
   shader->constant_data =
      count ? gn_copy(shader, GN_KIND_CONSTANT_DATA, words, count * sizeof(uint32_t)) : NULL;
}

uint32_t gn_space_size(const gn_function *function, gn_space space)
{
   const gn_shader *shader = function->shader;
   switch (space) {
   case GN_SPACE_BUFFER: return shader->info->buffer_count;
   case GN_SPACE_REGISTER: return function->register_count;
   case GN_SPACE_LOCAL: return function->locals.count;
   case GN_SPACE_GLOBAL: return shader->globals.count;
   case GN_SPACE_PARAMETER: return function->parameters.count;
   case GN_SPACE_FUNCTION: return shader->function_count;
   case GN_SPACE_FORMAT: return shader->format_count;
   case GN_SPACE_AXIS: return GN_AXES;
   default: return 1;
   }
}

gn_variable *gn_variable_of(const gn_function *function, const gn_instr *instr)
{
   switch (gn_ops[instr->op].space) {
   case GN_SPACE_LOCAL: return function->locals.items[instr->immediate];
   case GN_SPACE_GLOBAL: return function->shader->globals.items[instr->immediate];
   case GN_SPACE_PARAMETER: return function->parameters.items[instr->immediate];
   default: return NULL;
   }
}

gn_block *gn_block_create(gn_function *function)
{
   return gn_alloc(function, GN_KIND_BLOCK, sizeof(gn_block));
}

void gn_function_set_flow(gn_function *function, gn_graph *graph, gn_outline *outline,
                          gn_block *const *blocks)
{
   function->flow_number++;
   function->graph = gn_give(function, graph);
   function->outline = gn_give(function, outline);
   function->valid_analyses = 0;
   function->blocks =
      gn_alloc_unset(function, GN_KIND_BLOCK_LIST, graph->block_count * sizeof(gn_block *));
   for (uint32_t i = 0; i < graph->block_count; i++) {
      function->blocks[i] = blocks ? blocks[i] : gn_block_create(function);
      function->blocks[i]->index = i;
   }
}

uint32_t gn_register_create(gn_function *function, gn_type type)
{
   function->registers = gn_list_grow(function, GN_KIND_REGISTERS, function->registers,
                                      function->register_count, sizeof(gn_register));
   function->registers[function->register_count] = (gn_register){type, 1};
   return function->register_count++;
}

unsigned gn_valid_analyses(const gn_function *function)
{
   if (function->valid_analyses && function->analysed_flow != function->flow_number)
      gn_fail_rule(function, "dominance/stale", "an analysis of an earlier graph is used");
   return function->valid_analyses;
}

/* Every other analysis begins by asking for this one. */
const gn_dominance *gn_dominance_of(gn_function *function)
{
   if (!(gn_valid_analyses(function) & GN_ANALYSIS_DOMINANCE)) {
      function->analysed_flow = function->flow_number;
      function->dominance = gn_dominance_create(function, function->graph);
      function->valid_analyses |= GN_ANALYSIS_DOMINANCE;
   }
   return function->dominance;
}
