/* Compares the compiler's record with the decoded code, so that what check_allocation.c proves of
 * the one holds for the other.
 */
#include "backend/machine/allocation.h"
#include "backend/machine/footprint.h"

enum {
   WORD_BYTES = sizeof(uint32_t),
   /* Three operands of a load/store word, each of 64 bits, or two whole registers. */
   MAX_READS = 2 * GN_LANES,
};

/* A spill slot that only a run could tell, since its address has an index. */
#define SOME_SLOT (GN_NONE - 1)

/* What the bytes say of an instruction. */
typedef struct {
   uint32_t reads[MAX_READS + GN_LANES], writes[GN_LANES];
   uint32_t copied[GN_LANES]; /* by write: the place whose word it gets unchanged, or GN_NONE */
   unsigned read_count, write_count, stage;
} footprint;

static uint32_t place_of(unsigned reg, unsigned lane)
{
   return reg * GN_LANES + lane;
}

static void add_write(footprint *actual, uint32_t place, uint32_t copied)
{
   actual->copied[actual->write_count] = copied;
   actual->writes[actual->write_count++] = place;
}

static bool has_lane(unsigned bytes, unsigned lane)
{
   return bytes >> lane * WORD_BYTES & all_ones(WORD_BYTES);
}

static bool copies_words(const gn_alu *alu)
{
   gn_alu_source source = alu->sources[1];
   return (alu->op == GN_ALU_IMOV ||
           (alu->op == GN_ALU_FMOV && alu->outmod == GN_OUTMOD_FLOAT_NONE)) &&
          alu->mode >= GN_MODE_32 && alu->shrink == GN_SHRINK_NONE && !alu->has_inline &&
          source.reg < GN_REG_CONSTANTS && source.expand == GN_EXPAND_NONE && !source.modifier;
}

static footprint alu_footprint(const gn_alu *alu)
{
   footprint actual = {.stage = stage_of(alu)};
   for (unsigned i = 0; i < 2; i++) {
      unsigned reg = alu->sources[i].reg;
      unsigned bytes = reads_register(alu, i) && reg < GN_REG_CONSTANTS ? read_bytes(alu, i) : 0;
      for (unsigned lane = 0; lane < GN_LANES; lane++) {
         if (has_lane(bytes, lane))
            actual.reads[actual.read_count++] = place_of(reg, lane);
      }
   }

   gn_alu_source source = alu->sources[1];
   unsigned bytes = alu->dest != GN_REG_CONDITION ? written_bytes(alu) : 0;
   for (unsigned lane = 0; lane < GN_LANES; lane++) {
      if (has_lane(bytes, lane))
         add_write(&actual, place_of(alu->dest, lane),
                   copies_words(alu) ? place_of(source.reg, selector(source.swizzle, lane))
                                     : GN_NONE);
   }
   return actual;
}

/* The spill slot at a word of an access, or GN_NONE. Spill slots are reached from the start of
 * local storage, and variables from the stack pointer. */
static uint32_t slot_at(const gn_intent *intent, const gn_access *access, unsigned word)
{
   if (!has_address(access) || access->base.argument != GN_ARGUMENT_STORAGE || access->base.lane)
      return GN_NONE;
   if (access->index.argument != GN_ARGUMENT_ZERO)
      return SOME_SLOT;
   int64_t byte = (int64_t)access->offset + (int64_t)word * WORD_BYTES - intent->first_slot_byte;
   return byte < 0 ? GN_NONE : GN_FIRST_SLOT_PLACE + (uint32_t)(byte / WORD_BYTES);
}

static footprint access_footprint(const gn_intent *intent, const gn_access *access)
{
   footprint actual = {.stage = access->slot + 1};
   for (unsigned lanes = read_lanes(access) & all_ones(2 * GN_LANES); lanes; lanes &= lanes - 1)
      actual.reads[actual.read_count++] = place_of(GN_REG_A0, __builtin_ctz(lanes));

   const gn_ldst_op_info *info = &gn_ldst_ops[access->op];
   bool whole = info->bytes >= WORD_BYTES && !info->swap && info->kind != GN_ACCESS_ATOMIC;
   for (unsigned i = 0; i < GN_LANES; i++) {
      unsigned selected = selector(access->swizzle, i);
      unsigned stored = stored_bytes(access) >> i * WORD_BYTES & all_ones(WORD_BYTES);
      if (info->kind == GN_ACCESS_STORE && stored && slot_at(intent, access, i) != GN_NONE) {
         add_write(&actual, slot_at(intent, access, i),
                   whole && stored == all_ones(WORD_BYTES)
                      ? place_of(GN_REG_A0 + access->reg, selected)
                      : GN_NONE);
      } else if (written_lanes(access) >> i & 1) {
         uint32_t source = slot_at(intent, access, selected);
         if (info->kind == GN_ACCESS_MOVE && access->base.argument <= GN_ARGUMENT_A1)
            source = place_of(GN_REG_A0 + access->base.argument, selected);
         else if (source != GN_NONE)
            actual.reads[actual.read_count++] = source;
         add_write(&actual, place_of(access->reg, i), whole ? source : GN_NONE);
      }
   }
   return actual;
}

