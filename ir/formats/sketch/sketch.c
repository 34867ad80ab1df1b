#include "ir/formats/sketch.h"

#include <string.h>

gn_sketch *gn_sketch_create(void *owner)
{
   gn_sketch *sketch = gn_new(owner, gn_sketch);
   sketch->info = (gn_info){.name = "", .threads = {1, 1, 1}, .groups = {1, 1, 1}};
   return sketch;
}

gn_sketch_function *gn_sketch_add_function(gn_sketch *sketch)
{
   gn_sketch_function *function = gn_new(sketch, gn_sketch_function);
   function->sketch = sketch;
   function->name = "";
   function->number = sketch->functions.count;
   gn_push(sketch, &sketch->functions, function);
   return function;
}

gn_sketch_block *gn_sketch_add_block(gn_sketch_function *function)
{
   gn_sketch_block *block = gn_new(function, gn_sketch_block);
   block->index = function->blocks.count;
   gn_push(function, &function->blocks, block);
   return block;
}

void gn_sketch_place(gn_sketch_block *block, uint32_t position, gn_sketch_instr *instr)
{
   gn_push(block, &block->instrs, instr);
   for (uint32_t i = block->instrs.count - 1; i > position; i--)
      block->instrs.items[i] = block->instrs.items[i - 1];
   block->instrs.items[position] = instr;
}

gn_sketch_instr *gn_sketch_insert(gn_sketch_block *block, uint32_t position, gn_op op, gn_type any)
{
   gn_sketch_instr *instr =
      gn_alloc(block, GN_KIND_DATA, sizeof(*instr) + GN_MAX_LANES * sizeof(gn_sketch_operand));
   instr->operands = (gn_sketch_operand *)(instr + 1);
   instr->operand_count = gn_ops[op].arity;
   instr->op = op;
   instr->any = any;
   gn_sketch_place(block, position, instr);
   return instr;
}

void gn_sketch_set_operand_count(gn_sketch_instr *instr, uint32_t count)
{
   if (count > GN_MAX(instr->operand_count, GN_MAX_LANES)) {
      gn_sketch_operand *operands = gn_array(instr, gn_sketch_operand, count);
      instr->operands = memcpy(operands, instr->operands, instr->operand_count * sizeof(*operands));
   }
   instr->operand_count = count;
}

gn_sketch_variables *gn_sketch_variables_in(gn_sketch_function *function, gn_space space)
{
   switch (space) {
   case GN_SPACE_REGISTER: return &function->registers;
   case GN_SPACE_LOCAL: return &function->locals;
   case GN_SPACE_GLOBAL: return &function->sketch->globals;
   case GN_SPACE_PARAMETER: return &function->parameters;
   default: return NULL;
   }
}

uint32_t gn_sketch_space_size(gn_sketch_function *function, gn_space space)
{
   switch (space) {
   case GN_SPACE_NONE: return 1;
   case GN_SPACE_BUFFER: return function->sketch->info.buffer_count;
   case GN_SPACE_FUNCTION: return function->sketch->functions.count;
   case GN_SPACE_FORMAT: return function->sketch->formats.count;
   case GN_SPACE_AXIS: return GN_AXES;
   default: return gn_sketch_variables_in(function, space)->count;
   }
}

uint32_t gn_sketch_element_count(const gn_sketch_variable *variable)
{
   uint32_t count = 1;
   for (uint32_t axis = 0; axis < variable->rank; axis++)
      count *= variable->lengths[axis];
   return count;
}
