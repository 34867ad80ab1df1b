/* An EXACT rule gives the same bits for all inputs, NaNs and -0 included.
 *
 * An INEXACT rule's search holds float arithmetic other than fneg and fabs. It gives the same bits
 * whenever the operands and results of that arithmetic are all nonzero integers of magnitude at
 * most 32, which is what lets the execution oracle go on checking such programs.
 *
 * No rule moves a value out of an arm of a select, since that would spread an undef. Operands that
 * commute are matched in either order. What a replacement computes from constants is folded.
 *
 * (a + k) + m is left alone: merging it keeps a counter's old value alive beside the new one.
 */

#include "passes/rewrites.h"

#include "ir/evaluate.h"

/* clang-format off */
#define LITERALS(X) \
   X(zero,      0) \
   X(one,       1) \
   X(ones,      gn_lane_mask(bits)) \
   X(top_bit,   bits - 1) \
   X(lowest,    1ull << (bits - 1)) \
   X(highest,   gn_lane_mask(bits) >> 1) \
   X(unit,      gn_float_encode(bits, 1)) \
   X(minus_one, gn_float_encode(bits, -1)) \
   X(two,       gn_float_encode(bits, 2))

#define LITERAL_ENUM(name, value) LITERAL_##name,
enum { LITERALS(LITERAL_ENUM) };

uint64_t gn_literal_value(gn_term literal, unsigned bits)
{
#define LITERAL_CASE(name, value) case LITERAL_##name: return value;
   switch (literal.number) { LITERALS(LITERAL_CASE) default: __builtin_unreachable(); }
}

const char *gn_literal_name(gn_term literal)
{
#define LITERAL_NAME(name, value) #name,
   static const char *const names[] = {LITERALS(LITERAL_NAME)};
   return names[literal.number];
}

/* a, b and c are any values, k and m constants, and p a bool. */
#define a {GN_TERM_VARIABLE, GN_OP_COUNT, 0, 0}
#define b {GN_TERM_VARIABLE, GN_OP_COUNT, 1, 0}
#define c {GN_TERM_VARIABLE, GN_OP_COUNT, 2, 0}
#define p {GN_TERM_VARIABLE, GN_OP_COUNT, 3, 1}
#define k {GN_TERM_CONSTANT, GN_OP_CONST, 4, 0}
#define m {GN_TERM_CONSTANT, GN_OP_CONST, 5, 0}

#define LITERAL(name, bits) {GN_TERM_LITERAL, GN_OP_CONST, LITERAL_##name, bits}
#define NO         LITERAL(zero, 1)
#define YES        LITERAL(one, 1)
#define ZERO       LITERAL(zero, 0) /* also +0.0 */
#define ONE        LITERAL(one, 0)
#define ONES       LITERAL(ones, 0)
#define TOP_BIT    LITERAL(top_bit, 0)
#define LOWEST     LITERAL(lowest, 0)
#define HIGHEST    LITERAL(highest, 0)
#define MINUS_0_0  LOWEST
#define PLUS_1_0   LITERAL(unit, 0)
#define MINUS_1_0  LITERAL(minus_one, 0)
#define PLUS_2_0   LITERAL(two, 0)

/* An operation whose result has the rule's width, a fixed width, or is a bool. */
#define TO(bits, op, ...) {GN_TERM_OPERATION, GN_OP_##op, 0, bits}, __VA_ARGS__
#define OP(op, ...) TO(0, op, __VA_ARGS__)
#define IS(op, ...) TO(1, op, __VA_ARGS__)

