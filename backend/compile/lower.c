/* Replaces values with their lanes, and adds the spill code and the moves for phis.
 *
 * This comes before scheduling, so all that it adds is packed with the rest, and the scheduler sees
 * every dependence as one between lanes.
 *
 * A block inherits what A1 holds if all its predecessors came before it and agree. Each cycle has a
 * block for which that fails, so an index is never taken for a later value of the same name.
 */
#include "backend/compile/lower.h"

typedef struct {
   uint32_t arrivals; /* edges that lead here and are lowered */
   mir_arguments arguments;
} block_entry;

typedef struct {
   mir_lowering lowering;
   block_entry *entries;
} walk;

/* Spilled sources pass through register 0, from lane `spare` on. */
static mir_instr with_sources_in_lanes(mir_lowering *l, mir_instr instr, uint32_t spare)
{
   for (unsigned i = 0; i < 2; i++) {
      if (instr.sources[i].kind != MIR_VALUE)
         continue;
      uint32_t home = mir_home_of(l, instr.sources[i]);
      if (mir_is_spilled(home))
         gn_mir_fill(l, spare + i, home);
      instr.sources[i] = mir_lane(mir_is_spilled(home) ? spare + i : home);
   }
   return instr;
}

static void append_with_dest(mir_lowering *l, mir_instr instr)
{
   mir_operand dest = instr.dest;

   if (dest.kind != MIR_VALUE) {
      mir_append(l, instr);
   } else if (mir_is_spilled(mir_home_of(l, dest))) {
      instr.dest = mir_lane(MIR_DATA_LANE);
      mir_append(l, instr);
      gn_mir_spill(l, mir_home_of(l, dest));
   } else {
      instr.dest = mir_lane(mir_home_of(l, dest));
      instr.read_once = l->in->values.items[dest.number].use_count == 1;
      mir_append(l, instr);
      l->producers[dest.number] = l->out->instrs.count;
   }
}

static void lower_instrs(mir_lowering *l, const mir_instr *instr, const mir_instr *end)
{
   for (; instr < end; instr++) {
      mir_instr lowered = instr->kind == MIR_MEMORY ? gn_mir_lower_access(l, *instr)
                                                    : with_sources_in_lanes(l, *instr, 0);
      if (mir_writes_condition(instr) && instr + 1 < end) {
         mir_instr select = with_sources_in_lanes(l, *++instr, 2);
         mir_append(l, lowered);
         lowered = select;
      }
      append_with_dest(l, lowered);
   }
}

static void arrive(const walk *w, uint32_t target)
{
   const mir_arguments *brought = &w->lowering.arguments;

   if (target == GN_NONE)
      return;
   block_entry *entry = &w->entries[target];
   if (entry->arrivals++ == 0)
      entry->arguments = *brought;
   if (entry->arguments.index_root != brought->index_root ||
       entry->arguments.index_offset != brought->index_offset)
      entry->arguments.index_root = GN_NONE;
   if (entry->arguments.pointer != brought->pointer)
      entry->arguments.pointer = GN_NONE;
}

/* An edge that has moves leads to a new block, which makes them. */
static mir_edge lower_branch_edge(walk *w, const mir_edge *edge)
{
   mir_lowering *l = &w->lowering;
   mir_arguments at_branch = l->arguments;
   mir_edge result = {.target = edge->target, .live = gn_mir_live_on_edge(l, edge)};
   mir_block moves = {
      .first = l->out->instrs.count, .entry_count = 1, .edge_count = 1, .edges = {result}};

   gn_mir_lower_copies(l, edge);
   arrive(w, edge->target);
   l->arguments = at_branch;
   moves.end = l->out->instrs.count;
   if (moves.first != moves.end) {
      result.target = l->out->blocks.count;
      gn_push(l->out, &l->out->blocks, moves);
   }
   return result;
}

static void lower_block(walk *w, uint32_t index)
{
   mir_lowering *l = &w->lowering;
   const mir_block *block = &l->in->blocks.items[index];
   const block_entry *entry = &w->entries[index];
   mir_block result = *block;

   result.first = l->idle_since[0] = l->idle_since[1] = l->out->instrs.count;
   l->arguments =
      index > 0 && entry->arrivals == block->entry_count ? entry->arguments : MIR_UNKNOWN_ARGUMENTS;
   if (index == 0)
      gn_mir_pin_pointers(l);
   lower_instrs(l, &l->in->instrs.items[block->first + 1], &l->in->instrs.items[block->end]);
   if (block->edge_count == 1) {
      gn_mir_lower_copies(l, &block->edges[0]);
      result.edges[0] = (mir_edge){.target = block->edges[0].target};
      arrive(w, block->edges[0].target);
   }
   result.end = l->out->instrs.count;
   for (unsigned i = 0; i < 2 && block->edge_count == 2; i++)
      result.edges[i] = lower_branch_edge(w, &block->edges[i]);
   l->out->blocks.items[index] = result;
}

mir_code *gn_mir_lower(gn_context *scratch, const mir_code *code, const mir_allocation *allocation)
{
   mir_code *out = gn_new(scratch, mir_code);
   uint32_t home_count = MIR_WORK_LANES + allocation->spill_count;
   walk w = {
      .lowering.in = code,
      .lowering.out = out,
      .lowering.allocation = allocation,
      .lowering.producers = gn_array(scratch, uint32_t, code->values.count),
      .lowering.readers = gn_array(scratch, uint32_t, home_count),
      .lowering.writers = gn_array(scratch, uint32_t, home_count),
      .entries = gn_array(scratch, block_entry, code->blocks.count),
   };

   gn_foreach(block, &code->blocks)
      gn_push(out, &out->blocks, *block);
   for (uint32_t block = 0; block < code->blocks.count; block++)
      lower_block(&w, block);
   return out;
}
