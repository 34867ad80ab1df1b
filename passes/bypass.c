/* All paths from a dominator to a block stay at places after the dominator's. They get beyond the
 * block's own place and return only along retreating edges. So take each retreating edge that ends
 * after the dominator as an interval of places, and join those that overlap: no path goes past the
 * interval that holds the block. A variable that is not written up to there arrives unchanged.
 *
 * Each block keeps that limit for the step to its parent and for one longer leap. The leaps have
 * the lengths of a skew-binary number, so any ancestor is logarithmically many away.
 */

#include "passes/bypass.h"

typedef struct {
   uint32_t to;
   uint32_t limit; /* the paths from there pass only through places below this one */
} shortcut;

typedef struct {
   shortcut step, leap;
   uint32_t depth;
} stop;

struct gn_bypass {
   stop *stops; /* by place */
};

typedef struct {
   uint32_t first, last;
} interval;

/* Disjoint, and descending. */
typedef GN_VECTOR(interval) intervals;

/* The child with the largest subtree; the block must have one. */
static uint32_t largest_child(const gn_dominance *dominance, uint32_t block)
{
   const uint32_t *sizes = dominance->subtree_size;
   uint32_t start = dominance->tree_index[block], largest = dominance->preorder[start + 1];
   for (uint32_t at = start + 1; at < start + sizes[block]; at += sizes[dominance->preorder[at]]) {
      if (sizes[dominance->preorder[at]] >= sizes[largest])
         largest = dominance->preorder[at];
   }
   return largest;
}

/* Not if that makes an edge to a later sibling retreat, unless one of those retreats to it now. */
static bool may_go_last(const gn_graph *graph, const gn_dominance *dominance, uint32_t child)
{
   const uint32_t *sizes = dominance->subtree_size, *places = dominance->tree_index;
   uint32_t later = places[child] + sizes[child], parent = dominance->parent[child];
   gn_foreach_predecessor(source, graph, child) {
      if (places[source] >= later && gn_is_reachable(dominance, source))
         return true;
   }
   for (; later < places[parent] + sizes[parent]; later += sizes[dominance->preorder[later]]) {
      gn_foreach_predecessor(source, graph, dominance->preorder[later]) {
         if (gn_dominates(dominance, child, source))
            return false;
      }
   }
   return true;
}

const gn_dominance *gn_bypass_order(void *owner, const gn_graph *graph,
                                    const gn_dominance *dominance)
{
   const uint32_t *sizes = dominance->subtree_size;
   gn_dominance *tree = gn_copy(owner, GN_KIND_DATA, dominance, sizeof(*dominance));
   tree->preorder = gn_array_unset(tree, uint32_t, graph->block_count);
   tree->tree_index = gn_array(tree, uint32_t, graph->block_count);

   for (uint32_t old = 0; old < graph->block_count; old++) {
      uint32_t block = dominance->preorder[old], place = tree->tree_index[block];
      tree->preorder[place++] = block;
      if (sizes[block] == 1)
         continue;
      uint32_t last = largest_child(dominance, block);
      if (may_go_last(graph, dominance, last))
         tree->tree_index[last] = tree->tree_index[block] + sizes[block] - sizes[last];
      for (uint32_t at = old + 1; at < old + sizes[block]; at += sizes[dominance->preorder[at]]) {
         uint32_t child = dominance->preorder[at];
         if (tree->tree_index[child] == 0) {
            tree->tree_index[child] = place;
            place += sizes[child];
         }
      }
   }
   return tree;
}

static void add_retreating_edges(void *owner, intervals *cycles, const gn_graph *graph,
                                 const gn_dominance *dominance, uint32_t place)
{
   uint32_t last = 0;
   gn_foreach_predecessor(source, graph, dominance->preorder[place]) {
      if (gn_is_reachable(dominance, source))
         last = GN_MAX(last, dominance->tree_index[source]);
   }
   if (last < place)
      return;
   for (; cycles->count && gn_last(cycles).first <= last; cycles->count--)
      last = GN_MAX(last, gn_last(cycles).last);
   gn_push(owner, cycles, (interval){place, last});
}

static uint32_t limit_at(const intervals *cycles, uint32_t place)
{
   uint32_t low = 0, high = cycles->count;
   while (low < high) {
      uint32_t middle = low + (high - low) / 2;
      if (cycles->items[middle].first > place)
         low = middle + 1;
      else
         high = middle;
   }
   return low < cycles->count ? GN_MAX(place, cycles->items[low].last + 1) : place;
}

static void find_steps(stop *stops, const gn_graph *graph, const gn_dominance *dominance)
{
   intervals cycles = {0};
   for (uint32_t place = graph->block_count; place-- > 0;) {
      uint32_t end = place + dominance->subtree_size[dominance->preorder[place]];
      for (uint32_t child = place + 1; child < end;
           child += dominance->subtree_size[dominance->preorder[child]])
         stops[child].step = (shortcut){place, limit_at(&cycles, child)};
      if (place > 0)
         add_retreating_edges(stops, &cycles, graph, dominance, place);
   }
   gn_free(cycles.items);
}

static void find_leaps(stop *stops, uint32_t count)
{
   for (stop *at = stops + 1; at < stops + count; at++) {
      const stop *parent = &stops[at->step.to], *middle = &stops[parent->leap.to];
      at->depth = parent->depth + 1;
      at->leap = at->step;
      if (parent->depth - middle->depth == middle->depth - stops[middle->leap.to].depth) {
         uint32_t limit = GN_MAX(parent->leap.limit, middle->leap.limit);
         at->leap = (shortcut){middle->leap.to, GN_MAX(at->step.limit, limit)};
      }
   }
}

gn_bypass *gn_bypass_create(void *owner, const gn_graph *graph, const gn_dominance *dominance)
{
   gn_bypass *bypass = gn_new(owner, gn_bypass);
   bypass->stops = gn_array(bypass, stop, graph->block_count);
   find_steps(bypass->stops, graph, dominance);
   find_leaps(bypass->stops, graph->block_count);
   return bypass;
}

uint32_t gn_bypass_climb(const gn_bypass *bypass, uint32_t place, uint32_t before, uint32_t after)
{
   while (place > before) {
      const stop *at = &bypass->stops[place];
      if (at->leap.to >= before && at->leap.limit <= after)
         place = at->leap.to;
      else if (at->step.to >= before && at->step.limit <= after)
         place = at->step.to;
      else
         break;
   }
   return place;
}
