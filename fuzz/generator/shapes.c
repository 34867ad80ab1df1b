/* Random control flow: a skeleton of one of three families, with edges added to it. */
#include "fuzz/generator/edits.h"

enum {
   BLOCKS_PER_EDIT = 8
};

static void add_blocks(gn_editor *editor, uint32_t count)
{
   for (uint32_t i = 0; i < count; i++)
      gn_sketch_add_block(editor->function);
}

static void connect(gn_editor *editor, uint32_t from, uint32_t to)
{
   gn_link(editor, editor->function->blocks.items[from], editor->function->blocks.items[to]);
}

static void make_dag(gn_editor *editor, uint32_t count)
{
   gn_random *random = &editor->random;
   uint32_t reach = gn_chance(random, 75) ? gn_between(random, 2, 5) : count;
   bool *reached = gn_array(editor->sketch, bool, count);
   add_blocks(editor, count);
   for (uint32_t block = 0; block + 1 < count; block++) {
      uint32_t furthest = GN_MIN(block + reach, count - 1);
      if (reached[block + 1] && gn_below(random, count) == 0)
         continue;
      uint32_t first = reached[block + 1] ? gn_between(random, block + 1, furthest) : block + 1;
      uint32_t second = gn_between(random, block + 1, furthest);
      connect(editor, block, first);
      reached[first] = true;
      if (second != first && gn_chance(random, 60)) {
         connect(editor, block, second);
         reached[second] = true;
      }
   }
}

/* A chain whose first part holds the headers, and whose last part the latches, of loops that are
 * each inside the one before. */
static void make_nest(gn_editor *editor, uint32_t count)
{
   add_blocks(editor, count);
   for (uint32_t block = 0; block + 1 < count; block++)
      connect(editor, block, block + 1);
   for (uint32_t header = 1, latch = count - 2; count > 2 && header <= latch;) {
      connect(editor, latch, header);
      header += 1 + gn_chance(&editor->random, 30);
      latch -= 1 + (latch > 1 && gn_chance(&editor->random, 30));
   }
}

/* With the given chance, makes an edit about once in every few blocks. */
static void sprinkle(gn_editor *editor, unsigned percent, gn_edit *edit)
{
   if (!gn_chance(&editor->random, percent))
      return;
   gn_sketch_settle_flow(editor->function);
   uint32_t most = editor->function->blocks.count / BLOCKS_PER_EDIT + 1;
   for (uint32_t left = gn_between(&editor->random, 1, most); left; left--)
      edit(editor);
}

static void make_skeleton(gn_editor *editor, uint32_t count)
{
   uint32_t family = gn_below(&editor->random, 100);
   if (family < 36) {
      gn_make_structured_shape(editor, count);
      editor->function->outline = NULL;
   } else if (family < 72) {
      make_dag(editor, count);
      sprinkle(editor, 60, gn_add_loop);
   } else {
      make_nest(editor, count);
   }
}

void gn_make_shape(gn_editor *editor, uint32_t block_count)
{
   gn_random *random = &editor->random;
   if (gn_chance(random, 10)) {
      gn_make_structured_shape(editor, block_count);
      return;
   }

   bool endless = block_count > 2 && gn_chance(random, 12);
   uint32_t unreachable = gn_chance(random, 15) ? 1 + gn_few(random) : 0;
   unreachable = GN_MIN(unreachable, block_count / 3);
   make_skeleton(editor, block_count - endless - unreachable);
   sprinkle(editor, 35, gn_add_loop_exit);
   sprinkle(editor, 20, gn_add_edge);
   sprinkle(editor, 70, gn_add_loop_entry);
   sprinkle(editor, editor->style.switches ? 80 : 0, gn_add_case);
   if (endless)
      gn_add_endless_loop(editor);
   for (; unreachable; unreachable--)
      gn_add_unreachable_block(editor);
   if (gn_chance(random, 40))
      gn_shuffle_blocks(editor);
}
