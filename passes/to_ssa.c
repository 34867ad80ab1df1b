/* Turns registers into SSA values. Arrays of registers, and any that are indexed, stay.
 *
 * Each read looks backwards for its value, so a phi is made only where the register is live. The
 * search climbs the dominator tree past all that cannot write the register (bypass.h), and so costs
 * what the writes make it cost, not the length of the way. Where it can climb no further it leaves
 * a phi, whose operands are searched for in turn. Those that merge nothing are removed at the end.
 */

#include "passes/to_ssa.h"

#include <string.h>

#include "ir/builder.h"
#include "ir/memory/map.h"
#include "passes/bypass.h"
#include "passes/pass.h"
#include "passes/renumber.h"
#include "passes/simplify.h"

typedef struct {
   gn_instr *instr;
   uint32_t place;
} register_write;

typedef struct {
   GN_VECTOR(register_write) writes; /* in the order of the walk */
   gn_instr *latest;                 /* the last write that the walk has passed */
} register_history;

typedef struct {
   gn_instr *value;
   uint32_t reg;
} made_value;

typedef struct {
   gn_function *function;
   gn_context *scratch;
   const gn_dominance *dominance;
   const gn_bypass *bypass;
   const bool *stays; /* by register */
   register_history *registers;
   GN_VECTOR(made_value) made;
   gn_map *made_at; /* a phi by register and place; a zero by GN_NONE and type */
} construction;

static void collect_writes(construction *ssa)
{
   for (uint32_t place = 0; place < ssa->function->graph->block_count; place++) {
      gn_foreach_instr(instr, ssa->function->blocks[ssa->dominance->preorder[place]]) {
         if (instr->op == GN_OP_WRITE && !ssa->stays[instr->immediate])
            gn_push(ssa->scratch, &ssa->registers[instr->immediate].writes,
                    (register_write){instr, place});
      }
   }
}

static uint32_t count_writes_before(const register_history *history, uint32_t place)
{
   uint32_t low = 0, high = history->writes.count;
   while (low < high) {
      uint32_t middle = low + (high - low) / 2;
      if (history->writes.items[middle].place < place)
         low = middle + 1;
      else
         high = middle;
   }
   return low;
}

/* The phi at the start of a block; for the entry, the zero that the register starts with. */
static gn_instr *made_value_at(construction *ssa, uint32_t reg, uint32_t place, const char *name)
{
   gn_function *function = ssa->function;
   gn_type type = function->registers[reg].type;
   uint64_t key =
      place ? gn_pair_key(reg, place) : gn_pair_key(GN_NONE, type.bits << 8 | type.lanes);
   uint32_t *slot = gn_map_slot(ssa->made_at, key);
   if (*slot == GN_NONE) {
      gn_block *block = function->blocks[ssa->dominance->preorder[place]];
      gn_builder at_top = {function, block, block->first};
      gn_instr *value =
         place ? gn_build_phi(function, block, type) : gn_build_const(&at_top, type, 0);
      gn_instr_set_name(value, place ? name : NULL);
      *slot = ssa->made.count;
      gn_push(ssa->scratch, &ssa->made, (made_value){value, reg});
   }
   return ssa->made.items[*slot].value;
}

/* What the register holds at the start of a block, or at its end. */
static gn_instr *find_value(construction *ssa, uint32_t reg, uint32_t block, bool at_end,
                            const char *name)
{
   const register_history *history = &ssa->registers[reg];
   const register_write *writes = history->writes.items;
   uint32_t place = ssa->dominance->tree_index[block];
   uint32_t count = count_writes_before(history, place + at_end);
   uint32_t before = count ? writes[count - 1].place : 0;
   uint32_t after = count < history->writes.count ? writes[count].place : GN_NONE;

   if (gn_is_reachable(ssa->dominance, block))
      place = gn_bypass_climb(ssa->bypass, place, before, after);
   else if (place != before)
      return made_value_at(ssa, reg, 0, name);
   return count && place == before ? gn_operand(writes[count - 1].instr, 0)
                                   : made_value_at(ssa, reg, place, name);
}

static gn_instr *value_of_read(construction *ssa, const gn_instr *read)
{
   const gn_instr *latest = ssa->registers[read->immediate].latest;
   if (latest && latest->block == read->block)
      return gn_operand(latest, 0);

   uint32_t next = ssa->made.count;
   gn_instr *value = find_value(ssa, read->immediate, read->block->index, false, read->name);
   for (; next < ssa->made.count; next++) {
      made_value made = ssa->made.items[next];
      gn_foreach_operand(use, made.value)
         gn_use_set(use,
                    find_value(ssa, made.reg, gn_use_block(ssa->function, use), true, read->name));
   }
   return value;
}

static void replace_reads(construction *ssa)
{
   for (uint32_t place = 0; place < ssa->function->graph->block_count; place++) {
      gn_foreach_instr_safe(instr, ssa->function->blocks[ssa->dominance->preorder[place]]) {
         if (instr->op == GN_OP_WRITE)
            ssa->registers[instr->immediate].latest = instr;
         else if (instr->op == GN_OP_READ && instr->uses && !ssa->stays[instr->immediate])
            gn_instr_replace(instr, value_of_read(ssa, instr));
      }
   }
}

static bool *find_registers_that_stay(const gn_function *function, uint32_t first,
                                      gn_context *scratch)
{
   bool *stays = gn_array_unset(scratch, bool, function->register_count);
   for (uint32_t reg = 0; reg < function->register_count; reg++)
      stays[reg] = reg < first || function->registers[reg].length > 1;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (instr->op == GN_OP_READ_AT || instr->op == GN_OP_WRITE_AT)
            stays[instr->immediate] = true;
      }
   }
   return stays;
}

bool gn_promote_registers(gn_function *function, uint32_t first, gn_context *scratch)
{
   if (function->register_count == first)
      return false;
   const bool *stays = find_registers_that_stay(function, first, scratch);
   if (!memchr(stays, false, function->register_count))
      return false;

   gn_context *working = gn_context_create(scratch);
   const gn_dominance *dominance =
      gn_bypass_order(working, function->graph, gn_dominance_of(function));
   construction ssa = {
      .function = function,
      .scratch = working,
      .dominance = dominance,
      .bypass = gn_bypass_create(working, function->graph, dominance),
      .stays = stays,
      .registers = gn_array(working, register_history, function->register_count),
      .made_at = gn_map_create(working),
   };
   collect_writes(&ssa);
   replace_reads(&ssa);
   gn_keep_registers(function, stays, working);
   gn_free(working);

   gn_remove_redundant_phis(function, scratch);
   return true;
}

static bool construct_ssa(gn_function *function, gn_context *scratch)
{
   return gn_promote_registers(function, 0, scratch);
}

const gn_pass gn_pass_to_ssa = {
   .name = "to-ssa",
   .summary = "Turn registers into SSA values",
   .run = construct_ssa,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
