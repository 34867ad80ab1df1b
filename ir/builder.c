#include "ir/builder.h"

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

gn_instr *gn_build_undef(gn_builder *builder, gn_type type)
{
   return insert(builder, gn_instr_create(builder->function, GN_OP_UNDEF, type, 0));
}

gn_instr *gn_build(gn_builder *builder, gn_op op, gn_instr *a, gn_instr *b, gn_instr *c)
{
   const gn_op_info *info = &gn_ops[op];
   gn_instr *operands[GN_MAX_ARITY] = {a, b, c};
   gn_instr *instr = gn_instr_create(builder->function, op, GN_VOID, info->arity);
   gn_type any = GN_VOID;
   for (unsigned i = 0; i < GN_MAX_ARITY && operands[i]; i++) {
      gn_use_set(&instr->operands[i], operands[i]);
      if (info->operands[i] == GN_SLOT_ANY)
         any = operands[i]->type;
   }
   instr->type = gn_slot_type(info->result, any);
   return insert(builder, instr);
}

static gn_instr *build_access(gn_builder *builder, gn_op op, uint32_t immediate, gn_instr *a,
                              gn_instr *b)
{
   gn_instr *instr = gn_build(builder, op, a, b, NULL);
   instr->immediate = immediate;
   return instr;
}

gn_instr *gn_build_load(gn_builder *builder, uint32_t buffer, gn_instr *index)
{
   return build_access(builder, GN_OP_LOAD, buffer, index, NULL);
}

gn_instr *gn_build_store(gn_builder *builder, uint32_t buffer, gn_instr *index, gn_instr *value)
{
   return build_access(builder, GN_OP_STORE, buffer, index, value);
}

gn_instr *gn_build_read(gn_builder *builder, uint32_t reg)
{
   gn_instr *read = build_access(builder, GN_OP_READ, reg, NULL, NULL);
   read->type = builder->function->registers[reg];
   return read;
}

gn_instr *gn_build_write(gn_builder *builder, uint32_t reg, gn_instr *value)
{
   return build_access(builder, GN_OP_WRITE, reg, value, NULL);
}

gn_instr *gn_build_phi(gn_function *function, gn_block *block, gn_type type)
{
   uint32_t count = gn_predecessor_count(function->graph, block->index);
   gn_instr *phi = gn_instr_create(function, GN_OP_PHI, type, count);
   gn_instr_insert(phi, block, block->first);
   return phi;
}
