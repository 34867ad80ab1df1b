/* The parents are compared with the textbook data-flow solution, which takes quadratic space. The
 * numberings are then checked against the parents, in linear time and at any size.
 */
#include "fuzz/oracles/dominance.h"

#include <string.h>

#include "fuzz/oracles/flood.h"

enum {
   CELL_BITS = 64
};

typedef struct {
   uint64_t *cells; /* a row of bits for each block: those that dominate it */
   uint32_t width;
} dominator_sets;

static uint64_t *set_of(dominator_sets sets, uint32_t block)
{
   return &sets.cells[(size_t)block * sets.width];
}

static uint64_t own_bit(uint32_t block, uint32_t cell)
{
   return cell == block / CELL_BITS ? UINT64_C(1) << block % CELL_BITS : 0;
}

static void require(bool holds, const gn_function *function, const char *rule, const char *what,
                    uint32_t block)
{
   if (!holds)
      gn_fail_rule(function, rule, "the cached dominator tree has a wrong %s for block %u", what,
                   block);
}

/* The tree of a smaller graph is too short to be read. */
static void check_size(const gn_function *function, const gn_dominance *tree)
{
   const uint32_t *arrays[] = {tree->parent,   tree->order,      tree->rank,
                               tree->preorder, tree->tree_index, tree->subtree_size};
   uintptr_t end = (uintptr_t)tree + gn_size_of(tree);

   for (size_t i = 0; i < GN_COUNT_OF(arrays); i++) {
      if ((uintptr_t)arrays[i] + sizeof(uint32_t) * function->graph->block_count > end)
         gn_fail_rule(function, "dominance/stale",
                      "the cached dominator tree is of a smaller graph");
   }
}

static void check_order(const gn_function *function, const gn_dominance *tree)
{
   const gn_graph *graph = function->graph;

   for (uint32_t block = 0; block < graph->block_count; block++) {
      uint32_t rank = tree->rank[block];
      require(rank < graph->block_count && tree->order[rank] == block, function, "dominance/order",
              "rank", block);

      bool reached = block == 0, follows = block == 0;
      gn_foreach_predecessor(predecessor, graph, block) {
         reached |= gn_is_reachable(tree, predecessor);
         follows |= tree->rank[predecessor] < rank;
      }
      require(gn_is_reachable(tree, block) ? follows : !reached, function, "dominance/order",
              "reachability or rank", block);
   }
}

/* If the places are a permutation, and each subtree's range has the right size and lies inside its
 * parent's, then a range holds exactly the block's descendants. */
static void check_numbering(const gn_function *function, const gn_dominance *tree,
                            gn_context *scratch)
{
   uint32_t count = function->graph->block_count;
   uint32_t *below = gn_array(scratch, uint32_t, count);

   require(tree->parent[0] == GN_NONE, function, "dominance/parent", "parent", 0);
   for (uint32_t block = 1; block < count; block++) {
      uint32_t parent = tree->parent[block];
      require(parent < count, function, "dominance/parent", "parent", block);
      below[parent] += tree->subtree_size[block];
   }
   for (uint32_t block = 0; block < count; block++) {
      uint32_t place = tree->tree_index[block], size = tree->subtree_size[block];
      uint32_t parent = tree->parent[block];
      bool nests = block == 0 || (place > tree->tree_index[parent] &&
                                  place + size <= tree->tree_index[parent] + 1 + below[parent]);
      require(place < count && tree->preorder[place] == block && size == 1 + below[block] && nests,
              function, "dominance/numbering", "place or subtree size", block);
   }
}

/* An unreachable block's set stays full. `order` only makes it settle sooner. */
static dominator_sets solve(const gn_graph *graph, const uint32_t *order, gn_context *scratch)
{
   dominator_sets sets = {.width = (graph->block_count + CELL_BITS - 1) / CELL_BITS};
   size_t cell_count = (size_t)graph->block_count * sets.width;

   sets.cells =
      memset(gn_array_unset(scratch, uint64_t, cell_count), 0xff, cell_count * sizeof(uint64_t));
   for (bool changed = true; changed;) {
      changed = false;
      for (uint32_t i = 0; i < graph->block_count; i++) {
         uint32_t block = order[i];
         for (uint32_t cell = 0; cell < sets.width; cell++) {
            uint64_t bits = block == 0 ? 0 : UINT64_MAX;
            gn_foreach_predecessor(predecessor, graph, block)
               bits &= set_of(sets, predecessor)[cell];
            bits |= own_bit(block, cell);
            changed |= bits != set_of(sets, block)[cell];
            set_of(sets, block)[cell] = bits;
         }
      }
   }
   return sets;
}

static void check_parents(const gn_function *function, const gn_dominance *tree,
                          gn_context *scratch)
{
   dominator_sets sets = solve(function->graph, tree->order, scratch);

   for (uint32_t block = 1; block < function->graph->block_count; block++) {
      uint32_t parent = tree->parent[block];
      bool reachable = gn_is_reachable(tree, block), right = reachable || parent == 0;

      for (uint32_t cell = 0; reachable && cell < sets.width; cell++)
         right &= set_of(sets, block)[cell] == (set_of(sets, parent)[cell] | own_bit(block, cell));
      require(right, function, "dominance/parent", "parent", block);
   }
}

bool gn_check_dominance(const gn_function *function, gn_context *scratch)
{
   const gn_dominance *tree = function->dominance;

   if (!(function->valid_analyses & GN_ANALYSIS_DOMINANCE))
      return true;
   if (!tree)
      gn_fail_rule(function, "dominance/stale", "dominance is marked valid, but there is no tree");
   check_size(function, tree);
   check_order(function, tree);
   check_numbering(function, tree, scratch);
   if (function->graph->block_count > GN_MAX_NAIVE_BLOCKS)
      return false;
   check_parents(function, tree, scratch);
   return true;
}
