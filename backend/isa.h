/* The Midgard (Mali T860) instruction set, as constants and tables.
 *
 * The compiler and the machine that checks its output share this and no logic, so that a mistake
 * in one is not repeated in the other. Everything is little-endian.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "backend/opcodes.h"

/* A run of bits in a word. */
typedef struct {
   uint8_t shift, width;
} gn_field;

#define GN_BITS(first, last) ((gn_field){(first), (last) - (first) + 1})

/* Bundles */

enum {
   GN_QUADWORD = 16, /* bytes: the size of a register, and the unit of code */
   GN_LANES = 4,     /* of 32 bits, in a register */
   GN_LANE_W = 3,
   GN_SWIZZLE_IDENTITY = 0xE4,
};

typedef enum {
   GN_TAG_STOP = 1, /* announced where no bundle follows */
   GN_TAG_BARRIER = 4,
   GN_TAG_LDST = 5,
   GN_TAG_ALU_1 = 8, /* ALU bundles of one to four quadwords */
   GN_TAG_ALU_4 = 11,
} gn_tag;

/* The first byte of any bundle. */
#define GN_BUNDLE_TAG GN_BITS(0, 3)
#define GN_BUNDLE_NEXT_TAG GN_BITS(4, 7)

/* All that follows the first byte of a barrier. */
#define GN_BARRIER_BODY 0x030B

/* Registers */

enum {
   GN_MAX_WORK_REGISTERS = 16,
   GN_MAX_UNIFORM_REGISTERS = 16,
   GN_MAX_WORK_AND_UNIFORM = 24,
   /* A workgroup has at most 256 threads; 128 above 4 work registers, and 64 above 8. */
   GN_MAX_CORE_THREADS = 256,
   GN_WORK_REGISTERS_AT_MAX_THREADS = 4,

   GN_REG_UNIFORM_0 = 23,  /* uniform k is this minus k */
   GN_REG_PIPELINE_0 = 24, /* from stage 1 to stage 2 of one bundle */
   GN_REG_PIPELINE_1 = 25,
   GN_REG_UNUSED = 24,    /* as the first source of a move */
   GN_REG_CONSTANTS = 26, /* as a source */
   GN_REG_A0 = 26,        /* as destinations: the arguments of the load/store unit */
   GN_REG_A1 = 27,
   GN_REG_CONDITION = 31, /* as a destination */
   GN_REG_PC_SP = 31,     /* as a source */
   GN_REG_COUNT = 32,
};

/* ALU bundles: a control word, a register word for each arithmetic unit, a body for each unit,
 * zeros up to a whole quadword, and perhaps a quadword of constants. */

/* In the order of encoding. */
typedef enum {
   GN_UNIT_VMUL,
   GN_UNIT_SADD,
   GN_UNIT_VADD,
   GN_UNIT_SMUL,
   GN_UNIT_LUT,
   GN_UNIT_COMPACT_BRANCH,
   GN_UNIT_BRANCH,
   GN_UNIT_COUNT,
} gn_unit;

enum {
   GN_ARITHMETIC_UNITS = GN_UNIT_LUT + 1,
   GN_CONTROL_BYTES = 4,
   GN_REGISTER_WORD_BYTES = 2,
};

typedef struct {
   const char *name;
   uint8_t control_bit, body_bytes;
   uint8_t stage; /* 1 or 2; 3 for a branch */
   bool scalar;
} gn_unit_info;

extern const gn_unit_info gn_units[GN_UNIT_COUNT];

/* Sets of units. */
enum {
   GN_UNITS_VMUL = 1 << GN_UNIT_VMUL,
   GN_UNITS_VADD = 1 << GN_UNIT_VADD,
   GN_UNITS_LUT = 1 << GN_UNIT_LUT,
   GN_UNITS_ADD = 1 << GN_UNIT_SADD | GN_UNITS_VADD,
   GN_UNITS_MUL = 1 << GN_UNIT_SMUL | GN_UNITS_VMUL,
   GN_UNITS_SELECT = 1 << GN_UNIT_SMUL | GN_UNITS_VADD,
   GN_UNITS_VECTOR = GN_UNITS_VMUL | GN_UNITS_VADD,
   GN_UNITS_MUL_LUT = GN_UNITS_MUL | GN_UNITS_LUT,
   GN_UNITS_ADD_MUL = GN_UNITS_ADD | GN_UNITS_MUL,
   GN_UNITS_ALL = GN_UNITS_ADD_MUL | GN_UNITS_LUT,
};

#define GN_REGISTERS_SRC1 GN_BITS(0, 4)
#define GN_REGISTERS_SRC2 GN_BITS(5, 9)
#define GN_REGISTERS_DEST GN_BITS(10, 14)
#define GN_REGISTERS_INLINE GN_BITS(15, 15)

