/* A sketch is a shader in plain arrays, which need not be valid.
 *
 *    bytes <─> sketch <─> IR
 *
 * One function, gn_sketch_settle, turns any sketch into a valid one. That is what makes the
 * decoder total, and it lets the generator and the mutator edit without minding any rule.
 *
 * An operand says what it wants in two ways: as a pointer to a value, and as a rank among the
 * values of its type that are available there, where 0 is the nearest. The pointer wins if that
 * value is available, so data flow outlives an edit wherever it can; otherwise the rank, wrapped
 * round, decides. In a settled sketch the two agree. Only ranks are stored.
 */
#pragma once

#include "ir/formats/bytes.h"
#include "ir/ir.h"

typedef struct gn_sketch gn_sketch;
typedef struct gn_sketch_instr gn_sketch_instr;
typedef struct gn_sketch_block gn_sketch_block;

typedef struct {
   gn_sketch_instr *value; /* may be NULL */
   gn_sketch_block *from;  /* of a phi: the predecessor, or NULL to go by position */
   uint32_t rank;
   gn_type type;    /* of the value, where an ALU operand has a choice; void for the usual one */
   uint8_t swizzle; /* see gn_sketch_lane; 0 is the identity */
} gn_sketch_operand;

struct gn_sketch_instr {
   gn_sketch_operand *operands; /* with room for at least GN_MAX_LANES */
   const char *name;            /* optional */
   gn_lanes constant;
   uint32_t immediate;
   uint32_t operand_count;
   uint8_t op;      /* gn_op */
   gn_type any;     /* the generic type; a reduction reads as many lanes as it has */
   uint8_t variant; /* of an atomic or a branch */
   bool exact;

   /* Set by settling. */
   uint32_t index; /* dense, below instr_count, and above those of its operands unless a phi */
   uint32_t block;
   uint32_t depth; /* how many values of its type are available ahead of it */
};

typedef GN_VECTOR(gn_sketch_instr *) gn_sketch_instrs;

struct gn_sketch_block {
   gn_sketch_instrs instrs;
   GN_VECTOR(gn_sketch_block *) successors; /* blocks of the same function */
   uint32_t index;                          /* set by settling */
   uint8_t hint;
};

/* A variable, a register, a parameter, or an argument of a format. */
typedef struct {
   const char *name;            /* optional */
   GN_VECTOR(uint64_t) initial; /* every lane of every element, or nothing */
   uint32_t lengths[GN_MAX_RANK], rank;
   gn_type type;
   bool shared;
} gn_sketch_variable;

typedef GN_VECTOR(gn_sketch_variable) gn_sketch_variables;

typedef struct {
   const char *text;
   gn_sketch_variables arguments;
} gn_sketch_format;

typedef struct {
   gn_sketch *sketch;
   const char *name;
   gn_sketch_variables parameters, locals, registers;
   GN_VECTOR(gn_sketch_block *) blocks;
   gn_outline *outline; /* optional; dropped unless it implies exactly the edges */
   uint32_t number;
   gn_type result;

   /* Set by settling. */
   gn_graph *graph;
   gn_dominance *dominance;
   uint32_t instr_count;
} gn_sketch_function;

/* It owns all its parts, and whatever edits leave behind. */
struct gn_sketch {
   gn_info info;
   gn_indices data;
   GN_VECTOR(gn_sketch_format) formats;
   gn_sketch_variables globals;
   GN_VECTOR(gn_sketch_function *) functions;
};

/* ---- Making ---- */

/* With one thread, and no function. */
gn_sketch *gn_sketch_create(void *owner);
/* These append an empty one. */
gn_sketch_function *gn_sketch_add_function(gn_sketch *sketch);
gn_sketch_block *gn_sketch_add_block(gn_sketch_function *function);
/* Puts `instr` at `position` in `block`. */
void gn_sketch_place(gn_sketch_block *block, uint32_t position, gn_sketch_instr *instr);
/* Puts a new instruction there. Its operands ask for the nearest values. */
gn_sketch_instr *gn_sketch_insert(gn_sketch_block *block, uint32_t position, gn_op op, gn_type any);
/* Keeps the operands that it has, as far as they go. */
void gn_sketch_set_operand_count(gn_sketch_instr *instr, uint32_t count);

