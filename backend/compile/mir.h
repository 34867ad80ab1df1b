/* The machine IR.
 *
 * An instruction is one operation of an ALU unit or of the load/store unit. The same structures
 * serve twice. Selection makes code in SSA form, on values of one to four words, with each phi as
 * copies on its edges. Lowering makes code on lanes of registers, with moves for those copies.
 *
 * A value may be defined a few parts at a time, by instructions of one block that come before all
 * its uses. In a word, a narrow integer or a half is zero-extended, and true is all ones.
 */
#pragma once

#include "backend/compile/operand.h"
#include "backend/program.h"

enum {
   MIR_CONDITION_LANE = MIR_LANE_NUMBER(GN_REG_CONDITION, GN_LANE_W),
   MIR_WORD_SHIFT = 2, /* from words to bytes */
   MIR_POINTER_LANES = 2,
};

typedef enum {
   MIR_ALU,
   MIR_MEMORY,
   MIR_BARRIER,
   MIR_LABEL, /* begins each block before lowering, and is where its phis are defined */
} mir_instr_kind;

/* How an ALU instruction takes its words. All but the first make one word only. */
typedef enum {
   MIR_WORDS,
   MIR_FROM_HALF,   /* widens the low half of its source */
   MIR_TO_HALF,     /* narrows its result into the high half, and leaves junk in the low */
   MIR_SIGNED_HIGH, /* keeps the high word of a result of 64 bits */
   MIR_UNSIGNED_HIGH,
} mir_form;

/* The sources of a memory access, which is at base + ((index + offset) << shift). The base is a
 * pointer, an argument, or inline, the number of a uniform buffer. A load has no data, but the
 * `parts` there say which of the words in memory it takes. */
enum {
   MIR_INDEX,
   MIR_DATA,
   MIR_BASE,
   MIR_MAX_SOURCES,
};

/* Whatever writes the condition stands just before its select, or last in a block that branches.
 * A move, fill or spill that defines no value of its own has a slot or GN_NONE for its `dest`. */
typedef struct {
   mir_operand dest, sources[MIR_MAX_SOURCES];
   uint32_t offset;
   uint8_t kind; /* mir_instr_kind */
   uint8_t opcode;
   uint8_t form : 3; /* mir_form */
   uint8_t shift : 2;
   bool saturates : 1;
   bool read_once; /* after lowering: it makes a whole value, which just one operand reads */
} mir_instr;

/* Of one word. */
typedef struct {
   uint32_t value, part;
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
   /* A scalar is `root` + `offset`, where `root` may be the value itself. */
   uint32_t root, offset;
   uint32_t use_count;
   uint8_t size;  /* in words */
   bool computed; /* by an ALU instruction of its own, and not folded into its users */
} mir_value;

typedef struct {
   GN_VECTOR(mir_block) blocks; /* the first is the entry, which no edge leads to */
   GN_VECTOR(mir_instr) instrs;
   GN_VECTOR(mir_copy) copies;
   /* The first GN_BOUND_REGISTERS are the uniform registers, and are only ever in lanes. Lowered
    * code has no list, but numbers its values in the same way, and those that it adds after them:
    * first one for the constant of each copy. */
   GN_VECTOR(mir_value) values;
   uint32_t first_added_value, value_count;
   gn_indices constants;
   uint32_t buffer_count;
   uint32_t private_words; /* of local storage, ahead of the spill slots */
} mir_code;

/* Gives an empty vector room for about as much as it will get. */
#define mir_reserve(owner, vector, room) \
   ((vector)->items =                    \
       gn_array_unset(owner, __typeof__(*(vector)->items), (vector)->capacity = (room) + 1))

static inline uint32_t mir_literal_word(const mir_code *code, mir_operand literal, unsigned word)
{
   return literal.kind == MIR_CONSTANT ? literal.number
                                       : code->constants.items[literal.number + word];
}

static inline mir_instr mir_alu(uint8_t opcode, mir_operand dest, mir_operand a, mir_operand b)
{
   return (mir_instr){.kind = MIR_ALU, .opcode = opcode, .dest = dest, .sources = {a, b}};
}

static inline mir_instr mir_move(mir_operand dest, mir_operand source)
{
   return mir_alu(GN_ALU_IMOV, dest, MIR_NO_OPERAND, source);
}

static inline bool mir_writes_condition(const mir_instr *instr)
{
   return instr->dest.reg == GN_REG_CONDITION;
}

static inline mir_operand mir_argument(gn_argument argument, unsigned lane)
{
   return (mir_operand){.kind = MIR_ARGUMENT, .reg = argument, .lanes = lane};
}

/* The form of a 32-bit load or store that reaches this many words. */
static inline uint8_t mir_sized(gn_ldst_op opcode, unsigned words)
{
   return opcode + GN_MIN(words - 1, 2u) * (GN_LDST_LD_64 - GN_LDST_LD_32);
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
static inline bool mir_fits_offset(uint64_t words)
{
   return mir_fits_signed((int64_t)words << MIR_WORD_SHIFT, GN_LDST_OFFSET.width);
}

/* Makes an ALU instruction's second source inline, if it is a constant that can be. */
void gn_mir_inline_constant(mir_instr *instr);
