/* The snapshot, and the first half of the proof: each reachable block appears once, with its
 * instructions, and all that the pass added is routing. proof/routing.c then follows the edges.
 *
 * The pass may replace a condition by a phi, and the branch by other code. To know the condition
 * again, the proof puts a witness beside the branch: one more use in the same place, which any
 * correct renaming treats alike. The branch itself is left as the pass would have found it.
 */

#include "fuzz/oracles/proof/snapshot.h"
#include "ir/builder.h"

static bool has_choice(const gn_graph *graph, uint32_t block)
{
   gn_foreach_successor(successor, graph, block) {
      if (successor != gn_successors(graph, block)[0])
         return true;
   }
   return false;
}

static bool must_stay(const gn_instr *instr)
{
   return instr->op != GN_OP_PHI && !gn_op_is(instr->op, GN_ENDS_BLOCK);
}

static void record_decision(gn_function *function, gn_original_block *original)
{
   gn_instr *exit = gn_block_exit(original->block);
   original->branches = exit && exit->op == GN_OP_BRANCH;
   if (!has_choice(function->graph, original->block->index))
      return;
   gn_instr *decision = original->decision = gn_operand(exit, 0);
   if (decision->block != original->block || !must_stay(decision)) {
      gn_builder builder = gn_before(function, exit);
      original->witness = gn_build(&builder, GN_OP_MOV, decision, NULL, NULL);
   }
}

static void find_reachable(gn_edge_proof *proof)
{
   const gn_function *function = proof->function;
   uint32_t *stack = gn_array_unset(proof, uint32_t, proof->block_count), depth = 0;
   proof->originals[0].block = function->blocks[0];
   for (stack[depth++] = 0; depth;) {
      uint32_t block = stack[--depth];
      gn_foreach_successor(successor, function->graph, block) {
         if (!proof->originals[successor].block) {
            proof->originals[successor].block = function->blocks[successor];
            stack[depth++] = successor;
         }
      }
   }
   gn_free(stack);
}

gn_edge_proof *gn_edge_proof_begin(void *owner, gn_function *function)
{
   const gn_graph *graph = function->graph;
   uint32_t count = graph->block_count;
   gn_edge_proof *proof = gn_new(owner, gn_edge_proof);
   *proof = (gn_edge_proof){
      .function = function,
      .originals = gn_array(proof, gn_original_block, count),
      .instrs = gn_array_unset(proof, gn_instr *, function->index_count + count),
      .first_edge = gn_copy(proof, GN_KIND_DATA, graph->first_edge, (count + 1) * sizeof(uint32_t)),
      .targets = gn_copy(proof, GN_KIND_DATA, graph->target, graph->edge_count * sizeof(uint32_t)),
      .block_count = count,
   };
   find_reachable(proof);

   uint32_t instr_count = 0;
   for (gn_original_block *at = proof->originals; at < proof->originals + count; at++) {
      if (!at->block)
         continue;
      record_decision(function, at);
      at->first_instr = instr_count;
      gn_foreach_instr(instr, at->block) {
         if (must_stay(instr))
            proof->instrs[instr_count++] = instr;
      }
      at->end_instr = instr_count;
   }
   proof->index_count = function->index_count;
   return proof;
}

static void match_blocks(gn_edge_proof *proof)
{
   const gn_function *function = proof->function;
   uint32_t count = function->graph->block_count;
   for (uint32_t i = 0; i < count; i++) {
      if (function->blocks[i]->index != i)
         gn_fail_rule(proof, "proof/block-repeated", "block %u of the result is also its block %u",
                      i, function->blocks[i]->index);
   }
   proof->original_of = gn_array_of_none(proof, count);
   for (uint32_t i = 0; i < proof->block_count; i++) {
      const gn_block *block = proof->originals[i].block;
      if (!block)
         continue;
      if (block->index >= count || function->blocks[block->index] != block)
         gn_fail_rule(proof, "proof/block-lost", "b%u is missing from the result", i);
      proof->original_of[block->index] = i;
   }
}

static bool is_routing_code(const gn_edge_proof *proof, const gn_instr *instr)
{
   return gn_is_added(proof, instr) && (instr->op == GN_OP_CONST || instr->op == GN_OP_UNDEF ||
                                        instr->op == GN_OP_ULT || instr->op == GN_OP_SELECT);
}

static void check_code(const gn_edge_proof *proof, const gn_block *block)
{
   uint32_t number = proof->original_of[block->index];
   uint32_t next = number == GN_NONE ? 0 : proof->originals[number].first_instr;
   uint32_t end = number == GN_NONE ? 0 : proof->originals[number].end_instr;

   gn_foreach_instr(instr, block) {
      if (next < end && instr == proof->instrs[next])
         next++;
      else if (!must_stay(instr) || is_routing_code(proof, instr))
         continue;
      else if (next < end && !gn_is_added(proof, instr))
         break;
      else
         gn_fail_rule(proof, "proof/code-added", "block %u of the result has gained a `%s`",
                      block->index, gn_ops[instr->op].name);
   }
   if (next < end)
      gn_fail_rule(proof, "proof/code-lost", "a `%s` of b%u is missing or out of order",
                   gn_ops[proof->instrs[next]->op].name, number);
}

static void remove_witnesses(gn_edge_proof *proof)
{
   for (gn_original_block *at = proof->originals; at < proof->originals + proof->block_count;
        at++) {
      if (at->witness) {
         at->decision = gn_operand(at->witness, 0);
         gn_instr_remove(at->witness);
         gn_free(at->witness);
      }
   }
}

void gn_edge_proof_finish(gn_edge_proof *proof)
{
   if (!proof->function->outline)
      gn_fail_rule(proof, "proof/not-structured", "the result is still in goto form");
   match_blocks(proof);
   gn_foreach_block(block, proof->function)
      check_code(proof, block);
   remove_witnesses(proof);
   gn_prove_routing(proof);
   gn_free(proof);
}
