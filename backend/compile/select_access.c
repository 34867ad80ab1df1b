/* Chooses instructions of the load/store unit. */
#include "backend/compile/select.h"

static const uint8_t atomics[GN_OP_COUNT] = {
   [GN_OP_MOV] = GN_LDST_A_XCHG,  [GN_OP_IADD] = GN_LDST_A_ADD,  [GN_OP_AND] = GN_LDST_A_AND,
   [GN_OP_OR] = GN_LDST_A_OR,     [GN_OP_XOR] = GN_LDST_A_XOR,   [GN_OP_IMIN] = GN_LDST_A_IMIN,
   [GN_OP_UMIN] = GN_LDST_A_UMIN, [GN_OP_IMAX] = GN_LDST_A_IMAX, [GN_OP_UMAX] = GN_LDST_A_UMAX,
};

static mir_operand base_of(const mir_code *code, uint32_t buffer)
{
   if (buffer >= MIR_FIRST_UNIFORM_BUFFER)
      return (mir_operand){.kind = MIR_INLINE, .number = buffer - MIR_FIRST_UNIFORM_BUFFER};
   if (buffer >= MIR_PRIVATE_BUFFER)
      return mir_argument(buffer == MIR_SHARED_BUFFER ? GN_ARGUMENT_STORAGE : GN_ARGUMENT_PC_SP,
                          MIR_POINTER_LANES);

   uint32_t pointer = buffer == GN_MAILBOX ? code->buffer_count : buffer;
   uint32_t uniform = pointer / GN_BUFFERS_PER_UNIFORM;
   return mir_found_at(
      mir_parts(uniform, pointer % GN_BUFFERS_PER_UNIFORM * MIR_POINTER_LANES, MIR_POINTER_LANES),
      MIR_LANE_NUMBER(GN_REG_UNIFORM_0 - uniform, 0));
}

static uint8_t opcode_for(const gn_instr *instr, unsigned bits, unsigned words)
{
   if (instr->op == GN_OP_ATOMIC)
      return atomics[instr->variant];
   if (instr->op == GN_OP_STORE)
      return bits == 8    ? GN_LDST_ST_8
             : bits == 16 ? GN_LDST_ST_16
                          : mir_sized(GN_LDST_ST_32, words);
   if (instr->immediate >= MIR_FIRST_UNIFORM_BUFFER)
      return mir_sized(GN_LDST_LD_UBO_32, words);
   return bits == 8 ? GN_LDST_LD_U8 : bits == 16 ? GN_LDST_LD_U16 : mir_sized(GN_LDST_LD_32, words);
}

/* Narrow lanes go one at a time. A load of four words in place of three might leave its buffer. */
static unsigned lanes_at_once(const gn_instr *instr, unsigned bits, unsigned remaining)
{
   if (bits < 32)
      return 1;
   return remaining == 3 && instr->op == GN_OP_LOAD ? 2 : remaining;
}

/* A narrow load is not known to clear the rest of its lane. */
static void zero_extend(mir_code *code, const gn_instr *load, uint32_t loaded)
{
   mir_instr mask = mir_alu(GN_ALU_AND, mir_dest_of(load), mir_parts(loaded, 0, load->type.lanes),
                            mir_constant(gn_lane_mask(load->type.bits)));
   gn_mir_emit(code, &mask);
}

void gn_mir_select_access(mir_code *code, const gn_instr *instr)
{
   if (gn_mir_is_in_register(code, instr))
      return;

   const gn_instr *index = gn_operand(instr, 0);
   gn_type type = instr->op == GN_OP_LOAD ? instr->type : gn_operand(instr, 1)->type;
   unsigned bits = instr->immediate < GN_MAILBOX ? type.bits : 32;
   /* A sum that is computed anyway spares its operand a longer life. */
   bool folded = index->op == GN_OP_IADD && !code->values.items[index->index].computed;
   bool extends = instr->op == GN_OP_LOAD && bits < 32;
   uint32_t result = extends ? gn_mir_new_value(code, type.lanes) : instr->index;
   mir_instr access = {.kind = MIR_MEMORY, .shift = __builtin_ctz(bits / 8)};

   access.sources[MIR_BASE] = base_of(code, instr->immediate);
   access.sources[MIR_INDEX] = mir_scalar_source(code, folded ? index : instr, 0);
   access.sources[MIR_DATA].parts = GN_SWIZZLE_IDENTITY;
   for (unsigned first = 0, count; first < type.lanes; first += count) {
      count = lanes_at_once(instr, bits, type.lanes - first);
      access.opcode = opcode_for(instr, bits, count);
      access.offset = first + (folded ? mir_constant_of(index) : 0);
      if (instr->op != GN_OP_STORE)
         access.dest = mir_parts(result, first, count);
      if (instr->op != GN_OP_LOAD)
         access.sources[MIR_DATA] =
            gn_mir_source(code, &instr->operands[1], mir_run_from(first), count);
      gn_mir_emit(code, &access);
   }
   if (extends)
      zero_extend(code, instr, result);
}

void gn_mir_select_id(mir_code *code, const gn_instr *instr)
{
   mir_instr move = {.kind = MIR_MEMORY, .opcode = GN_LDST_MOV, .dest = mir_dest_of(instr)};

   move.sources[MIR_BASE] = mir_argument(instr->op == GN_OP_LOCAL_ID   ? GN_ARGUMENT_LOCAL_ID
                                         : instr->op == GN_OP_GROUP_ID ? GN_ARGUMENT_GROUP_ID
                                                                       : GN_ARGUMENT_GLOBAL_ID,
                                         0);
   move.sources[MIR_DATA].parts = instr->immediate;
   gn_mir_emit(code, &move);
}
