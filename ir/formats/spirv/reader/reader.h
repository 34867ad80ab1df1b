/* The importer's state, and what its parts ask of each other.
 *
 * The IR has no pointers and no composite values, so the importer keeps both to itself:
 *
 * - A value is a list of leaves, one for each scalar or vector in it, in order.
 * - A pointer is a place that is known while reading, and an index that is computed at run time.
 * - Every call is inlined, so that this holds for pointer parameters too.
 *
 * It checks only what it must to be safe. The validator judges the rest, on the finished shader.
 */
#pragma once

#include <spirv/unified1/spirv.h>

#include "ir/builder.h"
#include "ir/memory/map.h"

typedef struct data_type data_type;

typedef struct {
   const data_type *type;
   uint32_t first_leaf, first_field;
   uint32_t offset, matrix_stride; /* in bytes */
   bool row_major;
} member;

typedef enum {
   TYPE_OTHER, /* void, or a function's */
   TYPE_SCALAR,
   TYPE_VECTOR,
   TYPE_MATRIX,
   TYPE_ARRAY,
   TYPE_STRUCT,
   TYPE_POINTER,
} type_kind;

/* Counts and sizes stop growing at TOO_MANY. */
#define TOO_MANY (1u << 30)

struct data_type {
   type_kind kind;
   uint32_t id, depth;
   gn_type leaf;             /* of a scalar or a vector */
   const data_type *element; /* lane, column, element or target */
   const member *members;
   uint32_t length; /* of those; 0 for a runtime array */
   uint32_t leaf_count;
   uint32_t field_count;  /* as a variable, it takes one of the IR's for each member of a struct */
   uint32_t size, stride; /* in bytes, in a buffer */
   SpvStorageClass class; /* of a pointer */
};

typedef enum {
   IN_BUFFER,
   IN_UNIFORMS,
   IN_LOCAL,
   IN_PRIVATE,
   IN_SHARED, /* here each lane is an element, since threads may write one each */
   IN_BUILT_IN,
} storage;

typedef struct {
   const data_type *type; /* of its target */
   storage storage;
   uint32_t number; /* of the buffer, the first variable or the built-in */
   /* It is at index * unit + offset: in bytes in a buffer or the uniforms, or else in elements. */
   gn_instr *index; /* may be NULL */
   uint32_t unit, offset;
   const member *layout; /* of the matrix that it is in, or NULL */
   gn_instr *lane;       /* if its target is only a lane of the element, which is a `whole` */
   gn_type whole;
} pointer;

typedef enum {
   ID_UNDEFINED,
   ID_TYPE,
   ID_VALUE,
   ID_POINTER,
   ID_FUNCTION,
   ID_LABEL,
   ID_SET, /* of extended instructions */
} id_kind;

typedef enum {
   SET_GLSL,
   SET_OPENCL,
   SET_IGNORED,
   SET_UNKNOWN,
} instruction_set;

/* What an id stands for. In a function, that is as of the latest call. */
typedef struct definition {
   id_kind kind;
   uint32_t at; /* the word at which it is defined */
   const char *name;
   const data_type *type;
   const pointer *table; /* of a constant: a variable that always holds it */
   union {
      gn_instr *const *leaves;
      const pointer *pointer;
      instruction_set set;
      bool is_running; /* a function */
   };
   uint32_t call, first_block, last_block; /* of a label */

   /* From the survey. */
   struct definition *root;   /* of a pointer: the local that it leads into */
   uint32_t writes;           /* of a local: how many instructions may write to it */
   struct definition *stored; /* a constant that one of those stores to all of it */
} definition;

typedef struct {
   gn_context *scratch;
   const uint32_t *words;
   uint32_t word_count;
   uint64_t steps_left;

   /* The instruction in hand. */
   uint32_t at, length;
   SpvOp opcode;
   const uint32_t *operands; /* word 0 is not one */
   bool exact;

   gn_map *ids, *decorations, *constant_numbers;
   GN_VECTOR(definition *) definitions;
   GN_VECTOR(gn_instr *) constants;
   gn_indices resources; /* where buffers and uniforms are declared */
   uint64_t thread_elements, shared_elements;
   uint32_t buffer_words;

   gn_shader *shader;
   gn_block *prologue; /* holds every constant */
   gn_builder builder;
} reader;

