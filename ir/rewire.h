/* Edits the control flow of a function in a batch.
 *
 * Until gn_rewire_finish the function keeps its graph and block list, and the edits go to a draft,
 * in which old blocks keep their numbers and new ones follow. Phis are left as they are meanwhile:
 * each link says which of their operands it carries, so it can be copied or moved to another block.
 */
#pragma once

#include "ir/ir.h"
#include "ir/prune_outline.h"

/* An edge of the draft. Two from one block to one target must carry the same values. */
typedef struct {
   uint32_t target, phi_slot;
} gn_link;

typedef struct {
   gn_block *block;
   uint32_t first_link, link_count;
} gn_draft_block;

typedef struct {
   gn_function *function;
   gn_context *scratch; /* freed by gn_rewire_finish */
   GN_VECTOR(gn_draft_block) blocks;
   GN_VECTOR(gn_link) links;
} gn_rewiring;

gn_rewiring gn_rewire_begin(gn_function *function, gn_context *scratch);

/* An empty block, whose links the caller sets. With none it returns. */
gn_block *gn_rewire_add_block(gn_rewiring *draft, uint32_t link_count);
/* Makes a jump the block's one way out, and removes its branch or switch. */
void gn_rewire_jump(gn_rewiring *draft, uint32_t block, gn_link link);
/* Moves all that follows `instr`, and its block's links, to a new block, which the old jumps to. */
gn_block *gn_rewire_split(gn_rewiring *draft, gn_instr *instr);

/* Gives the function the draft's graph. Drops unreachable blocks, removes phis with one
 * predecessor, and joins straight runs of blocks. If `pruned` is NULL the result is in goto form,
 * with its blocks in reverse postorder, except that those that return come last. Otherwise the
 * draft must have lost just the edges that `pruned` has, and the result takes that outline. */
void gn_rewire_finish(gn_rewiring *draft, const gn_pruned_outline *pruned);

static inline gn_link gn_link_of(const gn_graph *graph, uint32_t edge)
{
   return (gn_link){graph->target[edge], graph->phi_slot[edge]};
}

/* Of a block that has some. Any edit may move them. */
static inline gn_link *gn_links(const gn_rewiring *draft, uint32_t block)
{
   return &draft->links.items[draft->blocks.items[block].first_link];
}

static inline uint32_t gn_link_count(const gn_rewiring *draft, uint32_t block)
{
   return draft->blocks.items[block].link_count;
}
