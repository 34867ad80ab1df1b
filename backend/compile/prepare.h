/* The stages that rewrite the compiler's own copy of `main`, in order. All its blocks are
 * reachable.
 *
 * What they leave suits selection but not the validator: it uses the buffers below, and constants
 * may end up anywhere.
 */
#pragma once

#include "backend/compile/mir.h"
#include "ir/builder.h"
#include "ir/expand.h"

/* Beyond the shader's buffers and GN_MAILBOX. In the first two, even a narrow lane is a word. */
enum {
   MIR_PRIVATE_BUFFER = GN_MAILBOX + 1,
   MIR_SHARED_BUFFER,
   MIR_FIRST_UNIFORM_BUFFER, /* plus a gn_uniform_buffer */
};

typedef struct {
   uint32_t private_words, shared_words, setup_rounds;
   gn_indices constants; /* the shader's constant data, and then the larger initializers */
} mir_storage;

/* Leaves `load`, `store` and `atomic` as the only accesses, for variables, registers, uniforms and
 * `print` alike, and initializes the variables. The result owns its list. */
mir_storage *gn_mir_expand_storage(gn_function *function, gn_context *scratch);
/* For gn_expand_operations: whether selection has a rule for it, at its width or widened. */
gn_native_test gn_mir_is_native;
/* Replaces each value of 64 bits with two of 32. */
void gn_mir_expand_wide(gn_function *function, gn_context *scratch);
/* Folds constants, moves and phis of one value, puts constants second, and shares equal work. */
void gn_mir_simplify(gn_function *function, bool algebraic, gn_context *scratch);
/* Widens what does not work as it is on zero-extended words. Returns whether there was any. */
bool gn_mir_expand_narrow(gn_function *function);
/* Merges chains of additions and multiplications by constants. */
void gn_mir_reassociate(gn_function *function);

/* Code on values. The function may then only be freed. */
mir_code *gn_mir_select(gn_context *scratch, gn_function *function);

static inline bool mir_is_constant(const gn_instr *instr)
{
   return instr->op == GN_OP_CONST;
}

/* Whether `instr` is `op` on two scalar words, of which the second is a constant. */
static inline bool mir_has_constant(const gn_instr *instr, gn_op op)
{
   return instr->op == op && mir_is_constant(gn_operand(instr, 1)) &&
          gn_same_type(instr->type, GN_WORD) && gn_operand(instr, 0)->type.lanes == 1 &&
          gn_operand(instr, 1)->type.lanes == 1;
}

static inline uint32_t mir_constant_of(const gn_instr *instr)
{
   return (uint32_t)gn_const_value(gn_operand(instr, 1));
}

/* Whether a use is as an index, and the access can add the constant that the value does, and then
 * a lane's number. A uniform buffer is not known to take the negative index that may remain. */
static inline bool mir_folds_into_address(const gn_use *use)
{
   const gn_instr *user = gn_use_instr(use);
   return use->position == 0 && gn_op_is(user->op, GN_INDEXED) &&
          user->immediate < MIR_FIRST_UNIFORM_BUFFER && mir_has_constant(use->value, GN_OP_IADD) &&
          mir_fits_offset((uint64_t)mir_constant_of(use->value) + GN_LANES);
}

static inline gn_instr *mir_build(gn_builder *builder, gn_op op, gn_instr *a, gn_instr *b)
{
   return gn_build(builder, op, a, b, NULL);
}

/* With a constant in each lane of the second operand. */
static inline gn_instr *mir_build_with(gn_builder *builder, gn_op op, gn_instr *a, uint64_t b)
{
   return mir_build(builder, op, a, gn_build_const(builder, a->type, b));
}

/* `value` as an operand of `instr` would read it in place of its own. */
static inline gn_instr *mir_build_read(gn_builder *builder, const gn_instr *instr,
                                       uint32_t position, gn_instr *value)
{
   return gn_reads_whole(instr, position)
             ? value
             : gn_build_swizzle(builder, value, instr->operands[position].swizzle,
                                gn_lanes_read(instr, position));
}

static inline gn_instr *mir_build_lane(gn_builder *builder, gn_instr *value, uint8_t lane)
{
   return gn_build_swizzle(builder, value, &lane, 1);
}

static inline gn_instr *mir_build_vector(gn_builder *builder, gn_instr *const *lanes,
                                         unsigned count)
{
   return count == 1 ? lanes[0]
                     : gn_build_instr(builder, GN_OP_VEC, (gn_type){lanes[0]->type.bits, count}, 0,
                                      lanes, count);
}

static inline gn_instr *mir_build_load(gn_builder *builder, gn_type type, uint32_t buffer,
                                       gn_instr *index)
{
   return gn_build_instr(builder, GN_OP_LOAD, type, buffer, &index, 1);
}
