/* Turns each phi into a register that its predecessors write and that is read in its place.
 *
 * Nothing else reads that register, and every way into the block writes it. So a write ahead of a
 * branch does no harm on the other edges, no edge has to be split, and since the writes take
 * values and not registers, their order does not matter.
 */

#include "ir/builder.h"
#include "passes/pass.h"

static void lower_phi(gn_function *function, gn_instr *phi)
{
   uint32_t reg = gn_register_create(function, phi->type);
   gn_foreach_operand(use, phi) {
      gn_builder at_end = gn_at_end(function, function->blocks[gn_use_block(function, use)]);
      gn_build_write(&at_end, reg, use->value);
   }
   gn_builder in_place = gn_before(function, phi);
   gn_instr *read = gn_build_read(&in_place, reg);
   gn_instr_set_name(read, phi->name);
   gn_instr_replace(phi, read);
}

static bool leave_ssa(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   uint32_t register_count = function->register_count;
   gn_foreach_block(block, function) {
      gn_foreach_phi(phi, block)
         lower_phi(function, phi);
   }
   return function->register_count != register_count;
}

const gn_pass gn_pass_from_ssa = {
   .name = "from-ssa",
   .summary = "Turn phis into registers",
   .run = leave_ssa,
   .keeps = GN_ANALYSIS_DOMINANCE,
};
