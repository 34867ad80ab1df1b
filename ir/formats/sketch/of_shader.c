#include <string.h>

#include "ir/formats/sketch.h"

static char *copy_name(void *owner, const char *name)
{
   return name ? gn_copy_string(owner, GN_KIND_STRING, name, strlen(name)) : NULL;
}

static void sketch_variables(void *owner, gn_sketch_variables *list, const gn_variables *source)
{
   for (uint32_t i = 0; i < source->count; i++) {
      const gn_variable *variable = source->items[i];
      gn_sketch_variable copy = {.name = copy_name(owner, variable->name),
                                 .rank = variable->rank,
                                 .type = variable->type,
                                 .shared = variable->shared};
      memcpy(copy.lengths, variable->lengths, sizeof(copy.lengths));
      for (uint32_t at = 0; variable->initializer && at < gn_element_count(variable); at++) {
         for (unsigned lane = 0; lane < copy.type.lanes; lane++)
            gn_push(owner, &copy.initial, gn_initial_value(variable, at)->lanes[lane]);
      }
      gn_push(owner, list, copy);
   }
}

static gn_type generic_type(const gn_instr *instr)
{
   if (gn_ops[instr->op].result == GN_SLOT_ANY || instr->operand_count == 0)
      return instr->type;
   uint32_t last = instr->operand_count - 1;
   return (gn_type){gn_operand(instr, last)->type.bits, (uint8_t)gn_lanes_read(instr, last)};
}

static gn_sketch_instr *sketch_instr(gn_sketch_block *block, const gn_instr *instr)
{
   gn_sketch_instr *copy =
      gn_sketch_insert(block, block->instrs.count, instr->op, generic_type(instr));
   copy->name = copy_name(copy, instr->name);
   copy->immediate = instr->immediate;
   copy->variant = instr->variant;
   copy->exact = instr->exact;
   if (instr->op == GN_OP_CONST)
      copy->constant = gn_const_lanes(instr);
   gn_sketch_set_operand_count(copy, instr->operand_count);
   gn_foreach_operand(use, instr) {
      for (unsigned lane = 0; lane < gn_lanes_read(instr, use->position); lane++)
         copy->operands[use->position].swizzle |= gn_sketch_route(lane, use->swizzle[lane]);
   }
   return copy;
}

static void sketch_code(gn_sketch_function *copy, const gn_function *function)
{
   gn_sketch_instr **copies = gn_array(copy, gn_sketch_instr *, function->index_count);
   gn_foreach_block(block, function) {
      gn_sketch_add_block(copy)->hint = block->hint;
      gn_foreach_instr(instr, block)
         copies[instr->index] = sketch_instr(gn_last(&copy->blocks), instr);
   }
   gn_foreach_block(block, function) {
      gn_sketch_block *source = copy->blocks.items[block->index];
      gn_foreach_successor(successor, function->graph, block->index)
         gn_push(source, &source->successors, copy->blocks.items[successor]);
      gn_foreach_instr(instr, block) {
         gn_foreach_operand(use, instr)
            copies[instr->index]->operands[use->position].value = copies[use->value->index];
      }
   }
   gn_free(copies);
}

static void sketch_function(gn_sketch *sketch, const gn_function *function)
{
   gn_sketch_function *copy = gn_sketch_add_function(sketch);
   copy->name = copy_name(copy, function->name);
   copy->result = function->result;
   sketch_variables(copy, &copy->parameters, &function->parameters);
   sketch_variables(copy, &copy->locals, &function->locals);
   for (uint32_t i = 0; i < function->register_count; i++) {
      gn_register reg = function->registers[i];
      gn_push(copy, &copy->registers,
              (gn_sketch_variable){.lengths = {reg.length}, .rank = 1, .type = reg.type});
   }
   if (function->outline)
      copy->outline = gn_outline_create(copy, function->outline->marks, function->outline->count);
   sketch_code(copy, function);
}

gn_sketch *gn_sketch_of_shader(void *owner, const gn_shader *shader)
{
   gn_sketch *sketch = gn_sketch_create(owner);
   sketch->info = *shader->info;
   sketch->info.name = copy_name(sketch, shader->info->name);
   sketch->info.label = copy_name(sketch, shader->info->label);
   for (uint32_t i = 0; i < shader->constant_words; i++)
      gn_push(sketch, &sketch->data, shader->constant_data[i]);
   for (uint32_t i = 0; i < shader->format_count; i++) {
      const gn_print_format *format = shader->formats[i];
      gn_sketch_format copy = {.text = copy_name(sketch, format->text)};
      for (uint32_t at = 0; at < format->argument_count; at++)
         gn_push(sketch, &copy.arguments, (gn_sketch_variable){.type = format->arguments[at]});
      gn_push(sketch, &sketch->formats, copy);
   }
   sketch_variables(sketch, &sketch->globals, &shader->globals);
   gn_foreach_function(function, shader)
      sketch_function(sketch, function);
   gn_sketch_settle(sketch);
   return sketch;
}
