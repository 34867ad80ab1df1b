/* Gives each value neighbouring lanes, or words of local storage, for all its life.
 *
 * There are 64 work lanes, so one word for each point says which are taken there, and a value may
 * have any lane that is free at all its points. That replaces an interference graph, and it is also
 * the test for coalescing: the values that phis connect, a web, simply ask for the same lane.
 *
 * If some value finds no lane, allocation starts once more, short webs first, and spills what does
 * not fit. The lanes for filling each instruction's sources are then set aside beforehand, at that
 * one point, so spill code never needs a lane and no third round can follow.
 */
#include <string.h>

#include "backend/compile/allocate.h"

enum {
   /* A value that gets a lane looks at each of its points at most twice. A point that has been
    * looked at much more often than that allows counts as full, which keeps failures linear. */
   LOOKS_PER_POINT = 3 * MIR_WORK_LANES,
   RANK_COUNT = 33,
};

typedef struct {
   gn_context *scratch;
   const mir_code *code;
   const mir_liveness *liveness;
   mir_allocation *result;
   uint32_t *leader, *next_member; /* by value: its web, as a list from its lowest member */
   uint8_t *looks;                 /* by point */
   bool spilling;
   mir_lanes usable;
   mir_lanes of_webs;   /* lanes that webs of several values have taken */
   mir_lanes recent[2]; /* the lanes that the latest lone values took */
} allocator;

static mir_lanes lanes_below(uint32_t lane)
{
   return lane < MIR_WORK_LANES ? ((mir_lanes)1 << lane) - 1 : ~(mir_lanes)0;
}

static mir_lanes lowest(mir_lanes lanes)
{
   return lanes & -lanes;
}

static bool has_range(const allocator *a, uint32_t value)
{
   return a->liveness->ranges[value].first != a->liveness->ranges[value].end;
}

static unsigned size_of(const allocator *a, uint32_t value)
{
   return a->code->values.items[value].size;
}

static uint32_t find_leader(uint32_t *leader, uint32_t value)
{
   while (leader[value] != value)
      value = leader[value] = leader[leader[value]];
   return value;
}

static void build_webs(allocator *a)
{
   uint32_t count = a->code->values.count;

   a->leader = gn_array_unset(a->scratch, uint32_t, count);
   a->next_member = gn_array_of_none(a->scratch, count);
   for (uint32_t value = 0; value < count; value++)
      a->leader[value] = value;

   gn_foreach(copy, &a->code->copies) {
      if (copy->source.kind != MIR_VALUE || !has_range(a, copy->source.number) ||
          !has_range(a, copy->value) || size_of(a, copy->source.number) != size_of(a, copy->value))
         continue;
      uint32_t from = find_leader(a->leader, copy->source.number);
      uint32_t to = find_leader(a->leader, copy->value);
      a->leader[GN_MAX(from, to)] = GN_MIN(from, to);
   }
   for (uint32_t value = count; value-- > 0;) {
      uint32_t leader = find_leader(a->leader, value);
      if (leader != value) {
         a->next_member[value] = a->next_member[leader];
         a->next_member[leader] = value;
      }
   }
}

#define foreach_member(member, a, web) \
   for (uint32_t member = (web); (member) != GN_NONE; (member) = (a)->next_member[member])

