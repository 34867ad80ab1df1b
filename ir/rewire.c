#include "ir/rewire.h"

gn_rewiring gn_rewire_begin(gn_function *function, gn_context *scratch)
{
   const gn_graph *graph = function->graph;
   gn_rewiring draft = {.function = function, .scratch = gn_context_create(scratch)};
   gn_foreach_block(block, function)
      gn_push(draft.scratch, &draft.blocks,
              (gn_draft_block){block, graph->first_edge[block->index],
                               gn_successor_count(graph, block->index)});
   for (uint32_t edge = 0; edge < graph->edge_count; edge++)
      gn_push(draft.scratch, &draft.links, gn_link_of(graph, edge));
   return draft;
}

gn_block *gn_rewire_add_block(gn_rewiring *draft, uint32_t link_count)
{
   gn_block *block = gn_block_create(draft->function);
   block->index = draft->blocks.count;
   gn_push(draft->scratch, &draft->blocks, (gn_draft_block){block, draft->links.count, link_count});
   for (uint32_t i = 0; i < link_count; i++)
      gn_push(draft->scratch, &draft->links, (gn_link){GN_NONE, 0});
   return block;
}

void gn_rewire_jump(gn_rewiring *draft, uint32_t block, gn_link link)
{
   gn_draft_block *from = &draft->blocks.items[block];
   if (gn_block_exit(from->block))
      gn_instr_remove(from->block->last);
   *from = (gn_draft_block){from->block, draft->links.count, 1};
   gn_push(draft->scratch, &draft->links, link);
}

/* Moves `first`, which may be NULL, and all that follows it to the end of `to`. */
static void move_tail(gn_instr *first, gn_block *to)
{
   if (!first)
      return;
   gn_block *from = first->block;
   from->last = first->previous;
   *(from->last ? &from->last->next : &from->first) = NULL;
   for (gn_instr *instr = first, *next; instr; instr = next) {
      next = instr->next;
      gn_instr_insert(instr, to, NULL);
   }
}

gn_block *gn_rewire_split(gn_rewiring *draft, gn_instr *instr)
{
   gn_block *rest = gn_rewire_add_block(draft, 0);
   gn_last(&draft->blocks) = draft->blocks.items[instr->block->index];
   gn_last(&draft->blocks).block = rest;
   move_tail(instr->next, rest);
   gn_rewire_jump(draft, instr->block->index, (gn_link){rest->index, 0});
   return rest;
}

/* ---- Finishing ---- */

/* What becomes of a block of the draft. */
typedef struct {
   uint32_t source_count, source, phi_slot; /* its reachable predecessors, and the last of those */
   uint32_t head;                           /* the first block of its straight run */
   uint32_t tail, number;                   /* of a head: its run's last block, and its new index */
} fate;

/* With block i taking the links of the draft's block tails[i]; NULL for the draft as it is. */
static gn_graph *graph_of(const gn_rewiring *draft, const uint32_t *tails, uint32_t count,
                          const fate *fates)
{
   uint32_t *first_edge = gn_array(draft->scratch, uint32_t, count + 1);
   uint32_t *targets = gn_array_unset(draft->scratch, uint32_t, draft->links.count);
   for (uint32_t i = 0, edge = 0; i < count; first_edge[++i] = edge) {
      uint32_t block = tails ? tails[i] : i;
      for (uint32_t link = 0; link < gn_link_count(draft, block); link++) {
         uint32_t target = gn_links(draft, block)[link].target;
         targets[edge++] = tails ? fates[target].number : target;
      }
   }
   return gn_graph_create(draft->scratch, count, first_edge, targets);
}

static fate *find_sources(const gn_rewiring *draft, const gn_dominance *dominance)
{
   fate *fates = gn_array(draft->scratch, fate, draft->blocks.count);
   for (uint32_t rank = 0; rank < dominance->reachable_count; rank++) {
      uint32_t block = dominance->order[rank];
      for (uint32_t i = 0; i < gn_link_count(draft, block); i++) {
         gn_link link = gn_links(draft, block)[i];
         fate *to = &fates[link.target];
         to->source_count += to->source_count == 0 || to->source != block;
         to->source = block;
         to->phi_slot = link.phi_slot;
      }
   }
   return fates;
}

