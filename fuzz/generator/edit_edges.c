/* Edits that add, move and remove edges. */
#include "fuzz/generator/edits.h"

enum {
   /* A search gives up after this many blocks, so that an edit costs the same in any graph. */
   SEARCH_LIMIT = 32,
   MANY_CASES = 30, /* enough for a tree of tests several levels deep */
   MANY_CASES_PERCENT = 6,
};

typedef struct {
   gn_sketch_block *header, *latch; /* NULL if none was found */
} loop;

void gn_link(gn_editor *editor, gn_sketch_block *from, gn_sketch_block *to)
{
   gn_push(editor->sketch, &from->successors, to);
   gn_swap_with_any(&editor->random, &from->successors, from->successors.count - 1, 0);
   gn_unsteer(from);
}

static bool dominates(const gn_editor *editor, const gn_sketch_block *above,
                      const gn_sketch_block *below)
{
   return gn_dominates(editor->function->dominance, above->index, below->index);
}

static gn_sketch_block *parent_of(const gn_editor *editor, const gn_sketch_block *block)
{
   return editor->function->blocks.items[editor->function->dominance->parent[block->index]];
}

/* A reachable block that can take one more edge: no return, and at best no branch either. It is
 * dominated by `above`, or if `inside` is false it is not. NULL if none was found. */
static gn_sketch_block *find_source(gn_editor *editor, const gn_sketch_block *above, bool inside)
{
   const gn_dominance *dominance = editor->function->dominance;
   uint32_t size = dominance->subtree_size[above->index];
   uint32_t first = dominance->tree_index[above->index];
   gn_sketch_block *found = NULL;
   for (uint32_t i = 0; i < SEARCH_LIMIT; i++) {
      uint32_t place = inside ? first + gn_below(&editor->random, size)
                              : first - 1 - gn_below(&editor->random, GN_MIN(first, SEARCH_LIMIT));
      gn_sketch_block *block = editor->function->blocks.items[dominance->preorder[place]];
      if (block->successors.count == 0 || !gn_is_reachable(dominance, block->index))
         continue;
      found = block;
      if (block->successors.count == 1 || (editor->style.switches && i >= 2))
         break;
   }
   return found;
}

static gn_sketch_block *any_source(gn_editor *editor)
{
   return find_source(editor, editor->function->blocks.items[0], true);
}

/* A natural loop of more than one block. */
static loop find_loop(gn_editor *editor)
{
   for (uint32_t i = 0; i < SEARCH_LIMIT; i++) {
      gn_sketch_block *latch = gn_any_block(editor);
      GN_FOREACH_POINTER(header, &latch->successors)
      {
         if (header != latch && dominates(editor, header, latch))
            return (loop){header, latch};
      }
   }
   return (loop){0};
}

/* An edge back to a dominator at least `height` levels up. */
static loop add_back_edge(gn_editor *editor, uint32_t height)
{
   for (uint32_t i = 0; i < SEARCH_LIMIT; i++) {
      gn_sketch_block *latch = any_source(editor), *header = latch;
      uint32_t climb = height + gn_below(&editor->random, 4);
      for (; header && header->index != 0 && climb; climb--)
         header = parent_of(editor, header);
      if (header && header->index != 0) {
         gn_link(editor, latch, header);
         return (loop){header, latch};
      }
   }
   return (loop){0};
}

static loop find_or_add_loop(gn_editor *editor)
{
   loop found = find_loop(editor);
   return found.header ? found : add_back_edge(editor, 1);
}

void gn_add_loop(gn_editor *editor)
{
   add_back_edge(editor, 0);
}

/* A loop around one that is there, or inside it. */
void gn_deepen_nest(gn_editor *editor)
{
   loop old = find_or_add_loop(editor);
   if (!old.header)
      return;
   gn_sketch_block *above = parent_of(editor, old.header);
   gn_sketch_block *inside = parent_of(editor, old.latch);
   if (above->index != 0)
      gn_link(editor, old.latch, above);
   else if (inside != old.header)
      gn_link(editor, old.latch, inside);
   else
      gn_link(editor, old.latch, old.latch);
}

