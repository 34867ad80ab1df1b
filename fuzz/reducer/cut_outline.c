/* Cuts that keep a function structured, since many passes only work on one that is. They choose
 * marks of the outline to drop, and the edges follow from those that stay. */
#include <string.h>

#include "fuzz/reducer/cut.h"

typedef enum {
   DROP_ALL,
   KEEP_FIRST_ARM, /* or a loop's body */
   KEEP_SECOND_ARM,
   KEEP_BOTH_ARMS,
   KEEP_ALL,
} construct_fate;

typedef struct {
   construct_fate fate;
   bool live;    /* what is in it stays, in the arm in hand */
   bool in_loop; /* the innermost one stays */
} construct;

static void link_blocks(gn_sketch_function *function, const gn_graph *graph)
{
   for (uint32_t index = 0; index < graph->block_count; index++) {
      gn_sketch_block *block = function->blocks.items[index];
      block->successors.count = 0;
      gn_foreach_successor(successor, graph, index)
         gn_push(block, &block->successors, function->blocks.items[successor]);
   }
}

/* Does nothing unless the marks that stay make an outline with the same entry. A block that goes
 * loses its code, unless it directly follows another. */
static void keep_marks(gn_cut *cut, const bool *stays)
{
   gn_sketch_function *function = cut->function;
   const gn_outline *old = function->outline;
   /* Loops that never repeat may open ahead of the entry. */
   const uint8_t *entry = memchr(old->marks, GN_MARK_BLOCK, old->count);
   if (!stays[entry - old->marks])
      return;

   gn_bytes marks = {0};
   for (uint32_t i = 0; i < old->count; i++) {
      if (stays[i])
         gn_push(cut->scratch, &marks, old->marks[i]);
   }
   if (gn_last(&marks) == GN_MARK_BLOCK)
      gn_push(cut->scratch, &marks, GN_MARK_RETURN);
   gn_outline *outline = gn_outline_create(function, marks.items, marks.count);
   gn_outline_fault fault;
   const gn_graph *graph = gn_outline_graph(cut->scratch, outline, &fault);
   if (!graph)
      return;

   gn_sketch_block **heirs = gn_array(cut->scratch, gn_sketch_block *, function->blocks.count);
   for (uint32_t i = 0, index = 0; i < old->count; i++) {
      if (old->marks[i] != GN_MARK_BLOCK)
         continue;
      gn_sketch_block *block = function->blocks.items[index];
      heirs[index] = stays[i] ? block : heirs[index - 1];
      if (!stays[i] && old->marks[i - 1] == GN_MARK_BLOCK)
         gn_move_code(heirs[index], block, NULL);
      index++;
   }
   gn_keep_blocks(cut, heirs);
   function->outline = outline;
   link_blocks(function, graph);
}

static construct open_construct(gn_cut *cut, gn_mark mark, construct outer, bool ended)
{
   bool taken = gn_takes(cut);
   construct_fate fate = !outer.live || ended ? DROP_ALL : taken ? cut->way : KEEP_ALL;
   return (construct){fate, fate != DROP_ALL && fate != KEEP_SECOND_ARM,
                      mark == GN_MARK_LOOP ? fate == KEEP_ALL : outer.in_loop};
}

/* An if or a loop goes, with all or some of what is in it. */
void gn_cut_constructs(gn_cut *cut)
{
   const gn_outline *outline = cut->function->outline;
   if (!outline)
      return;
   bool *stays = gn_array(cut->scratch, bool, outline->count);
   bool ended = false; /* by a jump, up to the end of the arm that it is now in */
   GN_VECTOR(construct) open = {0};
   gn_push(cut->scratch, &open, (construct){KEEP_ALL, .live = true});
   for (uint32_t i = 0; i < outline->count; i++) {
      gn_mark mark = outline->marks[i];
      construct *inner = &gn_last(&open);
      if (mark == GN_MARK_IF || mark == GN_MARK_IF_NOT || mark == GN_MARK_LOOP) {
         construct next = open_construct(cut, mark, *inner, ended);
         gn_push(cut->scratch, &open, next);
         stays[i] = next.fate == KEEP_ALL;
      } else if (mark == GN_MARK_ELSE || mark == GN_MARK_END_IF || mark == GN_MARK_END_LOOP) {
         stays[i] = inner->fate == KEEP_ALL;
         ended &= !stays[i];
         inner->live = inner->fate >= KEEP_SECOND_ARM;
         open.count -= mark != GN_MARK_ELSE;
      } else {
         bool needs_loop = mark == GN_MARK_BREAK || mark == GN_MARK_CONTINUE;
         stays[i] = inner->live && !ended && (inner->in_loop || !needs_loop);
         ended |= stays[i] && mark != GN_MARK_BLOCK;
      }
   }
   keep_marks(cut, stays);
}

/* Blocks, jumps, and the line between two arms. */
void gn_cut_marks(gn_cut *cut)
{
   const gn_outline *outline = cut->function->outline;
   if (!outline)
      return;
   bool *stays = gn_array(cut->scratch, bool, outline->count);
   for (uint32_t i = 0; i < outline->count; i++) {
      gn_mark mark = outline->marks[i];
      bool may_go = mark == GN_MARK_BLOCK || mark == GN_MARK_ELSE || mark >= GN_MARK_BREAK;
      stays[i] = i == 0 || !may_go || !gn_takes(cut);
      /* A return needs a block ahead of it. */
      if (mark == GN_MARK_RETURN && !stays[i - 1] && outline->marks[i - 2] != GN_MARK_BLOCK)
         stays[i] = false;
   }
   keep_marks(cut, stays);
}
