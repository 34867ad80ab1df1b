/* Loops are found from the inside out, by walking backwards from their back edges. A finished loop
 * is merged into its header, so the loops around it step over it at once.
 */
#include "ir/analysis/loops.h"

typedef struct {
   uint32_t around; /* the header of the innermost loop around it, its own aside */
   uint32_t merged; /* union-find: towards the outermost header found around it so far */
   /* For a header: what its loop holds, and where its next own block and inner loop go. */
   uint32_t loop_count, block_count, own_count;
   uint32_t next_own, next_loop, next_inner_block;
} node;

typedef struct {
   const gn_graph *graph;
   const gn_dominance *dominance;
   node *nodes;    /* by block, and one more that stands for the whole function */
   uint32_t *body; /* of the loop in hand */
   uint32_t body_count;
} finder;

static uint32_t outermost(node *nodes, uint32_t block)
{
   while (nodes[block].merged != block)
      block = nodes[block].merged = nodes[nodes[block].merged].merged;
   return block;
}

/* Returns whether the block has a predecessor in the header's loop. */
static bool add_predecessors(finder *f, uint32_t block, uint32_t header)
{
   bool found = false;
   gn_foreach_predecessor(source, f->graph, block) {
      if (!gn_dominates(f->dominance, header, source) || !gn_is_reachable(f->dominance, source))
         continue;
      found = true;
      uint32_t member = outermost(f->nodes, source);
      if (member != header) {
         f->nodes[member].around = f->nodes[member].merged = header;
         f->body[f->body_count++] = member;
      }
   }
   return found;
}

/* Returns whether the block heads a loop. */
static bool find_loop(finder *f, uint32_t header)
{
   f->body_count = 0;
   if (!add_predecessors(f, header, header))
      return false;
   node *loop = &f->nodes[header];
   loop->loop_count = loop->block_count = loop->own_count = 1;
   for (uint32_t i = 0; i < f->body_count; i++) {
      const node *member = &f->nodes[f->body[i]];
      loop->loop_count += member->loop_count;
      loop->block_count += member->loop_count ? member->block_count : 1;
      loop->own_count += !member->loop_count;
      add_predecessors(f, f->body[i], header);
   }
   return true;
}

/* Called in reverse postorder, which has each header ahead of all that its loop holds. */
static void place_block(gn_loops *loops, node *nodes, uint32_t block)
{
   node *self = &nodes[block], *around = &nodes[self->around];
   uint32_t outer = loops->loop_of[self->around];
   if (self->loop_count) {
      uint32_t loop = loops->loop_of[block] = around->next_loop, first = around->next_inner_block;
      loops->items[loop] = (gn_loop){block, outer, self->loop_count - 1, first, self->block_count};
      loops->blocks[first] = block;
      around->next_loop += self->loop_count;
      around->next_inner_block += self->block_count;
      self->next_own = first + 1;
      self->next_loop = loop + 1;
      self->next_inner_block = first + self->own_count;
   } else if (outer != GN_NONE) {
      loops->loop_of[block] = outer;
      loops->blocks[around->next_own++] = block;
   }
}

static gn_loops *allocate(void *owner, uint32_t loop_count, size_t block_count)
{
   size_t size = loop_count * sizeof(gn_loop) + (2 * block_count + 1) * sizeof(uint32_t);
   gn_loops *loops = gn_alloc(owner, GN_KIND_LOOPS, sizeof(gn_loops) + size);
   loops->count = loop_count;
   loops->items = (gn_loop *)(loops + 1);
   loops->blocks = (uint32_t *)(loops->items + loop_count);
   loops->loop_of = loops->blocks + block_count;
   for (size_t block = 0; block <= block_count; block++)
      loops->loop_of[block] = GN_NONE;
   return loops;
}

static gn_loops *find_loops(void *owner, const gn_graph *graph, const gn_dominance *dominance)
{
   uint32_t count = graph->block_count, loop_count = 0;
   finder f = {graph, dominance, .nodes = gn_array_unset(owner, node, count + 1)};
   f.body = gn_array_unset(f.nodes, uint32_t, count);
   for (uint32_t block = 0; block <= count; block++)
      f.nodes[block] = (node){.around = count, .merged = block};
   for (uint32_t rank = dominance->reachable_count; rank-- > 0;)
      loop_count += find_loop(&f, dominance->order[rank]);

   gn_loops *loops = allocate(owner, loop_count, count);
   for (uint32_t rank = 0; loop_count && rank < dominance->reachable_count; rank++)
      place_block(loops, f.nodes, dominance->order[rank]);
   gn_free(f.nodes);
   return loops;
}

const gn_loops *gn_loops_of(gn_function *function)
{
   if (!(gn_valid_analyses(function) & GN_ANALYSIS_LOOPS)) {
      function->loops = find_loops(function, function->graph, gn_dominance_of(function));
      function->valid_analyses |= GN_ANALYSIS_LOOPS;
   }
   return function->loops;
}
