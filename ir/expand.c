/* An expansion works on any number of lanes, at every width that its operation has. It shares no
 * logic with evaluate.c, so each checks the other. None may lead back to its own operation.
 */
#include "ir/expand.h"

#include "ir/builder.h"

/* `x` has the operands, with their swizzles applied. */
typedef gn_instr *expansion(gn_builder *b, gn_instr *const *x);

static gn_instr *binary(gn_builder *b, gn_op op, gn_instr *x, gn_instr *y)
{
   return gn_build(b, op, x, y, NULL);
}

static gn_instr *with(gn_builder *b, gn_op op, gn_instr *x, uint64_t constant)
{
   return binary(b, op, x, gn_build_const(b, x->type, constant));
}

/* `result` has overflowed if its sign is not that of `left`, the first operand, and `possible` is
 * negative. */
static gn_instr *saturate_signed(gn_builder *b, gn_instr *result, gn_instr *left,
                                 gn_instr *possible)
{
   unsigned top = result->type.bits - 1;
   gn_instr *signs = binary(b, GN_OP_AND, binary(b, GN_OP_XOR, left, result), possible);
   gn_instr *limit = with(b, GN_OP_XOR, with(b, GN_OP_ISHR, left, top), gn_lane_mask(top));

   return gn_build(b, GN_OP_SELECT, with(b, GN_OP_ILT, signs, 0), limit, result);
}

static gn_instr *iadd_sat(gn_builder *b, gn_instr *const *x)
{
   gn_instr *sum = binary(b, GN_OP_IADD, x[0], x[1]);
   return saturate_signed(b, sum, x[0], binary(b, GN_OP_XOR, x[1], sum));
}

static gn_instr *isub_sat(gn_builder *b, gn_instr *const *x)
{
   gn_instr *difference = binary(b, GN_OP_ISUB, x[0], x[1]);
   return saturate_signed(b, difference, x[0], binary(b, GN_OP_XOR, x[0], x[1]));
}

static gn_instr *uadd_sat(gn_builder *b, gn_instr *const *x)
{
   gn_instr *sum = binary(b, GN_OP_IADD, x[0], x[1]);
   gn_instr *most = gn_build_const(b, sum->type, gn_lane_mask(sum->type.bits));
   return gn_build(b, GN_OP_SELECT, binary(b, GN_OP_ULT, sum, x[1]), most, sum);
}

static gn_instr *usub_sat(gn_builder *b, gn_instr *const *x)
{
   gn_instr *difference = binary(b, GN_OP_ISUB, x[0], x[1]);
   gn_instr *zero = gn_build_const(b, difference->type, 0);
   return gn_build(b, GN_OP_SELECT, binary(b, GN_OP_ULT, x[0], x[1]), zero, difference);
}

static gn_instr *fdot(gn_builder *b, gn_instr *const *x)
{
   gn_instr *products = binary(b, GN_OP_FMUL, x[0], x[1]), *sum = NULL;

   for (uint8_t lane = 0; lane < products->type.lanes; lane++) {
      gn_instr *term = gn_build_swizzle(b, products, &lane, 1);
      sum = sum ? binary(b, GN_OP_FADD, sum, term) : term;
   }
   return sum;
}

static expansion *const expansions[GN_OP_COUNT] = {
   [GN_OP_IADD_SAT] = iadd_sat, [GN_OP_ISUB_SAT] = isub_sat, [GN_OP_UADD_SAT] = uadd_sat,
   [GN_OP_USUB_SAT] = usub_sat, [GN_OP_FDOT] = fdot,
};

static bool must_expand(const gn_instr *instr, gn_native_test *is_native)
{
   return expansions[instr->op] && !is_native(instr);
}

bool gn_needs_expansion(const gn_shader *shader, gn_native_test *is_native)
{
   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block) {
            if (must_expand(instr, is_native))
               return true;
         }
      }
   }
   return false;
}

/* Returns the first new instruction, which is a move. */
static gn_instr *replace(gn_function *function, gn_instr *instr)
{
   gn_builder b = gn_before(function, instr);
   gn_instr *operands[GN_MAX_ARITY] = {0};

   gn_foreach_operand(use, instr)
      operands[use->position] =
         gn_build_swizzle(&b, use->value, use->swizzle, gn_lanes_read(instr, use->position));
   gn_instr_replace(instr, expansions[instr->op](&b, operands));
   return operands[0];
}

void gn_expand_operations(gn_function *function, gn_native_test *is_native)
{
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (must_expand(instr, is_native))
            instr = replace(function, instr);
      }
   }
}