/* A block of the loop other than its header. */
static gn_sketch_block *inner_block(gn_editor *editor, loop around)
{
   gn_sketch_block *block = around.latch;
   for (uint32_t climb = gn_few(&editor->random); climb; climb--) {
      if (parent_of(editor, block) != around.header)
         block = parent_of(editor, block);
   }
   return block;
}

/* The header can be reached without passing the inner block, and now the reverse holds too: no
 * block dominates their cycle, so the graph is irreducible. */
void gn_add_loop_entry(gn_editor *editor)
{
   loop entered = find_or_add_loop(editor);
   gn_sketch_block *outside = entered.header ? find_source(editor, entered.header, false) : NULL;
   if (outside)
      gn_link(editor, outside, inner_block(editor, entered));
}

/* To some later block, which may lie outside several loops. */
void gn_add_loop_exit(gn_editor *editor)
{
   const gn_dominance *dominance = editor->function->dominance;
   loop left = find_loop(editor);
   if (!left.header)
      return;
   uint32_t last = dominance->reachable_count - 1;
   uint32_t rank = gn_between(&editor->random, dominance->rank[left.latch->index] + 1, last + 1);
   gn_sketch_block *inside =
      gn_chance(&editor->random, 40) ? left.header : inner_block(editor, left);
   gn_link(editor, inside, editor->function->blocks.items[dominance->order[GN_MIN(rank, last)]]);
}

void gn_add_edge(gn_editor *editor)
{
   gn_sketch_block *from = any_source(editor);
   if (from)
      gn_link(editor, from, gn_any_target(editor));
}

/* A few more cases, that repeat a target or skip over one. */
void gn_add_case(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_sketch_block *from = any_source(editor);
   uint32_t count = 2 + gn_few(random);
   if (from && gn_chance(random, MANY_CASES_PERCENT)) {
      count = gn_between(random, MANY_CASES / 3, MANY_CASES);
      /* A structurizer would leave no switch for the backend. */
      gn_schedule_first(editor, GN_STEP_MIDGARD);
   }
   for (uint32_t left = from ? count : 0; left; left--) {
      gn_sketch_block *to = gn_any_item(random, &from->successors);
      if (to->successors.count && gn_chance(random, 60))
         to = gn_any_item(random, &to->successors);
      gn_link(editor, from, to);
   }
}

static gn_sketch_block *find_branch(gn_editor *editor)
{
   for (uint32_t i = 0; i < SEARCH_LIMIT; i++) {
      gn_sketch_block *block = gn_any_block(editor);
      if (block->successors.count > 1)
         return block;
   }
   return NULL;
}

/* Only one whose target has another way in. Returns where it began, or NULL. */
static gn_sketch_block *remove_spare_edge(gn_editor *editor)
{
   gn_sketch_block *from = find_branch(editor);
   if (!from)
      return NULL;
   uint32_t edge = gn_below(&editor->random, from->successors.count);
   if (gn_predecessor_count(editor->function->graph, from->successors.items[edge]->index) < 2)
      return NULL;
   gn_erase(&from->successors, edge);
   gn_unsteer(from);
   return from;
}

void gn_remove_edge(gn_editor *editor)
{
   remove_spare_edge(editor);
}

void gn_move_edge(gn_editor *editor)
{
   gn_sketch_block *from = remove_spare_edge(editor);
   if (from)
      gn_link(editor, from, gn_any_target(editor));
}

void gn_swap_edges(gn_editor *editor)
{
   gn_sketch_block *from = find_branch(editor);
   if (from)
      gn_swap_with_any(&editor->random, &from->successors, 0, 1);
}

/* Makes the graph reducible, by removing each retreating edge that is no back edge. */
void gn_untangle(gn_editor *editor)
{
   const uint32_t *rank = editor->function->dominance->rank;
   gn_foreach_sketch_block(block, editor->function) {
      uint32_t kept = 0;
      GN_FOREACH_POINTER(target, &block->successors)
      {
         if (rank[target->index] > rank[block->index] || dominates(editor, target, block))
            block->successors.items[kept++] = target;
         else
            gn_unsteer(block);
      }
      block->successors.count = kept;
   }
}