static bool is_place(uint32_t actual, uint32_t claimed)
{
   return actual == claimed || (actual == SOME_SLOT && claimed >= GN_FIRST_SLOT_PLACE);
}

static void require_same_places(gn_site site, const char *rule, const uint32_t *actual,
                                unsigned actual_count, const gn_holding *claimed, unsigned count)
{
   unsigned found = 0;
   for (unsigned i = 0; i < actual_count; i++) {
      unsigned matches = 0;
      for (unsigned j = 0; j < count; j++)
         matches |= (unsigned)is_place(actual[i], claimed[j].place) << j;
      if (!matches)
         gn_fail_at(site, rule, "the code uses %s, and the record does not",
                    gn_name_place(actual[i]).text);
      found |= matches;
   }
   for (unsigned j = 0; j < count; j++) {
      if (claimed[j].place >= GN_FIRST_SLOT_PLACE + site.code->program->tls_size / WORD_BYTES)
         gn_fail_at(site, "intent/storage", "%s is beyond the thread's local storage",
                    gn_name_place(claimed[j].place).text);
   }
   if (found != (1U << count) - 1)
      gn_fail_at(site, rule, "the record uses %s, and the code does not",
                 gn_name_place(claimed[__builtin_ctz(~found)].place).text);
}

static void compare_step(gn_site site, const gn_intent_step *step, const footprint *actual)
{
   if (step->stage != actual->stage)
      gn_fail_at(site, "intent/stage", "slot %u is not in stage %u", step->slot, step->stage);
   require_same_places(site, "intent/reads", actual->reads, actual->read_count, step->reads,
                       step->read_count);
   require_same_places(site, "intent/writes", actual->writes, actual->write_count, step->writes,
                       step->write_count);

   for (unsigned i = 0; step->moves && i < step->write_count; i++) {
      bool copied = false;
      for (unsigned j = 0; j < actual->write_count && i < step->read_count; j++)
         copied |= is_place(actual->writes[j], step->writes[i].place) &&
                   is_place(actual->copied[j], step->reads[i].place);
      if (!copied)
         gn_fail_at(site, "intent/move", "%s does not get a copy of what the record says",
                    gn_name_place(step->writes[i].place).text);
   }
}

/* Compares the steps from `step` on with a bundle's instructions. Returns the first one left. */
static uint32_t compare_bundle(gn_site site, const gn_intent *intent, uint32_t step, uint32_t end)
{
   const gn_bundle *bundle = site.bundle;
   for (unsigned i = 0; i < (unsigned)bundle->alu_count + bundle->access_count; i++, step++) {
      unsigned slot = bundle->alu_count ? bundle->alus[i].unit : bundle->accesses[i].slot;
      const gn_intent_step *claim = &intent->steps.items[step];
      if (step == end || &site.code->bundles[claim->bundle] != bundle || claim->slot != slot)
         gn_fail_at(site, "intent/steps", "the record lacks the instruction in slot %u", slot);
      footprint actual = bundle->alu_count ? alu_footprint(&bundle->alus[i])
                                           : access_footprint(intent, &bundle->accesses[i]);
      compare_step(site, claim, &actual);
   }
   return step;
}

/* ---- Control flow ----
 *
 * A path *lands* at the next bundle that has instructions. Landings are numbered as bundles are,
 * and the count of bundles is the end of the thread; GN_NONE is a loop with nothing in it. */

static bool has_instructions(const gn_bundle *bundle)
{
   return bundle->alu_count + bundle->access_count > 0;
}

