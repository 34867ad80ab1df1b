/* Midgard code by hand, right or wrong. A program is a list of parts, with NEXT between bundles. */
#pragma once

#include "backend/machine/decode.h"

typedef enum {
   PART_UNIT,
   PART_ACCESS,
   PART_CONSTANTS,
   PART_BARRIER,
   PART_NEXT,
} part_kind;

typedef struct {
   part_kind kind;
   gn_unit unit;
   uint64_t registers, body;
   gn_quad constants;
} part;

enum {
   U0 = GN_REG_UNIFORM_0,
   U1 = U0 - 1,
   U2 = U0 - 2,
   T0 = GN_REG_PIPELINE_0,
   A0 = GN_REG_A0,
   A1 = GN_REG_A1,
   COND = GN_REG_CONDITION,
   /* As a second source. What is added to it becomes the top bits of the constant. */
   INLINE_ZERO = 1 << 10,
};

#define NEXT ((part){.kind = PART_NEXT})
#define BARRIER ((part){.kind = PART_BARRIER})
#define CONSTANTS(...) ((part){.kind = PART_CONSTANTS, .constants.words = {__VA_ARGS__}})

/* 32 bits, with no modifiers. A vector unit works on all lanes, and a scalar one on lane x. */
#define ALU(unit, op, dest, a, b) alu_part(GN_UNIT_##unit, GN_ALU_##op, dest, a, b)
#define MOVE(unit, dest, source) ALU(unit, IMOV, dest, GN_REG_UNUSED, source)
part alu_part(gn_unit unit, gn_alu_op op, unsigned dest, unsigned a, unsigned b);
/* A scalar unit's move from lane x to lane w of the condition. */
#define CONDITION(unit, source) with(MOVE(unit, COND, source), GN_SCALAR_DEST_COMP, 2 * GN_LANE_W)
/* For GN_VECTOR_SRC1 and GN_VECTOR_SRC2. */
unsigned vector_source(unsigned modifier, gn_expand expand, unsigned swizzle);

part branch(gn_branch_condition condition, unsigned dest_tag, int offset);
part compact_jump(unsigned dest_tag, int offset);

/* As many lanes as the opcode has, at an absolute address. */
#define ACCESS(op, reg, address) access_part(GN_LDST_##op, reg, address)
part access_part(gn_ldst_op op, unsigned reg, int address);
/* Adds lanes xy of an argument to the address. */
part based(part access, gn_argument base);

/* Replaces a field of the body. */
part with(part changed, gn_field field, uint64_t value);

/* Fills in the tags and the padding. The program has four work and three uniform registers. */
#define ASSEMBLE(owner, ...) \
   assemble(owner, (part[]){__VA_ARGS__}, sizeof((part[]){__VA_ARGS__}) / sizeof(part))
gn_program *assemble(void *owner, const part *parts, size_t count);
