/* Writes out the placed forks, and adds a test on `next` only where jumps to different places can
 * arrive together.
 *
 * The *flow* is the set of jumps that can be under way at the present point of the text. It is a
 * heap with the route that ends soonest on top, so each jump is handled twice, where it starts
 * and where it ends, however many ifs and loops it passes.
 */
#include "passes/structurizer/plan.h"

typedef struct jump {
   struct jump *left, *right; /* a skew heap */
   struct jump *next_untested;
   uint32_t route, item;
} jump;

typedef struct {
   jump *soonest;
   jump *untested, *last_untested; /* these need not set `next` unless they meet a test */
} flow;

typedef enum {
   WRITE_FORK,
   WRITE_SECOND_WAY,
   WRITE_SEQUENCE,
   LEAVE_GUARD,
   CLOSE_IF,
   CLOSE_LOOP,
} task_kind;

typedef struct {
   task_kind kind;
   uint32_t fork;
   uint32_t number; /* a side of the fork; for CLOSE_IF, the soonest route that it holds up */
   flow held;
} task;

typedef struct {
   uint32_t header;
   flow breaks;
} open_loop;

typedef struct {
   const gn_forks *forks;
   const gn_place *places;
   void *owner, *scratch;
   GN_VECTOR(gn_item) items;
   GN_VECTOR(task) tasks;
   GN_VECTOR(open_loop) loops;
   jump *unused_jumps;
   flow flow;
} emitter;

/* ---- Flows ---- */

static jump *merge_heaps(jump *a, jump *b)
{
   jump *top, **link = &top;
   while (a && b) {
      jump *least = a->route <= b->route ? a : b;
      b = least == a ? b : a;
      a = least->right;
      least->right = least->left;
      *link = least;
      link = &least->left;
   }
   *link = a ? a : b;
   return top;
}

static void join(flow *into, flow other)
{
   into->soonest = merge_heaps(into->soonest, other.soonest);
   if (other.untested) {
      *(into->untested ? &into->last_untested->next_untested : &into->untested) = other.untested;
      into->last_untested = other.last_untested;
   }
}

static uint32_t soonest_route(const flow *flow)
{
   return flow->soonest ? flow->soonest->route : GN_NONE;
}

static flow take_flow(emitter *e)
{
   flow taken = e->flow;
   e->flow = (flow){0};
   return taken;
}

/* Ends the jumps that lead to `fork`, and returns whether others remain. */
static bool arrive_at(emitter *e, uint32_t fork)
{
   flow *flow = &e->flow;
   while (soonest_route(flow) < e->places[fork].end_route)
      flow->soonest = merge_heaps(flow->soonest->left, flow->soonest->right);
   if (flow->soonest || e->forks->forks.items[fork].hub == fork) {
      for (const jump *j = flow->untested; j; j = j->next_untested)
         e->items.items[j->item].route = j->route;
   }
   flow->untested = NULL;
   return flow->soonest != NULL;
}

/* ---- Items ---- */

static void write_item(emitter *e, gn_item_kind kind, uint32_t block, uint32_t number, bool negated)
{
   gn_push(e->owner, &e->items, (gn_item){kind, negated, block, number, GN_UNROUTED});
}

static void write_plain(emitter *e, gn_item_kind kind)
{
   write_item(e, kind, GN_NONE, 0, false);
}

static void plan(emitter *e, task_kind kind, uint32_t fork, uint32_t number, flow held)
{
   gn_push(e->scratch, &e->tasks, (task){kind, fork, number, held});
}

static void plan_sequence(emitter *e, uint32_t first)
{
   if (first != GN_NONE)
      plan(e, WRITE_SEQUENCE, first, 0, (flow){0});
}

/* How a jump gets to where it is going. The last comes first in an if. */
typedef enum {
   FALLS_THROUGH,
   NESTS,
   CONTINUES,
   BREAKS,
} manner;