/* `onward` has, for each of `count` nodes, the next one, or GN_NONE if its `landings` is known. */
static void find_landings(uint32_t *landings, uint32_t *onward, uint32_t count, gn_context *scratch)
{
   gn_indices path = {0};
   for (uint32_t start = 0; start < count; start++) {
      uint32_t node = start;
      while (onward[node] != GN_NONE) {
         gn_push(scratch, &path, node);
         node = onward[node];
         onward[gn_last(&path)] = GN_NONE;
      }
      while (path.count > 0)
         landings[gn_pop(&path)] = landings[node];
   }
}

static uint32_t *landings_of_bundles(const gn_code *code, gn_context *scratch)
{
   uint32_t *landings = gn_array_of_none(scratch, code->bundle_count + 1);
   uint32_t *onward = gn_array_of_none(scratch, code->bundle_count + 1);
   for (uint32_t i = 0; i <= code->bundle_count; i++) {
      const gn_bundle *bundle = &code->bundles[i];
      if (i == code->bundle_count || has_instructions(bundle))
         landings[i] = i;
      else
         onward[i] = bundle->branch.condition == GN_BRANCH_NEVER ? i + 1 : bundle->branch.target;
   }
   find_landings(landings, onward, code->bundle_count, scratch);
   return landings;
}

static uint32_t *landings_of_blocks(const gn_code *code, const gn_intent *intent,
                                    gn_context *scratch)
{
   uint32_t *landings = gn_array_of_none(scratch, intent->blocks.count);
   uint32_t *onward = gn_array_of_none(scratch, intent->blocks.count);
   for (uint32_t i = 0; i < intent->blocks.count; i++) {
      const gn_intent_block *block = &intent->blocks.items[i];
      if (block->first_step < block->end_step)
         landings[i] = intent->steps.items[block->first_step].bundle;
      else if (block->edge_count == 0 || block->edges[0].target == GN_NONE)
         landings[i] = code->bundle_count;
      else
         onward[i] = block->edges[0].target;
   }
   find_landings(landings, onward, intent->blocks.count, scratch);
   return landings;
}

typedef struct {
   const gn_code *code;
   const gn_intent *intent;
   const uint32_t *from_bundle, *from_block; /* landings */
   bool *recorded;                           /* by bundle */
} comparison;

/* `first` and `second` are the landings that the record allows, and may be the same. */
static void compare_exits(const comparison *both, uint32_t index, uint32_t first, uint32_t second)
{
   const gn_bundle *bundle = &both->code->bundles[index];
   uint32_t falls = both->from_bundle[index + 1], taken = falls;
   if (bundle->branch.condition != GN_BRANCH_NEVER)
      taken = both->from_bundle[bundle->branch.target];
   if ((taken != first && taken != second) ||
       (bundle->branch.condition != GN_BRANCH_ALWAYS && falls != first && falls != second))
      gn_fail_at((gn_site){both->code, bundle}, "intent/flow",
                 "it leads where no edge of the record does");
}

static uint32_t landing_of_edge(const comparison *both, const gn_intent_block *block, unsigned edge)
{
   uint32_t target = edge < block->edge_count ? block->edges[edge].target : GN_NONE;
   return target == GN_NONE ? both->code->bundle_count : both->from_block[target];
}

static void compare_block(const comparison *both, const gn_intent_block *block)
{
   const gn_intent_step *steps = both->intent->steps.items;
   for (uint32_t step = block->first_step; step < block->end_step;) {
      uint32_t index = steps[step].bundle;
      if (index >= both->code->bundle_count || both->recorded[index] ||
          !has_instructions(&both->code->bundles[index]))
         gn_fail_rule(both->code, "intent/steps", "step %u is no instruction of the code", step);
      both->recorded[index] = true;

      step = compare_bundle((gn_site){both->code, &both->code->bundles[index]}, both->intent, step,
                            block->end_step);
      if (step < block->end_step)
         compare_exits(both, index, steps[step].bundle, steps[step].bundle);
      else
         compare_exits(both, index, landing_of_edge(both, block, 0),
                       landing_of_edge(both, block, block->edge_count > 1));
   }
}

void gn_check_intent(const gn_code *code, const gn_intent *intent, gn_context *scratch)
{
   comparison both = {code, intent, landings_of_bundles(code, scratch),
                      landings_of_blocks(code, intent, scratch),
                      gn_array(scratch, bool, code->bundle_count)};

   /* With this, each bundle that a thread can reach is in some block. */
   if (both.from_bundle[0] != (intent->blocks.count ? both.from_block[0] : code->bundle_count))
      gn_fail_rule(code, "intent/flow", "the code does not begin with the record's entry");
   gn_foreach(block, &intent->blocks)
      compare_block(&both, block);
}
