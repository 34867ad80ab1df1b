/* The table of search-and-replace rules that `algebraic` and `algebraic-inexact` apply.
 *
 * A tree is written out in prefix order: an operation, then the trees of its gn_ops[op].arity
 * operands. Its operations work lane by lane, so all its terms have the same number of lanes.
 */
#pragma once

#include "ir/ops.h"

#define GN_MAX_TERMS 7
#define GN_MAX_TERM_VARIABLES 8

typedef enum {
   GN_TERM_END,       /* after the last term */
   GN_TERM_OPERATION, /* `op` */
   GN_TERM_VARIABLE,  /* any value; the same one wherever `number` recurs */
   GN_TERM_CONSTANT,  /* likewise, but a constant */
   GN_TERM_LITERAL,   /* a constant with gn_literal_value in each lane */
} gn_term_kind;

typedef struct {
   uint8_t kind;   /* gn_term_kind */
   uint8_t op;     /* GN_OP_CONST for a constant or a literal; GN_OP_COUNT for a variable */
   uint8_t number; /* of a literal; otherwise below GN_MAX_TERM_VARIABLES */
   uint8_t bits;   /* the width of its value, or 0 for the width that the rule is used at */
} gn_term;

typedef struct {
   gn_term search[GN_MAX_TERMS + 1], replacement[GN_MAX_TERMS + 1];
   uint8_t widths; /* gn_widths: those that it may be used at */
   bool inexact;
   const char *text;
} gn_rewrite;

typedef struct {
   const gn_rewrite *items;
   uint32_t count;
} gn_rewrite_list;

/* By the operation at the root of the search. The first that matches is applied. */
extern const gn_rewrite_list gn_rewrites[GN_OP_COUNT];

/* All the rules as one row. The numbers change with the table, so they must not be stored. */
uint32_t gn_rewrite_count(void);
const gn_rewrite *gn_rewrite_numbered(uint32_t number);

static inline unsigned gn_term_bits(gn_term term, unsigned width)
{
   return term.bits ? term.bits : width;
}

/* `bits` is the term's own width. */
uint64_t gn_literal_value(gn_term literal, unsigned bits);
const char *gn_literal_name(gn_term literal);