/* Called in reverse postorder, so that no instruction or use moves twice. */
static void join_to_source(const gn_rewiring *draft, fate *fates, gn_block *block, bool may_join)
{
   fate *self = &fates[block->index];
   self->head = block->index;
   if (self->source_count == 1) {
      gn_foreach_phi(phi, block)
         gn_instr_replace(phi, gn_operand(phi, self->phi_slot));
      if (may_join && gn_link_count(draft, self->source) == 1) {
         self->head = fates[self->source].head;
         move_tail(block->first, draft->blocks.items[self->head].block);
      }
   }
   fates[self->head].tail = block->index;
}

/* Lists the last block of each run, in the new order, and returns how many there are. */
static uint32_t number_runs(const gn_rewiring *draft, const gn_dominance *dominance, fate *fates,
                            uint32_t *tails)
{
   uint32_t count = 0;
   for (int returning = false; returning <= true; returning++) {
      for (uint32_t rank = 0; rank < dominance->reachable_count; rank++) {
         fate *self = &fates[dominance->order[rank]];
         if (self->head == dominance->order[rank] &&
             (gn_link_count(draft, self->tail) == 0) == returning) {
            self->number = count;
            tails[count++] = self->tail;
         }
      }
   }
   return count;
}

static uint32_t number_marked_runs(const gn_rewiring *draft, const bool *has_mark, fate *fates,
                                   uint32_t *tails)
{
   uint32_t count = 0;
   for (uint32_t block = 0; block < draft->blocks.count; block++) {
      if (has_mark[block]) {
         fates[block].number = count;
         tails[count++] = fates[block].tail;
      }
   }
   return count;
}

/* Operand i of each phi becomes what operand slots[i] was. */
static void refit_phis(gn_function *function, gn_block *block, const uint32_t *slots)
{
   uint32_t count = gn_predecessor_count(function->graph, block->index), unmoved = 0;
   while (unmoved < count && slots[unmoved] == unmoved)
      unmoved++;
   gn_foreach_phi(old, block) {
      if (unmoved == count && old->operand_count == count)
         return;
      gn_instr *phi = gn_instr_create(function, GN_OP_PHI, old->type, count);
      gn_instr_set_name(phi, old->name);
      gn_foreach_operand(use, phi)
         gn_use_set(use, gn_operand(old, slots[use->position]));
      gn_instr_insert(phi, block, old);
      gn_instr_replace(old, phi);
   }
}

static void install(const gn_rewiring *draft, const fate *fates, const uint32_t *tails,
                    uint32_t count, gn_outline *outline)
{
   gn_graph *graph = graph_of(draft, tails, count, fates);
   gn_block **blocks = gn_array_unset(draft->scratch, gn_block *, count);
   uint32_t *slots = gn_array_unset(draft->scratch, uint32_t, graph->edge_count + 1);
   for (uint32_t i = 0; i < count; i++) {
      blocks[i] = draft->blocks.items[fates[tails[i]].head].block;
      gn_foreach_edge(edge, graph, i)
         slots[graph->first_predecessor[graph->target[edge]] + graph->phi_slot[edge]] =
            gn_links(draft, tails[i])[edge - graph->first_edge[i]].phi_slot;
   }
   gn_function_set_flow(draft->function, graph, outline, blocks);
   for (uint32_t i = 0; i < count; i++)
      refit_phis(draft->function, blocks[i], &slots[graph->first_predecessor[i]]);
}

void gn_rewire_finish(gn_rewiring *draft, const gn_pruned_outline *pruned)
{
   const gn_dominance *dominance =
      gn_dominance_create(draft->scratch, graph_of(draft, NULL, draft->blocks.count, NULL));
   fate *fates = find_sources(draft, dominance);
   for (uint32_t rank = 0; rank < draft->blocks.count; rank++) {
      gn_block *block = draft->blocks.items[dominance->order[rank]].block;
      if (rank < dominance->reachable_count)
         join_to_source(draft, fates, block, !pruned || !pruned->has_mark[block->index]);
      while (rank >= dominance->reachable_count && block->first)
         gn_instr_remove(block->first);
   }
   uint32_t *tails = gn_array_unset(draft->scratch, uint32_t, dominance->reachable_count);
   uint32_t count = pruned ? number_marked_runs(draft, pruned->has_mark, fates, tails)
                           : number_runs(draft, dominance, fates, tails);
   install(draft, fates, tails, count, pruned ? pruned->outline : NULL);
   gn_free(draft->scratch);
}
