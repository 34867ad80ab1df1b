/* The one table of operations. docs/ir.md gives their meaning. */
#pragma once

#include "ir/type.h"

/* What a result or an operand may be, given the instruction's one generic type. */
typedef enum {
   GN_SLOT_NONE,
   GN_SLOT_BOOL,
   GN_SLOT_WORD,
   GN_SLOT_ANY,   /* the generic type */
   GN_SLOT_TRUTH, /* a bool for each of its lanes */
   GN_SLOT_LANE,  /* one of its lanes */
   /* A conversion's source: as many lanes, of any width in that set. */
   GN_SLOT_FROM_ALL,
   GN_SLOT_FROM_NARROW,
   GN_SLOT_FROM_FLOAT,
} gn_slot;

/* What `immediate` numbers. */
typedef enum {
   GN_SPACE_NONE,
   GN_SPACE_BUFFER,
   GN_SPACE_REGISTER, /* for these four, the generic type is that of what is named */
   GN_SPACE_LOCAL,
   GN_SPACE_GLOBAL,
   GN_SPACE_PARAMETER,
   GN_SPACE_FUNCTION,
   GN_SPACE_FORMAT,
   GN_SPACE_AXIS,
   GN_SPACE_COUNT
} gn_space;

typedef enum {
   GN_ALU = 1 << 0, /* a function of its operands alone. Only these have swizzles. */
   GN_COMMUTES = 1 << 1,
   GN_EFFECT = 1 << 2,     /* needed even if nothing uses it */
   GN_ENDS_BLOCK = 1 << 3, /* chooses among the block's two or more successors */
   GN_INDEXED = 1 << 4,    /* operand 0 is an index, which must be in range */
   GN_STEADY = 1 << 5,     /* reads what never changes during a call */
   /* Has an operand for each predecessor, lane, parameter or argument of its format. */
   GN_VARIADIC = 1 << 6,
   GN_REDUCES = 1 << 7,  /* `variant` is the number of lanes that it reads: 2 to 4 */
   GN_COMBINES = 1 << 8, /* `variant` is the operation on the old word and operand 1 */
   GN_READS_FLOAT = 1 << 9,
   GN_MAKES_FLOAT = 1 << 10,
   GN_FLOAT_ALU = GN_ALU | GN_READS_FLOAT | GN_MAKES_FLOAT,
} gn_op_property;

/* The numbers are stored in corpora: never change or reuse one.
 * Columns: id, name, number, result, three operands, widths of the generic type, space, and
 * properties. */
