/* Finds values that are available at the cursor, by a short walk up the dominator tree. */
#include "fuzz/generator/editor.h"

enum {
   SEARCH_LIMIT = 48 /* instructions and blocks */
};

typedef bool test(const gn_sketch_instr *value, uint32_t wanted);

gn_sketch_block *gn_block_above(const gn_sketch_function *function, const gn_sketch_block *block)
{
   bool known = function->graph && block->index < function->graph->block_count;
   return function->blocks.items[known ? function->dominance->parent[block->index] : 0];
}

/* Half are among the last few that pass the test, and half come from further up. */
static inline gn_value find(gn_editor *editor, test *passes, uint32_t wanted)
{
   gn_random *random = &editor->random;
   uint32_t skips = gn_chance(random, 50) ? gn_few(random) : gn_below(random, 12);
   const gn_sketch_block *block = editor->block;
   gn_value found = NULL;
   for (uint32_t i = 0, position = editor->position; i < SEARCH_LIMIT; i++) {
      if (position > 0) {
         if (!passes(block->instrs.items[--position], wanted))
            continue;
         found = block->instrs.items[position];
         if (skips-- == 0)
            break;
      } else if (block->index > 0) {
         block = gn_block_above(editor->function, block);
         position = block->instrs.count;
      } else {
         break;
      }
   }
   return found;
}

/* What an atomic returns may depend on the order of the threads. */
static bool varies(const gn_sketch_instr *value, uint32_t bits)
{
   return gn_sketch_result_type(value).bits == bits && value->op != GN_OP_CONST &&
          !gn_op_is(value->op, GN_COMBINES);
}

static bool is_word_below(const gn_sketch_instr *value, uint32_t limit)
{
   return value->op == GN_OP_CONST && gn_same_type(value->any, GN_WORD) &&
          value->constant.lanes[0] < limit;
}

gn_value gn_earlier_value(gn_editor *editor, unsigned bits)
{
   return find(editor, varies, bits);
}

gn_value gn_earlier_word_below(gn_editor *editor, uint32_t limit)
{
   return find(editor, is_word_below, limit);
}
