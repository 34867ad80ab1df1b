/* Making sketches, and going between them and the IR. */
#include "ir/formats/sketch.h"

#include <string.h>

gn_sketch *gn_sketch_create(void *owner)
{
   gn_sketch *sketch = gn_new(owner, gn_sketch);
   sketch->name = "";
   return sketch;
}

gn_sketch_block *gn_sketch_add_block(gn_sketch *sketch)
{
   gn_sketch_block *block = gn_new(sketch, gn_sketch_block);
   block->index = sketch->blocks.count;
   gn_push(sketch, &sketch->blocks, block);
   return block;
}

void gn_sketch_place(gn_sketch *sketch, gn_sketch_block *block, uint32_t position,
                     gn_sketch_instr *instr)
{
   gn_push(sketch, &block->instrs, instr);
   for (uint32_t i = block->instrs.count - 1; i > position; i--)
      block->instrs.items[i] = block->instrs.items[i - 1];
   block->instrs.items[position] = instr;
}

gn_sketch_instr *gn_sketch_insert(gn_sketch *sketch, gn_sketch_block *block, uint32_t position,
                                  gn_op op, gn_type any)
{
   gn_sketch_instr *instr =
      gn_alloc(sketch, GN_KIND_DATA, sizeof(*instr) + GN_MAX_ARITY * sizeof(gn_sketch_operand));
   instr->operands = (gn_sketch_operand *)(instr + 1);
   instr->operand_count = gn_ops[op].arity;
   instr->op = op;
   instr->any = any;
   gn_sketch_place(sketch, block, position, instr);
   return instr;
}

void gn_sketch_reset_phi(gn_sketch *sketch, gn_sketch_instr *phi, uint32_t count)
{
   phi->operands = gn_array(sketch, gn_sketch_operand, GN_MAX(count, GN_MAX_ARITY));
   phi->operand_count = count;
}

static const char *copy_name(gn_sketch *sketch, const char *name)
{
   return name ? gn_copy_string(sketch, GN_KIND_STRING, name, strlen(name)) : NULL;
}

static gn_sketch_instr *sketch_instr(gn_sketch *sketch, const gn_instr *instr)
{
   gn_sketch_block *block = sketch->blocks.items[instr->block->index];
   gn_sketch_instr *copy =
      gn_sketch_insert(sketch, block, block->instrs.count, instr->op, instr->type);
   copy->name = copy_name(sketch, instr->name);
   copy->immediate = instr->op == GN_OP_CONST ? gn_const_value(instr) : instr->immediate;
   if (instr->op == GN_OP_PHI)
      gn_sketch_reset_phi(sketch, copy, instr->operand_count);
   return copy;
}

gn_sketch *gn_sketch_of_shader(void *owner, const gn_shader *shader)
{
   const gn_function *function = shader->main;
   gn_sketch *sketch = gn_sketch_create(owner);
   sketch->name = copy_name(sketch, shader->info->name);
   sketch->buffer_count = shader->info->buffer_count;
   for (uint32_t i = 0; i < function->register_count; i++)
      gn_push(sketch, &sketch->registers, function->registers[i].type);
   if (function->outline)
      sketch->outline =
         gn_outline_create(sketch, function->outline->marks, function->outline->count);

   gn_sketch_instr **copies = gn_array(sketch, gn_sketch_instr *, function->index_count);
   gn_foreach_block(block, function) {
      gn_sketch_add_block(sketch);
      gn_foreach_instr(instr, block)
         copies[instr->index] = sketch_instr(sketch, instr);
   }
   gn_foreach_block(block, function) {
      gn_sketch_block *copy = sketch->blocks.items[block->index];
      gn_foreach_successor(successor, function->graph, block->index)
         gn_push(sketch, &copy->successors, sketch->blocks.items[successor]);
      gn_foreach_instr(instr, block) {
         gn_foreach_operand(use, instr)
            copies[instr->index]->operands[use->position].value = copies[use->value->index];
      }
   }
   gn_free(copies);
   gn_sketch_settle(sketch);
   return sketch;
}

static gn_instr *build_instr(gn_function *function, const gn_sketch_instr *source)
{
   gn_type type = gn_sketch_result_type(source);
   gn_instr *instr;
   if (source->op == GN_OP_CONST) {
      instr = gn_const_create(function, type, source->immediate);
   } else {
      instr = gn_instr_create(function, source->op, type, source->operand_count);
      instr->immediate = (uint32_t)source->immediate;
   }
   if (source->name)
      gn_instr_set_name(instr, source->name);
   gn_instr_insert(instr, function->blocks[source->block], NULL);
   return instr;
}

gn_shader *gn_sketch_to_shader(void *owner, const gn_sketch *sketch)
{
   gn_shader *shader = gn_shader_create(owner, sketch->name, sketch->buffer_count);
   gn_function *function = shader->main;
   const gn_graph *graph = sketch->graph;
   const gn_outline *outline = sketch->outline;
   gn_function_set_flow(
      function, gn_graph_create(function, graph->block_count, graph->first_edge, graph->target),
      outline ? gn_outline_create(function, outline->marks, outline->count) : NULL, NULL);
   gn_foreach(type, &sketch->registers)
      gn_register_create(function, *type);

   gn_instr **built = gn_array_unset(shader, gn_instr *, sketch->instr_count);
   gn_foreach_sketch_block(block, sketch) {
      gn_foreach_sketch_instr(instr, block)
         built[instr->index] = build_instr(function, instr);
   }
   gn_foreach_sketch_block(block, sketch) {
      gn_foreach_sketch_instr(instr, block) {
         gn_foreach_operand(use, built[instr->index])
            gn_use_set(use, built[instr->operands[use->position].value->index]);
      }
   }
   gn_free(built);
   return shader;
}
