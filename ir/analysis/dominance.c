/* Lengauer and Tarjan's algorithm with path compression: O(edges * log blocks) on any graph.
 * The iterative and nearest-ancestor methods are shorter, but quadratic on deep nests.
 */
#include "ir/analysis/dominance.h"

/* Vertices are numbered in depth-first preorder, and every field but `block` is such a number. */
typedef struct {
   uint32_t block, next_edge;
   uint32_t parent; /* in the search tree */
   uint32_t semi, dominator;
   uint32_t ancestor, best;        /* the compressed path upwards, and its least semidominator */
   uint32_t waiting, next_waiting; /* those whose semidominator this is */
} vertex;

typedef struct {
   const gn_graph *graph;
   vertex *vertices;
   uint32_t *number_of; /* by block */
   uint32_t *path;
   uint32_t count;
} search;

static uint32_t discover(search *s, uint32_t block, uint32_t parent)
{
   uint32_t number = s->number_of[block] = s->count++;
   s->vertices[number] = (vertex){.block = block,
                                  .next_edge = s->graph->first_edge[block + 1],
                                  .parent = parent,
                                  .semi = number,
                                  .ancestor = GN_NONE,
                                  .best = number,
                                  .waiting = GN_NONE};
   return number;
}

/* Takes the last successor first, so that reverse postorder has the first one first. */
static void search_depth_first(search *s, uint32_t *postorder)
{
   for (uint32_t at = discover(s, 0, GN_NONE); at != GN_NONE;) {
      vertex *v = &s->vertices[at];
      if (v->next_edge == s->graph->first_edge[v->block]) {
         *postorder++ = v->block;
         at = v->parent;
         continue;
      }
      uint32_t target = s->graph->target[--v->next_edge];
      if (s->number_of[target] == GN_NONE)
         at = discover(s, target, at);
   }
}

/* The vertex with the least semidominator on the linked path above `start`. */
static uint32_t least_on_path(search *s, uint32_t start)
{
   vertex *v = s->vertices;
   if (v[start].ancestor == GN_NONE)
      return start;
   uint32_t length = 0;
   for (uint32_t at = start; v[v[at].ancestor].ancestor != GN_NONE; at = v[at].ancestor)
      s->path[length++] = at;
   while (length > 0) {
      vertex *below = &v[s->path[--length]], *above = &v[below->ancestor];
      if (v[above->best].semi < v[below->best].semi)
         below->best = above->best;
      below->ancestor = above->ancestor;
   }
   return v[start].best;
}

static void find_dominators(search *s)
{
   vertex *v = s->vertices;
   for (uint32_t at = s->count - 1; at > 0; at--) {
      gn_foreach_predecessor(predecessor, s->graph, v[at].block) {
         if (s->number_of[predecessor] == GN_NONE)
            continue;
         uint32_t semi = v[least_on_path(s, s->number_of[predecessor])].semi;
         v[at].semi = GN_MIN(v[at].semi, semi);
      }
      v[at].next_waiting = v[v[at].semi].waiting;
      v[v[at].semi].waiting = at;

      uint32_t parent = v[at].ancestor = v[at].parent;
      for (uint32_t w = v[parent].waiting; w != GN_NONE; w = v[w].next_waiting) {
         uint32_t least = least_on_path(s, w);
         v[w].dominator = v[least].semi < v[w].semi ? least : parent;
      }
      v[parent].waiting = GN_NONE;
   }
   for (uint32_t at = 1; at < s->count; at++) {
      if (v[at].dominator != v[at].semi)
         v[at].dominator = v[v[at].dominator].dominator;
   }
}

/* Relies on `order` having every block after its dominator. */
static void number_tree(gn_dominance *d, uint32_t count, uint32_t *next_index)
{
   for (uint32_t block = 0; block < count; block++)
      d->subtree_size[block] = 1;
   for (uint32_t i = count - 1; i > 0; i--)
      d->subtree_size[d->parent[d->order[i]]] += d->subtree_size[d->order[i]];
   for (uint32_t i = 0; i < count; i++) {
      uint32_t block = d->order[i], index = 0;
      if (i > 0) {
         index = next_index[d->parent[block]];
         next_index[d->parent[block]] += d->subtree_size[block];
      }
      d->rank[block] = i;
      d->tree_index[block] = index;
      d->preorder[index] = block;
      next_index[block] = index + 1;
   }
}

static gn_dominance *allocate(void *owner, size_t count)
{
   gn_dominance *d =
      gn_alloc_unset(owner, GN_KIND_DOMINANCE, sizeof(gn_dominance) + 6 * count * sizeof(uint32_t));
   uint32_t *words = (uint32_t *)(d + 1);
   *d = (gn_dominance){.parent = words,
                       .order = words + count,
                       .rank = words + 2 * count,
                       .preorder = words + 3 * count,
                       .tree_index = words + 4 * count,
                       .subtree_size = words + 5 * count};
   return d;
}

gn_dominance *gn_dominance_create(void *owner, const gn_graph *graph)
{
   uint32_t count = graph->block_count;
   gn_dominance *d = allocate(owner, count);

   /* Arrays that are not filled until the end serve as working space. */
   search s = {.graph = graph, .number_of = d->rank, .path = d->tree_index};
   uint32_t *postorder = d->preorder;
   s.vertices = gn_array_unset(d, vertex, count);
   for (uint32_t block = 0; block < count; block++)
      s.number_of[block] = GN_NONE;
   search_depth_first(&s, postorder);
   find_dominators(&s);

   d->reachable_count = s.count;
   for (uint32_t i = 0; i < s.count; i++)
      d->order[i] = postorder[s.count - 1 - i];
   d->parent[0] = GN_NONE;
   for (uint32_t block = 1, place = s.count; block < count; block++) {
      uint32_t number = s.number_of[block];
      d->parent[block] = number == GN_NONE ? 0 : s.vertices[s.vertices[number].dominator].block;
      if (number == GN_NONE)
         d->order[place++] = block;
   }
   number_tree(d, count, (uint32_t *)s.vertices);
   gn_free(s.vertices);
   return d;
}

bool gn_is_irreducible(const gn_graph *graph, const gn_dominance *dominance)
{
   for (uint32_t rank = 0; rank < dominance->reachable_count; rank++) {
      uint32_t block = dominance->order[rank];
      gn_foreach_successor(successor, graph, block) {
         if (dominance->rank[successor] <= rank && !gn_dominates(dominance, successor, block))
            return true;
      }
   }
   return false;
}
