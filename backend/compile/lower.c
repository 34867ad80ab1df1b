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

static void place_sources(mir_lowering *l, mir_instr *instr, uint32_t *end_of_fills)
{
   for (mir_operand *source = instr->sources; source < instr->sources + 2; source++) {
      if (source->kind != MIR_VALUE)
         continue;
      uint32_t home = mir_home_of(l, *source);
      if (mir_is_spilled(home)) {
         uint32_t lane = mir_next_fill(end_of_fills, source->count);
         gn_mir_fill(l, lane, home, *source);
         *source = mir_moved_to(*source, lane);
      } else {
         *source = mir_found_at(*source, home);
      }
   }
}

static void append_with_dest(mir_lowering *l, mir_instr *instr)
{
   mir_operand dest = instr->dest;

   if (dest.kind != MIR_VALUE) {
      mir_append(l, instr);
   } else if (mir_is_spilled(mir_home_of(l, dest))) {
      instr->dest = mir_moved_to(dest, mir_data_lane(dest.count));
      mir_append(l, instr);
      gn_mir_spill(l, mir_home_of(l, dest), dest);
   } else {
      const mir_value *value = &l->in->values.items[dest.number];
      instr->dest = mir_moved_to(dest, mir_home_of(l, dest) + mir_selector(dest.parts, 0));
      instr->read_once = value->use_count == 1 && value->size == dest.count;
      mir_append(l, instr);
      l->producers[dest.number] = l->out->instrs.count;
   }
}

static void lower_instrs(mir_lowering *l, const mir_instr *instr, const mir_instr *end)
{
   for (; instr < end; instr++) {
      mir_instr lowered = *instr;
      uint32_t end_of_fills = 0;

      if (instr->kind == MIR_MEMORY)
         gn_mir_lower_access(l, &lowered);
      else
         place_sources(l, &lowered, &end_of_fills);
      if (mir_writes_condition(instr) && instr + 1 < end) {
         mir_instr select = *++instr;
         place_sources(l, &select, &end_of_fills);
         mir_append(l, &lowered);
         lowered = select;
      }
      append_with_dest(l, &lowered);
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
   if (entry->arguments.index != brought->index)
      entry->arguments.index = GN_NONE;
   if (entry->arguments.pointer != brought->pointer)
      entry->arguments.pointer = GN_NONE;
}

/* An edge that has moves leads to a new block, which makes them. */
static mir_edge lower_branch_edge(walk *w, const mir_edge *edge)
{
   mir_lowering *l = &w->lowering;
   mir_arguments at_branch = l->arguments;
   mir_edge result = *edge;
   mir_block moves = {
      .first = l->out->instrs.count, .entry_count = 1, .edge_count = 1, .edges = {result}};

   result.live = gn_mir_live_on_edge(l, edge);
   gn_mir_lower_copies(l, edge);
   arrive(w, edge->target);
   l->arguments = at_branch;
   moves.end = l->out->instrs.count;
   if (moves.first != moves.end) {
      result.target = l->out->blocks.count;
      result.end_copy = result.first_copy;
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

   result.first = l->out->instrs.count;
   for (unsigned lane = 0; lane < GN_COUNT_OF(l->idle_since); lane++)
      l->idle_since[lane] = result.first;
   l->arguments =
      index > 0 && entry->arrivals == block->entry_count ? entry->arguments : MIR_UNKNOWN_ARGUMENTS;
   if (index == 0)
      gn_mir_pin_pointers(l);
   lower_instrs(l, &l->in->instrs.items[block->first + 1], &l->in->instrs.items[block->end]);
   if (block->edge_count == 1) {
      gn_mir_lower_copies(l, &block->edges[0]);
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
   uint32_t home_count = MIR_WORK_LANES + allocation->slot_count;
   walk w = {
      .lowering.in = code,
      .lowering.out = out,
      .lowering.allocation = allocation,
      .lowering.producers = gn_array(scratch, uint32_t, code->values.count),
      .lowering.readers = gn_array(scratch, uint32_t, home_count),
      .lowering.writers = gn_array(scratch, uint32_t, home_count),
      .entries = gn_array(scratch, block_entry, code->blocks.count),
   };

   mir_reserve(out, &out->blocks, code->blocks.count + code->blocks.count / 2);
   mir_reserve(out, &out->instrs, code->instrs.count + code->copies.count / 2);
   out->copies = code->copies;
   out->constants = code->constants;
   gn_give(out, out->copies.items);
   gn_give(out, out->constants.items);
   out->private_words = code->private_words;
   out->first_added_value = code->values.count;
   out->value_count = code->values.count + code->copies.count;
   gn_foreach(block, &code->blocks)
      gn_push(out, &out->blocks, *block);
   for (uint32_t block = 0; block < code->blocks.count; block++)
      lower_block(&w, block);
   return out;
}
