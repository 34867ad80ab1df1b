/* Chooses the paths that a .cfg graph is run along.
 *
 * Each path is a greedy walk. It takes an edge that no path has taken if its block has one, and
 * otherwise goes to the nearest block that does. When there is none, or the fuel would not last, it
 * takes the shortest way to a return. A second round does the same for the edges into blocks that
 * cannot return; those paths run until the fuel is gone.
 *
 * The number of paths is bounded, and so are each one's length and its searching, by multiples of
 * the size of the graph.
 */
#include "fuzz/inputs.h"
#include "ir/formats/cfg.h"

enum {
   /* However short a path is, running it takes tables of the program's size. So a larger graph is
    * allowed fewer paths to a return, down to a floor. */
   PATHS_TIMES_BLOCKS = 1 << 18,
   MIN_PATHS = 8,
   MAX_ENDLESS_PATHS = 4,
   /* No new path begins once a round has cost this many times the fuel, in blocks and searching. */
   ROUND_EFFORT = 32,
};

typedef struct {
   gn_context *scratch;
   const gn_graph *graph;
   uint32_t *distance; /* by block: the fewest edges to a return, or GN_NONE */
   uint32_t *way_out;  /* by block: the first of those edges */
   bool *taken;        /* by edge */

   /* The round. */
   bool endless;
   uint32_t *cursor; /* by block: no edge before this is wanted, the way out aside */
   int64_t effort_left;

   /* The search. */
   uint32_t search, *seen_in, *reached_by, *reached_from, *queue;
   gn_indices route; /* edges, last first */

   /* The path. */
   uint32_t block, length, max_length;
   gn_indices choices;
} walker;

static void measure_ways_out(walker *w)
{
   const gn_graph *graph = w->graph;
   uint32_t queued = 0;

   for (uint32_t block = 0; block < graph->block_count; block++) {
      if (gn_successor_count(graph, block) == 0) {
         w->distance[block] = 0;
         w->queue[queued++] = block;
      }
   }
   for (uint32_t next = 0; next < queued; next++) {
      gn_foreach_predecessor(predecessor, graph, w->queue[next]) {
         if (w->distance[predecessor] == GN_NONE) {
            w->distance[predecessor] = w->distance[w->queue[next]] + 1;
            w->queue[queued++] = predecessor;
         }
      }
   }
   for (uint32_t block = 0; block < graph->block_count; block++) {
      gn_foreach_edge(edge, graph, block) {
         if ((uint64_t)w->distance[graph->target[edge]] + 1 == w->distance[block])
            w->way_out[block] = edge;
      }
   }
}

static bool is_wanted(const walker *w, uint32_t edge)
{
   return !w->taken[edge] && (w->distance[w->graph->target[edge]] == GN_NONE) == w->endless;
}

/* The way out comes last, so that a path stays in a loop while there is more to see in it. */
static uint32_t wanted_edge(walker *w, uint32_t block)
{
   uint32_t way_out = w->way_out[block];

   for (uint32_t *edge = &w->cursor[block]; *edge < w->graph->first_edge[block + 1]; ++*edge) {
      if (*edge != way_out && is_wanted(w, *edge))
         return *edge;
   }
   return way_out != GN_NONE && is_wanted(w, way_out) ? way_out : GN_NONE;
}

/* Finds the shortest route from the path's end through a wanted edge. */
static bool find_route(walker *w)
{
   uint32_t queued = 0;

   w->queue[queued++] = w->block;
   w->seen_in[w->block] = ++w->search;
   for (uint32_t next = 0; next < queued; next++) {
      uint32_t block = w->queue[next], wanted = wanted_edge(w, block);

      if (wanted != GN_NONE) {
         w->route.count = 0;
         gn_push(w->scratch, &w->route, wanted);
         for (; block != w->block; block = w->reached_from[block])
            gn_push(w->scratch, &w->route, w->reached_by[block]);
         return true;
      }
      gn_foreach_edge(edge, w->graph, block) {
         uint32_t target = w->graph->target[edge];
         w->effort_left--;
         if (w->seen_in[target] != w->search && (w->endless || w->distance[target] != GN_NONE)) {
            w->seen_in[target] = w->search;
            w->reached_by[target] = edge;
            w->reached_from[target] = block;
            w->queue[queued++] = target;
         }
      }
   }
   return false;
}

