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
   uint32_t awaited; /* edges that lead here and are not yet lowered */
   bool reached;
   mir_arguments arguments;
} block_entry;

typedef struct {
   mir_lowering lowering;
   block_entry *entries;
   bool *made; /* by copy */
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
   if (!entry->reached)
      entry->arguments = *brought;
   if (entry->arguments.index_root != brought->index_root ||
       entry->arguments.index_offset != brought->index_offset)
      entry->arguments.index_root = GN_NONE;
   if (entry->arguments.pointer != brought->pointer)
      entry->arguments.pointer = GN_NONE;
   entry->reached = true;
   entry->awaited--;
}

/* Returns where a branch must go to take the edge: to a new block, if it has moves. */
static uint32_t lower_branch_edge(walk *w, const mir_edge *edge)
{
   mir_lowering *l = &w->lowering;
   mir_arguments at_branch = l->arguments;
   mir_block moves = {.first = l->out->instrs.count, .edge_count = 1, .edges = {{edge->target}}};

   gn_mir_lower_copies(l, edge, w->made);
   arrive(w, edge->target);
   l->arguments = at_branch;
   moves.end = l->out->instrs.count;
   if (moves.first == moves.end)
      return edge->target;
   gn_push(l->out, &l->out->blocks, moves);
   return l->out->blocks.count - 1;
}

static void lower_block(walk *w, uint32_t index)
{
   mir_lowering *l = &w->lowering;
   const mir_block *block = &l->in->blocks.items[index];
   const mir_instr *instrs = l->in->instrs.items;
   const block_entry *entry = &w->entries[index];
   mir_block result = {.first = l->out->instrs.count, .edge_count = block->edge_count};

   l->arguments = entry->reached && !entry->awaited ? entry->arguments : MIR_UNKNOWN_ARGUMENTS;
   l->idle_since[0] = l->idle_since[1] = result.first;
   if (index == 0)
      gn_mir_pin_pointers(l);

   if (block->edge_count == 1) {
      lower_instrs(l, &instrs[block->first + 1], &instrs[block->end]);
      gn_mir_lower_copies(l, &block->edges[0], w->made);
      result.end = l->out->instrs.count;
      result.edges[0].target = block->edges[0].target;
      arrive(w, block->edges[0].target);
   } else {
      uint32_t condition = block->end - 1;
      lower_instrs(l, &instrs[block->first + 1], &instrs[condition]);
      for (unsigned i = 0; i < 2; i++)
         gn_mir_hoist_copies(l, &block->edges[i], condition - 1, w->made);
      lower_instrs(l, &instrs[condition], &instrs[block->end]);
      result.end = l->out->instrs.count;
      for (unsigned i = 0; i < 2; i++)
         result.edges[i].target = lower_branch_edge(w, &block->edges[i]);
   }
   l->out->blocks.items[index] = result;
}

mir_code *gn_mir_lower(gn_context *scratch, const mir_code *code, mir_allocation *allocation)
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
      .made = gn_array(scratch, bool, code->copies.count),
   };

   gn_foreach(block, &code->blocks) {
      gn_push(out, &out->blocks, (mir_block){0});
      for (unsigned i = 0; i < block->edge_count; i++) {
         if (block->edges[i].target != GN_NONE)
            w.entries[block->edges[i].target].awaited++;
      }
   }
   for (uint32_t block = 0; block < code->blocks.count; block++)
      lower_block(&w, block);
   return out;
}