#define GN_VECTOR_OP GN_BITS(0, 7)
#define GN_VECTOR_MODE GN_BITS(8, 9)
#define GN_VECTOR_SRC1 GN_BITS(10, 22)
#define GN_VECTOR_SRC2 GN_BITS(23, 35)
#define GN_VECTOR_SHRINK GN_BITS(36, 37)
#define GN_VECTOR_OUTMOD GN_BITS(38, 39)
#define GN_VECTOR_MASK GN_BITS(40, 47) /* a bit for every 16 bits of the result */

#define GN_VECTOR_SOURCE_MOD GN_BITS(0, 1)
#define GN_VECTOR_SOURCE_EXPAND GN_BITS(2, 4)
#define GN_VECTOR_SOURCE_SWIZZLE GN_BITS(5, 12)

#define GN_SCALAR_OP GN_BITS(0, 7)
#define GN_SCALAR_SRC1 GN_BITS(8, 13)
#define GN_SCALAR_SRC2 GN_BITS(14, 24)
#define GN_SCALAR_RESERVED GN_BITS(25, 25)
#define GN_SCALAR_OUTMOD GN_BITS(26, 27)
#define GN_SCALAR_DEST_FULL GN_BITS(28, 28)
#define GN_SCALAR_DEST_COMP GN_BITS(29, 31) /* in steps of 16 bits */

#define GN_SCALAR_SOURCE_MOD GN_BITS(0, 1)
#define GN_SCALAR_SOURCE_FULL GN_BITS(2, 2)
#define GN_SCALAR_SOURCE_COMP GN_BITS(3, 5) /* in steps of 16 bits */
#define GN_SCALAR_SOURCE_RESERVED GN_BITS(6, 10)

/* An inline constant has 16 bits. Its top is in GN_REGISTERS_SRC2, and the rest is scattered over
 * the body's second source. */
#define GN_INLINE_TOP GN_BITS(11, 15)

typedef struct {
   gn_field constant, source;
} gn_inline_piece;

extern const gn_inline_piece gn_vector_inline_pieces[2], gn_scalar_inline_pieces[4];

/* A lane has 8 << mode bits. */
typedef enum {
   GN_MODE_8,
   GN_MODE_16,
   GN_MODE_32,
   GN_MODE_64,
} gn_lane_mode;

typedef enum {
   GN_EXPAND_NONE,
   GN_EXPAND_REPEAT_LOW,
   GN_EXPAND_REPEAT_HIGH,
   GN_EXPAND_SWAP,
   GN_EXPAND_WIDEN_LOW,
   GN_EXPAND_WIDEN_HIGH,
   GN_EXPAND_WIDEN_LOW_SWAP,
   GN_EXPAND_WIDEN_HIGH_SWAP,
} gn_expand;

typedef enum {
   GN_SHRINK_LOW,
   GN_SHRINK_HIGH,
   GN_SHRINK_NONE,
} gn_shrink;

/* Source modifiers: flags for a float, and how an integer is widened. */
enum {
   GN_MOD_ABS = 1,
   GN_MOD_NEGATE = 2,

   GN_MOD_SIGN_EXTEND = 0,
   GN_MOD_ZERO_EXTEND = 1,
   GN_MOD_REPLICATE = 2,
   GN_MOD_SHIFT_UP = 3,
};

/* Output modifiers: the clamp of a float, and how an integer is narrowed. */
enum {
   GN_OUTMOD_FLOAT_NONE = 0,
   GN_OUTMOD_POSITIVE = 1,
   GN_OUTMOD_SIGNED_UNIT = 2,
   GN_OUTMOD_UNIT = 3,

   GN_OUTMOD_SATURATE_SIGNED = 0,
   GN_OUTMOD_SATURATE_UNSIGNED = 1,
   GN_OUTMOD_KEEP_LOW = 2, /* also for every integer that is not narrowed */
   GN_OUTMOD_KEEP_HIGH = 3,
};

/* The low bits of an opcode that comes in four roundings. */
#define GN_ALU_OP_ROUNDING GN_BITS(0, 1)
/* The low bits of a comparison, and of the reductions that use it. */
#define GN_ALU_OP_RELATION GN_BITS(0, 2)

typedef enum {
   GN_ROUND_EVEN,
   GN_ROUND_TO_ZERO,
   GN_ROUND_DOWN,
   GN_ROUND_UP,
} gn_rounding;

/* Which lanes of which sources make a lane of the result. */
typedef enum {
   GN_SHAPE_BINARY,
   GN_SHAPE_UNARY,       /* of the first source; the second is an inline 0 */
   GN_SHAPE_MOVE,        /* of the second source; the first is GN_REG_UNUSED */
   GN_SHAPE_TABLE,       /* unary, and writes one lane */
   GN_SHAPE_SELECT,      /* by lane w of the condition, which SADD writes */
   GN_SHAPE_LANE_SELECT, /* by the same lane of the condition, which VMUL writes */
   GN_SHAPE_REDUCTION,   /* four lanes of each source make one */
   GN_SHAPE_FUSED,       /* lanes x and y of the first source, and the second, make one */
   GN_SHAPE_CHOOSE,      /* the second source picks a lane of the first */
} gn_alu_shape;

