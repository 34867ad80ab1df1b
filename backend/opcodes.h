/* The opcodes of Midgard's arithmetic and load/store units. Include isa.h rather than this. */
#pragma once

/* RTE, RTZ, RTN and RTP round to nearest even, toward zero, down and up. */
/* clang-format off */
#define GN_ALU_OPS(X)                                                      \
   /* id          name         number units    input  output shape */      \
   X(FADD,        "fadd",        0x10, ADD,     FLOAT, FLOAT, BINARY)      \
   X(FADD_RTZ,    "fadd_rtz",    0x11, ADD,     FLOAT, FLOAT, BINARY)      \
   X(FADD_RTN,    "fadd_rtn",    0x12, ADD,     FLOAT, FLOAT, BINARY)      \
   X(FADD_RTP,    "fadd_rtp",    0x13, ADD,     FLOAT, FLOAT, BINARY)      \
   X(FMUL,        "fmul",        0x14, MUL_LUT, FLOAT, FLOAT, BINARY)      \
   X(FMUL_RTZ,    "fmul_rtz",    0x15, MUL_LUT, FLOAT, FLOAT, BINARY)      \
   X(FMUL_RTN,    "fmul_rtn",    0x16, MUL_LUT, FLOAT, FLOAT, BINARY)      \
   X(FMUL_RTP,    "fmul_rtp",    0x17, MUL_LUT, FLOAT, FLOAT, BINARY)      \
   X(FMIN,        "fmin",        0x28, ADD_MUL, FLOAT, FLOAT, BINARY)      \
   X(FMIN_NAN,    "fmin_nan",    0x29, ADD_MUL, FLOAT, FLOAT, BINARY)      \
   X(FABSMIN,     "fabsmin",     0x2A, ADD_MUL, FLOAT, FLOAT, BINARY)      \
   X(FABSMIN_NAN, "fabsmin_nan", 0x2B, ADD_MUL, FLOAT, FLOAT, BINARY)      \
   X(FMAX,        "fmax",        0x2C, ADD_MUL, FLOAT, FLOAT, BINARY)      \
   X(FMAX_NAN,    "fmax_nan",    0x2D, ADD_MUL, FLOAT, FLOAT, BINARY)      \
   X(FABSMAX,     "fabsmax",     0x2E, ADD_MUL, FLOAT, FLOAT, BINARY)      \
   X(FABSMAX_NAN, "fabsmax_nan", 0x2F, ADD_MUL, FLOAT, FLOAT, BINARY)      \
   X(FMOV,        "fmov",        0x30, ALL,     FLOAT, FLOAT, MOVE)        \
   X(FMOV_RTZ,    "fmov_rtz",    0x31, ALL,     FLOAT, FLOAT, MOVE)        \
   X(FMOV_RTN,    "fmov_rtn",    0x32, ALL,     FLOAT, FLOAT, MOVE)        \
   X(FMOV_RTP,    "fmov_rtp",    0x33, ALL,     FLOAT, FLOAT, MOVE)        \
   X(FROUNDEVEN,  "froundeven",  0x34, ADD,     FLOAT, FLOAT, UNARY)       \
   X(FTRUNC,      "ftrunc",      0x35, ADD,     FLOAT, FLOAT, UNARY)       \
   X(FFLOOR,      "ffloor",      0x36, ADD,     FLOAT, FLOAT, UNARY)       \
   X(FCEIL,       "fceil",       0x37, ADD,     FLOAT, FLOAT, UNARY)       \
   X(FFMA,        "ffma",        0x38, LUT,     FLOAT, FLOAT, FUSED)       \
   X(FFMA_RTZ,    "ffma_rtz",    0x39, LUT,     FLOAT, FLOAT, FUSED)       \
   X(FFMA_RTN,    "ffma_rtn",    0x3A, LUT,     FLOAT, FLOAT, FUSED)       \
   X(FFMA_RTP,    "ffma_rtp",    0x3B, LUT,     FLOAT, FLOAT, FUSED)       \
   X(FDOT3,       "fdot3",       0x3C, VMUL,    FLOAT, FLOAT, REDUCTION)   \
   X(FDOT4,       "fdot4",       0x3E, VMUL,    FLOAT, FLOAT, REDUCTION)   \
   X(IADD,        "iadd",        0x40, ADD_MUL, INT,   INT,   BINARY)      \
   X(ISHLADD,     "ishladd",     0x41, MUL,     INT,   INT,   BINARY)      \
   X(ISUB,        "isub",        0x46, ADD_MUL, INT,   INT,   BINARY)      \
   X(ISHLSUB,     "ishlsub",     0x47, MUL,     INT,   INT,   BINARY)      \
   X(IADDSAT,     "iaddsat",     0x48, ADD,     INT,   INT,   BINARY)      \
   X(UADDSAT,     "uaddsat",     0x49, ADD,     INT,   INT,   BINARY)      \
   X(ISUBSAT,     "isubsat",     0x4E, ADD,     INT,   INT,   BINARY)      \
   X(USUBSAT,     "usubsat",     0x4F, ADD,     INT,   INT,   BINARY)      \
   X(IMUL,        "imul",        0x58, MUL,     INT,   INT,   BINARY)      \
   X(IWMUL,       "iwmul",       0x59, VMUL,    INT,   INT,   BINARY)      \
   X(UWMUL,       "uwmul",       0x5A, VMUL,    INT,   INT,   BINARY)      \
   X(IUWMUL,      "iuwmul",      0x5B, VMUL,    INT,   INT,   BINARY)      \
   X(IMIN,        "imin",        0x60, ADD_MUL, INT,   INT,   BINARY)      \
   X(UMIN,        "umin",        0x61, ADD_MUL, INT,   INT,   BINARY)      \
   X(IMAX,        "imax",        0x62, ADD_MUL, INT,   INT,   BINARY)      \
   X(UMAX,        "umax",        0x63, ADD_MUL, INT,   INT,   BINARY)      \
   X(IAVG,        "iavg",        0x64, ADD,     INT,   INT,   BINARY)      \
   X(UAVG,        "uavg",        0x65, ADD,     INT,   INT,   BINARY)      \
   X(IRAVG,       "iravg",       0x66, ADD,     INT,   INT,   BINARY)      \
   X(URAVG,       "uravg",       0x67, ADD,     INT,   INT,   BINARY)      \
   X(ASR,         "asr",         0x68, ADD,     INT,   INT,   BINARY)      \
   X(LSR,         "lsr",         0x69, ADD,     INT,   INT,   BINARY)      \
   X(ISHLSAT,     "ishlsat",     0x6C, ADD,     INT,   INT,   BINARY)      \
   X(USHLSAT,     "ushlsat",     0x6D, ADD,     INT,   INT,   BINARY)      \
   X(SHL,         "shl",         0x6E, ADD,     INT,   INT,   BINARY)      \
   X(AND,         "and",         0x70, ADD_MUL, INT,   INT,   BINARY)      \
   X(OR,          "or",          0x71, ADD_MUL, INT,   INT,   BINARY)      \
   X(NAND,        "nand",        0x72, ADD_MUL, INT,   INT,   BINARY)      \
   X(NOR,         "nor",         0x73, ADD_MUL, INT,   INT,   BINARY)      \
   X(ANDNOT,      "andnot",      0x74, ADD_MUL, INT,   INT,   BINARY)      \
   X(ORNOT,       "ornot",       0x75, ADD_MUL, INT,   INT,   BINARY)      \
   X(XOR,         "xor",         0x76, ADD_MUL, INT,   INT,   BINARY)      \
   X(XNOR,        "xnor",        0x77, ADD_MUL, INT,   INT,   BINARY)      \
   X(CLZ,         "clz",         0x78, ADD,     INT,   INT,   UNARY)       \
   X(POPCNT,      "popcnt",      0x7A, VADD,    INT,   INT,   UNARY)       \
   X(IMOV,        "imov",        0x7B, ALL,     INT,   INT,   MOVE)        \
   X(IABSDIFF,    "iabsdiff",    0x7C, ADD,     INT,   INT,   BINARY)      \
   X(UABSDIFF,    "uabsdiff",    0x7D, ADD,     INT,   INT,   BINARY)      \
   X(CHOOSE,      "choose",      0x7E, ADD,     INT,   INT,   CHOOSE)      \
   X(FEQ,         "feq",         0x80, ADD_MUL, FLOAT, INT,   BINARY)      \
   X(FNE,         "fne",         0x81, ADD_MUL, FLOAT, INT,   BINARY)      \
   X(FLT,         "flt",         0x82, ADD_MUL, FLOAT, INT,   BINARY)      \
   X(FLE,         "fle",         0x83, ADD_MUL, FLOAT, INT,   BINARY)      \
   X(FALL_EQ,     "fall_eq",     0x88, VECTOR,  FLOAT, INT,   REDUCTION)   \
   X(FALL_NE,     "fall_ne",     0x89, VECTOR,  FLOAT, INT,   REDUCTION)   \
   X(FALL_LT,     "fall_lt",     0x8A, VECTOR,  FLOAT, INT,   REDUCTION)   \
   X(FALL_LE,     "fall_le",     0x8B, VECTOR,  FLOAT, INT,   REDUCTION)   \
   X(FANY_EQ,     "fany_eq",     0x90, VECTOR,  FLOAT, INT,   REDUCTION)   \
   X(FANY_NE,     "fany_ne",     0x91, VECTOR,  FLOAT, INT,   REDUCTION)   \
   X(FANY_LT,     "fany_lt",     0x92, VECTOR,  FLOAT, INT,   REDUCTION)   \
   X(FANY_LE,     "fany_le",     0x93, VECTOR,  FLOAT, INT,   REDUCTION)   \
   X(F2I_RTE,     "f2i_rte",     0x98, ADD,     FLOAT, INT,   UNARY)       \
   X(F2I_RTZ,     "f2i_rtz",     0x99, ADD,     FLOAT, INT,   UNARY)       \
   X(F2I_RTN,     "f2i_rtn",     0x9A, ADD,     FLOAT, INT,   UNARY)       \
   X(F2I_RTP,     "f2i_rtp",     0x9B, ADD,     FLOAT, INT,   UNARY)       \
   X(F2U_RTE,     "f2u_rte",     0x9C, ADD,     FLOAT, INT,   UNARY)       \
   X(F2U_RTZ,     "f2u_rtz",     0x9D, ADD,     FLOAT, INT,   UNARY)       \
   X(F2U_RTN,     "f2u_rtn",     0x9E, ADD,     FLOAT, INT,   UNARY)       \
   X(F2U_RTP,     "f2u_rtp",     0x9F, ADD,     FLOAT, INT,   UNARY)       \
   X(IEQ,         "ieq",         0xA0, ADD_MUL, INT,   INT,   BINARY)      \
   X(INE,         "ine",         0xA1, ADD_MUL, INT,   INT,   BINARY)      \
   X(ULT,         "ult",         0xA2, ADD_MUL, INT,   INT,   BINARY)      \
   X(ULE,         "ule",         0xA3, ADD_MUL, INT,   INT,   BINARY)      \
   X(ILT,         "ilt",         0xA4, ADD_MUL, INT,   INT,   BINARY)      \
   X(ILE,         "ile",         0xA5, ADD_MUL, INT,   INT,   BINARY)      \
   X(IALL_EQ,     "iall_eq",     0xA8, VECTOR,  INT,   INT,   REDUCTION)   \
   X(IALL_NE,     "iall_ne",     0xA9, VECTOR,  INT,   INT,   REDUCTION)   \
   X(IALL_ULT,    "iall_ult",    0xAA, VECTOR,  INT,   INT,   REDUCTION)   \
   X(IALL_ULE,    "iall_ule",    0xAB, VECTOR,  INT,   INT,   REDUCTION)   \
   X(IALL_ILT,    "iall_ilt",    0xAC, VECTOR,  INT,   INT,   REDUCTION)   \
   X(IALL_ILE,    "iall_ile",    0xAD, VECTOR,  INT,   INT,   REDUCTION)   \
   X(IANY_EQ,     "iany_eq",     0xB0, VECTOR,  INT,   INT,   REDUCTION)   \
   X(IANY_NE,     "iany_ne",     0xB1, VECTOR,  INT,   INT,   REDUCTION)   \
   X(IANY_ULT,    "iany_ult",    0xB2, VECTOR,  INT,   INT,   REDUCTION)   \
   X(IANY_ULE,    "iany_ule",    0xB3, VECTOR,  INT,   INT,   REDUCTION)   \
   X(IANY_ILT,    "iany_ilt",    0xB4, VECTOR,  INT,   INT,   REDUCTION)   \
   X(IANY_ILE,    "iany_ile",    0xB5, VECTOR,  INT,   INT,   REDUCTION)   \
   X(I2F,         "i2f",         0xB8, ADD,     INT,   FLOAT, UNARY)       \
   X(I2F_RTZ,     "i2f_rtz",     0xB9, ADD,     INT,   FLOAT, UNARY)       \
   X(I2F_RTN,     "i2f_rtn",     0xBA, ADD,     INT,   FLOAT, UNARY)       \
   X(I2F_RTP,     "i2f_rtp",     0xBB, ADD,     INT,   FLOAT, UNARY)       \
   X(U2F,         "u2f",         0xBC, ADD,     INT,   FLOAT, UNARY)       \
   X(U2F_RTZ,     "u2f_rtz",     0xBD, ADD,     INT,   FLOAT, UNARY)       \
   X(U2F_RTN,     "u2f_rtn",     0xBE, ADD,     INT,   FLOAT, UNARY)       \
   X(U2F_RTP,     "u2f_rtp",     0xBF, ADD,     INT,   FLOAT, UNARY)       \
   X(ICSEL_V,     "icsel_v",     0xC0, VADD,    INT,   INT,   LANE_SELECT) \
   X(ICSEL,       "icsel",       0xC1, SELECT,  INT,   INT,   SELECT)      \
   X(FCSEL_V,     "fcsel_v",     0xC4, VADD,    FLOAT, FLOAT, LANE_SELECT) \
   X(FCSEL,       "fcsel",       0xC5, SELECT,  FLOAT, FLOAT, SELECT)      \
   X(FROUNDAWAY,  "froundaway",  0xC6, ADD,     FLOAT, FLOAT, UNARY)       \
   X(FRCP,        "frcp",        0xF0, LUT,     FLOAT, FLOAT, TABLE)       \
   X(FRSQRT,      "frsqrt",      0xF2, LUT,     FLOAT, FLOAT, TABLE)       \
   X(FSQRT,       "fsqrt",       0xF3, LUT,     FLOAT, FLOAT, TABLE)       \
   X(FEXP2,       "fexp2",       0xF4, LUT,     FLOAT, FLOAT, TABLE)       \
   X(FLOG2,       "flog2",       0xF5, LUT,     FLOAT, FLOAT, TABLE)       \
   X(FSINPI,      "fsinpi",      0xF6, LUT,     FLOAT, FLOAT, TABLE)       \
   X(FCOSPI,      "fcospi",      0xF7, LUT,     FLOAT, FLOAT, TABLE)