/* ---- Settling ---- */

/* Makes a sketch valid, in linear time, and leaves a valid one as it is. */
void gn_sketch_settle(gn_sketch *sketch);
/* The first part of that: all but the code. */
void gn_sketch_settle_declarations(gn_sketch *sketch);
/* The second, for one function. */
void gn_sketch_settle_code(gn_sketch_function *function);
/* Of that, only the edges, the blocks' indices, the graph and its dominators. */
void gn_sketch_settle_flow(gn_sketch_function *function);
/* Of that, only what one instruction names, its generic type, flags and number of operands. */
void gn_sketch_settle_instr(gn_sketch_function *function, gn_sketch_instr *instr);

/* What gn_dominance_create gives, found in another way. */
gn_dominance *gn_sketch_dominance(void *owner, const gn_graph *graph);

/* ---- Converting ---- */

/* These return a settled sketch. Reading accepts any bytes. */
gn_sketch *gn_sketch_read(void *owner, gn_reader *reader);
gn_sketch *gn_sketch_of_shader(void *owner, const gn_shader *shader);

/* These need one. */
void gn_sketch_write(gn_writer *writer, const gn_sketch *sketch);
gn_shader *gn_sketch_to_shader(void *owner, const gn_sketch *sketch);

/* ---- Asking. What an instruction names must exist. ---- */

/* NULL for a space that is not one of variables. */
gn_sketch_variables *gn_sketch_variables_in(gn_sketch_function *function, gn_space space);
/* How many numbers an instruction of the function may choose from in a space. */
uint32_t gn_sketch_space_size(gn_sketch_function *function, gn_space space);
uint32_t gn_sketch_element_count(const gn_sketch_variable *variable);

static inline gn_type gn_sketch_result_type(const gn_sketch_instr *instr)
{
   return gn_slot_type(gn_ops[instr->op].result, instr->any);
}

/* Not for a call or a print. */
static inline gn_slot gn_sketch_slot(gn_op op, uint32_t position)
{
   return gn_ops[op].operands[gn_op_is(op, GN_VARIADIC) ? 0 : position];
}

/* The usual type of an operand's value: it has the lanes that are read, and in a conversion it is
 * 32 bits wide. */
static inline gn_type gn_sketch_operand_type(const gn_sketch_function *function,
                                             const gn_sketch_instr *instr, uint32_t position)
{
   const gn_sketch *sketch = function->sketch;
   if (instr->op == GN_OP_CALL)
      return sketch->functions.items[instr->immediate]->parameters.items[position].type;
   if (instr->op == GN_OP_PRINT)
      return sketch->formats.items[instr->immediate].arguments.items[position].type;
   gn_slot slot = gn_sketch_slot(instr->op, position);
   return gn_source_widths(slot) ? (gn_type){GN_WORD.bits, instr->any.lanes}
                                 : gn_slot_type(slot, instr->any);
}

/* The lane of the value that gives an operand's `lane`. A swizzle has two bits for each, which
 * are the exclusive or of the two numbers. */
static inline uint8_t gn_sketch_lane(uint8_t swizzle, unsigned lane)
{
   return (swizzle >> 2 * lane ^ lane) % GN_MAX_LANES;
}

/* What to add to a swizzle for `lane` to come from `source`. */
static inline uint8_t gn_sketch_route(unsigned lane, unsigned source)
{
   return (uint8_t)((lane ^ source) << 2 * lane);
}

/* `item` is each element of an array of pointers in turn. */
#define GN_FOREACH_POINTER(item, vector)                                         \
   for (__typeof__(*(vector)->items) item,                                       \
        *item##_at = (vector)->items,                                            \
        *item##_end = (vector)->count ? item##_at + (vector)->count : item##_at; \
        item##_at != item##_end && (item = *item##_at, 1); item##_at++)

/* The body must not add to what is being walked. */
#define gn_foreach_sketch_function(each, sketch) GN_FOREACH_POINTER(each, &(sketch)->functions)
#define gn_foreach_sketch_block(block, function) GN_FOREACH_POINTER(block, &(function)->blocks)
#define gn_foreach_sketch_instr(instr, block) GN_FOREACH_POINTER(instr, &(block)->instrs)
