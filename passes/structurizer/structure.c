#include "ir/memory/error.h"
#include "ir/memory/heap.h"
#include "passes/structurizer/plan.h"

gn_structure gn_plan_structure(void *owner, const gn_graph *graph, void (*add_hubs)(gn_forks *),
                               uint32_t max_guards)
{
   gn_forks *forks = gn_lower_switches(owner, graph);
   add_hubs(forks);
   gn_place *places = gn_place_forks(forks, forks, max_guards);
   gn_order_forks(places, forks);
   gn_structure structure = gn_emit_structure(owner, forks, places);
   gn_free(forks);
   return structure;
}

typedef struct {
   uint32_t block_count;
   const uint32_t *first_edge, *targets;
   gn_structure *result;
} request;

static const char *find_malformation(const request *r)
{
   if (r->block_count == 0)
      return "the graph has no blocks";
   if (r->first_edge[0] != 0)
      return "first_edge does not start at 0";
   for (uint32_t block = 0; block < r->block_count; block++) {
      if (r->first_edge[block] > r->first_edge[block + 1])
         return "first_edge does not ascend";
   }
   for (uint32_t edge = 0; edge < r->first_edge[r->block_count]; edge++) {
      if (r->targets[edge] >= r->block_count)
         return "a target is not a block";
   }
   return NULL;
}

static void serve(gn_context *scratch, void *data)
{
   request *r = data;
   gn_graph *graph = gn_graph_create(scratch, r->block_count, r->first_edge, r->targets);
   gn_structure *result = gn_new(scratch, gn_structure);
   *result = gn_plan_structure(result, graph, gn_add_hubs, GN_NONE);
   r->result = gn_give(gn_owner_of(scratch), result);
}

gn_structure *gn_structurize(uint32_t block_count, const uint32_t *first_edge,
                             const uint32_t *targets, const char **cause)
{
   request r = {block_count, first_edge, targets, NULL};
   const char *problem = find_malformation(&r);
   if (!problem) {
      gn_error error = {.failure = GN_OUT_OF_MEMORY};
      gn_context *heap = gn_heap_create(GN_HEAP_FAST);
      if (heap && gn_try(heap, serve, &r, &error))
         return r.result;
      if (heap)
         gn_heap_destroy(heap);
      problem = error.failure == GN_OVER_LIMIT ? "the graph is too large" : "out of memory";
   }
   if (cause)
      *cause = problem;
   return NULL;
}

void gn_structure_free(gn_structure *structure)
{
   if (structure)
      gn_heap_destroy(gn_owner_of(structure));
}
