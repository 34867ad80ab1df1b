#include "ir/ir.h"

#include <string.h>

gn_shader *gn_shader_create(void *owner, const char *name, uint32_t buffer_count)
{
   gn_shader *shader = gn_alloc(owner, GN_KIND_SHADER, sizeof(gn_shader));
   shader->info = gn_alloc(shader, GN_KIND_INFO, sizeof(gn_info));
   shader->info->name = gn_copy_string(shader->info, GN_KIND_NAME, name, strlen(name));
   shader->info->buffer_count = buffer_count;
   shader->main = gn_alloc(shader, GN_KIND_FUNCTION, sizeof(gn_function));
   shader->main->shader = shader;
   return shader;
}

void gn_shader_borrow_info(gn_shader *shader, gn_info *info)
{
   if (!shader->borrows_info)
      gn_free(shader->info);
   shader->info = info;
   shader->borrows_info = true;
}

gn_block *gn_block_create(gn_function *function)
{
   return gn_alloc(function, GN_KIND_BLOCK, sizeof(gn_block));
}

void gn_function_set_flow(gn_function *function, gn_graph *graph, gn_outline *outline,
                          gn_block *const *blocks)
{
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
   size_t size = function->register_count * sizeof(gn_type);
   if (!function->registers)
      function->registers = gn_alloc(function, GN_KIND_REGISTERS, sizeof(gn_type));
   else if (size == gn_size_of(function->registers))
      function->registers = gn_resize(function->registers, 2 * size);
   function->registers[function->register_count] = type;
   return function->register_count++;
}

const gn_dominance *gn_dominance_of(gn_function *function)
{
   if (!(function->valid_analyses & GN_ANALYSIS_DOMINANCE)) {
      function->dominance = gn_dominance_create(function, function->graph);
      function->valid_analyses |= GN_ANALYSIS_DOMINANCE;
   }
   return function->dominance;
}

static gn_instr *allocate_instr(gn_function *function, gn_kind kind, size_t tail_size, gn_op op,
                                gn_type type)
{
   gn_instr *instr = gn_alloc_unset(function, kind, sizeof(gn_instr) + tail_size);
   *instr = (gn_instr){.index = function->index_count++, .op = op, .type = type};
   return instr;
}

gn_instr *gn_instr_create(gn_function *function, gn_op op, gn_type type, uint32_t operand_count)
{
   gn_instr *instr =
      allocate_instr(function, GN_KIND_INSTR, operand_count * sizeof(gn_use), op, type);
   instr->operand_count = operand_count;
   for (uint32_t i = 0; i < operand_count; i++)
      instr->operands[i] = (gn_use){.position = i};
   return instr;
}

gn_instr *gn_const_create(gn_function *function, gn_type type, uint64_t value)
{
   gn_instr *constant =
      allocate_instr(function, GN_KIND_CONSTANT, sizeof(uint64_t), GN_OP_CONST, type);
   *(uint64_t *)(constant + 1) = value;
   return constant;
}

void gn_instr_insert(gn_instr *instr, gn_block *block, gn_instr *before)
{
   gn_instr **from_behind = before ? &before->previous : &block->last;
   instr->block = block;
   instr->next = before;
   instr->previous = *from_behind;
   *(instr->previous ? &instr->previous->next : &block->first) = instr;
   *from_behind = instr;
}

void gn_instr_remove(gn_instr *instr)
{
   *(instr->previous ? &instr->previous->next : &instr->block->first) = instr->next;
   *(instr->next ? &instr->next->previous : &instr->block->last) = instr->previous;
   instr->previous = instr->next = NULL;
   instr->block = NULL;
   gn_foreach_operand(use, instr)
      gn_use_set(use, NULL);
}

void gn_instr_replace(gn_instr *instr, gn_instr *value)
{
   gn_instr_remove(instr);
   gn_foreach_use_safe(use, instr)
      gn_use_set(use, value);
}

void gn_instr_set_name(gn_instr *instr, const char *name)
{
   char *old = instr->name;
   instr->name = name ? gn_copy_string(instr, GN_KIND_NAME, name, strlen(name)) : NULL;
   gn_free(old);
}
