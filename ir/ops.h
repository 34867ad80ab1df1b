/* Types, and the one table of operations. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
   uint8_t bits, lanes; /* both 0 for an instruction with no result */
} gn_type;

#define GN_VOID ((gn_type){0, 0})
#define GN_BOOL ((gn_type){1, 1})
#define GN_WORD ((gn_type){32, 1})

static inline bool gn_same_type(gn_type a, gn_type b)
{
   return a.bits == b.bits && a.lanes == b.lanes;
}

#define GN_TYPE_COUNT 2

/* Numbers the types of values from 0; GN_TYPE_COUNT for anything else. */
uint32_t gn_type_number(gn_type type);
/* "bool" or "i32"; NULL for anything that is not the type of a value. */
const char *gn_type_name(gn_type type);
/* GN_VOID if there is no such type. */
gn_type gn_type_named(const char *name, size_t length);

/* What a result or an operand may be. All the ANY slots of an instruction have one type. */
typedef enum {
   GN_SLOT_NONE,
   GN_SLOT_BOOL,
   GN_SLOT_WORD,
   GN_SLOT_ANY,
} gn_slot;

typedef enum {
   GN_ALU = 1 << 0, /* a function of its operands alone: see gn_evaluate */
   GN_COMMUTES = 1 << 1,
   GN_EFFECT = 1 << 2,     /* needed even if nothing uses it */
   GN_ENDS_BLOCK = 1 << 3, /* chooses among the block's two or more successors */
   GN_ON_BUFFER = 1 << 4,  /* `immediate` is a buffer; operand 0 is the index of a word in it */
   GN_ON_REGISTER = 1 << 5 /* `immediate` is a register, of the type of the ANY slot */
} gn_op_property;

/* The numbers are stored in corpora: never change or reuse one.
 * A phi has one operand for each predecessor, whatever its row says. */
/* clang-format off */
#define GN_OPS(X)                                                          \
   /* id     name      number result operands          properties */      \
   X(CONST,  "const",   0,    ANY,  NONE, NONE, NONE, 0)                   \
   X(UNDEF,  "undef",   1,    ANY,  NONE, NONE, NONE, 0)                   \
   X(PHI,    "phi",     2,    ANY,  NONE, NONE, NONE, 0)                   \
   X(BRANCH, "branch",  3,    NONE, BOOL, NONE, NONE, GN_EFFECT | GN_ENDS_BLOCK)  \
   X(SWITCH, "switch",  4,    NONE, WORD, NONE, NONE, GN_EFFECT | GN_ENDS_BLOCK)  \
   X(READ,   "read",    5,    ANY,  NONE, NONE, NONE, GN_ON_REGISTER)             \
   X(WRITE,  "write",   6,    NONE, ANY,  NONE, NONE, GN_ON_REGISTER | GN_EFFECT) \
   X(LOAD,   "load",    7,    WORD, WORD, NONE, NONE, GN_ON_BUFFER)               \
   X(STORE,  "store",   8,    NONE, WORD, WORD, NONE, GN_ON_BUFFER | GN_EFFECT)   \
   X(MOV,    "mov",     9,    ANY,  ANY,  NONE, NONE, GN_ALU)               \
   X(SELECT, "select", 10,    ANY,  BOOL, ANY,  ANY,  GN_ALU)               \
   X(NOT,    "not",    11,    ANY,  ANY,  NONE, NONE, GN_ALU)               \
   X(AND,    "and",    12,    ANY,  ANY,  ANY,  NONE, GN_ALU | GN_COMMUTES) \
   X(OR,     "or",     13,    ANY,  ANY,  ANY,  NONE, GN_ALU | GN_COMMUTES) \
   X(XOR,    "xor",    14,    ANY,  ANY,  ANY,  NONE, GN_ALU | GN_COMMUTES) \
   X(IADD,   "iadd",   15,    WORD, WORD, WORD, NONE, GN_ALU | GN_COMMUTES) \
   X(ISUB,   "isub",   16,    WORD, WORD, WORD, NONE, GN_ALU)               \
   X(IMUL,   "imul",   17,    WORD, WORD, WORD, NONE, GN_ALU | GN_COMMUTES) \
   X(INEG,   "ineg",   18,    WORD, WORD, NONE, NONE, GN_ALU)               \
   X(IABS,   "iabs",   19,    WORD, WORD, NONE, NONE, GN_ALU)               \
   X(IMIN,   "imin",   20,    WORD, WORD, WORD, NONE, GN_ALU | GN_COMMUTES) \
   X(IMAX,   "imax",   21,    WORD, WORD, WORD, NONE, GN_ALU | GN_COMMUTES) \
   X(UMIN,   "umin",   22,    WORD, WORD, WORD, NONE, GN_ALU | GN_COMMUTES) \
   X(UMAX,   "umax",   23,    WORD, WORD, WORD, NONE, GN_ALU | GN_COMMUTES) \
   X(SHL,    "shl",    24,    WORD, WORD, WORD, NONE, GN_ALU)               \
   X(ISHR,   "ishr",   25,    WORD, WORD, WORD, NONE, GN_ALU)               \
   X(USHR,   "ushr",   26,    WORD, WORD, WORD, NONE, GN_ALU)               \
   X(CLZ,    "clz",    27,    WORD, WORD, NONE, NONE, GN_ALU)               \
   X(IEQ,    "ieq",    28,    BOOL, WORD, WORD, NONE, GN_ALU | GN_COMMUTES) \
   X(INE,    "ine",    29,    BOOL, WORD, WORD, NONE, GN_ALU | GN_COMMUTES) \
   X(ILT,    "ilt",    30,    BOOL, WORD, WORD, NONE, GN_ALU)               \
   X(ILE,    "ile",    31,    BOOL, WORD, WORD, NONE, GN_ALU)               \
   X(ULT,    "ult",    32,    BOOL, WORD, WORD, NONE, GN_ALU)               \
   X(ULE,    "ule",    33,    BOOL, WORD, WORD, NONE, GN_ALU)

typedef enum {
#define GN_OP_ENUM(id, name, number, ...) GN_OP_##id = (number),
   GN_OPS(GN_OP_ENUM)
#undef GN_OP_ENUM
   GN_OP_COUNT
} gn_op;
/* clang-format on */

#define GN_MAX_ARITY 3

typedef struct {
   const char *name;
   uint8_t arity, properties;
   uint8_t result, operands[GN_MAX_ARITY]; /* gn_slot */
} gn_op_info;

extern const gn_op_info gn_ops[GN_OP_COUNT];

static inline bool gn_op_is(gn_op op, unsigned properties)
{
   return (gn_ops[op].properties & properties) != 0;
}

/* The type in a slot, where `any` fills the ANY slots. */
static inline gn_type gn_slot_type(gn_slot slot, gn_type any)
{
   return slot == GN_SLOT_ANY    ? any
          : slot == GN_SLOT_WORD ? GN_WORD
          : slot == GN_SLOT_BOOL ? GN_BOOL
                                 : GN_VOID;
}

/* GN_OP_COUNT if there is no such operation. */
gn_op gn_op_named(const char *name, size_t length);

/* One lane of a GN_ALU operation whose result has `bits` bits. Operands and result are
 * zero-extended, so true is 1. Arithmetic wraps, shifts use the low five bits of their count,
 * and clz of 0 is 32. */
uint64_t gn_evaluate(gn_op op, unsigned bits, uint64_t a, uint64_t b, uint64_t c);
