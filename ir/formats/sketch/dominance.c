/* The dominators of a sketch, by Cooper, Harvey and Kennedy's method.
 *
 * The fuzzers make and decode their cases as sketches. If that took the analysis which they test,
 * a fault in it would crash the mutator, and leave no case to show it. This method is quadratic at
 * worst, so a graph that is larger than any mutant's still goes to the analysis.
 */
#include "ir/formats/sketch.h"

enum {
   MAX_BLOCKS = 256,
   ARRAYS = 6, /* of a gn_dominance */
};

/* Fills `order` and `rank`. */
static void order_blocks(gn_dominance *tree, const gn_graph *graph)
{
   uint32_t path[MAX_BLOCKS], tried[MAX_BLOCKS], finished[MAX_BLOCKS], depth = 0, count = 0;
   for (uint32_t block = 0; block < graph->block_count; block++)
      tried[block] = GN_NONE;
   path[depth++] = tried[0] = 0;
   while (depth) {
      uint32_t block = path[depth - 1];
      if (tried[block] == gn_successor_count(graph, block)) {
         finished[count++] = path[--depth];
         continue;
      }
      uint32_t next = graph->target[graph->first_edge[block + 1] - ++tried[block]];
      if (tried[next] == GN_NONE)
         tried[path[depth++] = next] = 0;
   }

   tree->reachable_count = count;
   for (uint32_t rank = 0; rank < tree->reachable_count; rank++)
      tree->order[rank] = finished[count - 1 - rank];
   for (uint32_t block = 0; block < graph->block_count; block++) {
      if (tried[block] == GN_NONE)
         tree->order[count++] = block;
   }
   for (uint32_t rank = 0; rank < count; rank++)
      tree->rank[tree->order[rank]] = rank;
}

static uint32_t common_dominator(const gn_dominance *tree, uint32_t a, uint32_t b)
{
   while (a != b) {
      uint32_t *later = tree->rank[a] > tree->rank[b] ? &a : &b;
      *later = tree->parent[*later];
   }
   return a;
}

static void find_parents(gn_dominance *tree, const gn_graph *graph)
{
   for (uint32_t block = 0; block < graph->block_count; block++)
      tree->parent[block] = gn_is_reachable(tree, block) ? GN_NONE : 0;
   for (bool changed = true; changed;) {
      changed = false;
      for (uint32_t rank = 1; rank < tree->reachable_count; rank++) {
         uint32_t block = tree->order[rank], parent = GN_NONE;
         gn_foreach_predecessor(source, graph, block) {
            if (gn_is_reachable(tree, source) && (source == 0 || tree->parent[source] != GN_NONE))
               parent = parent == GN_NONE ? source : common_dominator(tree, parent, source);
         }
         changed |= parent != tree->parent[block];
         tree->parent[block] = parent;
      }
   }
}

/* Each block first learns how far behind its parent it stands, counting from its subtree's end. */
static void lay_out(gn_dominance *tree, uint32_t count)
{
   uint32_t *sizes = tree->subtree_size, *places = tree->tree_index;
   for (uint32_t rank = count; rank-- > 0;) {
      uint32_t block = tree->order[rank];
      sizes[block]++;
      if (block != 0)
         places[block] = sizes[tree->parent[block]] += sizes[block];
   }
   for (uint32_t rank = 1; rank < count; rank++) {
      uint32_t block = tree->order[rank], parent = tree->parent[block];
      places[block] = places[parent] + sizes[parent] - places[block];
      tree->preorder[places[block]] = block;
   }
}

gn_dominance *gn_sketch_dominance(void *owner, const gn_graph *graph)
{
   size_t count = graph->block_count;
   if (count > MAX_BLOCKS)
      return gn_dominance_create(owner, graph);

   gn_dominance *tree =
      gn_alloc(owner, GN_KIND_DOMINANCE, sizeof(*tree) + ARRAYS * count * sizeof(uint32_t));
   uint32_t **arrays[ARRAYS] = {&tree->parent,   &tree->order,      &tree->rank,
                                &tree->preorder, &tree->tree_index, &tree->subtree_size};
   for (size_t i = 0; i < ARRAYS; i++)
      *arrays[i] = (uint32_t *)(tree + 1) + i * count;
   order_blocks(tree, graph);
   find_parents(tree, graph);
   lay_out(tree, count);
   return tree;
}
