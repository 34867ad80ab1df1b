/* Makes operands read what a `mov` or a `vec` only passes on.
 *
 * Only ALU instructions have swizzles, so a copy that rearranges lanes stays for any other user.
 */

#include "ir/builder.h"
#include "passes/pass.h"
#include "passes/simplify.h"
#include "passes/source.h"

/* Steps back through one copy. A `vec` must have all the lanes from one value. */
static bool look_through(gn_source *source, unsigned lanes)
{
   const gn_instr *copy = source->value;
   if (copy->op == GN_OP_MOV) {
      *source = gn_source_operand(*source, 0, lanes);
      return true;
   }
   if (copy->op != GN_OP_VEC)
      return false;

   gn_source origin = gn_whole(gn_operand(copy, source->swizzle[0]));
   for (unsigned lane = 0; lane < lanes; lane++) {
      const gn_use *use = &copy->operands[source->swizzle[lane]];
      if (use->value != origin.value)
         return false;
      origin.swizzle[lane] = use->swizzle[0];
   }
   *source = origin;
   return true;
}

static gn_instr *with_original_operands(gn_function *function, gn_instr *user)
{
   gn_source sources[GN_MAX_LANES];
   bool changed = false;
   gn_foreach_operand(use, user) {
      sources[use->position] = gn_source_of(use);
      changed |= look_through(&sources[use->position], gn_lanes_read(user, use->position));
   }
   if (!changed)
      return user;

   gn_instr *rebuilt = gn_instr_copy(function, user);
   gn_foreach_operand(use, rebuilt)
      gn_set_source(use, sources[use->position]);
   gn_instr_insert(rebuilt, user->block, user);
   return rebuilt;
}

static bool is_copy(const gn_instr *instr)
{
   return instr->op == GN_OP_MOV || instr->op == GN_OP_VEC;
}

static gn_instr *simplify_copy(gn_function *function, gn_instr *copy)
{
   gn_source source = gn_whole(copy);
   bool has_one_source = look_through(&source, copy->type.lanes);
   if (has_one_source && gn_is_whole(source, copy->type.lanes))
      return source.value;
   if (!has_one_source || copy->op == GN_OP_MOV)
      return with_original_operands(function, copy);

   gn_builder builder = gn_before(function, copy);
   gn_instr *move = gn_build_swizzle(&builder, source.value, source.swizzle, copy->type.lanes);
   gn_instr_set_name(move, copy->name);
   return move;
}

gn_instr *gn_copy_rule(gn_function *function, gn_instr *instr, void *data)
{
   (void)data;
   if (is_copy(instr))
      return simplify_copy(function, instr);
   gn_foreach_operand(use, instr) {
      if (is_copy(use->value) && gn_op_is(instr->op, GN_ALU))
         return with_original_operands(function, instr);
   }
   return instr;
}

static bool propagate_copies(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   return gn_simplify(function, gn_copy_rule, NULL);
}

const gn_pass gn_pass_copy_prop = {
   .name = "copy-prop",
   .summary = "Make operands read what a mov or a vec only passes on",
   .run = propagate_copies,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
