/* The machine IR, and the stages that work on it before scheduling.
 *
 * An instruction is one operation of an ALU unit or of the load/store unit. The same structures
 * serve twice. Selection makes code in SSA form, on values, with each phi as a copy on each of its
 * edges. Lowering makes code on lanes of registers, with no copies left on edges.
 */
#pragma once

#include "backend/isa.h"
#include "backend/program.h"
#include "ir/ir.h"

/* Lanes of 32 bits are numbered across all registers. */
#define MIR_LANE_NUMBER(reg, lane) ((reg)*GN_LANES + (lane))

enum {
   MIR_LANE_COUNT = MIR_LANE_NUMBER(GN_REG_COUNT, 0),
   MIR_WORK_LANES = MIR_LANE_NUMBER(GN_MAX_WORK_REGISTERS, 0),
   MIR_CONDITION_LANE = MIR_LANE_NUMBER(GN_REG_CONDITION, GN_LANE_W),
   MIR_WORD_SHIFT = 2, /* from words to bytes */
   MIR_POINTER_LANES = 2,
};

typedef enum {
   MIR_NOTHING,
   MIR_CONSTANT,
   MIR_VALUE, /* before lowering */
   MIR_LANE,
} mir_operand_kind;

typedef struct {
   uint32_t kind; /* mir_operand_kind */
   uint32_t number;
} mir_operand;

typedef enum {
   MIR_LABEL, /* begins each block before lowering, and is where its phis are defined */
   MIR_ALU,
   MIR_MEMORY,
} mir_instr_kind;

/* The sources of a memory access, which is to the word at base + 4 * (index + offset). The base is
 * the first lane of a pointer, or nothing for the thread's local storage. */
enum {
   MIR_INDEX,
   MIR_DATA,
   MIR_BASE,
   MIR_MAX_SOURCES,
};

/* Whatever writes MIR_CONDITION_LANE stands just before its select, or last in a block that
 * branches. */
typedef struct {
   mir_operand dest, sources[MIR_MAX_SOURCES];
   uint32_t offset;
   uint8_t kind; /* mir_instr_kind */
   uint8_t opcode;
   uint8_t lanes;  /* how many, from the one named, an ALU instruction reads and writes */
   bool read_once; /* after lowering: one operand reads the result, and nothing else */
} mir_instr;

typedef struct {
   uint32_t dest; /* a value */
   mir_operand source;
} mir_copy;

/* A set of work lanes. */
typedef uint64_t mir_lanes;

typedef struct {
   mir_lanes live;  /* after lowering, on a branch: what the code along the edge needs kept */
   uint32_t target; /* GN_NONE ends the thread */
   uint32_t first_copy, end_copy; /* all made at once */
} mir_edge;

typedef struct {
   uint32_t first, end;  /* instructions */
   uint32_t entry_count; /* edges that lead here */
   uint32_t edge_count;  /* of two, the first is taken if the condition is true */
   mir_edge edges[2];
} mir_block;

typedef struct {
   /* The value is `root` + `offset`, where `root` may be the value itself. */
   uint32_t root, offset;
   uint32_t use_count;
   bool computed; /* by an ALU instruction of its own, and not folded into its users */
} mir_value;

typedef struct {
   GN_VECTOR(mir_block) blocks; /* the first is the entry, which no edge leads to */
   GN_VECTOR(mir_instr) instrs;
   GN_VECTOR(mir_copy) copies;
   GN_VECTOR(mir_value) values;
} mir_code;

#define MIR_NO_OPERAND ((mir_operand){MIR_NOTHING, 0})

static inline mir_operand mir_constant(uint32_t bits)
{
   return (mir_operand){MIR_CONSTANT, bits};
}

static inline mir_operand mir_lane(uint32_t lane)
{
   return (mir_operand){MIR_LANE, lane};
}

static inline mir_instr mir_alu(uint8_t opcode, mir_operand dest, mir_operand a, mir_operand b)
{
   return (mir_instr){
      .kind = MIR_ALU, .opcode = opcode, .lanes = 1, .dest = dest, .sources = {a, b}};
}

static inline mir_instr mir_move(mir_operand dest, mir_operand source)
{
   return mir_alu(GN_ALU_IMOV, dest, MIR_NO_OPERAND, source);
}

static inline bool mir_writes_condition(const mir_instr *instr)
{
   return instr->dest.kind == MIR_LANE && instr->dest.number == MIR_CONDITION_LANE;
}

static inline bool mir_fits_signed(int64_t number, unsigned bits)
{
   return number >= -((int64_t)1 << (bits - 1)) && number < (int64_t)1 << (bits - 1);
}

/* Whether an integer can be the second source of an instruction at no cost. */
static inline bool mir_fits_inline(uint32_t bits)
{
   return mir_fits_signed((int32_t)bits, GN_INLINE_TOP.shift + GN_INLINE_TOP.width);
}

/* Whether a memory access can have this offset. Negative ones are not known to work. */
static inline bool mir_fits_offset(uint32_t words)
{
   return mir_fits_signed((int64_t)words << MIR_WORD_SHIFT, GN_LDST_OFFSET.width);
}

static inline bool mir_is_constant(const gn_instr *instr)
{
   return instr->op == GN_OP_CONST;
}

/* Whether `instr` is `op` with a constant as its second operand. */
static inline bool mir_has_constant(const gn_instr *instr, gn_op op)
{
   return instr->op == op && mir_is_constant(gn_operand(instr, 1));
}

static inline uint32_t mir_constant_of(const gn_instr *instr)
{
   return (uint32_t)gn_const_value(gn_operand(instr, 1));
}

/* Whether a use is as an index, and the access can add the constant that the value does. */
static inline bool mir_folds_into_address(const gn_use *use)
{
   return use->position == 0 && gn_ops[gn_use_instr(use)->op].space == GN_SPACE_BUFFER &&
          mir_has_constant(use->value, GN_OP_IADD) && mir_fits_offset(mir_constant_of(use->value));
}

/* The next two rewrite the compiler's own copy of a function in SSA form. Constants may end up
 * anywhere, so the result suits selection but not the validator. */

/* Folds constants, moves and phis of one value, puts constants second, and shares equal work. */
void gn_mir_simplify(gn_function *function, gn_context *scratch);
/* Merges chains of additions and multiplications by constants. */
void gn_mir_reassociate(gn_function *function);

/* Code on values for the reachable blocks of a function that has no registers. The function may
 * then only be freed. */
mir_code *gn_mir_select(gn_context *scratch, gn_function *function);
