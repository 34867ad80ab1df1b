/* Cuts of a case's schedule and inputs. */
#include "fuzz/reducer/cut.h"

void gn_cut_steps(gn_cut *cut)
{
   gn_schedule *schedule = &cut->settings->schedule;
   GN_CLOSE_GAPS(schedule, gn_new_numbers(cut, 0, schedule->count));
}

/* Which allocation has a given number changes with any edit, so "every" is left as it is. */
void gn_lower_options(gn_cut *cut)
{
   gn_foreach(step, &cut->settings->schedule) {
      if (step->option != GN_EVERY_ALLOCATION)
         step->option = (uint32_t)gn_lowered(cut, step->option);
   }
}

/* If all are taken, the first stays. */
void gn_cut_inputs(gn_cut *cut)
{
   gn_inputs *inputs = &cut->settings->inputs;
   if (GN_CLOSE_GAPS(inputs, gn_new_numbers(cut, 0, inputs->count)) == 0)
      inputs->count = 1;
}

void gn_shorten_buffers(gn_cut *cut)
{
   gn_foreach(input, &cut->settings->inputs) {
      for (uint32_t i = 0; i < cut->sketch->info.buffer_count; i++)
         input->buffers[i].count = (uint32_t)gn_lowered(cut, input->buffers[i].count);
   }
}

static void lower_words(gn_cut *cut, uint32_t *words, uint32_t count)
{
   for (uint32_t i = 0; i < count; i++)
      words[i] = (uint32_t)gn_lowered(cut, words[i]);
}

void gn_lower_words(gn_cut *cut)
{
   lower_words(cut, cut->sketch->data.items, cut->sketch->data.count);
   gn_foreach(input, &cut->settings->inputs) {
      for (uint32_t i = 0; i < cut->sketch->info.buffer_count; i++)
         lower_words(cut, input->buffers[i].words, input->buffers[i].count);
      lower_words(cut, input->uniforms.words, input->uniforms.count);
   }
}
