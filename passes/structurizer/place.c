/* Decides where each fork of a reducible graph goes.
 *
 * A fork with one way in stands at the end of that way. A merge follows the subtree of its
 * dominator. Both hold even for an *exit*, a fork outside the loop that its dominator is in:
 * an exit that stays inside, in front of its break, needs no test to be reached. Some exits move
 * behind the outermost loop that they leave instead: a loop's best exit, a long tail, and the
 * merges that have to follow those.
 */
#include "passes/structurizer/plan.h"

enum {
   /* An exit is a long tail if it leads to this many times more forks than its loop keeps. */
   LONG_TAIL = 8,
   /* Each loop that a moved exit leaves may cost a test, and a phi for each value that it uses. */
   MAX_LOOPS_LEFT = 64,
};

typedef struct {
   uint32_t ways_in;   /* not counting those that repeat its loop */
   uint32_t loop;      /* the header of the innermost loop around it, its own aside */
   uint32_t merged;    /* union-find: towards the outermost loop found around it so far */
   uint32_t left;      /* for an exit: the outermost loop that it leaves */
   uint32_t ways_out;  /* of its dominator subtree */
   uint32_t repeated;  /* the lowest rank among the loops that its subtree repeats */
   uint32_t best_exit; /* for a loop: the one chosen to follow it */
   uint32_t guards; /* for a loop: the most nested loops in it with several places to leave for */
   uint32_t depth;  /* in loops, its own included */
   /* Ranks of the outermost loops: that anything in its subtree moves behind, and that a merge
    * among its children leaves. */
   uint32_t escaped, left_by_merges;
   uint32_t first_escape; /* the rank of its first child with a part that moves out from under it */
   bool moved;
} node;

typedef struct {
   const gn_fork *forks;
   const gn_graph *graph;
   const gn_dominance *dominance;
   gn_context *scratch;
   node *nodes;
   gn_place *places;
   gn_indices body;
   uint32_t max_guards;
} placer;

static uint32_t outermost(placer *p, uint32_t fork)
{
   node *nodes = p->nodes;
   while (nodes[fork].merged != fork)
      fork = nodes[fork].merged = nodes[nodes[fork].merged].merged;
   return fork;
}

static void count_ways(placer *p, uint32_t fork)
{
   node *nodes = p->nodes;
   gn_foreach_successor(target, p->graph, fork) {
      bool repeats = gn_dominates(p->dominance, target, fork);
      if (repeats) {
         p->places[target].heads_loop = true;
         nodes[fork].repeated = GN_MIN(nodes[fork].repeated, p->dominance->rank[target]);
      } else {
         nodes[target].ways_in++;
      }
      nodes[fork].ways_out++;
      nodes[repeats ? target : p->dominance->parent[target]].ways_out--;
   }
   if (fork != 0) {
      node *parent = &nodes[p->dominance->parent[fork]];
      parent->ways_out += nodes[fork].ways_out;
      parent->repeated = GN_MIN(parent->repeated, nodes[fork].repeated);
   }
}

/* What a switch's or hub's test leads to directly, by no edge of the graph, cannot be jumped to. */
static bool continues_a_test(const placer *p, uint32_t fork)
{
   const gn_fork *above = &p->forks[p->dominance->parent[fork]];
   const gn_way *way = &above->ways[above->ways[0].to != fork];
   return way->to == fork && way->successor == GN_NONE;
}

/* Call this once the loops inside the fork's own loop are merged, and before that one is. */
static void note_if_exit(placer *p, uint32_t fork)
{
   uint32_t dominator = p->dominance->parent[fork], top = outermost(p, dominator);
   if (p->places[top].heads_loop && top != p->nodes[fork].loop && !continues_a_test(p, fork))
      p->nodes[fork].left = top;
}

static void add_sources_to_loop(placer *p, uint32_t fork, uint32_t header)
{
   gn_foreach_predecessor(source, p->graph, fork) {
      if (!gn_is_reachable(p->dominance, source) || !gn_dominates(p->dominance, header, source))
         continue;
      uint32_t member = outermost(p, source);
      if (member != header && p->nodes[member].loop == GN_NONE) {
         p->nodes[member].loop = header;
         gn_push(p->scratch, &p->body, member);
      }
   }
}

static void find_loop(placer *p, uint32_t header)
{
   p->body.count = 0;
   add_sources_to_loop(p, header, header);
   for (uint32_t i = 0; i < p->body.count; i++)
      add_sources_to_loop(p, p->body.items[i], header);
   gn_foreach(member, &p->body)
      note_if_exit(p, *member);
   gn_foreach(member, &p->body)
      p->nodes[*member].merged = header;
}

/* Of two exits from a loop that leads nowhere else: a merge gains most from being broken to. */
static bool is_better_ending(const placer *p, uint32_t exit, uint32_t other)
{
   bool merges = p->nodes[exit].ways_in > 1, other_merges = p->nodes[other].ways_in > 1;
   return merges != other_merges
             ? merges
             : p->dominance->subtree_size[exit] > p->dominance->subtree_size[other];
}

static uint32_t loops_left(const placer *p, uint32_t exit)
{
   const node *nodes = p->nodes;
   return nodes[p->dominance->parent[exit]].depth - nodes[nodes[exit].left].depth + 1;
}

