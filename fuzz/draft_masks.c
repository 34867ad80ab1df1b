/* Keeps every index of a draft in range, so that no run is wasted on one that is not.
 *
 * Each word gets an upper bound from those of its operands. An index whose bound is too high is
 * masked, unless a branch guards it. The bounds may get tighter in later versions but never looser,
 * or stored cases would gain masks.
 */
#include "fuzz/draft.h"

enum {
   WORD_BITS = 32
};

/* Of an access to anything but a variable. */
static uint32_t words_behind(const gn_draft *draft, const gn_sketch_instr *access)
{
   return access->op == GN_OP_LOAD_UNIFORM ? draft->sketch->info.uniform_words
          : access->op == GN_OP_LOAD_DATA  ? draft->sketch->data.count
                                           : gn_draft_buffer_size(draft, access->immediate);
}

uint32_t gn_draft_index_count(const gn_draft *draft, gn_sketch_function *function,
                              const gn_sketch_instr *access)
{
   const gn_sketch_variables *variables =
      gn_sketch_variables_in(function, gn_ops[access->op].space);
   if (variables)
      return gn_sketch_element_count(&variables->items[access->immediate]);
   uint64_t elements = (uint64_t)words_behind(draft, access) * WORD_BITS / access->any.bits;
   return elements < access->any.lanes
             ? 0
             : (uint32_t)GN_MIN(elements - access->any.lanes + 1, UINT32_MAX);
}

static void make_room(gn_draft *draft, const gn_sketch_instr *access)
{
   gn_sketch *sketch = draft->sketch;
   uint32_t words = (access->any.bits * access->any.lanes + WORD_BITS - 1) / WORD_BITS;
   if (access->op == GN_OP_LOAD_UNIFORM) {
      sketch->info.uniform_words = words;
   } else if (access->op == GN_OP_LOAD_DATA) {
      while (sketch->data.count < words)
         gn_push(sketch, &sketch->data, 0);
   } else {
      gn_draft_pad_buffer(draft, access->immediate, words);
   }
}

static uint64_t highest_lane(const gn_sketch_instr *constant)
{
   uint64_t highest = 0;
   for (unsigned lane = 0; lane < constant->any.lanes; lane++)
      highest = GN_MAX(highest, constant->constant.lanes[lane]);
   return highest;
}

/* Of all its lanes. `bounds` holds those of its operands. */
static uint64_t bound_of(const gn_info *info, const gn_sketch_instr *word, const uint32_t *bounds)
{
   uint64_t of[GN_MAX_LANES] = {0};
   for (uint32_t i = 0; gn_op_is(word->op, GN_ALU) && i < word->operand_count; i++)
      of[i] = bounds[word->operands[i].value->index];
   switch (word->op) {
   case GN_OP_CONST: return highest_lane(word);
   case GN_OP_MOV: return of[0];
   case GN_OP_AND:
   case GN_OP_UMIN: return GN_MIN(of[0], of[1]);
   case GN_OP_IADD: return of[0] + of[1];
   case GN_OP_IMUL: return of[0] * of[1];
   case GN_OP_SELECT: return GN_MAX(of[1], of[2]);
   case GN_OP_LOCAL_ID: return info->threads[word->immediate] - 1;
   case GN_OP_GROUP_ID: return info->groups[word->immediate] - 1;
   case GN_OP_GLOBAL_ID: return info->threads[word->immediate] * info->groups[word->immediate] - 1;
   default: return UINT32_MAX;
   }
}

/* Either form leaves an index that is in range as it is. */
static void append_mask(gn_sketch_block *block, gn_sketch_operand *index, uint32_t count)
{
   gn_op op = count & (count - 1) ? GN_OP_UMIN : GN_OP_AND;
   gn_sketch_instr *last = gn_sketch_insert(block, block->instrs.count, GN_OP_CONST, GN_WORD);
   gn_sketch_instr *masked = gn_sketch_insert(block, block->instrs.count, op, GN_WORD);
   last->constant.lanes[0] = count - 1;
   masked->operands[0].value = index->value;
   masked->operands[1].value = last;
   index->value = masked;
}

/* Whether the only way into the block is the true edge of a test that `index` is below `count`. */
static bool is_guarded(const gn_sketch_function *function, const gn_sketch_block *block,
                       const gn_sketch_instr *index, uint32_t count)
{
   if (gn_predecessor_count(function->graph, block->index) != 1)
      return false;
   const gn_sketch_block *head =
      function->blocks.items[gn_predecessors(function->graph, block->index)[0]];
   if (head->successors.count != 2 || head->successors.items[0] != block ||
       gn_last(&head->instrs)->op != GN_OP_BRANCH)
      return false;
   const gn_sketch_instr *test = gn_last(&head->instrs)->operands[0].value;
   if (test->op != GN_OP_ULT || test->operands[0].value != index ||
       !gn_same_type(gn_sketch_result_type(index), GN_WORD))
      return false;
   const gn_sketch_instr *limit = test->operands[1].value;
   return limit->op == GN_OP_CONST && limit->any.lanes == 1 && limit->constant.lanes[0] <= count;
}

/* Returns whether it added any mask. */
static bool mask_block(gn_draft *draft, gn_sketch_function *function, gn_sketch_block *block,
                       uint32_t *bounds)
{
   gn_sketch_block old = *block;
   bool masked = false;
   for (uint32_t at = 0; at < old.instrs.count; at++) {
      gn_sketch_instr *instr = old.instrs.items[at];
      bool is_word = gn_sketch_result_type(instr).bits == WORD_BITS;
      uint64_t bound = is_word ? bound_of(&draft->sketch->info, instr, bounds) : UINT32_MAX;
      bounds[instr->index] = (uint32_t)GN_MIN(bound, UINT32_MAX);
      if (gn_op_is(instr->op, GN_INDEXED)) {
         if (gn_draft_index_count(draft, function, instr) == 0)
            make_room(draft, instr);
         uint32_t count = gn_draft_index_count(draft, function, instr);
         const gn_sketch_instr *index = instr->operands[0].value;
         if (bounds[index->index] >= count && !is_guarded(function, block, index, count)) {
            /* The block is rebuilt from its first mask on, which keeps this linear. */
            if (!masked)
               block->instrs = (gn_sketch_instrs){
                  gn_copy(block, GN_KIND_DATA, old.instrs.items, at * sizeof(gn_sketch_instr *)),
                  at, at};
            masked = true;
            append_mask(block, &instr->operands[0], count);
         }
      }
      if (masked)
         gn_push(block, &block->instrs, instr);
   }
   return masked;
}

void gn_draft_mask_indices(gn_draft *draft)
{
   gn_foreach_sketch_function(function, draft->sketch)
   {
      uint32_t *bounds = gn_array_unset(function, uint32_t, function->instr_count);
      bool masked = false;
      for (uint32_t i = 0; i < function->blocks.count; i++)
         masked |= mask_block(draft, function,
                              function->blocks.items[function->dominance->preorder[i]], bounds);
      gn_free(bounds);
      if (masked)
         gn_sketch_settle_code(function);
   }
}