/* ---- module.c ---- */

#define REFUSES __attribute__((noreturn, format(printf, 2, 3)))
REFUSES void spv_malformed(const reader *r, const char *format, ...);
REFUSES void spv_refuse(const reader *r, const char *format, ...);
/* `family` is what the names of an enum begin with in SPIRV-Headers, such as "SpvOp". */
__attribute__((noreturn)) void spv_unsupported(const reader *r, const char *family,
                                               uint32_t number);
/* Counts work against the limit. */
void spv_spend(reader *r, uint64_t steps);
/* Takes in hand the instruction at a word. */
void spv_fetch(reader *r, uint32_t at);
uint32_t spv_word(const reader *r, uint32_t position);
const char *spv_string(reader *r, uint32_t position);

/* Any id has an entry. */
definition *spv_entry(reader *r, uint32_t id);
/* The entry for the id in a word of the instruction, which must be of that kind. */
definition *spv_operand(reader *r, uint32_t position, id_kind kind);
definition *spv_define(reader *r, uint32_t position, id_kind kind);

void spv_read_decoration(reader *r);
/* Its first operand, or 0 if it has none, or GN_NONE if it is absent. `index` is a member's, or
 * GN_NONE. */
uint32_t spv_decoration(const reader *r, uint32_t id, uint32_t index, SpvDecoration decoration);

/* ---- types.c ---- */

/* Each `read` function returns false if the instruction in hand is not one of its own. */
bool spv_read_type(reader *r);
const data_type *spv_type(reader *r, uint32_t position);
/* The type of a lane, column, element or member. */
const data_type *spv_part_type(const reader *r, const data_type *whole, uint32_t part);
/* Which part of a matrix, array or struct holds a leaf. It makes `leaf` count from that part. */
uint32_t spv_part_holding(const data_type *whole, uint32_t *leaf);
gn_type spv_leaf_type(const reader *r, const data_type *type, uint32_t leaf);

static inline bool spv_is_leaf(const data_type *type)
{
   return type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR;
}

/* ---- build.c ---- */

/* An ALU operation, which is folded if it can be. A scalar operand serves for every lane. */
gn_instr *spv_alu(reader *r, gn_op op, gn_instr *const operands[GN_MAX_ARITY]);
gn_instr *spv_convert(reader *r, gn_op op, unsigned bits, gn_instr *value);
gn_instr *spv_constant(reader *r, gn_type type, uint64_t value);
gn_instr *spv_float(reader *r, unsigned bits, double value);
gn_instr *spv_lane(reader *r, gn_instr *vector, uint32_t lane);
gn_instr *spv_vector(reader *r, gn_instr *const *lanes, unsigned count);
/* The same bits, as lanes of another width. */
gn_instr *spv_bitcast(reader *r, unsigned bits, gn_instr *value);
gn_instr *spv_extract_lane(reader *r, gn_instr *vector, gn_instr *lane);
gn_instr *spv_insert_lane(reader *r, gn_instr *vector, gn_instr *lane, gn_instr *value);
/* Any other operation. Operands that it lacks are NULL. */
gn_instr *spv_build(reader *r, gn_op op, gn_type type, uint32_t immediate, gn_instr *a,
                    gn_instr *b);

/* For formulas, where `r` is the reader. A number takes the width of `like`. */
#define ALU(op, ...) spv_alu(r, GN_OP_##op, (gn_instr *[GN_MAX_ARITY]){__VA_ARGS__})
#define FSUB(a, b) ALU(FADD, a, ALU(FNEG, b))
#define FDIV(a, b) ALU(FMUL, a, ALU(FRCP, b))
#define INT(like, value) spv_constant(r, (gn_type){(like)->type.bits, 1}, value)
#define FLOAT(like, value) spv_float(r, (like)->type.bits, value)
#define WORD(value) spv_constant(r, GN_WORD, value)

