#include "ir/clone.h"

static gn_instr *clone_without_operands(gn_function *function, const gn_instr *instr)
{
   gn_instr *copy = instr->op == GN_OP_CONST
                       ? gn_const_create(function, instr->type, gn_const_value(instr))
                       : gn_instr_create(function, instr->op, instr->type, instr->operand_count);
   copy->immediate = instr->immediate;
   if (instr->name)
      gn_instr_set_name(copy, instr->name);
   return copy;
}

static void clone_instrs(gn_function *function, const gn_function *source, gn_context *scratch)
{
   gn_instr **copies = gn_array_unset(scratch, gn_instr *, source->index_count);
   gn_foreach_block(block, source) {
      gn_foreach_instr(instr, block) {
         copies[instr->index] = clone_without_operands(function, instr);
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
                                    source->register_count * sizeof(gn_type));
   clone_instrs(function, source, scratch);
}

gn_shader *gn_clone_shader(void *owner, const gn_shader *shader, gn_context *scratch)
{
   gn_shader *copy = gn_shader_create(owner, shader->info->name, shader->info->buffer_count);
   clone_function(copy->main, shader->main, scratch);
   return copy;
}
