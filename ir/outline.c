#include "ir/outline.h"

#include <stdbool.h>
#include <string.h>

gn_outline *gn_outline_create(void *owner, const uint8_t *marks, uint32_t count)
{
   gn_outline *outline = gn_alloc_unset(owner, GN_KIND_OUTLINE, sizeof(gn_outline) + count);
   outline->count = count;
   if (count)
      memcpy(outline->marks, marks, count);
   return outline;
}

/* Edges whose target is not known yet, chained through their entries in `targets`. */
typedef struct {
   uint32_t first, last;
} edge_list;

static const edge_list no_edges = {GN_NONE, GN_NONE};

typedef struct {
   gn_mark mark;   /* IF, ELSE or LOOP */
   edge_list held; /* the edge to the else arm, the ends of the first arm, or the breaks */
   uint32_t header, outer_loop;
} construct;

typedef struct {
   void *scratch;
   gn_indices first_edge, targets;
   GN_VECTOR(construct) open;
   edge_list flowing;
   uint32_t loop; /* the innermost, in `open` */
} reader;

static edge_list add_edge(reader *r)
{
   gn_push(r->scratch, &r->targets, GN_NONE);
   return (edge_list){r->targets.count - 1, r->targets.count - 1};
}

static edge_list join(reader *r, edge_list a, edge_list b)
{
   if (a.first == GN_NONE || b.first == GN_NONE)
      return a.first == GN_NONE ? b : a;
   r->targets.items[a.last] = b.first;
   return (edge_list){a.first, b.last};
}

static void land(reader *r, uint32_t block)
{
   for (uint32_t edge = r->flowing.first, next; edge != GN_NONE; edge = next) {
      next = r->targets.items[edge];
      r->targets.items[edge] = block;
   }
   r->flowing = no_edges;
}

static bool is_open(const reader *r, gn_mark mark)
{
   return r->open.count > 0 && gn_last(&r->open).mark == mark;
}

static void open_if(reader *r, bool on_true)
{
   edge_list if_true = r->flowing, if_false = add_edge(r);
   r->flowing = on_true ? if_true : if_false;
   gn_push(r->scratch, &r->open, (construct){GN_MARK_IF, on_true ? if_false : if_true, 0, 0});
}

/* Why `mark` cannot come after `previous`, or NULL. */
static const char *check_sequence(gn_mark previous, gn_mark mark)
{
   bool after_jump =
      previous == GN_MARK_BREAK || previous == GN_MARK_CONTINUE || previous == GN_MARK_RETURN;
   if (after_jump && mark != GN_MARK_ELSE && mark != GN_MARK_END_IF && mark != GN_MARK_END_LOOP)
      return "nothing may follow a break, continue or return in the same arm";
   if (previous == GN_MARK_LOOP && mark != GN_MARK_BLOCK && mark != GN_MARK_LOOP)
      return "a function or loop must begin with a block or a loop";
   if (previous != GN_MARK_BLOCK &&
       (mark == GN_MARK_IF || mark == GN_MARK_IF_NOT || mark == GN_MARK_RETURN))
      return "an if or a return must directly follow a block";
   return NULL;
}

static const char *read_mark(reader *r, gn_mark mark)
{
   switch (mark) {
   case GN_MARK_BLOCK:
      land(r, r->first_edge.count);
      gn_push(r->scratch, &r->first_edge, r->targets.count);
      r->flowing = add_edge(r);
      return NULL;
   case GN_MARK_RETURN:
      r->targets.count--;
      r->flowing = no_edges;
      return NULL;
   case GN_MARK_IF:
   case GN_MARK_IF_NOT: open_if(r, mark == GN_MARK_IF); return NULL;
   case GN_MARK_ELSE:
      if (!is_open(r, GN_MARK_IF))
         return "an else must follow the first arm of an if";
      edge_list to_else = gn_last(&r->open).held;
      gn_last(&r->open) = (construct){.mark = GN_MARK_ELSE, .held = r->flowing};
      r->flowing = to_else;
      return NULL;
   case GN_MARK_END_IF:
      if (!is_open(r, GN_MARK_IF) && !is_open(r, GN_MARK_ELSE))
         return "no if is open here";
      r->flowing = join(r, gn_pop(&r->open).held, r->flowing);
      return NULL;
   case GN_MARK_LOOP:
      gn_push(r->scratch, &r->open, (construct){mark, no_edges, r->first_edge.count, r->loop});
      r->loop = r->open.count - 1;
      return NULL;
   case GN_MARK_END_LOOP:
      if (!is_open(r, GN_MARK_LOOP))
         return "no loop is open here";
      land(r, gn_last(&r->open).header);
      r->loop = gn_last(&r->open).outer_loop;
      r->flowing = gn_pop(&r->open).held;
      return NULL;
   case GN_MARK_BREAK:
      if (r->loop == GN_NONE)
         return "a break must be in a loop";
      r->open.items[r->loop].held = join(r, r->open.items[r->loop].held, r->flowing);
      r->flowing = no_edges;
      return NULL;
   case GN_MARK_CONTINUE:
      if (r->loop == GN_NONE)
         return "a continue must be in a loop";
      land(r, r->open.items[r->loop].header);
      return NULL;
   default: return "unknown mark";
   }
}

static gn_outline_fault read_marks(reader *r, const gn_outline *outline)
{
   for (uint32_t i = 0; i < outline->count; i++) {
      const char *cause =
         check_sequence(i > 0 ? outline->marks[i - 1] : GN_MARK_LOOP, outline->marks[i]);
      if (cause || (cause = read_mark(r, outline->marks[i])))
         return (gn_outline_fault){i, cause};
   }
   const char *cause = outline->count == 0           ? "a function needs a block"
                       : r->open.count > 0           ? "an if or a loop is left open"
                       : r->flowing.first != GN_NONE ? "control runs off the end without a return"
                                                     : NULL;
   return (gn_outline_fault){outline->count, cause};
}

gn_graph *gn_outline_graph(void *owner, const gn_outline *outline, gn_outline_fault *fault)
{
   reader r = {.scratch = gn_context_create(owner), .flowing = no_edges, .loop = GN_NONE};
   gn_graph *graph = NULL;
   *fault = read_marks(&r, outline);
   if (!fault->cause) {
      gn_push(r.scratch, &r.first_edge, r.targets.count);
      graph = gn_graph_create(owner, r.first_edge.count - 1, r.first_edge.items, r.targets.items);
   }
   gn_free(r.scratch);
   return graph;
}