typedef struct {
   const char *name; /* NULL if the opcode has no known meaning */
   uint8_t units;    /* 1 << gn_unit for each that may run it */
   bool float_input, float_output;
   uint8_t shape; /* gn_alu_shape */
} gn_alu_op_info;

extern const gn_alu_op_info gn_alu_ops[256];

/* Branches. The offset is signed, in quadwords from the end of the bundle. SMUL writes the
 * condition, to lane w. */

enum {
   GN_BRANCH_OP_JUMP = 1, /* compact form only */
   GN_BRANCH_OP_CONDITIONAL = 2,
   GN_JUMP_PLAIN = 1,            /* in GN_JUMP_CALL */
   GN_CONDITION_REPEAT = 0x5555, /* times a gn_branch_condition, in GN_BRANCH_CONDITION */
};

typedef enum {
   GN_BRANCH_NEVER,
   GN_BRANCH_IF_FALSE,
   GN_BRANCH_IF_TRUE,
   GN_BRANCH_ALWAYS,
} gn_branch_condition;

/* Every form. */
#define GN_BRANCH_OP GN_BITS(0, 2)
#define GN_BRANCH_DEST_TAG GN_BITS(3, 6)
/* Extended. */
#define GN_BRANCH_CALL GN_BITS(7, 8)
#define GN_BRANCH_OFFSET GN_BITS(9, 31)
#define GN_BRANCH_CONDITION GN_BITS(32, 47)
/* Compact and unconditional. */
#define GN_JUMP_CALL GN_BITS(7, 8)
#define GN_JUMP_OFFSET GN_BITS(9, 15)
/* Compact and conditional. */
#define GN_COMPACT_OFFSET GN_BITS(7, 13)
#define GN_COMPACT_CONDITION GN_BITS(14, 15)

/* Load/store bundles: the first byte, then two words. */

enum {
   GN_LDST_WORD_BITS = 60,
   GN_MAX_INDEX_SHIFT = 7,
};

#define GN_LDST_FIELD_OP GN_BITS(0, 7)
#define GN_LDST_REG GN_BITS(8, 12) /* a load's register, or a store's argument */
#define GN_LDST_MASK GN_BITS(13, 16)
#define GN_LDST_SWIZZLE GN_BITS(17, 24)
#define GN_LDST_BASE_COMP GN_BITS(25, 26)
#define GN_LDST_BASE_REG GN_BITS(27, 29)
#define GN_LDST_BASE_64 GN_BITS(30, 30)
#define GN_LDST_INDEX_TYPE GN_BITS(31, 32)
#define GN_LDST_INDEX_COMP GN_BITS(33, 34)
#define GN_LDST_INDEX_REG GN_BITS(35, 37)
#define GN_LDST_INDEX_SHIFT GN_BITS(38, 41)
#define GN_LDST_OFFSET GN_BITS(42, 59) /* signed */

/* A uniform buffer load has these in place of the base, the index type and the offset. */
#define GN_UBO_NUMBER GN_BITS(25, 32)
#define GN_UBO_RESERVED GN_BITS(42, 43)
#define GN_UBO_OFFSET GN_BITS(44, 59)

/* An atomic's swizzle names its operand. */
#define GN_ATOMIC_VALUE_COMP GN_BITS(0, 1)
#define GN_ATOMIC_VALUE_REG GN_BITS(2, 4)
/* The low bits of an atomic's opcode give its width and byte order. */
#define GN_ATOMIC_FORM_MASK 3

/* All that the load/store unit can read. */
typedef enum {
   GN_ARGUMENT_A0,
   GN_ARGUMENT_A1,
   GN_ARGUMENT_PC_SP,   /* xy: program counter; zw: the thread's private arrays */
   GN_ARGUMENT_STORAGE, /* xy: the thread's local storage; zw: the workgroup's shared memory */
   GN_ARGUMENT_LOCAL_ID,
   GN_ARGUMENT_GROUP_ID,
   GN_ARGUMENT_GLOBAL_ID,
   GN_ARGUMENT_ZERO,
   GN_ARGUMENT_COUNT,
} gn_argument;

typedef enum {
   GN_INDEX_64 = 1,
   GN_INDEX_UNSIGNED,
   GN_INDEX_SIGNED,
} gn_index_type;

typedef enum {
   GN_ACCESS_UNKNOWN,
   GN_ACCESS_NOP,
   GN_ACCESS_TRAP,
   GN_ACCESS_LEA,
   GN_ACCESS_MOVE,
   GN_ACCESS_UBO,
   GN_ACCESS_LOAD,
   GN_ACCESS_STORE,
   GN_ACCESS_ATOMIC,
} gn_access_kind;

typedef struct {
   const char *name; /* NULL if the opcode has no known meaning in a compute shader */
   uint8_t kind;     /* gn_access_kind */
   uint8_t bytes, swap;
} gn_ldst_op_info;

extern const gn_ldst_op_info gn_ldst_ops[256];