static manner manner_of_route(const emitter *e, uint32_t route)
{
   if (e->loops.count == 0)
      return FALLS_THROUGH;
   const gn_place *loop = &e->places[gn_last(&e->loops).header];
   return route < loop->first_route ? FALLS_THROUGH : route < loop->end_route ? CONTINUES : BREAKS;
}

static void write_break(emitter *e)
{
   write_plain(e, GN_ITEM_BREAK);
   join(&gn_last(&e->loops).breaks, take_flow(e));
}

/* Breaks or continues as soon as no jump in the flow leads to a later part of this loop. */
static void leave_if_done(emitter *e)
{
   manner manner = e->flow.soonest ? manner_of_route(e, soonest_route(&e->flow)) : FALLS_THROUGH;
   if (manner == BREAKS)
      write_break(e);
   if (manner != CONTINUES)
      return;
   uint32_t header = gn_last(&e->loops).header;
   if (arrive_at(e, header)) {
      write_item(e, GN_ITEM_IF_NEXT, GN_NONE, e->places[header].end_route, true);
      write_break(e);
      write_plain(e, GN_ITEM_END_IF);
   }
   write_plain(e, GN_ITEM_CONTINUE);
}

/* ---- Forks ---- */

static uint32_t route_of(const emitter *e, const gn_way *way)
{
   return e->places[way->to].first_route + way->entry;
}

static bool nests(const emitter *e, uint32_t fork, const gn_way *way)
{
   return e->places[way->to].nested && e->forks->dominance->parent[way->to] == fork;
}

static void write_edge(emitter *e, uint32_t fork, uint32_t side)
{
   const gn_fork *from = &e->forks->forks.items[fork];
   const gn_way *way = &from->ways[side];
   if (way->successor == GN_NONE)
      return;
   jump *started = e->unused_jumps++;
   *started = (jump){.route = route_of(e, way), .item = e->items.count};
   join(&e->flow, (flow){started, started, started});
   write_item(e, GN_ITEM_EDGE, from->block, way->successor, false);
}

static void write_way(emitter *e, uint32_t fork, uint32_t side)
{
   const gn_way *way = &e->forks->forks.items[fork].ways[side];
   write_edge(e, fork, side);
   if (nests(e, fork, way)) {
      arrive_at(e, way->to);
      plan(e, WRITE_FORK, way->to, 0, (flow){0});
   } else {
      leave_if_done(e);
   }
}

static void write_test(emitter *e, uint32_t fork)
{
   const gn_fork *test = &e->forks->forks.items[fork];
   manner manners[2];
   uint32_t sizes[2];
   for (uint32_t side = 0; side < 2; side++) {
      const gn_way *way = &test->ways[side];
      manners[side] = nests(e, fork, way) ? NESTS : manner_of_route(e, route_of(e, way));
      sizes[side] = e->forks->dominance->subtree_size[way->to];
   }
   if (manners[0] == manners[1] && manners[0] != NESTS) {
      write_item(e, GN_ITEM_SELECT, test->block, test->bound, false);
      write_edge(e, fork, 0);
      write_edge(e, fork, 1);
      leave_if_done(e);
      return;
   }

   /* The arm most likely to jump away goes first, since the other then needs no else. */
   bool first = manners[0] == manners[1] ? sizes[1] < sizes[0] : manners[1] > manners[0];
   if (test->hub == GN_NONE)
      write_item(e, GN_ITEM_IF_CHOICE, test->block, test->bound, first);
   else
      write_item(e, GN_ITEM_IF_NEXT, GN_NONE, e->places[test->hub].first_route + test->bound,
                 first);
   plan(e, WRITE_SECOND_WAY, fork, !first, (flow){0});
   write_way(e, fork, first);
}

static void write_fork(emitter *e, uint32_t fork)
{
   const gn_place *place = &e->places[fork];
   if (place->heads_loop) {
      write_plain(e, GN_ITEM_LOOP);
      gn_push(e->scratch, &e->loops, (open_loop){.header = fork});
      plan_sequence(e, place->first_behind);
      plan(e, CLOSE_LOOP, fork, 0, (flow){0});
   }
   plan_sequence(e, place->first_merge);
   if (fork < e->forks->block_count)
      write_item(e, GN_ITEM_BLOCK, fork, 0, false);
   switch (e->forks->forks.items[fork].way_count) {
   case 0: write_plain(e, GN_ITEM_RETURN); break;
   case 1: write_way(e, fork, 0); break;
   default: write_test(e, fork); break;
   }
}

