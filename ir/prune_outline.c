/* Follows the marks while noting whether control can get there, and keeps those that it meets. */
#include "ir/prune_outline.h"

enum {
   ERASED = GN_MARK_COUNT
};

typedef struct {
   uint32_t start; /* its first mark among those kept; GN_NONE if it is not kept */
   uint32_t held;  /* ways that wait: to an if's other arm or its end, or out of a loop */
   uint32_t outer_loop;
   bool repeats;
} construct;

typedef struct {
   uint8_t *marks;
   construct *open;
   uint32_t count, depth;
   uint32_t loop; /* the innermost, in `open` */
   bool is_reached;
} pruner;

static void keep_if(pruner *p, bool condition, gn_mark mark)
{
   if (condition)
      p->marks[p->count++] = mark;
}

static void open_construct(pruner *p, gn_mark mark, bool is_kept, bool is_held)
{
   p->open[p->depth++] = (construct){is_kept ? p->count : GN_NONE, is_held, p->loop, false};
   keep_if(p, is_kept, mark);
}

/* `side` is 0 or 1 if only the edge for true or for false is taken. */
static void open_if(pruner *p, gn_mark mark, uint32_t side)
{
   uint32_t first_side = mark == GN_MARK_IF_NOT;
   open_construct(p, mark, p->is_reached && side == GN_NONE, p->is_reached && side != first_side);
   p->is_reached &= side == GN_NONE || side == first_side;
}

static void close_arm(pruner *p, gn_mark mark)
{
   construct *top = &p->open[p->depth - 1];
   bool is_other_reached = top->held;
   keep_if(p, top->start != GN_NONE, mark);
   top->held = p->is_reached;
   p->is_reached = is_other_reached || (mark == GN_MARK_END_IF && p->is_reached);
   p->depth -= mark == GN_MARK_END_IF;
}

static void close_loop(pruner *p)
{
   const construct *loop = &p->open[--p->depth];
   p->loop = loop->outer_loop;
   if (loop->start == GN_NONE)
      return;
   bool ends_in_break = p->marks[p->count - 1] == GN_MARK_BREAK;
   if (loop->repeats || p->is_reached || loop->held > ends_in_break) {
      keep_if(p, true, GN_MARK_END_LOOP);
   } else {
      p->marks[loop->start] = ERASED;
      p->count -= ends_in_break;
   }
   p->is_reached = loop->held > 0;
}

static void jump(pruner *p, gn_mark mark)
{
   keep_if(p, p->is_reached, mark);
   if (p->is_reached && mark == GN_MARK_BREAK)
      p->open[p->loop].held++;
   if (p->is_reached && mark == GN_MARK_CONTINUE)
      p->open[p->loop].repeats = true;
   p->is_reached = false;
}

/* Takes out erased marks, and the marks of blocks that directly follow another. */
static void compact(pruner *p, bool *has_mark)
{
   uint32_t count = 0;
   for (uint32_t i = 0, block = 0; i < p->count; i++) {
      bool stays = p->marks[i] != ERASED;
      if (p->marks[i] == GN_MARK_BLOCK) {
         while (!has_mark[block])
            block++;
         stays = has_mark[block++] = count == 0 || p->marks[count - 1] != GN_MARK_BLOCK;
      }
      if (stays)
         p->marks[count++] = p->marks[i];
   }
   p->count = count;
}

gn_pruned_outline gn_prune_outline(void *owner, const gn_outline *outline, const gn_graph *graph,
                                   const uint32_t *only_edge)
{
   bool *has_mark = gn_array_unset(owner, bool, graph->block_count);
   pruner p = {.marks = gn_array(owner, uint8_t, outline->count), .is_reached = true};
   p.open = gn_array_unset(p.marks, construct, outline->count / 2);
   for (uint32_t i = 0, block = 0, side = GN_NONE; i < outline->count; i++) {
      gn_mark mark = outline->marks[i];
      switch (mark) {
      case GN_MARK_BLOCK:
         side = only_edge[block] == GN_NONE ? GN_NONE : only_edge[block] - graph->first_edge[block];
         has_mark[block++] = p.is_reached;
         keep_if(&p, p.is_reached, mark);
         break;
      case GN_MARK_IF:
      case GN_MARK_IF_NOT: open_if(&p, mark, side); break;
      case GN_MARK_ELSE:
      case GN_MARK_END_IF: close_arm(&p, mark); break;
      case GN_MARK_LOOP:
         open_construct(&p, mark, p.is_reached, false);
         p.loop = p.depth - 1;
         break;
      case GN_MARK_END_LOOP: close_loop(&p); break;
      default: jump(&p, mark); break;
      }
   }
   compact(&p, has_mark);
   gn_pruned_outline pruned = {gn_outline_create(owner, p.marks, p.count), has_mark};
   gn_free(p.marks);
   return pruned;
}