/* clang-format off */
#define GN_OPS(X) \
   X(CONST,         "const",          0, ANY,   NONE,        NONE, NONE, ALL,    NONE,      0) \
   X(UNDEF,         "undef",          1, ANY,   NONE,        NONE, NONE, ALL,    NONE,      0) \
   X(PHI,           "phi",            2, ANY,   ANY,         NONE, NONE, ALL,    NONE,      GN_VARIADIC) \
   X(BRANCH,        "branch",         3, NONE,  BOOL,        NONE, NONE, NONE,   NONE,      GN_EFFECT | GN_ENDS_BLOCK) \
   X(SWITCH,        "switch",         4, NONE,  WORD,        NONE, NONE, NONE,   NONE,      GN_EFFECT | GN_ENDS_BLOCK) \
   X(READ,          "read",           5, ANY,   NONE,        NONE, NONE, ALL,    REGISTER,  0) \
   X(WRITE,         "write",          6, NONE,  ANY,         NONE, NONE, ALL,    REGISTER,  GN_EFFECT) \
   X(LOAD,          "load",           7, ANY,   WORD,        NONE, NONE, INT,    BUFFER,    GN_INDEXED) \
   X(STORE,         "store",          8, NONE,  WORD,        ANY,  NONE, INT,    BUFFER,    GN_INDEXED | GN_EFFECT) \
   X(MOV,           "mov",            9, ANY,   ANY,         NONE, NONE, ALL,    NONE,      GN_ALU) \
   X(SELECT,        "select",        10, ANY,   TRUTH,       ANY,  ANY,  ALL,    NONE,      GN_ALU) \
   X(NOT,           "not",           11, ANY,   ANY,         NONE, NONE, ALL,    NONE,      GN_ALU) \
   X(AND,           "and",           12, ANY,   ANY,         ANY,  NONE, ALL,    NONE,      GN_ALU | GN_COMMUTES) \
   X(OR,            "or",            13, ANY,   ANY,         ANY,  NONE, ALL,    NONE,      GN_ALU | GN_COMMUTES) \
   X(XOR,           "xor",           14, ANY,   ANY,         ANY,  NONE, ALL,    NONE,      GN_ALU | GN_COMMUTES) \
   X(IADD,          "iadd",          15, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES) \
   X(ISUB,          "isub",          16, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU) \
   X(IMUL,          "imul",          17, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES) \
   X(INEG,          "ineg",          18, ANY,   ANY,         NONE, NONE, INT,    NONE,      GN_ALU) \
   X(IABS,          "iabs",          19, ANY,   ANY,         NONE, NONE, INT,    NONE,      GN_ALU) \
   X(IMIN,          "imin",          20, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES) \
   X(IMAX,          "imax",          21, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES) \
   X(UMIN,          "umin",          22, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES) \
   X(UMAX,          "umax",          23, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES) \
   X(SHL,           "shl",           24, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU) \
   X(ISHR,          "ishr",          25, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU) \
   X(USHR,          "ushr",          26, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU) \
   X(CLZ,           "clz",           27, ANY,   ANY,         NONE, NONE, INT,    NONE,      GN_ALU) \
   X(IEQ,           "ieq",           28, TRUTH, ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES) \
   X(INE,           "ine",           29, TRUTH, ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES) \
   X(ILT,           "ilt",           30, TRUTH, ANY,         ANY,  NONE, INT,    NONE,      GN_ALU) \
   X(ILE,           "ile",           31, TRUTH, ANY,         ANY,  NONE, INT,    NONE,      GN_ALU) \
   X(ULT,           "ult",           32, TRUTH, ANY,         ANY,  NONE, INT,    NONE,      GN_ALU) \
   X(ULE,           "ule",           33, TRUTH, ANY,         ANY,  NONE, INT,    NONE,      GN_ALU) \
   X(VEC,           "vec",           34, ANY,   LANE,        NONE, NONE, ALL,    NONE,      GN_ALU | GN_VARIADIC) \
   X(IADD_SAT,      "iadd_sat",      35, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES) \
   X(UADD_SAT,      "uadd_sat",      36, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES) \
   X(ISUB_SAT,      "isub_sat",      37, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU) \
   X(USUB_SAT,      "usub_sat",      38, ANY,   ANY,         ANY,  NONE, INT,    NONE,      GN_ALU) \
   X(IMUL_HIGH,     "imul_high",     39, ANY,   ANY,         ANY,  NONE, NARROW, NONE,      GN_ALU | GN_COMMUTES) \
   X(UMUL_HIGH,     "umul_high",     40, ANY,   ANY,         ANY,  NONE, NARROW, NONE,      GN_ALU | GN_COMMUTES) \
   X(ALL_EQUAL,     "all_equal",     41, BOOL,  ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES | GN_REDUCES) \
   X(ANY_DIFFER,    "any_differ",    42, BOOL,  ANY,         ANY,  NONE, INT,    NONE,      GN_ALU | GN_COMMUTES | GN_REDUCES) \
   X(ZEXT,          "zext",          43, ANY,   FROM_ALL,    NONE, NONE, INT,    NONE,      GN_ALU) \
   X(SEXT,          "sext",          44, ANY,   FROM_ALL,    NONE, NONE, INT,    NONE,      GN_ALU) \
   X(I2F,           "i2f",           45, ANY,   FROM_NARROW, NONE, NONE, FLOAT,  NONE,      GN_ALU | GN_MAKES_FLOAT) \
   X(U2F,           "u2f",           46, ANY,   FROM_NARROW, NONE, NONE, FLOAT,  NONE,      GN_ALU | GN_MAKES_FLOAT) \
   X(F2I,           "f2i",           47, ANY,   FROM_FLOAT,  NONE, NONE, NARROW, NONE,      GN_ALU | GN_READS_FLOAT) \
   X(F2U,           "f2u",           48, ANY,   FROM_FLOAT,  NONE, NONE, NARROW, NONE,      GN_ALU | GN_READS_FLOAT) \
   X(F2F,           "f2f",           49, ANY,   FROM_FLOAT,  NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FADD,          "fadd",          50, ANY,   ANY,         ANY,  NONE, FLOAT,  NONE,      GN_FLOAT_ALU | GN_COMMUTES) \
   X(FMUL,          "fmul",          51, ANY,   ANY,         ANY,  NONE, FLOAT,  NONE,      GN_FLOAT_ALU | GN_COMMUTES) \
   X(FNEG,          "fneg",          52, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FABS,          "fabs",          53, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FSAT,          "fsat",          54, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FMIN,          "fmin",          55, ANY,   ANY,         ANY,  NONE, FLOAT,  NONE,      GN_FLOAT_ALU | GN_COMMUTES) \
   X(FMAX,          "fmax",          56, ANY,   ANY,         ANY,  NONE, FLOAT,  NONE,      GN_FLOAT_ALU | GN_COMMUTES) \
   X(FFLOOR,        "ffloor",        57, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FCEIL,         "fceil",         58, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FTRUNC,        "ftrunc",        59, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FROUND,        "fround",        60, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FDOT,          "fdot",          61, LANE,  ANY,         ANY,  NONE, FLOAT,  NONE,      GN_FLOAT_ALU | GN_COMMUTES | GN_REDUCES) \
   X(FRCP,          "frcp",          62, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FSQRT,         "fsqrt",         63, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FRSQRT,        "frsqrt",        64, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FEXP2,         "fexp2",         65, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FLOG2,         "flog2",         66, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FSINPI,        "fsinpi",        67, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FCOSPI,        "fcospi",        68, ANY,   ANY,         NONE, NONE, FLOAT,  NONE,      GN_FLOAT_ALU) \
   X(FEQ,           "feq",           69, TRUTH, ANY,         ANY,  NONE, FLOAT,  NONE,      GN_ALU | GN_READS_FLOAT | GN_COMMUTES) \
   X(FNE,           "fne",           70, TRUTH, ANY,         ANY,  NONE, FLOAT,  NONE,      GN_ALU | GN_READS_FLOAT | GN_COMMUTES) \
   X(FLT,           "flt",           71, TRUTH, ANY,         ANY,  NONE, FLOAT,  NONE,      GN_ALU | GN_READS_FLOAT) \
   X(FLE,           "fle",           72, TRUTH, ANY,         ANY,  NONE, FLOAT,  NONE,      GN_ALU | GN_READS_FLOAT) \
   X(READ_AT,       "read_at",       73, ANY,   WORD,        NONE, NONE, ALL,    REGISTER,  GN_INDEXED) \
   X(WRITE_AT,      "write_at",      74, NONE,  WORD,        ANY,  NONE, ALL,    REGISTER,  GN_INDEXED | GN_EFFECT) \
   X(LOAD_LOCAL,    "load_local",    75, ANY,   WORD,        NONE, NONE, ALL,    LOCAL,     GN_INDEXED) \
   X(STORE_LOCAL,   "store_local",   76, NONE,  WORD,        ANY,  NONE, ALL,    LOCAL,     GN_INDEXED | GN_EFFECT) \
   X(LOAD_GLOBAL,   "load_global",   77, ANY,   WORD,        NONE, NONE, ALL,    GLOBAL,    GN_INDEXED) \
   X(STORE_GLOBAL,  "store_global",  78, NONE,  WORD,        ANY,  NONE, ALL,    GLOBAL,    GN_INDEXED | GN_EFFECT) \
   X(LOAD_UNIFORM,  "load_uniform",  79, ANY,   WORD,        NONE, NONE, INT,    NONE,      GN_INDEXED | GN_STEADY) \
   X(LOAD_DATA,     "load_data",     80, ANY,   WORD,        NONE, NONE, INT,    NONE,      GN_INDEXED | GN_STEADY) \
   X(PARAMETER,     "parameter",     81, ANY,   NONE,        NONE, NONE, ALL,    PARAMETER, GN_STEADY) \
   X(RESULT,        "result",        82, NONE,  ANY,         NONE, NONE, ALL,    NONE,      GN_EFFECT) \
   X(CALL,          "call",          83, ANY,   NONE,        NONE, NONE, ALL,    FUNCTION,  GN_VARIADIC | GN_EFFECT) \
   X(PRINT,         "print",         84, NONE,  NONE,        NONE, NONE, NONE,   FORMAT,    GN_VARIADIC | GN_EFFECT) \
   X(LOCAL_ID,      "local_id",      85, WORD,  NONE,        NONE, NONE, NONE,   AXIS,      GN_STEADY) \
   X(GROUP_ID,      "group_id",      86, WORD,  NONE,        NONE, NONE, NONE,   AXIS,      GN_STEADY) \
   X(GLOBAL_ID,     "global_id",     87, WORD,  NONE,        NONE, NONE, NONE,   AXIS,      GN_STEADY) \
   X(BARRIER,       "barrier",       88, NONE,  NONE,        NONE, NONE, NONE,   NONE,      GN_EFFECT) \
   X(ATOMIC,        "atomic",        89, WORD,  WORD,        WORD, NONE, NONE,   BUFFER,    GN_INDEXED | GN_EFFECT | GN_COMBINES) \
   X(ATOMIC_GLOBAL, "atomic_global", 90, WORD,  WORD,        WORD, NONE, NONE,   GLOBAL,    GN_INDEXED | GN_EFFECT | GN_COMBINES)

