/* Evaluates operations on constants, and applies identities that need no new operation.
 *
 * A result is always a constant or a value that the instruction depended on anyway, so it is never
 * less defined than before.
 */

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "passes/pass.h"
#include "passes/simplify.h"

typedef enum {
   KEEP,
   OTHER, /* the operand that the identity does not fix */
   ZERO,
   ONES, /* also `true` */
} outcome;

/* By operation: its result on two operands that are as the column says. */
typedef struct {
   uint8_t same, left_zero, right_zero, left_ones, right_ones; /* outcome */
} identities;

/* clang-format off */
static const identities identities_of[GN_OP_COUNT] = {
   /*               x,x    0,x    x,0    ~0,x   x,~0 */
   [GN_OP_AND]  = {OTHER, ZERO,  ZERO,  OTHER, OTHER},
   [GN_OP_OR]   = {OTHER, OTHER, OTHER, ONES,  ONES},
   [GN_OP_XOR]  = {ZERO,  OTHER, OTHER, KEEP,  KEEP},
   [GN_OP_IADD] = {KEEP,  OTHER, OTHER, KEEP,  KEEP},
   [GN_OP_ISUB] = {ZERO,  KEEP,  OTHER, KEEP,  KEEP},
   [GN_OP_IMUL] = {KEEP,  ZERO,  ZERO,  KEEP,  KEEP},
   [GN_OP_IMIN] = {OTHER, KEEP,  KEEP,  KEEP,  KEEP},
   [GN_OP_IMAX] = {OTHER, KEEP,  KEEP,  KEEP,  KEEP},
   [GN_OP_UMIN] = {OTHER, ZERO,  ZERO,  OTHER, OTHER},
   [GN_OP_UMAX] = {OTHER, OTHER, OTHER, ONES,  ONES},
   [GN_OP_SHL]  = {KEEP,  ZERO,  OTHER, KEEP,  KEEP},
   [GN_OP_ISHR] = {KEEP,  ZERO,  OTHER, ONES,  KEEP},
   [GN_OP_USHR] = {KEEP,  ZERO,  OTHER, KEEP,  KEEP},
   [GN_OP_IEQ]  = {ONES,  KEEP,  KEEP,  KEEP,  KEEP},
   [GN_OP_INE]  = {ZERO,  KEEP,  KEEP,  KEEP,  KEEP},
   [GN_OP_ILT]  = {ZERO,  KEEP,  KEEP,  KEEP,  KEEP},
   [GN_OP_ILE]  = {ONES,  KEEP,  KEEP,  KEEP,  KEEP},
   [GN_OP_ULT]  = {ZERO,  KEEP,  ZERO,  ZERO,  KEEP},
   [GN_OP_ULE]  = {ONES,  ONES,  KEEP,  KEEP,  ONES},
};
/* clang-format on */

static uint64_t all_ones(gn_type type)
{
   return UINT64_MAX >> (64 - type.bits);
}

static bool is_const(const gn_instr *value, uint64_t number)
{
   return value->op == GN_OP_CONST && gn_const_value(value) == number;
}

static gn_instr *const_for(gn_function *function, gn_instr *instr, uint64_t value)
{
   gn_builder builder = gn_before(function, instr);
   gn_instr *constant = gn_build_const(&builder, instr->type, value);
   gn_instr_set_name(constant, instr->name);
   return constant;
}

static gn_instr *fold_unary(gn_instr *instr)
{
   gn_instr *inner = gn_operand(instr, 0);
   if (inner->op != instr->op)
      return instr;
   if (instr->op == GN_OP_NOT || instr->op == GN_OP_INEG)
      return gn_operand(inner, 0);
   return instr->op == GN_OP_IABS ? inner : instr;
}

static outcome beside(const gn_instr *operand, outcome if_zero, outcome if_ones)
{
   if (operand->op != GN_OP_CONST)
      return KEEP;
   return is_const(operand, 0)                         ? if_zero
          : is_const(operand, all_ones(operand->type)) ? if_ones
                                                       : KEEP;
}

static gn_instr *fold_binary(gn_function *function, gn_instr *instr)
{
   const identities *known = &identities_of[instr->op];
   gn_instr *left = gn_operand(instr, 0), *right = gn_operand(instr, 1);
   gn_instr *other = left->op == GN_OP_CONST ? right : left;
   if (instr->op == GN_OP_IMUL && (is_const(left, 1) || is_const(right, 1)))
      return other;

   switch (left == right   ? (outcome)known->same
           : other == left ? beside(right, known->right_zero, known->right_ones)
                           : beside(left, known->left_zero, known->left_ones)) {
   case OTHER: return other;
   case ZERO: return const_for(function, instr, 0);
   case ONES: return const_for(function, instr, all_ones(instr->type));
   default: return instr;
   }
}

static gn_instr *fold_select(gn_instr *select)
{
   gn_instr *condition = gn_operand(select, 0);
   gn_instr *if_true = gn_operand(select, 1), *if_false = gn_operand(select, 2);
   if (condition->op == GN_OP_CONST)
      return gn_const_value(condition) ? if_true : if_false;
   if (if_true == if_false)
      return if_true;
   if (gn_same_type(select->type, GN_BOOL) && is_const(if_true, 1) && is_const(if_false, 0))
      return condition;
   return select;
}

gn_instr *gn_fold_rule(gn_function *function, gn_instr *instr, void *data)
{
   (void)data;
   if (!gn_op_is(instr->op, GN_ALU))
      return instr;
   if (instr->op == GN_OP_SELECT)
      return fold_select(instr);

   uint64_t values[GN_MAX_ARITY] = {0};
   gn_foreach_operand(use, instr) {
      if (use->value->op != GN_OP_CONST)
         return instr->operand_count == 1 ? fold_unary(instr) : fold_binary(function, instr);
      values[use->position] = gn_const_value(use->value);
   }
   return const_for(function, instr,
                    gn_evaluate(instr->op, instr->type.bits,
                                gn_operand(instr, instr->operand_count - 1)->type.bits, values[0],
                                values[1], values[2]));
}

static bool fold(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   return gn_simplify(function, gn_fold_rule, NULL);
}

const gn_pass gn_pass_fold = {
   .name = "fold",
   .summary = "Fold constants and simple identities",
   .run = fold,
   .keeps = GN_ANALYSIS_DOMINANCE,
};
