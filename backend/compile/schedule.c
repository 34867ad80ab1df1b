/* Packs the instructions of each block into bundles, for the fewest bytes.
 *
 * Each instruction in turn goes into the recent bundle that it enlarges least, or begins a new one.
 * It cannot go ahead of a bundle that writes a lane it reads, or that touches a lane it writes.
 * Barriers and accesses to memory keep their order. Uniform buffers and ids never change, so a load
 * of those is free to fill the other word of any access's bundle.
 *
 * Two bundles of one quadword hold as many instructions as one of two, and bind them less. So small
 * bundles come first, and neighbours are merged afterwards where that costs nothing.
 *
 * What room a branch's bundle then has left goes to the first instructions of its successors. That
 * is safe for arithmetic whose result the other edge does not need kept, and often empties an arm.
 */
#include "backend/compile/bundle.h"

enum {
   WINDOW = 8 /* how many bundles back an instruction may go */
};

typedef struct {
   mir_code *code;
   mir_schedule *result;
   uint32_t block_start; /* the first bundle of the current block */
   /* By lane: the latest bundle that writes it, and that reads or writes it. Here bundles are
    * numbered as if none had been merged, so that no entry need ever be cleared, and from 1. */
   uint32_t merged;
   uint32_t after_memory; /* the bundle after the latest barrier or access to memory */
   uint32_t written[MIR_LANE_COUNT], touched[MIR_LANE_COUNT];
} scheduler;

/* What must share a bundle: an instruction, a condition and its select, or a branch's condition. */
typedef struct {
   uint32_t first, end;
   bool branches;
} group;

