/* Removes the work that no machine instruction need do.
 *
 * Besides the rules of the simplifying passes, this shares an operation between blocks of which
 * neither dominates the other, such as the arms of an if, by moving it up to their dominator.
 */
#include "passes/simplify.h"
#include "backend/compile/mir.h"
#include "ir/builder.h"
#include "ir/memory/map.h"

typedef struct {
   gn_function *function;
   const gn_dominance *dominance;
   gn_context *scratch;
   gn_map *latest; /* from a hash of an operation to its place in `seen` */
   GN_VECTOR(gn_instr *) seen;
} simplifier;

/* Equal for the same value, and for constants of the same bits. */
static uint64_t identity(const gn_instr *value)
{
   return mir_is_constant(value) ? gn_const_value(value) << 1 | 1 : (uint64_t)value->index << 1;
}

static void normalize(const simplifier *s, gn_instr *instr)
{
   gn_instr *first = gn_operand(instr, 0);

   if (gn_op_is(instr->op, GN_COMMUTES) && mir_is_constant(first)) {
      gn_use_set(&instr->operands[0], gn_operand(instr, 1));
      gn_use_set(&instr->operands[1], first);
   } else if (mir_has_constant(instr, GN_OP_ISUB)) {
      gn_builder builder = gn_before(s->function, instr);
      gn_use_set(&instr->operands[1], gn_build_word(&builder, -mir_constant_of(instr)));
      instr->op = GN_OP_IADD;
   }
}

static uint64_t hash_operation(const gn_instr *instr)
{
   uint64_t hash = instr->op;

   gn_foreach_operand(use, instr)
      hash = hash * 0x9E3779B97F4A7C15 + identity(use->value);
   return hash;
}

static bool same_operation(const gn_instr *a, const gn_instr *b)
{
   if (a->op != b->op)
      return false;
   gn_foreach_operand(use, a) {
      if (identity(use->value) != identity(gn_operand(b, use->position)))
         return false;
   }
   return true;
}

/* Makes `earlier` available in `block` if it is, or if one step up the tree does it. Its operands
 * are available there, because they are in two of its children. */
static bool make_available(const simplifier *s, gn_instr *earlier, uint32_t block)
{
   uint32_t parent = s->dominance->parent[earlier->block->index];
   gn_instr *operands[GN_MAX_ARITY];

   if (gn_dominates(s->dominance, earlier->block->index, block))
      return true;
   if (parent != s->dominance->parent[block])
      return false;

   gn_foreach_operand(use, earlier)
      operands[use->position] = use->value;
   gn_instr_remove(earlier);
   gn_foreach_operand(use, earlier)
      gn_use_set(use, operands[use->position]);
   gn_instr_insert(earlier, s->function->blocks[parent],
                   gn_block_exit(s->function->blocks[parent]));
   return true;
}

static gn_instr *shared(simplifier *s, gn_instr *instr)
{
   uint32_t *latest = gn_map_slot(s->latest, hash_operation(instr));

   if (*latest != GN_NONE) {
      gn_instr *earlier = s->seen.items[*latest];
      if (same_operation(earlier, instr) && make_available(s, earlier, instr->block->index))
         return earlier;
   }
   *latest = s->seen.count;
   gn_push(s->scratch, &s->seen, instr);
   return instr;
}

static gn_instr *simplified(gn_function *function, gn_instr *instr, void *data)
{
   if (instr->op == GN_OP_PHI)
      return gn_phi_rule(function, instr, NULL);
   if (!gn_op_is(instr->op, GN_ALU))
      return instr;

   gn_instr *value = (instr->op == GN_OP_MOV ? gn_copy_rule : gn_fold_rule)(function, instr, NULL);
   if (value != instr)
      return value;
   normalize(data, instr);
   /* A condition is cheapest beside its user. */
   return gn_same_type(instr->type, GN_BOOL) ? instr : shared(data, instr);
}

void gn_mir_simplify(gn_function *function, gn_context *scratch)
{
   simplifier s = {
      .function = function,
      .dominance = gn_dominance_of(function),
      .scratch = scratch,
      .latest = gn_map_create(scratch),
   };
   gn_simplify(function, simplified, &s);
}
