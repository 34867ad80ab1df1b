/* An operand of the machine IR: one to four words of 32 bits, and where they are.
 *
 * A swizzle is packed as the hardware has it, two bits for each word.
 */
#pragma once

#include "backend/isa.h"
#include "ir/memory/vector.h"

/* Lanes are numbered across all registers. */
#define MIR_LANE_NUMBER(reg, lane) ((reg)*GN_LANES + (lane))

enum {
   MIR_LANE_COUNT = MIR_LANE_NUMBER(GN_REG_COUNT, 0),
   MIR_WORK_LANES = MIR_LANE_NUMBER(GN_MAX_WORK_REGISTERS, 0),
   MIR_SELECTOR_BITS = 2,
   MIR_EACH_SELECTOR = 0x55, /* times a lane: the swizzle that repeats it */
};

typedef enum {
   MIR_NOTHING,
   MIR_INLINE,    /* `number` is the 16 bits that the instruction holds */
   MIR_CONSTANT,  /* `number` is each of the words */
   MIR_CONSTANTS, /* `number` is where the words are in the code's list */
   MIR_VALUE,     /* `parts` of the value `number`, before lowering */
   MIR_LANES, /* `lanes` of `reg`, which hold `parts` of the value `number` unless it is GN_NONE */
   MIR_SLOT,  /* `parts` of the spilled value whose home is `number` */
   MIR_ARGUMENT, /* `lanes` of `reg`, a gn_argument that never changes */
} mir_operand_kind;

typedef struct {
   uint32_t number;
   uint8_t kind; /* mir_operand_kind */
   uint8_t count;
   uint8_t parts;    /* a swizzle */
   uint8_t modifier; /* of a float */
   uint8_t reg;
   uint8_t lanes; /* a swizzle */
   uint8_t mask;  /* those lanes as a set; empty unless the kind is MIR_LANES */
} mir_operand;

#define MIR_NO_OPERAND ((mir_operand){.kind = MIR_NOTHING})

static inline unsigned mir_selector(uint8_t swizzle, unsigned word)
{
   return swizzle >> word * MIR_SELECTOR_BITS & (GN_LANES - 1);
}

/* The swizzle that counts up from `first`. */
static inline uint8_t mir_run_from(unsigned first)
{
   return GN_SWIZZLE_IDENTITY >> first * MIR_SELECTOR_BITS;
}

/* Whether an operand is the first parts of its value, in order. */
static inline bool mir_in_order(mir_operand operand)
{
   return !((operand.parts ^ GN_SWIZZLE_IDENTITY) &
            ((1u << operand.count * MIR_SELECTOR_BITS) - 1));
}

static inline mir_operand mir_constant(uint32_t bits)
{
   return (mir_operand){.kind = MIR_CONSTANT, .number = bits, .count = 1};
}

static inline bool mir_is_literal(mir_operand operand)
{
   return operand.kind == MIR_CONSTANT || operand.kind == MIR_CONSTANTS;
}

/* Neighbouring parts of a value. */
static inline mir_operand mir_parts(uint32_t value, unsigned first, unsigned count)
{
   return (mir_operand){
      .kind = MIR_VALUE, .number = value, .count = count, .parts = mir_run_from(first)};
}

/* The same words, once they are in order in the lanes from `first` on. */
static inline mir_operand mir_moved_to(mir_operand operand, uint32_t first)
{
   operand.kind = MIR_LANES;
   operand.reg = first / GN_LANES;
   operand.lanes = mir_run_from(first % GN_LANES);
   operand.mask = ((1u << operand.count) - 1) << first % GN_LANES;
   return operand;
}

/* The same words, where their whole value is in the lanes from `first` on. */
static inline mir_operand mir_found_at(mir_operand operand, uint32_t first)
{
   operand.kind = MIR_LANES;
   operand.reg = first / GN_LANES;
   operand.lanes = operand.parts + first % GN_LANES * MIR_EACH_SELECTOR;
   operand.mask = 1u << mir_selector(operand.lanes, 0);
   for (unsigned i = 1; i < operand.count; i++)
      operand.mask |= 1u << mir_selector(operand.lanes, i);
   return operand;
}

/* Lanes, whatever they hold. */
static inline mir_operand mir_any_lanes(uint32_t first, unsigned count)
{
   return mir_moved_to(mir_parts(GN_NONE, 0, count), first);
}

static inline bool mir_overlap(const mir_operand *a, const mir_operand *b)
{
   return a->mask & b->mask && a->reg == b->reg;
}
