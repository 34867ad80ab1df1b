#include "fuzz/draft.h"

#include <string.h>

#include "fuzz/enlarge.h"

gn_draft *gn_draft_create(void *owner)
{
   gn_draft *draft = gn_new(owner, gn_draft);
   draft->sketch = gn_sketch_create(draft);
   draft->settings = gn_case_create(draft);
   return draft;
}

uint32_t gn_draft_buffer_size(const gn_draft *draft, uint32_t buffer)
{
   uint32_t size = UINT32_MAX;
   gn_foreach(input, &draft->settings->inputs)
      size = GN_MIN(size, input->buffers[buffer].count);
   return size;
}

void gn_draft_pad_buffer(gn_draft *draft, uint32_t buffer, uint32_t size)
{
   gn_foreach(input, &draft->settings->inputs) {
      gn_buffer old = input->buffers[buffer];
      if (old.count >= size)
         continue;
      input->buffers[buffer] = (gn_buffer){gn_array(draft->settings, uint32_t, size), size};
      if (old.count)
         memcpy(input->buffers[buffer].words, old.words, old.count * sizeof(uint32_t));
   }
}

static void settle_inputs(gn_draft *draft)
{
   const gn_info *info = &draft->sketch->info;
   gn_inputs *inputs = &draft->settings->inputs;
   if (inputs->count == 0)
      gn_case_add_input(draft->settings);
   inputs->count = GN_MIN(inputs->count, GN_MAX_DRAFT_INPUTS);
   for (uint32_t i = 0; i < info->buffer_count; i++)
      gn_draft_pad_buffer(draft, i, 1);
   gn_foreach(input, inputs)
      input->uniforms.count = GN_MIN(input->uniforms.count, info->uniform_words);
}

static void settle_schedule(gn_schedule *schedule)
{
   uint32_t kept = 0;
   gn_foreach(step, schedule) {
      uint32_t most =
         step->number == GN_STEP_FUEL ? GN_MAX_DRAFT_FUEL : gn_step_max_option(step->number);
      if (kept < GN_MAX_DRAFT_STEPS && gn_step_name(step->number))
         schedule->items[kept++] = (gn_step){step->number, GN_MIN(step->option, most)};
   }
   schedule->count = kept;
}

/* A checked heap reuses nothing, so memory goes with the program's size times its steps. */
static void limit_enlargement(gn_schedule *schedule)
{
   uint32_t first = 0, kept = 0, others = 0;
   while (first < schedule->count && !gn_step_enlarges(schedule->items[first].number))
      first++;
   if (first == schedule->count)
      return;
   bool is_huge = schedule->items[first].option > GN_MAX_DRAFT_MILD_ENLARGEMENT;
   uint32_t most = is_huge ? GN_MAX_DRAFT_HUGE_STEPS : GN_MAX_DRAFT_ENLARGED_STEPS;
   for (uint32_t i = 0; i < schedule->count; i++) {
      gn_step step = schedule->items[i];
      bool costly = gn_step_enlarges(step.number) || (is_huge && step.number == GN_STEP_THOROUGH);
      if (i == first || (!costly && others++ < most))
         schedule->items[kept++] = step;
   }
   schedule->count = kept;
}

static void limit_threads(gn_info *info)
{
   if (gn_thread_count(info) > GN_MAX_DRAFT_THREADS)
      info->groups[0] = info->groups[1] = info->groups[2] = 1;
   for (unsigned axis = 0; gn_thread_count(info) > GN_MAX_DRAFT_THREADS;
        axis = (axis + 1) % GN_AXES)
      info->threads[axis] = GN_MAX(info->threads[axis] / 2, 1);
}

/* An array that would overdraw the allowance becomes a single value. Returns whether any did. */
static bool limit_arrays(gn_sketch_variables *list, uint32_t *allowance)
{
   bool cut = false;
   gn_foreach(variable, list) {
      uint32_t count = variable->rank ? gn_sketch_element_count(variable) : 0;
      if (count <= *allowance) {
         *allowance -= count;
      } else {
         variable->rank = 0;
         cut = true;
      }
   }
   return cut;
}

static bool limit_elements(gn_sketch *sketch)
{
   uint32_t allowance = GN_MAX_DRAFT_ELEMENTS;
   bool cut = limit_arrays(&sketch->globals, &allowance);
   gn_foreach_sketch_function(function, sketch)
   {
      cut |= limit_arrays(&function->locals, &allowance);
      cut |= limit_arrays(&function->registers, &allowance);
   }
   return cut;
}

static uint64_t size_of(const gn_sketch_function *function)
{
   return (uint64_t)function->instr_count + function->blocks.count + function->graph->edge_count +
          function->locals.count + function->registers.count;
}

/* A chain of functions that each call the next twice would double the work at every link. A call
 * over the limit becomes a constant. Returns whether any did. */
static bool limit_calls(gn_sketch *sketch)
{
   if (sketch->functions.count == 1)
      return false;
   uint64_t *inlined = gn_array(sketch, uint64_t, sketch->functions.count), limit = 0;
   gn_foreach_sketch_function(function, sketch) limit += GN_MAX_DRAFT_INLINING * size_of(function);

   bool cut = false;
   for (uint32_t caller = sketch->functions.count; caller-- > 0;) {
      inlined[caller] = size_of(sketch->functions.items[caller]);
      gn_foreach_sketch_block(block, sketch->functions.items[caller]) {
         gn_foreach_sketch_instr(instr, block) {
            if (instr->op != GN_OP_CALL)
               continue;
            if (inlined[caller] + inlined[instr->immediate] <= limit) {
               inlined[caller] += inlined[instr->immediate];
            } else {
               instr->op = GN_OP_CONST;
               cut = true;
            }
         }
      }
   }
   gn_free(inlined);
   return cut;
}

void gn_draft_settle(gn_draft *draft)
{
   gn_sketch *sketch = draft->sketch;
   settle_inputs(draft);
   settle_schedule(&draft->settings->schedule);
   limit_enlargement(&draft->settings->schedule);
   limit_threads(&sketch->info);
   if (limit_elements(sketch))
      gn_sketch_settle(sketch);
   /* Masks count towards sizes, so they come first: then a second settling finds the same. */
   gn_draft_mask_indices(draft);
   while (limit_calls(sketch))
      gn_sketch_settle(sketch);
}
