/* Makes a graph reducible without copying any of it.
 *
 * A cycle with no dominating header must run among the subtrees of siblings in the dominator tree.
 * Each strongly connected set of siblings gets a hub: a tree of tests on `next`, through which
 * every edge to one of those members passes. An edge meets one hub however deeply loops nest, and
 * since the members were siblings, whatever dominated a block still does.
 */
#include "passes/structurizer/plan.h"

typedef struct {
   gn_forks *forks;
   gn_context *scratch;
   uint32_t fork_count; /* before any hub */
   gn_way *detour;      /* by fork: the way to it through its hub; `to` is 0 if it has none */
   GN_VECTOR(gn_range) members;
} builder;

static builder start(gn_forks *forks)
{
   builder b = {forks, gn_context_create(forks), forks->forks.count, NULL, {0}};
   b.detour = gn_array(b.scratch, gn_way, b.fork_count);
   return b;
}

static void add_member(builder *b, uint32_t fork)
{
   gn_push(b->scratch, &b->members, (gn_range){b->members.count, {fork, GN_NONE, 0}});
}

static void close_hub(builder *b)
{
   uint32_t hub = b->forks->forks.count;
   if (b->members.count > 1) {
      gn_push(b->forks, &b->forks->forks, (gn_fork){.block = GN_NONE, .hub = hub});
      gn_forks_divide(b->forks, hub, b->members.items, b->members.count);
      gn_foreach(member, &b->members)
         b->detour[member->way.to] = (gn_way){.to = hub, .entry = member->first};
   }
   b->members.count = 0;
}

static void finish(builder *b)
{
   for (uint32_t i = 0; i < b->fork_count; i++) {
      gn_fork *fork = &b->forks->forks.items[i];
      for (gn_way *way = fork->ways; way < fork->ways + fork->way_count; way++) {
         gn_way detour = b->detour[way->to];
         if (detour.to != 0)
            *way = (gn_way){detour.to, way->successor, detour.entry};
      }
   }
   gn_free(b->scratch);
   gn_forks_analyse(b->forks);
}

/* By entry of the predecessor lists: the block's sibling in whose subtree that predecessor lies,
 * or GN_NONE. */
static uint32_t *find_sibling_sources(const builder *b)
{
   const gn_graph *graph = b->forks->graph;
   const gn_dominance *dominance = b->forks->dominance;
   uint32_t *sources = gn_array_of_none(b->scratch, graph->edge_count);
   uint32_t *depth = gn_array_unset(b->scratch, uint32_t, b->fork_count);
   uint32_t *path = gn_array_unset(b->scratch, uint32_t, b->fork_count); /* by depth */

   for (uint32_t i = 0; i < dominance->reachable_count; i++) {
      uint32_t fork = dominance->preorder[i];
      depth[fork] = i == 0 ? 0 : depth[dominance->parent[fork]] + 1;
      path[depth[fork]] = fork;
      gn_foreach_edge(edge, graph, fork) {
         uint32_t target = graph->target[edge], parent = dominance->parent[target];
         if (parent != fork && parent != GN_NONE)
            sources[graph->first_predecessor[target] + graph->phi_slot[edge]] =
               path[depth[parent] + 1];
      }
   }
   return sources;
}

/* By fork: the first fork of its component. This is Kosaraju's method, for which reverse postorder
 * is a fit order of backward searches. */
static uint32_t *find_components(const builder *b)
{
   const gn_graph *graph = b->forks->graph;
   const uint32_t *sources = find_sibling_sources(b);
   uint32_t *leaders = gn_array_of_none(b->scratch, b->fork_count);
   gn_indices waiting = {0};

   for (uint32_t rank = 0; rank < b->forks->dominance->reachable_count; rank++) {
      uint32_t leader = b->forks->dominance->order[rank];
      gn_push(b->scratch, &waiting, leader);
      while (waiting.count > 0) {
         uint32_t fork = gn_pop(&waiting);
         if (fork == GN_NONE || leaders[fork] != GN_NONE)
            continue;
         leaders[fork] = leader;
         for (uint32_t i = 0; i < gn_predecessor_count(graph, fork); i++)
            gn_push(b->scratch, &waiting, sources[graph->first_predecessor[fork] + i]);
      }
   }
   return leaders;
}

void gn_add_hubs(gn_forks *forks)
{
   if (!gn_is_irreducible(forks->graph, forks->dominance))
      return;
   builder b = start(forks);
   const uint32_t *leaders = find_components(&b);

   /* Chains each component's members behind its leader, in reverse postorder. */
   uint32_t *following = gn_array_of_none(b.scratch, b.fork_count);
   for (uint32_t rank = forks->dominance->reachable_count; rank-- > 0;) {
      uint32_t fork = forks->dominance->order[rank], leader = leaders[fork];
      if (fork != leader) {
         following[fork] = following[leader];
         following[leader] = fork;
         continue;
      }
      for (; fork != GN_NONE; fork = following[fork])
         add_member(&b, fork);
      close_hub(&b);
   }
   finish(&b);
}

void gn_add_one_hub_for_all(gn_forks *forks)
{
   builder b = start(forks);
   for (uint32_t block = 1; block < forks->block_count; block++) {
      if (gn_is_reachable(forks->dominance, block))
         add_member(&b, block);
   }
   close_hub(&b);
   finish(&b);
}
