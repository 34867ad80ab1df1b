/* What the parts of the SPIR-V export share. Every uint32_t that they return is an id. */
#pragma once

#include <spirv/unified1/spirv.h>

#include "ir/ir.h"
#include "ir/memory/map.h"

/* Among SPIR-V's universal limits: a module beyond them is not valid everywhere. */
enum {
   MAX_SPIRV_IDS = 4194302,
   MAX_SPIRV_NESTING = 1023,
   MAX_SPIRV_CASES = 16383,
   MAX_SPIRV_PARAMETERS = 255,
   MAX_SPIRV_GLOBALS = 65535,
   MAX_SPIRV_LOCALS = 524287,
   MAX_SPIRV_CONSTITUENTS = 65532,
};

typedef struct {
   gn_context *scratch;
   const gn_shader *shader;
   bool is_kernel;

   gn_indices annotations, declarations, code; /* sections of the module */
   gn_map *declared;                           /* by the hash of a declaration: where its id is */
   unsigned integer_widths, float_widths;      /* gn_widths that are in use */
   uint32_t id_count, global_count;
   uint32_t extended_set, first_function, data;
   uint32_t builtins[3]; /* from GN_OP_LOCAL_ID on; 0 until it is used */

   /* A kernel has these as parameters, so they differ between its functions. */
   uint32_t buffers[GN_MAX_BUFFERS + 1]; /* the mailbox follows the shader's own */
   uint32_t uniforms;
   uint32_t *globals;
   gn_indices privates; /* the numbers of the globals that a kernel passes on */

   const gn_function *function;
   uint32_t *values; /* by index */
   uint32_t first_parameter, local_count, result;
   uint32_t *locals, *registers;
} spirv_writer;

/* A list of words, as the two arguments that the functions below take. */
#define WORDS(...) (uint32_t[]){__VA_ARGS__}, GN_COUNT_OF(((uint32_t[]){__VA_ARGS__}))

/* Appends to the code an instruction with no result. */
#define STATEMENT(w, op, ...) gn_spirv_append(w, &(w)->code, op, WORDS(__VA_ARGS__))
/* Appends one with a result. The first word is its type. */
#define VALUE(w, op, ...) gn_spirv_define(w, &(w)->code, op, WORDS(__VA_ARGS__))
#define DECORATE(w, ...) gn_spirv_append(w, &(w)->annotations, SpvOpDecorate, WORDS(__VA_ARGS__))

/* ---- words.c ---- */

/* Refuses the program if it has more than `limit` of `what`. */
void gn_spirv_limit(const spirv_writer *w, uint64_t count, uint32_t limit, const char *what);
/* The first of `count` new ones. */
uint32_t gn_spirv_ids(spirv_writer *w, uint32_t count);
void gn_spirv_append(spirv_writer *w, gn_indices *section, SpvOp op, const uint32_t *words,
                     size_t count);
/* Puts a new id after the first word, which is the result's type, or 0 if a type is defined. */
uint32_t gn_spirv_define(spirv_writer *w, gn_indices *section, SpvOp op, const uint32_t *words,
                         size_t count);
/* The same for a type or a constant, unless it has been declared already. */
uint32_t gn_spirv_declare(spirv_writer *w, SpvOp op, const uint32_t *words, size_t count);

/* Void, bools or unsigned integers. */
uint32_t gn_spirv_type(spirv_writer *w, gn_type type);
uint32_t gn_spirv_signed_type(spirv_writer *w, gn_type type);
uint32_t gn_spirv_float_type(spirv_writer *w, gn_type type);
uint32_t gn_spirv_pointer_type(spirv_writer *w, SpvStorageClass storage, uint32_t type);
uint32_t gn_spirv_constant(spirv_writer *w, gn_type type, const gn_lanes *value);
/* These two have the value in every lane. */
uint32_t gn_spirv_splat(spirv_writer *w, gn_type type, uint64_t value);
uint32_t gn_spirv_float(spirv_writer *w, gn_type type, double value);
uint32_t gn_spirv_word(spirv_writer *w, uint32_t value);

/* ---- operations.c ---- */

/* An operand's whole value, whatever its swizzle. */
uint32_t gn_spirv_operand(const spirv_writer *w, const gn_instr *instr, uint32_t position);
uint32_t gn_spirv_lane(spirv_writer *w, uint32_t value, gn_type type, unsigned lane);
/* A value of the type, from one id for each lane. */
uint32_t gn_spirv_gather(spirv_writer *w, gn_type type, const uint32_t *lanes);
/* Widens with zeros, or truncates. */
uint32_t gn_spirv_resize(spirv_writer *w, uint32_t value, gn_type from, unsigned bits);
/* No instruction needs a signed type, but glslang writes them, and spirv-opt folds some constants
 * by their type. A kernel has none, so there this does nothing. */
uint32_t gn_spirv_as_signed(spirv_writer *w, gn_type type, uint32_t value);
/* An operation that SPIR-V has an instruction for, with 0 for the operands that it lacks. `type` is
 * the generic one. Floats are floats here. */
uint32_t gn_spirv_apply(spirv_writer *w, gn_op op, gn_type type, uint32_t a, uint32_t b,
                        uint32_t c);
/* The same with a number as the second operand. */
uint32_t gn_spirv_with(spirv_writer *w, gn_op op, gn_type type, uint32_t a, uint64_t b);
uint32_t gn_spirv_alu(spirv_writer *w, const gn_instr *instr);
/* For gn_expand_operations: whether it is one instruction. */
bool gn_spirv_is_native(const gn_instr *instr);

/* ---- floats.c ---- */

/* `a` and `b` are swizzled, and have the type `source`. `b` is 0 if there is one operand. */
uint32_t gn_spirv_on_floats(spirv_writer *w, gn_op op, gn_type type, gn_type source, uint32_t a,
                            uint32_t b);

/* ---- variables.c ---- */

/* Declares all that is outside the functions. */
void gn_spirv_declare_globals(spirv_writer *w);
/* Declares a variable of the current function. `initializer` may be 0. */
uint32_t gn_spirv_local(spirv_writer *w, uint32_t type, uint32_t initializer);
/* Declares the current function's locals, registers and result. */
void gn_spirv_declare_locals(spirv_writer *w);
/* The type of a pointer to the whole of a private variable, in a kernel. */
uint32_t gn_spirv_private_pointer_type(spirv_writer *w, const gn_variable *variable);
/* For the start of main. */
void gn_spirv_initialize_shared(spirv_writer *w);
/* Where the register, or the element of a variable, that an instruction names is. */
uint32_t gn_spirv_element_pointer(spirv_writer *w, const gn_instr *instr);
/* `op` is one of the three kinds of id. */
uint32_t gn_spirv_thread_id(spirv_writer *w, gn_op op, uint32_t axis);
void gn_spirv_barrier(spirv_writer *w);

/* ---- accesses.c ---- */

/* An instruction that names a buffer, a register or a variable, or reads uniforms or data.
 * Returns its result, if it has one. */
uint32_t gn_spirv_access(spirv_writer *w, const gn_instr *instr);
void gn_spirv_print(spirv_writer *w, const gn_instr *print);

/* ---- functions.c ---- */

/* Writes a function's header and variables, and leaves its first block open. */
void gn_spirv_begin_function(spirv_writer *w, uint32_t number);
/* Any instruction but a phi, a branch or a switch. */
void gn_spirv_instr(spirv_writer *w, const gn_instr *instr);
void gn_spirv_return(spirv_writer *w);

/* ---- flow.c ---- */

void gn_spirv_function(spirv_writer *w, uint32_t number);