/* `swap` is the size of the units whose bytes are reversed in memory, or 0. */
#define GN_LDST_OPS(X)                                              \
   /* id               name              number kind  bytes swap */ \
   X(NOP,              "nop",              0x03, NOP,     0, 0)     \
   X(LEA,              "lea",              0x0C, LEA,     8, 0)     \
   X(MOV,              "mov",              0x10, MOVE,   16, 0)     \
   X(A_ADD,            "a_add",            0x40, ATOMIC,  4, 0)     \
   X(A_ADD_64,         "a_add_64",         0x41, ATOMIC,  8, 0)     \
   X(A_ADD_BE,         "a_add_be",         0x42, ATOMIC,  4, 4)     \
   X(A_AND,            "a_and",            0x44, ATOMIC,  4, 0)     \
   X(A_AND_64,         "a_and_64",         0x45, ATOMIC,  8, 0)     \
   X(A_AND_BE,         "a_and_be",         0x46, ATOMIC,  4, 4)     \
   X(A_OR,             "a_or",             0x48, ATOMIC,  4, 0)     \
   X(A_OR_64,          "a_or_64",          0x49, ATOMIC,  8, 0)     \
   X(A_OR_BE,          "a_or_be",          0x4A, ATOMIC,  4, 4)     \
   X(A_XOR,            "a_xor",            0x4C, ATOMIC,  4, 0)     \
   X(A_XOR_64,         "a_xor_64",         0x4D, ATOMIC,  8, 0)     \
   X(A_XOR_BE,         "a_xor_be",         0x4E, ATOMIC,  4, 4)     \
   X(A_IMIN,           "a_imin",           0x50, ATOMIC,  4, 0)     \
   X(A_IMIN_64,        "a_imin_64",        0x51, ATOMIC,  8, 0)     \
   X(A_IMIN_BE,        "a_imin_be",        0x52, ATOMIC,  4, 4)     \
   X(A_UMIN,           "a_umin",           0x54, ATOMIC,  4, 0)     \
   X(A_UMIN_64,        "a_umin_64",        0x55, ATOMIC,  8, 0)     \
   X(A_UMIN_BE,        "a_umin_be",        0x56, ATOMIC,  4, 4)     \
   X(A_IMAX,           "a_imax",           0x58, ATOMIC,  4, 0)     \
   X(A_IMAX_64,        "a_imax_64",        0x59, ATOMIC,  8, 0)     \
   X(A_IMAX_BE,        "a_imax_be",        0x5A, ATOMIC,  4, 4)     \
   X(A_UMAX,           "a_umax",           0x5C, ATOMIC,  4, 0)     \
   X(A_UMAX_64,        "a_umax_64",        0x5D, ATOMIC,  8, 0)     \
   X(A_UMAX_BE,        "a_umax_be",        0x5E, ATOMIC,  4, 4)     \
   X(A_XCHG,           "a_xchg",           0x60, ATOMIC,  4, 0)     \
   X(A_XCHG_64,        "a_xchg_64",        0x61, ATOMIC,  8, 0)     \
   X(A_XCHG_BE,        "a_xchg_be",        0x62, ATOMIC,  4, 4)     \
   X(A_CMPXCHG,        "a_cmpxchg",        0x64, ATOMIC,  4, 0)     \
   X(A_CMPXCHG_64,     "a_cmpxchg_64",     0x65, ATOMIC,  8, 0)     \
   X(A_CMPXCHG_BE,     "a_cmpxchg_be",     0x66, ATOMIC,  4, 4)     \
   X(LD_U8,            "ld_u8",            0x80, LOAD,    1, 0)     \
   X(LD_S8,            "ld_s8",            0x81, LOAD,    1, 0)     \
   X(LD_U16,           "ld_u16",           0x84, LOAD,    2, 0)     \
   X(LD_S16,           "ld_s16",           0x85, LOAD,    2, 0)     \
   X(LD_32,            "ld_32",            0x88, LOAD,    4, 0)     \
   X(LD_32_SWAP2,      "ld_32_swap2",      0x89, LOAD,    4, 2)     \
   X(LD_32_SWAP4,      "ld_32_swap4",      0x8A, LOAD,    4, 4)     \
   X(LD_64,            "ld_64",            0x8C, LOAD,    8, 0)     \
   X(LD_64_SWAP2,      "ld_64_swap2",      0x8D, LOAD,    8, 2)     \
   X(LD_64_SWAP4,      "ld_64_swap4",      0x8E, LOAD,    8, 4)     \
   X(LD_64_SWAP8,      "ld_64_swap8",      0x8F, LOAD,    8, 8)     \
   X(LD_128,           "ld_128",           0x90, LOAD,   16, 0)     \
   X(LD_128_SWAP2,     "ld_128_swap2",     0x91, LOAD,   16, 2)     \
   X(LD_128_SWAP4,     "ld_128_swap4",     0x92, LOAD,   16, 4)     \
   X(LD_128_SWAP8,     "ld_128_swap8",     0x93, LOAD,   16, 8)     \
   X(LD_UBO_32,        "ld_ubo_32",        0xA8, UBO,     4, 0)     \
   X(LD_UBO_32_SWAP2,  "ld_ubo_32_swap2",  0xA9, UBO,     4, 2)     \
   X(LD_UBO_32_SWAP4,  "ld_ubo_32_swap4",  0xAA, UBO,     4, 4)     \
   X(LD_UBO_64,        "ld_ubo_64",        0xAC, UBO,     8, 0)     \
   X(LD_UBO_64_SWAP2,  "ld_ubo_64_swap2",  0xAD, UBO,     8, 2)     \
   X(LD_UBO_64_SWAP4,  "ld_ubo_64_swap4",  0xAE, UBO,     8, 4)     \
   X(LD_UBO_64_SWAP8,  "ld_ubo_64_swap8",  0xAF, UBO,     8, 8)     \
   X(LD_UBO_128,       "ld_ubo_128",       0xB0, UBO,    16, 0)     \
   X(LD_UBO_128_SWAP2, "ld_ubo_128_swap2", 0xB1, UBO,    16, 2)     \
   X(LD_UBO_128_SWAP4, "ld_ubo_128_swap4", 0xB2, UBO,    16, 4)     \
   X(LD_UBO_128_SWAP8, "ld_ubo_128_swap8", 0xB3, UBO,    16, 8)     \
   X(ST_8,             "st_8",             0xC0, STORE,   1, 0)     \
   X(ST_16,            "st_16",            0xC4, STORE,   2, 0)     \
   X(ST_32,            "st_32",            0xC8, STORE,   4, 0)     \
   X(ST_32_SWAP2,      "st_32_swap2",      0xC9, STORE,   4, 2)     \
   X(ST_32_SWAP4,      "st_32_swap4",      0xCA, STORE,   4, 4)     \
   X(ST_64,            "st_64",            0xCC, STORE,   8, 0)     \
   X(ST_64_SWAP2,      "st_64_swap2",      0xCD, STORE,   8, 2)     \
   X(ST_64_SWAP4,      "st_64_swap4",      0xCE, STORE,   8, 4)     \
   X(ST_64_SWAP8,      "st_64_swap8",      0xCF, STORE,   8, 8)     \
   X(ST_128,           "st_128",           0xD0, STORE,  16, 0)     \
   X(ST_128_SWAP2,     "st_128_swap2",     0xD1, STORE,  16, 2)     \
   X(ST_128_SWAP4,     "st_128_swap4",     0xD2, STORE,  16, 4)     \
   X(ST_128_SWAP8,     "st_128_swap8",     0xD3, STORE,  16, 8)     \
   X(TRAP,             "trap",             0xFC, TRAP,    0, 0)

typedef enum {
#define GN_ALU_ENUM(id, name, number, ...) GN_ALU_##id = (number),
   GN_ALU_OPS(GN_ALU_ENUM)
#undef GN_ALU_ENUM
} gn_alu_op;

typedef enum {
#define GN_LDST_ENUM(id, name, number, ...) GN_LDST_##id = (number),
   GN_LDST_OPS(GN_LDST_ENUM)
#undef GN_LDST_ENUM
} gn_ldst_op;
/* clang-format on */
