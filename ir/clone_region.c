#include "ir/clone_region.h"

gn_cloner gn_cloner_create(void *owner, const gn_function *source)
{
   return (gn_cloner){source, gn_array_of_none(owner, source->graph->block_count),
                      gn_array_unset(owner, gn_instr *, source->index_count)};
}

static void copy_block(gn_rewiring *draft, const gn_cloner *cloner, const gn_block *block)
{
   uint32_t link_count = gn_successor_count(cloner->source->graph, block->index);
   gn_block *copy = gn_rewire_add_block(draft, link_count);
   copy->hint = block->hint;
   cloner->block_copies[block->index] = copy->index;
   gn_foreach_instr(instr, block) {
      cloner->instr_copies[instr->index] = gn_instr_copy(draft->function, instr);
      gn_instr_insert(cloner->instr_copies[instr->index], copy, NULL);
   }
}

static void connect_copy(gn_rewiring *draft, const gn_cloner *cloner, const gn_block *block)
{
   const gn_graph *graph = cloner->source->graph;
   const uint32_t *copies = cloner->block_copies;
   gn_foreach_edge(edge, graph, block->index) {
      gn_link link = gn_link_of(graph, edge);
      if (copies[link.target] != GN_NONE)
         link.target = copies[link.target];
      gn_links(draft, copies[block->index])[edge - graph->first_edge[block->index]] = link;
   }
   gn_foreach_instr(instr, block) {
      gn_foreach_operand(use, instr) {
         bool is_copied = copies[use->value->block->index] != GN_NONE;
         gn_use_set(&cloner->instr_copies[instr->index]->operands[use->position],
                    is_copied ? cloner->instr_copies[use->value->index] : use->value);
      }
   }
}

uint32_t gn_clone_region(gn_rewiring *draft, const gn_cloner *cloner, const uint32_t *blocks,
                         uint32_t count)
{
   uint32_t first = draft->blocks.count;
   for (uint32_t i = 0; i < count; i++)
      copy_block(draft, cloner, cloner->source->blocks[blocks[i]]);
   for (uint32_t i = 0; i < count; i++)
      connect_copy(draft, cloner, cloner->source->blocks[blocks[i]]);
   for (uint32_t i = 0; i < count; i++)
      cloner->block_copies[blocks[i]] = GN_NONE;
   return first;
}