/* Left inside, the rest of the program would nest one level deeper with each such loop. */
static bool is_long_tail(const placer *p, uint32_t exit)
{
   const uint32_t *sizes = p->dominance->subtree_size;
   return p->nodes[exit].ways_out == 0 && loops_left(p, exit) <= MAX_LOOPS_LEFT &&
          sizes[exit] / LONG_TAIL > sizes[p->nodes[exit].left] - sizes[exit];
}

/* Called in reverse postorder. */
static void consider_exit(placer *p, uint32_t exit)
{
   node *self = &p->nodes[exit], *loop = &p->nodes[self->left];
   if (loops_left(p, exit) > 1) {
      self->moved = is_long_tail(p, exit);
   } else if (loop->ways_out == 0) {
      if (self->ways_out == 0 &&
          (loop->best_exit == GN_NONE || is_better_ending(p, exit, loop->best_exit)))
         loop->best_exit = exit;
   } else if (self->ways_out > 0) {
      loop->best_exit = exit;
   }
}

/* Called in postorder. Behind a loop that has other ways out, an exit needs a guard. That pays only
 * if, left inside, it would need a test as well: to tell its repeat of an outer loop from its other
 * jumps. And a value from deep inside needs a phi at every guard that it passes on its way out. */
static void settle_best_exit(placer *p, node *loop)
{
   if (loop->best_exit != GN_NONE && loop->guards < p->max_guards) {
      node *exit = &p->nodes[loop->best_exit];
      bool guarded = exit->ways_out < loop->ways_out;
      bool repeats = exit->repeated < p->dominance->rank[loop->best_exit];
      exit->moved = !guarded || (repeats && exit->ways_out > 1);
      loop->guards += guarded;
   }
   if (loop->loop != GN_NONE)
      p->nodes[loop->loop].guards = GN_MAX(p->nodes[loop->loop].guards, loop->guards);
}

static bool is_merging_exit(const node *fork)
{
   return fork->left != GN_NONE && fork->ways_in > 1;
}

/* Called in postorder. A merge has to follow its sources, so once anything moves out from under a
 * fork, the later merges among its children must move too. */
static void note_escapes(placer *p, uint32_t fork)
{
   const uint32_t *rank = p->dominance->rank;
   uint32_t dominator = p->dominance->parent[fork];
   node *self = &p->nodes[fork], *above = &p->nodes[dominator];
   if (self->moved)
      self->escaped = GN_MIN(self->escaped, rank[self->left]);
   if (self->escaped <= rank[dominator]) {
      above->first_escape = rank[fork];
      above->escaped = GN_MIN(above->escaped, GN_MIN(self->escaped, above->left_by_merges));
   }
   if (is_merging_exit(self))
      above->left_by_merges = GN_MIN(above->left_by_merges, rank[self->left]);
}

static void choose_moves(placer *p)
{
   const uint32_t *order = p->dominance->order;
   uint32_t reachable = p->dominance->reachable_count;
   for (uint32_t rank = 0; rank < reachable; rank++) {
      uint32_t fork = order[rank];
      node *self = &p->nodes[fork];
      self->depth = p->places[fork].heads_loop;
      if (self->loop != GN_NONE)
         self->depth += p->nodes[self->loop].depth;
      else if (fork != 0)
         note_if_exit(p, fork);
      if (self->left != GN_NONE)
         consider_exit(p, fork);
   }
   for (uint32_t rank = reachable; rank-- > 0;)
      settle_best_exit(p, &p->nodes[order[rank]]);
   for (uint32_t rank = reachable; --rank > 0;)
      note_escapes(p, order[rank]);
}

static void settle_place(placer *p, uint32_t fork)
{
   const node *self = &p->nodes[fork];
   gn_place *place = &p->places[fork];
   uint32_t dominator = p->dominance->parent[fork];
   place->moved = self->moved || (is_merging_exit(self) &&
                                  p->dominance->rank[fork] > p->nodes[dominator].first_escape);
   place->parent = place->moved ? self->left : dominator;
   place->nested = !place->moved && self->ways_in == 1;
}

gn_place *gn_place_forks(void *owner, const gn_forks *forks, uint32_t max_guards)
{
   uint32_t count = forks->forks.count, reachable = forks->dominance->reachable_count;
   const uint32_t *order = forks->dominance->order;
   placer p = {.forks = forks->forks.items, .graph = forks->graph, .dominance = forks->dominance};
   p.max_guards = max_guards;
   p.places = gn_array_unset(owner, gn_place, count);
   p.scratch = gn_context_create(owner);
   p.nodes = gn_array_unset(p.scratch, node, count);
   for (uint32_t i = 0; i < count; i++) {
      p.places[i] = (gn_place){.first_merge = GN_NONE, .first_behind = GN_NONE};
      p.nodes[i] = (node){.loop = GN_NONE,
                          .merged = i,
                          .left = GN_NONE,
                          .repeated = GN_NONE,
                          .best_exit = GN_NONE,
                          .escaped = GN_NONE,
                          .left_by_merges = GN_NONE,
                          .first_escape = GN_NONE};
   }

   for (uint32_t rank = reachable; rank-- > 0;) {
      count_ways(&p, order[rank]);
      if (p.places[order[rank]].heads_loop)
         find_loop(&p, order[rank]);
   }
   choose_moves(&p);
   for (uint32_t rank = 1; rank < reachable; rank++)
      settle_place(&p, order[rank]);

   gn_free(p.scratch);
   return p.places;
}