#define foreach_segment(segment, a, value)                                                   \
   for (const mir_span *                                                                     \
           segment = (a)->liveness->segments.items + (a)->liveness->ranges[value].first,     \
          *segment##_end = (a)->liveness->segments.items + (a)->liveness->ranges[value].end; \
        (segment) < segment##_end; (segment)++)

/* The lanes at which `size` of the free ones begin, within one register. */
static mir_lanes runs_in(mir_lanes free, unsigned size)
{
   const mir_lanes lanes_w = 0x8888888888888888;

   for (unsigned i = 1; i < size; i++)
      free &= free >> 1 & ~lanes_w;
   return free;
}

static mir_lanes free_homes(const allocator *a, uint32_t value)
{
   mir_lanes taken = 0;

   foreach_segment(segment, a, value) {
      for (uint32_t point = segment->first; point < segment->end; point++) {
         if (a->looks[point] == LOOKS_PER_POINT)
            return 0;
         a->looks[point]++;
         taken |= a->result->occupied[point];
      }
   }
   return runs_in(a->usable & ~taken, size_of(a, value));
}

static void occupy(const allocator *a, uint32_t value, mir_lanes lane)
{
   mir_lanes lanes = lane * ((1u << size_of(a, value)) - 1);

   a->result->homes[value] = __builtin_ctzll(lane);
   foreach_segment(segment, a, value) {
      for (uint32_t point = segment->first; point < segment->end; point++)
         a->result->occupied[point] |= lanes;
   }
}

static void spill(const allocator *a, uint32_t value)
{
   a->result->homes[value] = MIR_WORK_LANES + a->result->slot_count;
   /* A vector of three words is filled by a load of four. */
   a->result->slot_count += size_of(a, value) == 3 ? GN_LANES : size_of(a, value);
   a->result->spill_count++;
}

/* Where it costs no threads, a lone value keeps away from its neighbours' lanes, which would tie
 * the scheduler's hands, and from those of phis, which moves would like to fill early. */
static mir_lanes lanes_for_lone_value(const allocator *a)
{
   return lanes_below(MIR_LANE_NUMBER(GN_WORK_REGISTERS_AT_MAX_THREADS, 0)) &
          ~(a->of_webs | a->recent[0] | a->recent[1]);
}

static mir_lanes lane_for_web(const allocator *a, uint32_t web)
{
   mir_lanes common = a->usable;

   foreach_member(member, a, web) {
      mir_lanes both = common & free_homes(a, member);
      common = both ? both : common;
   }
   return lowest(common);
}

/* Returns false if a value must be spilled and may not be. */
static bool allocate_web(allocator *a, uint32_t web)
{
   bool lone = a->next_member[web] == GN_NONE;
   mir_lanes preferred = lone ? lanes_for_lone_value(a) : lane_for_web(a, web);
   mir_lanes used = 0;

   foreach_member(member, a, web) {
      mir_lanes free = free_homes(a, member);
      mir_lanes lane = lowest(free & preferred ? free & preferred
                              : free & used    ? free & used
                                               : free);
      if (lane)
         occupy(a, member, lane);
      else if (a->spilling)
         spill(a, member);
      else
         return false;
      used |= lane;
   }
   if (lone) {
      a->recent[1] = a->recent[0];
      a->recent[0] = used;
   } else {
      a->of_webs |= used;
   }
   return true;
}

/* Lower ranks choose first: those with most to gain from a choice, or else from any lane. */
static uint32_t rank_of(const allocator *a, uint32_t web)
{
   uint64_t points = 0, accesses = 0;

   if (!a->spilling)
      return a->next_member[web] == GN_NONE;
   foreach_member(member, a, web) {
      accesses += 1 + a->code->values.items[member].use_count;
      foreach_segment(segment, a, member)
         points += segment->end - segment->first;
   }
   return accesses ? 63 - __builtin_clzll(points / accesses + 1) : 0;
}

/* The load/store unit's sources are filled straight into its arguments. */
static void set_aside_fills(const allocator *a)
{
   const mir_instr *instrs = a->code->instrs.items;
   uint32_t start = 0, end = 0;

   for (uint32_t point = 1; point < a->code->instrs.count; point++) {
      if (instrs[point].kind != MIR_ALU)
         continue;
      if (!mir_writes_condition(&instrs[point - 1])) {
         start = point - 1;
         end = 0;
      }
      for (unsigned i = 0; i < 2; i++) {
         if (instrs[point].sources[i].kind == MIR_VALUE)
            mir_next_fill(&end, instrs[point].sources[i].count);
      }
      a->result->occupied[start] |= lanes_below(end);
   }
}

static bool allocate_all(allocator *a, uint32_t register_limit)
{
   uint32_t first[RANK_COUNT];
   uint32_t *next = gn_array_unset(a->scratch, uint32_t, a->code->values.count);

   a->usable = lanes_below(MIR_LANE_NUMBER(register_limit, 0)) & ~lanes_below(1);
   a->of_webs = 0;
   a->looks = gn_array(a->scratch, uint8_t, a->code->instrs.count);
   a->result->occupied = gn_array(a->scratch, mir_lanes, a->code->instrs.count);
   if (a->spilling)
      set_aside_fills(a);

   memset(first, 0xFF, sizeof(first));
   for (uint32_t web = a->code->values.count; web-- > 0;) {
      if (a->leader[web] == web && has_range(a, web)) {
         uint32_t rank = rank_of(a, web);
         next[web] = first[rank];
         first[rank] = web;
      }
   }
   for (uint32_t rank = 0; rank < RANK_COUNT; rank++) {
      for (uint32_t web = first[rank]; web != GN_NONE; web = next[web]) {
         if (!allocate_web(a, web))
            return false;
      }
   }
   return true;
}

mir_allocation *gn_mir_allocate(gn_context *scratch, const mir_code *code,
                                const mir_liveness *liveness, uint32_t register_limit)
{
   allocator a = {
      .scratch = scratch,
      .code = code,
      .liveness = liveness,
      .result = gn_new(scratch, mir_allocation),
   };

   a.result->homes = gn_array_of_none(scratch, code->values.count);
   build_webs(&a);
   if (liveness->crowded.count == 0 && allocate_all(&a, register_limit))
      return a.result;

   a.spilling = true;
   allocate_all(&a, register_limit);
   gn_foreach(value, &liveness->crowded)
      spill(&a, *value);
   return a.result;
}
