/* Where each value is live.
 *
 * Each value is traced from its uses back to its definition, which is exact on any graph and needs
 * no fixed point. That alone would cost values times blocks. But only MIR_WORK_LANES values can
 * enter a block in registers, and one in memory needs no live range. So each block lets a limited
 * number of traces through, and a value that finds one closed is given up as crowded.
 */
#include "backend/compile/allocate.h"

enum {
   TRACES_PER_BLOCK = MIR_WORK_LANES + MIR_WORK_LANES / 2
};

/* An entry of a linked list: a use, or with no point, a predecessor. */
typedef struct {
   uint32_t next, block, point;
} site;

typedef struct {
   uint32_t block, point;
   uint32_t first_use; /* sites are numbered from 1 */
   bool defined;
} value_state;

typedef struct {
   uint32_t first_predecessor;
   uint32_t segment; /* the latest in this block, plus 1 */
   uint32_t traces;
} block_state;

typedef struct {
   gn_context *scratch;
   const mir_code *code;
   mir_liveness *result;
   value_state *values;
   block_state *blocks;
   GN_VECTOR(site) sites;
   gn_indices entered; /* blocks that the current value is live into */
} tracer;

static void add_site(tracer *t, uint32_t *list, uint32_t block, uint32_t point)
{
   gn_push(t->scratch, &t->sites, (site){*list, block, point});
   *list = t->sites.count - 1;
}

static void note_use(tracer *t, mir_operand operand, uint32_t block, uint32_t point)
{
   if (operand.kind == MIR_VALUE)
      add_site(t, &t->values[operand.number].first_use, block, point);
}

static void note_definition(tracer *t, uint32_t value, uint32_t block, uint32_t point)
{
   t->values[value] = (value_state){block, point, t->values[value].first_use, true};
}

static void note_block(tracer *t, uint32_t index)
{
   const mir_code *code = t->code;
   const mir_block *block = &code->blocks.items[index];

   for (uint32_t point = block->first; point < block->end; point++) {
      const mir_instr *instr = &code->instrs.items[point];
      note_use(t, instr->sources[0], index, point);
      note_use(t, instr->sources[1], index, point);
      /* A value that is made in parts must keep its lanes until the last is written. */
      if (instr->dest.kind == MIR_VALUE && t->values[instr->dest.number].defined)
         note_use(t, instr->dest, index, point + 1);
      else if (instr->dest.kind == MIR_VALUE)
         note_definition(t, instr->dest.number, index, point);
   }
   for (const mir_edge *edge = block->edges; edge < block->edges + block->edge_count; edge++) {
      if (edge->target == GN_NONE)
         continue;
      add_site(t, &t->blocks[edge->target].first_predecessor, index, 0);
      for (uint32_t i = edge->first_copy; i < edge->end_copy; i++) {
         const mir_copy *copy = &code->copies.items[i];
         note_use(t, copy->source, index, block->end);
         note_definition(t, copy->value, edge->target, code->blocks.items[edge->target].first);
      }
   }
}

static void add_segment(tracer *t, uint32_t block, mir_span points)
{
   gn_push(t->scratch, &t->result->segments, points);
   t->blocks[block].segment = t->result->segments.count;
}

/* Makes the current value, whose segments begin at `own`, live in `block` up to `end`. */
static void extend(tracer *t, uint32_t own, uint32_t block, uint32_t end)
{
   if (t->blocks[block].segment > own) {
      mir_span *segment = &t->result->segments.items[t->blocks[block].segment - 1];
      segment->end = GN_MAX(segment->end, end);
   } else {
      add_segment(t, block, (mir_span){t->code->blocks.items[block].first, end});
      gn_push(t->scratch, &t->entered, block);
   }
}

/* Returns false if the value is crowded. */
static bool trace(tracer *t, const value_state *value)
{
   uint32_t own = t->result->segments.count;
   const site *sites = t->sites.items;

   t->entered.count = 0;
   add_segment(t, value->block, (mir_span){value->point, value->point + 1});
   for (uint32_t use = value->first_use; use; use = sites[use].next)
      extend(t, own, sites[use].block, sites[use].point);

   for (uint32_t i = 0; i < t->entered.count; i++) {
      block_state *block = &t->blocks[t->entered.items[i]];
      if (block->traces == TRACES_PER_BLOCK)
         return false;
      block->traces++;
      for (uint32_t from = block->first_predecessor; from; from = sites[from].next)
         extend(t, own, sites[from].block, t->code->blocks.items[sites[from].block].end);
   }
   return true;
}

static void give_up(tracer *t, uint32_t value, uint32_t own)
{
   t->blocks[t->values[value].block].segment = 0;
   gn_foreach(block, &t->entered)
      t->blocks[*block].segment = 0;
   t->result->segments.count = own;
   gn_push(t->scratch, &t->result->crowded, value);
}

mir_liveness *gn_mir_liveness(gn_context *scratch, const mir_code *code)
{
   mir_liveness *result = gn_new(scratch, mir_liveness);
   tracer t = {
      .scratch = scratch,
      .code = code,
      .result = result,
      .values = gn_array(scratch, value_state, code->values.count),
      .blocks = gn_array(scratch, block_state, code->blocks.count),
   };

   mir_reserve(scratch, &t.sites, 2 * code->instrs.count + code->copies.count);
   mir_reserve(scratch, &result->segments, 2 * code->values.count);
   gn_push(scratch, &t.sites, (site){0});
   for (uint32_t block = 0; block < code->blocks.count; block++)
      note_block(&t, block);

   result->ranges = gn_array_unset(scratch, mir_span, code->values.count);
   for (uint32_t value = 0; value < code->values.count; value++) {
      uint32_t own = result->segments.count;
      if (t.values[value].defined && !trace(&t, &t.values[value]))
         give_up(&t, value, own);
      result->ranges[value] = (mir_span){own, result->segments.count};
   }
   gn_free(t.sites.items);
   gn_free(t.values);
   return result;
}
