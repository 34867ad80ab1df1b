/* Walks back from the uses of each value, and asks the analysis about every block. */
#include "fuzz/oracles/liveness.h"

#include "fuzz/oracles/flood.h"
#include "ir/analysis/liveness.h"

enum {
   MAX_QUESTIONS = 1 << 22
};

typedef struct {
   const gn_function *function;
   gn_flood reachable, live_in, live_out;
} survey;

static void find_live_blocks(survey *s, const gn_instr *value)
{
   uint32_t home = value->block->index;

   gn_flood_dry(&s->live_in);
   gn_flood_dry(&s->live_out);
   gn_foreach_use(use, value) {
      uint32_t block = gn_use_block(s->function, use);
      if (s->reachable.wet[block] && block != home)
         gn_flood_wet(&s->live_in, block);
      if (s->reachable.wet[block] && gn_use_instr(use)->op == GN_OP_PHI)
         gn_flood_wet(&s->live_out, block);
   }
   gn_flood_backwards(&s->live_in, &s->reachable, home);
   for (uint32_t i = 0; i < s->live_in.count; i++) {
      gn_foreach_predecessor(predecessor, s->function->graph, s->live_in.blocks[i]) {
         if (s->reachable.wet[predecessor])
            gn_flood_wet(&s->live_out, predecessor);
      }
   }
}

static void check_value(survey *s, const gn_instr *value)
{
   const gn_liveness *liveness = s->function->liveness;

   find_live_blocks(s, value);
   for (uint32_t block = 0; block < s->function->graph->block_count; block++) {
      bool in_right = gn_is_live_in(liveness, value->index, block) == s->live_in.wet[block];
      if (!in_right || gn_is_live_out(liveness, value->index, block) != s->live_out.wet[block])
         gn_fail_rule(s->function, in_right ? "liveness/out" : "liveness/in",
                      "the cached liveness is wrong about a `%s` of block %u at the %s of block %u",
                      gn_ops[value->op].name, value->block->index, in_right ? "end" : "start",
                      block);
   }
}

bool gn_check_liveness(const gn_function *function, gn_context *scratch)
{
   const gn_graph *graph = function->graph;

   if (!(function->valid_analyses & GN_ANALYSIS_LIVENESS))
      return true;
   if (!function->liveness)
      gn_fail_rule(function, "liveness/stale", "liveness is marked valid, but there are no sets");
   if ((uint64_t)graph->block_count * function->index_count > MAX_QUESTIONS)
      return false;

   survey s = {function, gn_flood_create(scratch, graph), gn_flood_create(scratch, graph),
               gn_flood_create(scratch, graph)};
   gn_flood_from_entry(&s.reachable, GN_NONE);
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (gn_has_result(instr))
            check_value(&s, instr);
      }
   }
   return true;
}