#define EXACT(widths, search, replacement) \
   {{search}, {replacement}, GN_WIDTHS_##widths, false, #search}
#define INEXACT(widths, search, replacement) \
   {{search}, {replacement}, GN_WIDTHS_##widths, true, #search}
#define GN_WIDTHS_BOOL 1
#define GN_WIDTHS_16 16
#define GN_WIDTHS_32 32
#define GN_WIDTHS_BELOW_32 (8 | 16)

#define ROOT(op, ...) \
   [GN_OP_##op] = {(const gn_rewrite[]){__VA_ARGS__}, \
                   sizeof((gn_rewrite[]){__VA_ARGS__}) / sizeof(gn_rewrite)}

const gn_rewrite_list gn_rewrites[GN_OP_COUNT] = {
   ROOT(SELECT,
      EXACT(ALL,      OP(SELECT, YES, a, b),                    a),
      EXACT(ALL,      OP(SELECT, NO, a, b),                     b),
      EXACT(ALL,      OP(SELECT, p, a, a),                      a),
      EXACT(ALL,      OP(SELECT, IS(NOT, p), a, b),             OP(SELECT, p, b, a)),
      EXACT(ALL,      OP(SELECT, p, OP(SELECT, p, a, b), c),    OP(SELECT, p, a, c)),
      EXACT(ALL,      OP(SELECT, p, a, OP(SELECT, p, b, c)),    OP(SELECT, p, a, c)),
      EXACT(BOOL,     OP(SELECT, a, ONE, ZERO),                 a),
      EXACT(BOOL,     OP(SELECT, a, ZERO, ONE),                 OP(NOT, a)),
      EXACT(INT,      OP(SELECT, IS(IEQ, a, b), a, b),          b),
      EXACT(INT,      OP(SELECT, IS(INE, a, b), a, b),          a),
      EXACT(INT,      OP(SELECT, IS(ILT, a, b), a, b),          OP(IMIN, a, b)),
      EXACT(INT,      OP(SELECT, IS(ILT, a, b), b, a),          OP(IMAX, a, b)),
      EXACT(INT,      OP(SELECT, IS(ULT, a, b), a, b),          OP(UMIN, a, b)),
      EXACT(INT,      OP(SELECT, IS(ULT, a, b), b, a),          OP(UMAX, a, b)),
      EXACT(INT,      OP(SELECT, IS(ILT, a, ZERO), OP(INEG, a), a), OP(IABS, a))),
   ROOT(NOT,
      EXACT(ALL,      OP(NOT, OP(NOT, a)),                      a),
      EXACT(INT,      IS(NOT, IS(IEQ, a, b)),                   IS(INE, a, b)),
      EXACT(INT,      IS(NOT, IS(INE, a, b)),                   IS(IEQ, a, b)),
      EXACT(INT,      IS(NOT, IS(ILT, a, b)),                   IS(ILE, b, a)),
      EXACT(INT,      IS(NOT, IS(ILE, a, b)),                   IS(ILT, b, a)),
      EXACT(INT,      IS(NOT, IS(ULT, a, b)),                   IS(ULE, b, a)),
      EXACT(INT,      IS(NOT, IS(ULE, a, b)),                   IS(ULT, b, a)),
      EXACT(FLOAT,    IS(NOT, IS(FEQ, a, b)),                   IS(FNE, a, b)),
      EXACT(FLOAT,    IS(NOT, IS(FNE, a, b)),                   IS(FEQ, a, b))),
   ROOT(AND,
      EXACT(ALL,      OP(AND, a, a),                            a),
      EXACT(ALL,      OP(AND, a, ZERO),                         ZERO),
      EXACT(ALL,      OP(AND, a, ONES),                         a),
      EXACT(ALL,      OP(AND, OP(NOT, a), a),                   ZERO),
      EXACT(ALL,      OP(AND, OP(OR, a, b), a),                 a),
      EXACT(ALL,      OP(AND, OP(AND, a, b), a),                OP(AND, a, b)),
      EXACT(INT,      OP(AND, OP(AND, a, k), m),                OP(AND, a, OP(AND, k, m)))),
   ROOT(OR,
      EXACT(ALL,      OP(OR, a, a),                             a),
      EXACT(ALL,      OP(OR, a, ZERO),                          a),
      EXACT(ALL,      OP(OR, a, ONES),                          ONES),
      EXACT(ALL,      OP(OR, OP(NOT, a), a),                    ONES),
      EXACT(ALL,      OP(OR, OP(AND, a, b), a),                 a),
      EXACT(ALL,      OP(OR, OP(OR, a, b), a),                  OP(OR, a, b)),
      EXACT(INT,      OP(OR, OP(OR, a, k), m),                  OP(OR, a, OP(OR, k, m)))),
   ROOT(XOR,
      EXACT(ALL,      OP(XOR, a, a),                            ZERO),
      EXACT(ALL,      OP(XOR, a, ZERO),                         a),
      EXACT(ALL,      OP(XOR, a, ONES),                         OP(NOT, a)),
      EXACT(ALL,      OP(XOR, OP(XOR, a, b), a),                b),
      EXACT(INT,      OP(XOR, OP(XOR, a, k), m),                OP(XOR, a, OP(XOR, k, m)))),
   ROOT(IADD,
      EXACT(INT,      OP(IADD, a, ZERO),                        a),
      EXACT(INT,      OP(IADD, OP(ISUB, a, b), b),              a),
      EXACT(INT,      OP(IADD, OP(INEG, a), b),                 OP(ISUB, b, a)),
      EXACT(INT,      OP(IADD, OP(NOT, a), ONE),                OP(INEG, a))),
   ROOT(ISUB,
      EXACT(INT,      OP(ISUB, a, a),                           ZERO),
      EXACT(INT,      OP(ISUB, a, ZERO),                        a),
      EXACT(INT,      OP(ISUB, ZERO, a),                        OP(INEG, a)),
      EXACT(INT,      OP(ISUB, OP(IADD, a, b), a),              b),
      EXACT(INT,      OP(ISUB, a, OP(ISUB, a, b)),              b),
      EXACT(INT,      OP(ISUB, a, OP(INEG, b)),                 OP(IADD, a, b))),
   ROOT(IMUL,
      EXACT(INT,      OP(IMUL, a, ZERO),                        ZERO),
      EXACT(INT,      OP(IMUL, a, ONE),                         a),
      EXACT(INT,      OP(IMUL, a, ONES),                        OP(INEG, a)),
      EXACT(INT,      OP(IMUL, OP(INEG, a), OP(INEG, b)),       OP(IMUL, a, b)),
      EXACT(INT,      OP(IMUL, OP(IMUL, a, k), m),              OP(IMUL, a, OP(IMUL, k, m)))),
   ROOT(INEG,
      EXACT(INT,      OP(INEG, OP(INEG, a)),                    a),
      EXACT(INT,      OP(INEG, OP(ISUB, a, b)),                 OP(ISUB, b, a))),
   ROOT(IABS,
      EXACT(INT,      OP(IABS, OP(IABS, a)),                    OP(IABS, a)),
      EXACT(INT,      OP(IABS, OP(INEG, a)),                    OP(IABS, a))),
   ROOT(IMIN,
      EXACT(INT,      OP(IMIN, a, a),                           a),
      EXACT(INT,      OP(IMIN, a, LOWEST),                      LOWEST),
      EXACT(INT,      OP(IMIN, a, HIGHEST),                     a),
      EXACT(INT,      OP(IMIN, OP(IMAX, a, b), a),              a)),
   ROOT(IMAX,
      EXACT(INT,      OP(IMAX, a, a),                           a),
      EXACT(INT,      OP(IMAX, a, LOWEST),                      a),
      EXACT(INT,      OP(IMAX, a, HIGHEST),                     HIGHEST),
      EXACT(INT,      OP(IMAX, OP(INEG, a), a),                 OP(IABS, a))),
   ROOT(UMIN,
      EXACT(INT,      OP(UMIN, a, a),                           a),
      EXACT(INT,      OP(UMIN, a, ZERO),                        ZERO),
      EXACT(INT,      OP(UMIN, a, ONES),                        a)),
   ROOT(UMAX,
      EXACT(INT,      OP(UMAX, a, a),                           a),
      EXACT(INT,      OP(UMAX, a, ZERO),                        a),
      EXACT(INT,      OP(UMAX, a, ONES),                        ONES)),
   ROOT(SHL,
      EXACT(INT,      OP(SHL, a, ZERO),                         a),
      EXACT(INT,      OP(SHL, ZERO, a),                         ZERO),
      EXACT(INT,      OP(SHL, a, OP(AND, b, TOP_BIT)),          OP(SHL, a, b)),
      EXACT(INT,      OP(SHL, OP(USHR, a, k), k),               OP(AND, a, OP(SHL, ONES, k)))),
   ROOT(ISHR,
      EXACT(INT,      OP(ISHR, a, ZERO),                        a),
      EXACT(INT,      OP(ISHR, ZERO, a),                        ZERO),
      EXACT(INT,      OP(ISHR, ONES, a),                        ONES),
      EXACT(INT,      OP(ISHR, a, OP(AND, b, TOP_BIT)),         OP(ISHR, a, b))),
   ROOT(USHR,
      EXACT(INT,      OP(USHR, a, ZERO),                        a),
      EXACT(INT,      OP(USHR, ZERO, a),                        ZERO),
      EXACT(INT,      OP(USHR, a, OP(AND, b, TOP_BIT)),         OP(USHR, a, b)),
      EXACT(INT,      OP(USHR, OP(SHL, a, k), k),               OP(AND, a, OP(USHR, ONES, k)))),
   ROOT(IEQ,
      EXACT(INT,      IS(IEQ, a, a),                            YES),
      EXACT(INT,      IS(IEQ, OP(ISUB, a, b), ZERO),            IS(IEQ, a, b)),
      EXACT(INT,      IS(IEQ, OP(ZEXT, p), ZERO),               IS(NOT, p))),
   ROOT(INE,
      EXACT(INT,      IS(INE, a, a),                            NO),
      EXACT(INT,      IS(INE, OP(ISUB, a, b), ZERO),            IS(INE, a, b)),
      EXACT(INT,      IS(INE, OP(ZEXT, p), ZERO),               p)),
   ROOT(ILT,
      EXACT(INT,      IS(ILT, a, a),                            NO)),
   ROOT(ILE,
      EXACT(INT,      IS(ILE, a, a),                            YES)),
   ROOT(ULT,
      EXACT(INT,      IS(ULT, a, a),                            NO),
      EXACT(INT,      IS(ULT, a, ZERO),                         NO),
      EXACT(INT,      IS(ULT, ONES, a),                         NO)),
   ROOT(ULE,
      EXACT(INT,      IS(ULE, a, a),                            YES),
      EXACT(INT,      IS(ULE, ZERO, a),                         YES),
      EXACT(INT,      IS(ULE, a, ONES),                         YES)),
   ROOT(IADD_SAT,
      EXACT(INT,      OP(IADD_SAT, a, ZERO),                    a)),
   ROOT(UADD_SAT,
      EXACT(INT,      OP(UADD_SAT, a, ZERO),                    a)),
   ROOT(ISUB_SAT,
      EXACT(INT,      OP(ISUB_SAT, a, ZERO),                    a)),
   ROOT(USUB_SAT,
      EXACT(INT,      OP(USUB_SAT, a, ZERO),                    a),
      EXACT(INT,      OP(USUB_SAT, a, a),                       ZERO)),
   ROOT(IMUL_HIGH,
      EXACT(NARROW,   OP(IMUL_HIGH, a, ONE),                    OP(ISHR, a, TOP_BIT))),
   ROOT(UMUL_HIGH,
      EXACT(NARROW,   OP(UMUL_HIGH, a, ONE),                    ZERO)),
   ROOT(ZEXT,
      EXACT(INT,      OP(ZEXT, a),                              a),
      EXACT(BELOW_32, OP(ZEXT, TO(32, ZEXT, a)),                a),
      EXACT(BELOW_32, OP(ZEXT, TO(32, SEXT, a)),                a),
      EXACT(NARROW,   OP(ZEXT, TO(64, ZEXT, a)),                a),
      EXACT(NARROW,   OP(ZEXT, TO(64, SEXT, a)),                a),
      EXACT(BELOW_32, TO(64, ZEXT, TO(32, ZEXT, a)),            TO(64, ZEXT, a))),
   ROOT(SEXT,
      EXACT(INT,      OP(SEXT, a),                              a),
      EXACT(BELOW_32, TO(64, SEXT, TO(32, SEXT, a)),            TO(64, SEXT, a))),
   ROOT(F2I,
      EXACT(FLOAT,    OP(F2I, OP(FTRUNC, a)),                   OP(F2I, a)),
      INEXACT(FLOAT,  OP(F2I, OP(I2F, a)),                      a)),
   ROOT(F2U,
      EXACT(FLOAT,    OP(F2U, OP(FTRUNC, a)),                   OP(F2U, a))),
   ROOT(F2F,
      INEXACT(16,     OP(F2F, TO(32, F2F, a)),                  a),
      INEXACT(32,     OP(F2F, TO(16, F2F, a)),                  a)),
   ROOT(FADD,
      INEXACT(FLOAT,  OP(FADD, a, ZERO),                        a),
      INEXACT(FLOAT,  OP(FADD, a, MINUS_0_0),                   a),
      INEXACT(FLOAT,  OP(FADD, OP(FNEG, a), a),                 ZERO),
      INEXACT(FLOAT,  OP(FADD, OP(FADD, a, b), OP(FNEG, b)),    a),
      INEXACT(FLOAT,  OP(FADD, OP(FADD, a, k), m),              OP(FADD, a, OP(FADD, k, m))),
      INEXACT(FLOAT,  OP(FADD, OP(FMUL, a, b), OP(FMUL, a, c)), OP(FMUL, a, OP(FADD, b, c)))),
   ROOT(FMUL,
      EXACT(FLOAT,    OP(FMUL, a, PLUS_2_0),                    OP(FADD, a, a)),
      EXACT(FLOAT,    OP(FMUL, OP(FNEG, a), OP(FNEG, b)),       OP(FMUL, a, b)),
      EXACT(FLOAT,    OP(FMUL, OP(FABS, a), OP(FABS, a)),       OP(FMUL, a, a)),
      INEXACT(FLOAT,  OP(FMUL, a, ZERO),                        ZERO),
      INEXACT(FLOAT,  OP(FMUL, a, PLUS_1_0),                    a),
      INEXACT(FLOAT,  OP(FMUL, a, MINUS_1_0),                   OP(FNEG, a)),
      INEXACT(FLOAT,  OP(FMUL, OP(FMUL, a, k), m),              OP(FMUL, a, OP(FMUL, k, m))),
      INEXACT(FLOAT,  OP(FMUL, OP(FSQRT, a), OP(FSQRT, a)),     a),
      INEXACT(FLOAT,  OP(FMUL, OP(FEXP2, a), OP(FEXP2, b)),     OP(FEXP2, OP(FADD, a, b)))),
   ROOT(FNEG,
      EXACT(FLOAT,    OP(FNEG, OP(FNEG, a)),                    a)),
   ROOT(FABS,
      EXACT(FLOAT,    OP(FABS, OP(FNEG, a)),                    OP(FABS, a)),
      EXACT(FLOAT,    OP(FABS, OP(FABS, a)),                    OP(FABS, a)),
      EXACT(FLOAT,    OP(FABS, OP(FSAT, a)),                    OP(FSAT, a))),
   ROOT(FSAT,
      EXACT(FLOAT,    OP(FSAT, OP(FSAT, a)),                    OP(FSAT, a))),
   ROOT(FMIN,
      EXACT(FLOAT,    OP(FMIN, OP(FMIN, a, b), a),              OP(FMIN, a, b)),
      EXACT(FLOAT,    OP(FMIN, OP(FMAX, a, ZERO), PLUS_1_0),    OP(FSAT, a)),
      INEXACT(FLOAT,  OP(FMIN, a, a),                           a)),
   ROOT(FMAX,
      EXACT(FLOAT,    OP(FMAX, OP(FMAX, a, b), a),              OP(FMAX, a, b)),
      INEXACT(FLOAT,  OP(FMAX, a, a),                           a),
      INEXACT(FLOAT,  OP(FMAX, OP(FNEG, a), a),                 OP(FABS, a))),
   ROOT(FFLOOR,
      EXACT(FLOAT,    OP(FFLOOR, OP(FFLOOR, a)),                OP(FFLOOR, a))),
   ROOT(FCEIL,
      EXACT(FLOAT,    OP(FCEIL, OP(FCEIL, a)),                  OP(FCEIL, a))),
   ROOT(FTRUNC,
      EXACT(FLOAT,    OP(FTRUNC, OP(FTRUNC, a)),                OP(FTRUNC, a))),
   ROOT(FROUND,
      EXACT(FLOAT,    OP(FROUND, OP(FROUND, a)),                OP(FROUND, a))),
   ROOT(FRCP,
      INEXACT(FLOAT,  OP(FRCP, OP(FRCP, a)),                    a),
      INEXACT(FLOAT,  OP(FRCP, OP(FSQRT, a)),                   OP(FRSQRT, a))),
   ROOT(FSQRT,
      INEXACT(FLOAT,  OP(FSQRT, OP(FMUL, a, a)),                OP(FABS, a))),
   ROOT(FEXP2,
      INEXACT(FLOAT,  OP(FEXP2, OP(FLOG2, a)),                  a)),
   ROOT(FLOG2,
      INEXACT(FLOAT,  OP(FLOG2, OP(FEXP2, a)),                  a)),
   ROOT(FEQ,
      EXACT(FLOAT,    IS(FEQ, OP(FNEG, a), OP(FNEG, b)),        IS(FEQ, a, b)),
      INEXACT(FLOAT,  IS(FEQ, OP(FADD, a, b), ZERO),            IS(FEQ, a, OP(FNEG, b)))),
   ROOT(FNE,
      EXACT(FLOAT,    IS(FNE, OP(FNEG, a), OP(FNEG, b)),        IS(FNE, a, b))),
   ROOT(FLT,
      EXACT(FLOAT,    IS(FLT, a, a),                            NO),
      EXACT(FLOAT,    IS(FLT, OP(FABS, a), ZERO),               NO),
      EXACT(FLOAT,    IS(FLT, OP(FNEG, a), OP(FNEG, b)),        IS(FLT, b, a)),
      INEXACT(FLOAT,  IS(FLT, OP(FADD, a, b), ZERO),            IS(FLT, a, OP(FNEG, b))),
      INEXACT(FLOAT,  IS(FLT, OP(FADD, a, b), a),               IS(FLT, b, ZERO))),
   ROOT(FLE,
      EXACT(FLOAT,    IS(FLE, OP(FNEG, a), OP(FNEG, b)),        IS(FLE, b, a))),
};
/* clang-format on */

uint32_t gn_rewrite_count(void)
{
   uint32_t count = 0;
   for (gn_op op = 0; op < GN_OP_COUNT; op++)
      count += gn_rewrites[op].count;
   return count;
}

const gn_rewrite *gn_rewrite_numbered(uint32_t number)
{
   const gn_rewrite_list *list = gn_rewrites;
   for (; number >= list->count; list++)
      number -= list->count;
   return &list->items[number];
}
