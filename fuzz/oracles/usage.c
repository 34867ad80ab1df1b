/* What gather-info recorded is true of the code. This names each operation, where the pass goes by
 * the table of their properties. */
#include "fuzz/oracles/oracle.h"

static void add(gn_usage *usage, const gn_shader *shader, const gn_instr *instr)
{
   if (instr->op == GN_OP_LOAD || instr->op == GN_OP_ATOMIC)
      usage->buffers_read |= 1u << instr->immediate;
   if (instr->op == GN_OP_STORE || instr->op == GN_OP_ATOMIC)
      usage->buffers_written |= 1u << instr->immediate;

   switch (instr->op) {
   case GN_OP_LOAD_UNIFORM: usage->features |= GN_USES_UNIFORMS; break;
   case GN_OP_LOCAL_ID:
   case GN_OP_GROUP_ID:
   case GN_OP_GLOBAL_ID: usage->features |= GN_USES_IDS; break;
   case GN_OP_LOAD_GLOBAL:
   case GN_OP_STORE_GLOBAL:
   case GN_OP_ATOMIC_GLOBAL:
      usage->features |= shader->globals.items[instr->immediate]->shared ? GN_USES_SHARED : 0;
      break;
   case GN_OP_BARRIER: usage->features |= GN_USES_BARRIER; break;
   case GN_OP_PRINT: usage->features |= GN_USES_PRINT; break;
   default: break;
   }
}

static void require_same(const gn_shader *shader, const char *rule, uint32_t recorded, uint32_t due)
{
   if (recorded != due)
      gn_fail_rule(shader, rule, "the info record has 0x%x, and the code 0x%x", recorded, due);
}

static void check(const gn_turn *turn, void *prepared)
{
   (void)prepared;
   if (turn->pass != &gn_pass_gather_info)
      return;

   const gn_shader *shader = turn->subject->shader;
   const gn_info *info = turn->subject->lends_info ? turn->subject->front_end_info : shader->info;
   gn_usage due = {0}, recorded = info->usage;

   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block)
            add(&due, shader, instr);
      }
   }
   require_same(shader, "usage/buffers-read", recorded.buffers_read, due.buffers_read);
   require_same(shader, "usage/buffers-written", recorded.buffers_written, due.buffers_written);
   require_same(shader, "usage/features", recorded.features, due.features);
}

const gn_oracle gn_oracle_usage = {.check = check};