static bool route_fits(const walker *w)
{
   uint32_t to_return = w->endless ? 0 : w->distance[w->graph->target[w->route.items[0]]];
   return w->length + w->route.count + to_return <= w->max_length;
}

static void take(walker *w, uint32_t edge)
{
   uint32_t count = gn_successor_count(w->graph, w->block);
   uint32_t choice = edge - w->graph->first_edge[w->block];

   /* Any larger number means the last successor too, unless a comparison has become signed. */
   if (choice == count - 1 && w->length % 4 == 3)
      choice = UINT32_MAX;
   if (count > 1)
      gn_push(w->scratch, &w->choices, choice);
   w->taken[edge] = true;
   w->block = w->graph->target[edge];
   w->length++;
   w->effort_left--;
}

static void take_way_out(walker *w)
{
   while (w->distance[w->block] > 0)
      take(w, w->way_out[w->block]);
}

/* Returns whether the path takes a new edge. */
static bool walk(walker *w)
{
   w->block = w->length = w->choices.count = 0;
   while (w->effort_left > 0 && find_route(w) && route_fits(w)) {
      while (w->route.count > 0)
         take(w, gn_pop(&w->route));
   }

   bool is_new = w->length > 0;
   if (!w->endless)
      take_way_out(w);
   return is_new;
}

static void add_input(gn_case *fuzz_case, const walker *w)
{
   /* A block reads at most one word, so the fuel ends before this buffer does. */
   uint32_t size = w->endless ? w->max_length + 2 : w->choices.count;

   gn_case_add_input(fuzz_case);
   gn_case_add_buffer(fuzz_case, GN_CFG_OUT, 1);
   uint32_t *words = gn_case_add_buffer(fuzz_case, GN_CFG_IN, size);
   gn_foreach(choice, &w->choices)
      *words++ = *choice;
}

static void add_round(gn_case *fuzz_case, walker *w, bool endless, uint32_t max_paths)
{
   w->endless = endless;
   w->effort_left = (int64_t)ROUND_EFFORT * w->max_length;
   for (uint32_t block = 0; block < w->graph->block_count; block++)
      w->cursor[block] = w->graph->first_edge[block];

   /* A graph of one block has no edge to take, but needs an input all the same. */
   for (uint32_t path = 0; path < max_paths && (walk(w) || fuzz_case->inputs.count == 0); path++)
      add_input(fuzz_case, w);
}

static walker start_walker(const gn_case *fuzz_case, const gn_graph *graph, gn_context *scratch)
{
   uint32_t blocks = graph->block_count;
   walker w = {
      .scratch = scratch,
      .graph = graph,
      .distance = gn_array_of_none(scratch, blocks),
      .way_out = gn_array_of_none(scratch, blocks),
      .taken = gn_array(scratch, bool, graph->edge_count),
      .cursor = gn_array_unset(scratch, uint32_t, blocks),
      .seen_in = gn_array(scratch, uint32_t, blocks),
      .reached_by = gn_array_unset(scratch, uint32_t, blocks),
      .reached_from = gn_array_unset(scratch, uint32_t, blocks),
      .queue = gn_array_unset(scratch, uint32_t, blocks),
      /* In edges. The entry costs fuel too, and so may a block that the body puts before it. */
      .max_length = (uint32_t)gn_fuel_for(fuzz_case->shader->main->graph) - 2,
   };

   measure_ways_out(&w);
   return w;
}

void gn_add_path_inputs(gn_case *fuzz_case, const gn_graph *graph, gn_context *scratch)
{
   walker w = start_walker(fuzz_case, graph, scratch);

   if (w.distance[0] != GN_NONE)
      add_round(fuzz_case, &w, false, GN_MAX(PATHS_TIMES_BLOCKS / graph->block_count, MIN_PATHS));
   add_round(fuzz_case, &w, true, MAX_ENDLESS_PATHS);
}

void gn_add_shortest_path_input(gn_case *fuzz_case, const gn_graph *graph, gn_context *scratch)
{
   walker w = start_walker(fuzz_case, graph, scratch);

   if (w.distance[0] != GN_NONE) {
      take_way_out(&w);
      add_input(fuzz_case, &w);
   }
}
