#include <string.h>

#include "ir/ir.h"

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
      instr->operands[i] = (gn_use){.position = i, .swizzle = {0, 1, 2, 3}};
   return instr;
}

gn_instr *gn_const_create_lanes(gn_function *function, gn_type type, const gn_lanes *value)
{
   gn_instr *constant =
      allocate_instr(function, GN_KIND_CONSTANT, type.lanes * sizeof(uint64_t), GN_OP_CONST, type);
   for (unsigned lane = 0; lane < type.lanes; lane++)
      ((uint64_t *)(constant + 1))[lane] = value->lanes[lane];
   return constant;
}

gn_instr *gn_const_create(gn_function *function, gn_type type, uint64_t value)
{
   return gn_const_create_lanes(function, type, &(gn_lanes){{value, value, value, value}});
}

gn_lanes gn_const_lanes(const gn_instr *constant)
{
   gn_lanes value = {{0}};
   for (unsigned lane = 0; lane < constant->type.lanes; lane++)
      value.lanes[lane] = gn_const_lane(constant, lane);
   return value;
}

gn_instr *gn_instr_copy(gn_function *function, const gn_instr *instr)
{
   if (instr->op == GN_OP_CONST) {
      gn_lanes value = gn_const_lanes(instr);
      gn_instr *constant = gn_const_create_lanes(function, instr->type, &value);
      gn_instr_set_name(constant, instr->name);
      return constant;
   }
   gn_instr *copy = gn_instr_create(function, instr->op, instr->type, instr->operand_count);
   copy->immediate = instr->immediate;
   copy->variant = instr->variant;
   copy->exact = instr->exact;
   gn_foreach_operand(use, instr)
      memcpy(copy->operands[use->position].swizzle, use->swizzle, sizeof(use->swizzle));
   gn_instr_set_name(copy, instr->name);
   return copy;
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
