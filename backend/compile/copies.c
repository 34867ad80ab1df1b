/* Turns the copies of an edge, which happen all at once, into moves that happen in turn.
 *
 * A copy is ready when no other still reads its destination, and making one can only make the one
 * that writes its source ready. What then remains is cycles, each opened with the spare lane.
 */
#include "backend/compile/lower.h"

enum {
   SPARE_LANE = 0
};

static void move_operand(mir_lowering *l, uint32_t to, mir_operand source)
{
   mir_append(l, mir_move(mir_lane(mir_is_spilled(to) ? MIR_DATA_LANE : to), source));
   if (mir_is_spilled(to))
      gn_mir_spill(l, to);
}

static void move_home(mir_lowering *l, uint32_t to, uint32_t from)
{
   if (!mir_is_spilled(from)) {
      move_operand(l, to, mir_lane(from));
   } else if (!mir_is_spilled(to)) {
      gn_mir_fill(l, to, from);
   } else {
      gn_mir_fill(l, MIR_DATA_LANE, from);
      gn_mir_spill(l, to);
   }
}

static uint32_t destination(const mir_lowering *l, uint32_t copy)
{
   return l->allocation->homes[l->in->copies.items[copy].dest];
}

static mir_operand source_of(const mir_lowering *l, uint32_t copy)
{
   return l->in->copies.items[copy].source;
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
         read |= lanes_of(mir_home_of(l, source_of(l, copy)));
   }
   return kept | read;
}

/* Makes the copy to `to` if it is ready, and then each that this makes ready. What was in `saved`
 * is now in the spare lane. */
static void make_ready_copies(mir_lowering *l, uint32_t to, uint32_t saved)
{
   while (l->writers[to] && !l->readers[to]) {
      uint32_t from = mir_home_of(l, source_of(l, l->writers[to] - 1));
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
   for (uint32_t copy = edge->first_copy; copy < edge->end_copy; copy++) {
      mir_operand source = source_of(l, copy);
      if (source.kind == MIR_VALUE && mir_home_of(l, source) != destination(l, copy)) {
         l->readers[mir_home_of(l, source)]++;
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
      if (source_of(l, copy).kind == MIR_CONSTANT)
         move_operand(l, destination(l, copy), source_of(l, copy));
   }
}