static void close_loop(emitter *e)
{
   e->items.count -= gn_last(&e->items).kind == GN_ITEM_CONTINUE;
   write_plain(e, GN_ITEM_END_LOOP);
   e->flow = gn_pop(&e->loops).breaks;
   leave_if_done(e);
}

/* ---- Sequences ---- */

static void close_if(emitter *e, flow held)
{
   write_plain(e, GN_ITEM_END_IF);
   join(&e->flow, held);
}

/* The soonest route that waits for the ifs that are about to close. */
static uint32_t route_held_up(const emitter *e)
{
   bool closing = e->tasks.count > 0 && gn_last(&e->tasks).kind == CLOSE_IF;
   return closing ? gn_last(&e->tasks).number : GN_NONE;
}

static void write_sequence(emitter *e, uint32_t fork)
{
   const gn_place *place = &e->places[fork];
   while (route_held_up(e) < place->end_route)
      close_if(e, gn_pop(&e->tasks).held);

   bool shared = arrive_at(e, fork);
   if (shared && manner_of_route(e, soonest_route(&e->flow)) == FALLS_THROUGH) {
      write_item(e, GN_ITEM_IF_NEXT, GN_NONE, place->end_route, false);
      plan(e, LEAVE_GUARD, place->following, 0, take_flow(e));
   } else {
      if (shared) {
         write_item(e, GN_ITEM_IF_NEXT, GN_NONE, place->end_route, true);
         leave_if_done(e);
         write_plain(e, GN_ITEM_END_IF);
      }
      plan_sequence(e, place->following);
   }
   write_fork(e, fork);
}

/* The rest of the sequence goes in the guard's else arm, up to the first fork that the guarded
 * code jumps to. What is in there needs no guard against those jumps. */
static void leave_guard(emitter *e, uint32_t following, flow others)
{
   uint32_t held_up = GN_MIN(soonest_route(&e->flow), route_held_up(e));
   if (e->flow.soonest && following != GN_NONE && held_up >= e->places[following].end_route) {
      write_plain(e, GN_ITEM_ELSE);
      plan(e, CLOSE_IF, GN_NONE, held_up, take_flow(e));
      e->flow = others;
   } else {
      close_if(e, others);
   }
   plan_sequence(e, following);
}

static void write_second_way(emitter *e, uint32_t fork, uint32_t side)
{
   write_plain(e, e->flow.soonest ? GN_ITEM_ELSE : GN_ITEM_END_IF);
   if (e->flow.soonest)
      plan(e, CLOSE_IF, GN_NONE, GN_NONE, take_flow(e));
   write_way(e, fork, side);
}

gn_structure gn_emit_structure(void *owner, const gn_forks *forks, const gn_place *places)
{
   emitter e = {.forks = forks, .places = places, .owner = owner};
   e.scratch = gn_context_create(owner);
   e.unused_jumps = gn_array_unset(e.scratch, jump, forks->graph->edge_count);

   write_fork(&e, 0);
   while (e.tasks.count > 0) {
      task next = gn_pop(&e.tasks);
      switch (next.kind) {
      case WRITE_FORK: write_fork(&e, next.fork); break;
      case WRITE_SECOND_WAY: write_second_way(&e, next.fork, next.number); break;
      case WRITE_SEQUENCE: write_sequence(&e, next.fork); break;
      case LEAVE_GUARD: leave_guard(&e, next.fork, next.held); break;
      case CLOSE_IF: close_if(&e, next.held); break;
      case CLOSE_LOOP: close_loop(&e); break;
      }
   }
   gn_free(e.scratch);
   return (gn_structure){e.items.items, e.items.count};
}