/* ---- values.c ---- */

bool spv_read_constant(reader *r);
bool spv_read_composite(reader *r);
/* Room for the leaves of a value. */
gn_instr **spv_leaves_for(reader *r, const data_type *type);
/* An operand that must be a scalar or a vector; one that must have a given type; a constant. */
gn_instr *spv_leaf(reader *r, uint32_t position);
gn_instr *const *spv_value(reader *r, uint32_t position, const data_type *type);
uint32_t spv_number(reader *r, uint32_t position);
/* The type of the instruction's result, which must be a scalar or a vector. */
gn_type spv_result_type(reader *r);
/* These define the instruction's result. They check the leaves against its type, and copy them. */
void spv_give(reader *r, gn_instr *const *leaves, uint32_t count);
void spv_give_leaf(reader *r, gn_instr *leaf);

/* ---- variables.c ---- */

/* Takes note of what an instruction may write to. It sees all code before any is read. */
void spv_survey_writes(reader *r);
void spv_read_global(reader *r);
void spv_read_local(reader *r, bool is_called);
void spv_check_variable_room(const reader *r);
/* To the start of a place, with the instruction's type. */
pointer spv_pointer_to(reader *r, storage place);
void spv_give_pointer(reader *r, pointer target);

/* ---- interface.c ---- */

/* Once all are declared, gives the buffers and uniforms their places. */
void spv_place_resources(reader *r);
void spv_read_kernel_parameter(reader *r);
/* All of it, or only `lane` if that is a constant and not NULL. */
gn_instr *spv_built_in(reader *r, SpvBuiltIn which, gn_type type, const gn_instr *lane);

/* ---- memory.c ---- */

bool spv_read_access(reader *r);
void spv_give_loaded(reader *r, pointer source);
/* Where a leaf of the target is. */
pointer spv_leaf_pointer(reader *r, pointer whole, uint32_t leaf);
void spv_store(reader *r, pointer target, gn_instr *const *leaves);

/* ---- Arithmetic ---- */

bool spv_read_arithmetic(reader *r);
bool spv_read_matrix_operation(reader *r);
void spv_read_extended(reader *r);

/* integers.c */
typedef struct {
   gn_instr *quotient, *remainder;
} division;
/* It truncates. Dividing by zero gives some number. */
division spv_divide(reader *r, bool is_signed, gn_instr *a, gn_instr *b);
gn_instr *spv_multiply_high(reader *r, bool is_signed, gn_instr *a, gn_instr *b);
gn_instr *spv_count_bits(reader *r, gn_instr *a);
gn_instr *spv_reverse_bits(reader *r, gn_instr *a);
/* -1 for zero. */
gn_instr *spv_highest_bit(reader *r, gn_instr *a);

/* floats.c */
gn_instr *spv_to_float(reader *r, bool is_signed, unsigned bits, gn_instr *a);
gn_instr *spv_from_float(reader *r, bool is_signed, unsigned bits, gn_instr *a);
/* Unlike FDIV, it is exact whenever it can be. */
gn_instr *spv_quotient(reader *r, gn_instr *a, gn_instr *b);
gn_instr *spv_dot(reader *r, gn_instr *a, gn_instr *b);
/* NULL if it is not one of the exponential, circular or hyperbolic functions of one operand. */
gn_instr *spv_transcendental(reader *r, uint32_t function, gn_instr *a);
gn_instr *spv_atan2(reader *r, gn_instr *y, gn_instr *x);
gn_instr *spv_ldexp(reader *r, gn_instr *a, gn_instr *exponent);
/* Gives the significand and the exponent. */
void spv_frexp(reader *r, gn_instr *a, gn_instr *parts[2]);

/* matrices.c: each for an operand of the instruction. */
gn_instr *spv_determinant(reader *r, uint32_t position);
void spv_give_inverse(reader *r, uint32_t position);

/* ---- flow.c, import.c ---- */

/* Makes the shader's main. */
void spv_read_code(reader *r, definition *entry_point);
/* Whether the instruction has no meaning, wherever it stands. */
bool spv_is_ignored(reader *r);
