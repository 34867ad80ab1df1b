/* Removes the work that no machine instruction need do.
 *
 * Besides the rules of the simplifying passes, this shares an operation between blocks of which
 * neither dominates the other, such as the arms of an if, by moving it up to their dominator.
 */
#include <string.h>

#include "backend/compile/prepare.h"
#include "ir/memory/map.h"
#include "passes/simplify.h"

typedef struct {
   gn_function *function;
   const gn_dominance *dominance;
   gn_context *scratch;
   bool algebraic;
   gn_map *latest; /* from a hash of an operation to its place in `seen` */
   GN_VECTOR(gn_instr *) seen;
} simplifier;

/* What a lane of an operand reads: the bits of a constant, or else which lane of which value. */
static uint64_t identity(const gn_use *use, unsigned lane)
{
   const gn_instr *value = use->value;
   return mir_is_constant(value)
             ? gn_const_lane(value, use->swizzle[lane]) << 1 | 1
             : ((uint64_t)value->index * GN_MAX_LANES + use->swizzle[lane]) << 1;
}

static void normalize(const simplifier *s, gn_instr *instr)
{
   gn_use first = instr->operands[0], *second = &instr->operands[1];

   if (gn_op_is(instr->op, GN_COMMUTES) && mir_is_constant(first.value)) {
      gn_use_set(&instr->operands[0], second->value);
      memcpy(instr->operands[0].swizzle, second->swizzle, GN_MAX_LANES);
      gn_use_set(second, first.value);
      memcpy(second->swizzle, first.swizzle, GN_MAX_LANES);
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
      hash = hash * 0x9E3779B97F4A7C15 + identity(use, 0);
   return hash;
}

static bool same_operation(const gn_instr *a, const gn_instr *b)
{
   if (a->op != b->op || !gn_same_type(a->type, b->type) || a->variant != b->variant)
      return false;
   gn_foreach_operand(use, a) {
      const gn_use *other = &b->operands[use->position];
      if (use->value->type.bits != other->value->type.bits)
         return false;
      for (unsigned lane = 0; lane < gn_lanes_read(a, use->position); lane++) {
         if (identity(use, lane) != identity(other, lane))
            return false;
      }
   }
   return true;
}

/* Makes `earlier` available in `block` if it is, or if one step up the tree does it. Its operands
 * are available there, because they are in two of its children. */
static bool make_available(const simplifier *s, gn_instr *earlier, uint32_t block)
{
   uint32_t parent = s->dominance->parent[earlier->block->index];
   gn_instr *operands[GN_MAX_LANES];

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

/* These are most of any code, and no rule gains anything on them that reassociate.c does not. */
static bool is_link_of_chain(const gn_instr *instr)
{
   if (!mir_has_constant(instr, GN_OP_IADD) && !mir_has_constant(instr, GN_OP_IMUL))
      return false;
   return mir_constant_of(instr) > (instr->op == GN_OP_IMUL) &&
          !mir_is_constant(gn_operand(instr, 0));
}

static gn_instr *by_rules(const simplifier *s, gn_instr *instr)
{
   gn_instr *value = gn_copy_rule(s->function, instr, NULL);

   if (value == instr)
      value = gn_fold_rule(s->function, instr, NULL);
   return value == instr && s->algebraic ? gn_algebraic_rule(s->function, instr, NULL) : value;
}

static gn_instr *simplified(gn_function *function, gn_instr *instr, void *data)
{
   if (instr->op == GN_OP_PHI)
      return gn_phi_rule(function, instr, NULL);
   if (!gn_op_is(instr->op, GN_ALU))
      return instr;

   simplifier *s = data;
   gn_instr *value = is_link_of_chain(instr) ? instr : by_rules(s, instr);
   if (value != instr)
      return value;
   normalize(s, instr);
   /* A condition is cheapest beside its user. */
   return gn_same_type(instr->type, GN_BOOL) ? instr : shared(s, instr);
}

void gn_mir_simplify(gn_function *function, bool algebraic, gn_context *scratch)
{
   simplifier s = {
      .function = function,
      .dominance = gn_dominance_of(function),
      .scratch = scratch,
      .algebraic = algebraic,
      .latest = gn_map_create(scratch),
   };
   mir_reserve(scratch, &s.seen, function->index_count / 4);
   gn_simplify(function, simplified, &s);
}