#define foreach_lane(lane, operand)                                                            \
   for (unsigned lane, lane##_set = (operand).mask;                                            \
        lane##_set && ((lane) = MIR_LANE_NUMBER((operand).reg, __builtin_ctz(lane##_set)), 1); \
        lane##_set &= lane##_set - 1)

static void note_lanes(scheduler *s, const mir_instr *instr, uint32_t bundle)
{
   for (unsigned source = 0; source < MIR_MAX_SOURCES; source++) {
      foreach_lane(lane, instr->sources[source])
         s->touched[lane] = GN_MAX(s->touched[lane], bundle);
   }
   if (mir_writes_condition(instr))
      return;
   foreach_lane(lane, instr->dest)
      s->written[lane] = s->touched[lane] = bundle;
}

/* The later of `bundle` and a table's entries for an operand's lanes. */
static uint32_t latest(uint32_t bundle, const uint32_t *table, const mir_operand *operand)
{
   foreach_lane(lane, *operand)
      bundle = GN_MAX(bundle, table[lane]);
   return bundle;
}

static uint32_t window_start(const scheduler *s, uint32_t reach)
{
   uint32_t count = s->result->bundles.count;
   return s->merged + count - GN_MIN(reach, count - s->block_start);
}

static uint32_t earliest_bundle(const scheduler *s, group g)
{
   uint32_t earliest = window_start(s, g.branches ? 1 : WINDOW);

   for (uint32_t index = g.first; index < g.end; index++) {
      const mir_instr *instr = &s->code->instrs.items[index];
      earliest = latest(earliest, s->written, &instr->sources[0]);
      earliest = latest(earliest, s->written, &instr->sources[1]);
      earliest = latest(earliest, s->touched, &instr->dest);
   }
   return earliest - s->merged;
}

static bool add_group(const scheduler *s, mir_bundle *bundle, group g)
{
   bundle->branch = g.branches ? GN_BRANCH_IF_TRUE : GN_BRANCH_NEVER;
   for (uint32_t index = g.first; index < g.end; index++) {
      if (!gn_mir_bundle_add(bundle, s->code, index))
         return false;
   }
   return gn_mir_bundle_assign(bundle);
}

/* Whether any further instruction would take another quadword. */
static bool is_full(const mir_bundle *bundle)
{
   int padding = GN_QUADWORD - 1 - (GN_CONTROL_BYTES + bundle->bytes - 1) % GN_QUADWORD;
   return padding < GN_REGISTER_WORD_BYTES + gn_units[GN_UNIT_SADD].body_bytes;
}

/* Returns the bundle that the group went into. */
static uint32_t place_group(const scheduler *s, group g)
{
   mir_bundles *bundles = &s->result->bundles;
   mir_bundle best = {0};
   uint32_t place = bundles->count;

   add_group(s, &best, g);
   uint32_t least = mir_quadwords(&best);
   for (uint32_t i = earliest_bundle(s, g); i < bundles->count && least > 0; i++) {
      if (bundles->items[i].kind != MIR_ALU || (least == 1 && is_full(&bundles->items[i])))
         continue;
      mir_bundle tried = bundles->items[i];
      if (!add_group(s, &tried, g))
         continue;
      uint32_t growth = mir_quadwords(&tried) - mir_quadwords(&bundles->items[i]);
      if (growth < least) {
         least = growth;
         best = tried;
         place = i;
      }
   }
   if (place == bundles->count)
      gn_push(s->result, bundles, best);
   else
      bundles->items[place] = best;
   return place;
}

static bool is_ordered(const mir_instr *instr)
{
   gn_access_kind kind = gn_ldst_ops[instr->opcode].kind;
   return kind != GN_ACCESS_UBO && kind != GN_ACCESS_MOVE;
}

/* A second word may overwrite what the first reads, but not touch what it writes. */
static uint32_t earliest_partner(const scheduler *s, const mir_instr *access)
{
   uint32_t earliest = GN_MAX(window_start(s, WINDOW), is_ordered(access) ? s->after_memory : 0);

   if (earliest == s->merged + s->result->bundles.count)
      return s->result->bundles.count;
   uint32_t written = latest(0, s->written, &access->dest);
   for (unsigned source = 0; source < MIR_MAX_SOURCES; source++)
      written = latest(written, s->written, &access->sources[source]);
   return latest(GN_MAX(earliest, written + 1), s->touched, &access->dest) - s->merged;
}

/* Or a barrier. Returns the bundle that it went into. */
static uint32_t place_access(scheduler *s, uint32_t index)
{
   const mir_instr *instr = &s->code->instrs.items[index];
   mir_bundles *bundles = &s->result->bundles;
   uint32_t place = instr->kind == MIR_MEMORY ? earliest_partner(s, instr) : bundles->count;

   while (place < bundles->count &&
          (bundles->items[place].kind != MIR_MEMORY || bundles->items[place].count > 1))
      place++;
   if (place >= bundles->count) {
      place = bundles->count;
      gn_push(s->result, bundles, (mir_bundle){.kind = instr->kind});
   }
   mir_bundle *bundle = &bundles->items[place];
   if (instr->kind == MIR_MEMORY)
      bundle->instrs[bundle->count++] = index;
   if (is_ordered(instr))
      s->after_memory = s->merged + place + 1;
   return place;
}

static bool merge(const scheduler *s, mir_bundle *first, const mir_bundle *second)
{
   if (first->kind != MIR_ALU || second->kind != MIR_ALU ||
       first->count + second->count > GN_ARITHMETIC_UNITS)
      return false;
   mir_bundle merged = *first;
   merged.branch = second->branch;
   for (unsigned i = 0; i < second->count; i++) {
      if (!gn_mir_bundle_add(&merged, s->code, second->instrs[i]))
         return false;
   }
   if (!gn_mir_bundle_assign(&merged) ||
       mir_quadwords(&merged) > mir_quadwords(first) + mir_quadwords(second))
      return false;
   *first = merged;
   return true;
}

static void pack_block(scheduler *s, const mir_block *block)
{
   const mir_instr *instrs = s->code->instrs.items;

   s->block_start = s->result->bundles.count;
   for (uint32_t index = block->first; index < block->end;) {
      group g = {.first = index, .end = index + 1};
      if (mir_writes_condition(&instrs[index])) {
         g.branches = g.end == block->end;
         g.end += !g.branches;
      }
      uint32_t bundle = instrs[index].kind == MIR_ALU ? place_group(s, g) : place_access(s, index);
      for (; index < g.end; index++)
         note_lanes(s, &instrs[index], s->merged + bundle);
   }
}

static void merge_neighbours(scheduler *s)
{
   mir_bundles *bundles = &s->result->bundles;
   uint32_t kept = GN_MIN(s->block_start + 1, bundles->count);

   for (uint32_t next = kept; next < bundles->count; next++) {
      if (!merge(s, &bundles->items[kept - 1], &bundles->items[next]))
         bundles->items[kept++] = bundles->items[next];
   }
   s->merged += bundles->count - kept;
   bundles->count = kept;
}

static mir_lanes work_lanes_written(const mir_instr *instr)
{
   if (instr->kind != MIR_ALU || instr->dest.reg >= GN_MAX_WORK_REGISTERS)
      return 0;
   return (mir_lanes)instr->dest.mask << MIR_LANE_NUMBER(instr->dest.reg, 0);
}

/* To empty the arm is worth one quadword, which is the least that the arm would take. */
static void hoist(const scheduler *s, mir_edge *edge, const mir_edge *other)
{
   mir_block *arm = &s->code->blocks.items[edge->target];
   mir_bundle *branch = &gn_last(&s->result->bundles), tried = *branch;
   uint32_t quadwords = mir_quadwords(branch);
   mir_lanes live = edge->live;

   for (uint32_t index = arm->first; arm->entry_count == 1 && index < arm->end; index++) {
      mir_lanes written = work_lanes_written(&s->code->instrs.items[index]);
      if (!written || written & other->live || !gn_mir_bundle_add(&tried, s->code, index) ||
          !gn_mir_bundle_assign(&tried))
         return;
      live |= written;
      if (mir_quadwords(&tried) <= quadwords + (index + 1 == arm->end)) {
         *branch = tried;
         edge->live = live;
         arm->first = index + 1;
      }
   }
}

static void schedule_block(scheduler *s, uint32_t index)
{
   mir_block *block = &s->code->blocks.items[index];

   pack_block(s, block);
   merge_neighbours(s);
   for (unsigned i = 0; i < 2 && block->edge_count == 2; i++) {
      if (block->edges[i].target > index)
         hoist(s, &block->edges[i], &block->edges[!i]);
   }
}

mir_schedule *gn_mir_schedule(gn_context *scratch, mir_code *code)
{
   mir_schedule *result = gn_new(scratch, mir_schedule);
   scheduler s = {.code = code, .result = result, .merged = 1};

   mir_reserve(result, &result->bundles, code->instrs.count / 2 + code->blocks.count / 2);
   result->first = gn_array(result, uint32_t, code->blocks.count + 1);
   for (uint32_t block = 0; block < code->blocks.count; block++) {
      schedule_block(&s, block);
      result->first[block + 1] = result->bundles.count;
   }
   gn_foreach(bundle, &result->bundles)
      gn_mir_bundle_finish(bundle, code);
   return result;
}
