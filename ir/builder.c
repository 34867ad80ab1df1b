#include "ir/builder.h"

#include <string.h>

gn_builder gn_at_start(gn_function *function, gn_block *block)
{
   gn_instr *before = block->first;
   while (before && before->op == GN_OP_PHI)
      before = before->next;
   return (gn_builder){function, block, before};
}

gn_builder gn_at_end(gn_function *function, gn_block *block)
{
   return (gn_builder){function, block, gn_block_exit(block)};
}

gn_builder gn_before(gn_function *function, gn_instr *instr)
{
   return (gn_builder){function, instr->block, instr};
}

static gn_instr *insert(gn_builder *builder, gn_instr *instr)
{
   gn_instr_insert(instr, builder->block, builder->before);
   return instr;
}

gn_instr *gn_build_const(gn_builder *builder, gn_type type, uint64_t value)
{
   return insert(builder, gn_const_create(builder->function, type, value));
}

gn_instr *gn_build_lanes(gn_builder *builder, gn_type type, const gn_lanes *value)
{
   return insert(builder, gn_const_create_lanes(builder->function, type, value));
}

gn_instr *gn_build_undef(gn_builder *builder, gn_type type)
{
   return insert(builder, gn_instr_create(builder->function, GN_OP_UNDEF, type, 0));
}

gn_instr *gn_build_instr(gn_builder *builder, gn_op op, gn_type type, uint32_t immediate,
                         gn_instr *const *operands, uint32_t count)
{
   gn_instr *instr = gn_instr_create(builder->function, op, type, count);
   instr->immediate = immediate;
   for (uint32_t i = 0; i < count; i++)
      gn_use_set(&instr->operands[i], operands[i]);
   return insert(builder, instr);
}

gn_instr *gn_build(gn_builder *builder, gn_op op, gn_instr *a, gn_instr *b, gn_instr *c)
{
   gn_type generic = (c ? c : b ? b : a)->type;
   gn_instr *instr = gn_build_instr(builder, op, gn_slot_type(gn_ops[op].result, generic), 0,
                                    (gn_instr *[]){a, b, c},
                                    c   ? 3
                                    : b ? 2
                                        : 1);
   if (gn_op_is(op, GN_REDUCES))
      instr->variant = generic.lanes;
   if (op == GN_OP_SELECT && a->type.lanes < generic.lanes)
      memset(instr->operands[0].swizzle, 0, GN_MAX_LANES);
   return instr;
}

gn_instr *gn_build_conversion(gn_builder *builder, gn_op op, unsigned bits, gn_instr *value)
{
   return gn_build_instr(builder, op, (gn_type){(uint8_t)bits, value->type.lanes}, 0, &value, 1);
}

gn_instr *gn_build_swizzle(gn_builder *builder, gn_instr *value, const uint8_t *swizzle,
                           unsigned lanes)
{
   gn_type type = {value->type.bits, (uint8_t)lanes};
   gn_instr *move = gn_build_instr(builder, GN_OP_MOV, type, 0, &value, 1);
   for (unsigned lane = 0; lane < lanes; lane++)
      move->operands[0].swizzle[lane] = swizzle[lane];
   return move;
}

gn_instr *gn_build_load(gn_builder *builder, uint32_t buffer, gn_instr *index)
{
   return gn_build_instr(builder, GN_OP_LOAD, GN_WORD, buffer, &index, 1);
}

gn_instr *gn_build_store(gn_builder *builder, uint32_t buffer, gn_instr *index, gn_instr *value)
{
   return gn_build_instr(builder, GN_OP_STORE, GN_VOID, buffer, (gn_instr *[]){index, value}, 2);
}

gn_instr *gn_build_read(gn_builder *builder, uint32_t reg)
{
   return gn_build_instr(builder, GN_OP_READ, builder->function->registers[reg].type, reg, NULL, 0);
}

gn_instr *gn_build_write(gn_builder *builder, uint32_t reg, gn_instr *value)
{
   return gn_build_instr(builder, GN_OP_WRITE, GN_VOID, reg, &value, 1);
}

gn_instr *gn_build_phi(gn_function *function, gn_block *block, gn_type type)
{
   uint32_t count = gn_predecessor_count(function->graph, block->index);
   gn_instr *phi = gn_instr_create(function, GN_OP_PHI, type, count);
   gn_instr_insert(phi, block, block->first);
   return phi;
}