typedef enum {
#define GN_OP_ENUM(id, name, number, ...) GN_OP_##id = (number),
   GN_OPS(GN_OP_ENUM)
#undef GN_OP_ENUM
   GN_OP_COUNT
} gn_op;
/* clang-format on */

/* Of an operation that is not variadic. */
#define GN_MAX_ARITY 3

typedef struct {
   const char *name;
   uint16_t properties;
   uint8_t arity;                          /* 0 if it is variadic */
   uint8_t result, operands[GN_MAX_ARITY]; /* gn_slot */
   uint8_t widths;                         /* gn_widths */
   uint8_t space;                          /* gn_space */
} gn_op_info;

extern const gn_op_info gn_ops[GN_OP_COUNT];

/* Whether it has any of the properties. */
static inline bool gn_op_is(gn_op op, unsigned properties)
{
   return (gn_ops[op].properties & properties) != 0;
}

/* The widths that a conversion's source may have; 0 for any other slot. */
static inline gn_widths gn_source_widths(gn_slot slot)
{
   return slot == GN_SLOT_FROM_ALL      ? GN_WIDTHS_ALL
          : slot == GN_SLOT_FROM_NARROW ? GN_WIDTHS_NARROW
          : slot == GN_SLOT_FROM_FLOAT  ? GN_WIDTHS_FLOAT
                                        : GN_WIDTHS_NONE;
}

/* The type in a slot. A conversion's source gets the generic type, whose width it need not have. */
static inline gn_type gn_slot_type(gn_slot slot, gn_type generic)
{
   switch (slot) {
   case GN_SLOT_NONE: return GN_VOID;
   case GN_SLOT_BOOL: return GN_BOOL;
   case GN_SLOT_WORD: return GN_WORD;
   case GN_SLOT_TRUTH: return (gn_type){1, generic.lanes};
   case GN_SLOT_LANE: return (gn_type){generic.bits, 1};
   default: return generic;
   }
}

/* GN_OP_COUNT if there is no such operation. */
gn_op gn_op_named(const char *name, size_t length);

/* Whether an atomic may combine with it. `mov` exchanges. */
bool gn_op_can_combine(gn_op op);
