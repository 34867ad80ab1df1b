/* Edits leave unused code behind. Without pruning it would crowd out the code that matters. */
#include <string.h>

#include "fuzz/generator/editor.h"

typedef struct {
   gn_context *scratch;
   bool *needed; /* by instruction */
   gn_sketch_instrs work;
   gn_sketch_instrs *writes; /* by register: needed once it is read */
} pruner;

static void need(pruner *state, gn_sketch_instr *instr)
{
   if (!state->needed[instr->index])
      gn_push(state->scratch, &state->work, instr);
   state->needed[instr->index] = true;
}

static void mark_needed(pruner *state, const gn_sketch_function *function)
{
   gn_foreach_sketch_block(block, function) {
      gn_foreach_sketch_instr(instr, block) {
         if (gn_op_is(instr->op, GN_EFFECT) && gn_ops[instr->op].space == GN_SPACE_REGISTER)
            gn_push(state->scratch, &state->writes[instr->immediate], instr);
         else if (gn_op_is(instr->op, GN_EFFECT))
            need(state, instr);
      }
   }
   while (state->work.count) {
      const gn_sketch_instr *instr = gn_pop(&state->work);
      for (uint32_t i = 0; i < instr->operand_count; i++)
         need(state, instr->operands[i].value);
      while (gn_ops[instr->op].space == GN_SPACE_REGISTER && state->writes[instr->immediate].count)
         need(state, gn_pop(&state->writes[instr->immediate]));
   }
}

static void prune_code(gn_sketch_function *function, gn_context *scratch)
{
   pruner state = {.scratch = scratch};
   state.needed = gn_array(scratch, bool, function->instr_count);
   state.writes = gn_array(scratch, gn_sketch_instrs, function->registers.count);
   mark_needed(&state, function);

   function->instr_count = 0;
   for (uint32_t place = 0; place < function->blocks.count; place++) {
      gn_sketch_block *block = function->blocks.items[function->dominance->preorder[place]];
      uint32_t kept = 0;
      gn_foreach_sketch_instr(instr, block) {
         if (state.needed[instr->index]) {
            instr->index = function->instr_count++;
            block->instrs.items[kept++] = instr;
         }
      }
      block->instrs.count = kept;
   }
}

/* Sorts the instructions that name something by their space. */
static void collect_users(const gn_sketch_function *function, gn_sketch_instrs *users,
                          gn_context *scratch)
{
   gn_foreach_sketch_block(block, function) {
      gn_foreach_sketch_instr(instr, block) {
         if (gn_ops[instr->op].space > GN_SPACE_BUFFER)
            gn_push(scratch, &users[gn_ops[instr->op].space], instr);
      }
   }
}

/* Closes the gaps that unnamed items leave in a list, from `first` on, and returns its new length.
 * It empties `users`. */
static uint32_t compact(void *items, uint32_t count, size_t item_size, uint32_t first,
                        gn_sketch_instrs *users, gn_context *scratch)
{
   if (count == first)
      return count;
   uint32_t *new_number = gn_array_of_none(scratch, count), kept = first;
   gn_foreach(user, users)
      new_number[(*user)->immediate] = 0;
   for (uint32_t old = first; old < count; old++) {
      if (new_number[old] != GN_NONE) {
         memmove((char *)items + kept * item_size, (char *)items + old * item_size, item_size);
         new_number[old] = kept++;
      }
   }
   gn_foreach(user, users)
      (*user)->immediate = new_number[(*user)->immediate];
   users->count = 0;
   return kept;
}

#define COMPACT(list, first, space)                               \
   ((list)->count = compact((void *)(list)->items, (list)->count, \
                            sizeof(__typeof__(*(list)->items)), first, &users[space], scratch))

void gn_prune(gn_sketch *sketch)
{
   gn_context *scratch = gn_context_create(sketch);
   gn_sketch_instrs users[GN_SPACE_COUNT] = {0};
   gn_foreach_sketch_function(function, sketch)
   {
      prune_code(function, scratch);
      collect_users(function, users, scratch);
      COMPACT(&function->registers, 0, GN_SPACE_REGISTER);
      COMPACT(&function->locals, 0, GN_SPACE_LOCAL);
   }
   COMPACT(&sketch->globals, 0, GN_SPACE_GLOBAL);
   COMPACT(&sketch->formats, 0, GN_SPACE_FORMAT);
   COMPACT(&sketch->functions, 1, GN_SPACE_FUNCTION);
   for (uint32_t i = 0; i < sketch->functions.count; i++)
      sketch->functions.items[i]->number = i;
   gn_free(scratch);
}
