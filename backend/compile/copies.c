/* Turns the copies of an edge, which happen all at once, into moves that happen in turn.
 *
 * A copy is ready when no other still reads its destination, and making one can only make the one
 * that writes its source ready. What then remains is cycles, each opened with the spare lane.
 *
 * A copy is of one word, so here a home is that of a part, and moves are joined again afterwards.
 */
#include "backend/compile/lower.h"

enum {
   SPARE_LANE = 0
};

#define ONE_WORD mir_parts(GN_NONE, 0, 1)

static void add_lane(mir_operand *operand, uint32_t lane)
{
   unsigned shift = operand->count++ * MIR_SELECTOR_BITS;

   operand->lanes = (operand->lanes & ((1u << shift) - 1)) | lane % GN_LANES << shift;
   operand->mask |= 1u << lane % GN_LANES;
}

/* Adds a lane to the edge's latest move, if that is between the same registers. */
static bool join_move(const mir_lowering *l, uint32_t to, uint32_t from)
{
   if (l->out->instrs.count == l->first_move)
      return false;
   mir_instr *move = &gn_last(&l->out->instrs);
   mir_operand read = mir_any_lanes(from, 1), written = mir_any_lanes(to, 1);

   if (move->kind != MIR_ALU || move->dest.reg != written.reg || move->sources[1].reg != read.reg ||
       move->sources[1].kind != MIR_LANES || mir_overlap(&move->dest, &read) ||
       mir_overlap(&move->dest, &written))
      return false;
   add_lane(&move->dest, to);
   add_lane(&move->sources[1], from);
   return true;
}

/* `name` is the value that the word becomes, or GN_NONE if it stays what it is. */
static void move_operand(mir_lowering *l, uint32_t to, uint32_t name, mir_operand source)
{
   mir_operand word = mir_parts(name, 0, 1);

   mir_append_move(l, mir_moved_to(word, mir_is_spilled(to) ? MIR_DATA_LANE : to), source);
   if (mir_is_spilled(to))
      gn_mir_spill(l, to, word);
}

static void move_home(mir_lowering *l, uint32_t to, uint32_t from)
{
   if (!mir_is_spilled(from)) {
      if (mir_is_spilled(to) || !join_move(l, to, from))
         move_operand(l, to, GN_NONE, mir_any_lanes(from, 1));
   } else if (!mir_is_spilled(to)) {
      gn_mir_fill(l, to, from, ONE_WORD);
   } else {
      gn_mir_fill(l, MIR_DATA_LANE, from, ONE_WORD);
      gn_mir_spill(l, to, ONE_WORD);
   }
}

static uint32_t destination(const mir_lowering *l, uint32_t copy)
{
   return l->allocation->homes[l->in->copies.items[copy].value] + l->in->copies.items[copy].part;
}

static mir_operand source_of(const mir_lowering *l, uint32_t copy)
{
   return l->in->copies.items[copy].source;
}

/* For a copy from a value. */
static uint32_t origin(const mir_lowering *l, uint32_t copy)
{
   return mir_home_of(l, source_of(l, copy)) + mir_selector(source_of(l, copy).parts, 0);
}

static mir_lanes lanes_of(uint32_t home)
{
   return mir_is_spilled(home) ? 0 : (mir_lanes)1 << home;
}

mir_lanes gn_mir_live_on_edge(const mir_lowering *l, const mir_edge *edge)
{
   mir_lanes read = 0, kept = l->allocation->occupied[l->in->blocks.items[edge->target].first];

   for (uint32_t copy = edge->first_copy; copy < edge->end_copy; copy++) {
      kept &= ~lanes_of(destination(l, copy));
      if (source_of(l, copy).kind == MIR_VALUE)
         read |= lanes_of(origin(l, copy));
   }
   return kept | read;
}

/* Makes the copy to `to` if it is ready, and then each that this makes ready. What was in `saved`
 * is now in the spare lane. */
static void make_ready_copies(mir_lowering *l, uint32_t to, uint32_t saved)
{
   while (l->writers[to] && !l->readers[to]) {
      uint32_t from = origin(l, l->writers[to] - 1);
      l->writers[to] = 0;
      if (from == saved) {
         move_home(l, to, SPARE_LANE);
         return;
      }
      move_home(l, to, from);
      l->readers[from]--;
      to = from;
   }
}

void gn_mir_lower_copies(mir_lowering *l, const mir_edge *edge)
{
   l->first_move = l->out->instrs.count;
   for (uint32_t copy = edge->first_copy; copy < edge->end_copy; copy++) {
      if (source_of(l, copy).kind == MIR_VALUE && origin(l, copy) != destination(l, copy)) {
         l->readers[origin(l, copy)]++;
         l->writers[destination(l, copy)] = copy + 1;
      }
   }
   for (uint32_t copy = edge->first_copy; copy < edge->end_copy; copy++)
      make_ready_copies(l, destination(l, copy), GN_NONE);

   for (uint32_t copy = edge->first_copy; copy < edge->end_copy; copy++) {
      uint32_t to = destination(l, copy);
      if (l->writers[to]) {
         move_home(l, SPARE_LANE, to);
         l->readers[to] = 0;
         make_ready_copies(l, to, to);
      }
   }
   for (uint32_t copy = edge->first_copy; copy < edge->end_copy; copy++) {
      mir_operand source = source_of(l, copy);
      if (source.kind == MIR_CONSTANT)
         move_operand(l, destination(l, copy), l->out->first_added_value + copy, source);
      else if (source.kind == MIR_LANES)
         move_operand(l, destination(l, copy), GN_NONE, source);
   }
}
