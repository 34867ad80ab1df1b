#include "fuzz/draft.h"

gn_draft *gn_draft_create(void *owner)
{
   gn_draft *draft = gn_new(owner, gn_draft);
   draft->sketch = gn_sketch_create(draft);
   draft->settings = gn_case_create(draft);
   return draft;
}

uint32_t gn_draft_buffer_size(const gn_draft *draft, uint32_t buffer)
{
   uint32_t size = draft->settings->inputs.count ? UINT32_MAX : 1;
   gn_foreach(input, &draft->settings->inputs)
      size = GN_MIN(size, GN_MAX(input->buffers[buffer].count, 1));
   return size;
}

static void settle_inputs(gn_case *settings, uint32_t buffer_count)
{
   if (settings->inputs.count == 0)
      gn_case_add_input(settings);
   settings->inputs.count = GN_MIN(settings->inputs.count, GN_MAX_DRAFT_INPUTS);
   gn_foreach(input, &settings->inputs) {
      for (uint32_t i = 0; i < buffer_count; i++) {
         if (input->buffers[i].count == 0)
            input->buffers[i] = (gn_buffer){gn_new(settings, uint32_t), 1};
      }
   }
}

static void settle_schedule(gn_schedule *schedule)
{
   uint32_t kept = 0;
   gn_foreach(step, schedule) {
      if (kept < GN_MAX_DRAFT_STEPS && gn_step_name(step->number))
         schedule->items[kept++] =
            (gn_step){step->number, GN_MIN(step->option, gn_step_max_option(step->number))};
   }
   schedule->count = kept;
}

static bool is_constant_below(const gn_sketch_instr *value, uint32_t size)
{
   return value->op == GN_OP_CONST && value->immediate < size;
}

/* What this accepts may grow but never shrink, or stored cases would gain masks. */
static bool is_plainly_below(const gn_sketch_instr *index, uint32_t size)
{
   if (index->op != GN_OP_AND && index->op != GN_OP_UMIN)
      return is_constant_below(index, size);
   return is_constant_below(index->operands[0].value, size) ||
          is_constant_below(index->operands[1].value, size);
}

/* Either form leaves an index that is in range as it is. */
static void append_mask(gn_sketch *sketch, gn_sketch_block *block, gn_sketch_operand *index,
                        uint32_t size)
{
   gn_op op = size & (size - 1) ? GN_OP_UMIN : GN_OP_AND;
   gn_sketch_instr *last =
      gn_sketch_insert(sketch, block, block->instrs.count, GN_OP_CONST, GN_WORD);
   gn_sketch_instr *masked = gn_sketch_insert(sketch, block, block->instrs.count, op, GN_WORD);
   last->immediate = size - 1;
   masked->operands[0].value = index->value;
   masked->operands[1].value = last;
   index->value = masked;
}

static bool needs_mask(const gn_sketch_instr *instr, const uint32_t *sizes)
{
   return gn_ops[instr->op].space == GN_SPACE_BUFFER &&
          !is_plainly_below(instr->operands[0].value, sizes[instr->immediate]);
}

static bool mask_indices(gn_sketch *sketch, gn_sketch_block *block, const uint32_t *sizes)
{
   bool needed = false;
   gn_foreach_sketch_instr(instr, block)
      needed |= needs_mask(instr, sizes);
   if (!needed)
      return false;

   gn_sketch_block old = *block;
   block->instrs = (gn_sketch_instrs){0};
   gn_foreach_sketch_instr(instr, &old) {
      if (needs_mask(instr, sizes))
         append_mask(sketch, block, &instr->operands[0], sizes[instr->immediate]);
      gn_push(sketch, &block->instrs, instr);
   }
   return true;
}

void gn_draft_settle(gn_draft *draft)
{
   gn_sketch *sketch = draft->sketch;
   settle_inputs(draft->settings, sketch->buffer_count);
   settle_schedule(&draft->settings->schedule);

   uint32_t sizes[GN_MAX_BUFFERS];
   for (uint32_t i = 0; i < sketch->buffer_count; i++)
      sizes[i] = gn_draft_buffer_size(draft, i);
   bool masked = false;
   gn_foreach_sketch_block(block, sketch)
      masked |= mask_indices(sketch, block, sizes);
   if (masked)
      gn_sketch_settle(sketch);
}
