/* Making and changing a case's inputs and schedule. */
#include "fuzz/generator/edits.h"

enum {
   MAX_INPUTS = 4,
   MAX_STEPS = 12,
};

/* The program's buffers keep their sizes, so that its masks still fit. */
static void add_input(gn_editor *editor, const uint32_t *sizes)
{
   gn_case *settings = editor->draft->settings;
   gn_case_add_input(settings);
   for (uint32_t buffer = 0; buffer < editor->sketch->buffer_count; buffer++) {
      uint32_t *words = gn_case_add_buffer(settings, buffer, sizes[buffer]);
      for (uint32_t i = 0; i < sizes[buffer]; i++)
         words[i] = gn_random_word(editor);
   }
}

void gn_make_inputs(gn_editor *editor)
{
   static const uint32_t usual_sizes[] = {2, 4, 4, 5, 8, 8, 8, 11, 16};
   gn_random *random = &editor->random;
   uint32_t sizes[GN_MAX_BUFFERS];
   editor->sketch->buffer_count = gn_between(random, 1, gn_chance(random, 95) ? 2 : GN_MAX_BUFFERS);
   for (uint32_t i = 0; i < editor->sketch->buffer_count; i++)
      sizes[i] = gn_one_of(random, usual_sizes);
   editor->draft->settings->inputs.count = 0;
   for (uint32_t left = gn_between(random, 2, MAX_INPUTS - 1); left; left--)
      add_input(editor, sizes);
}

void gn_change_word(gn_editor *editor)
{
   gn_random *random = &editor->random;
   const gn_memory *input = &gn_any_item(random, &editor->draft->settings->inputs);
   const gn_buffer *buffer = &input->buffers[gn_below(random, editor->sketch->buffer_count)];
   for (uint32_t left = 1 + 2 * gn_few(random); left; left--) {
      uint32_t *word = &buffer->words[gn_below(random, buffer->count)];
      *word = gn_random_word(editor);
   }
}

void gn_change_inputs(gn_editor *editor)
{
   gn_inputs *inputs = &editor->draft->settings->inputs;
   uint32_t sizes[GN_MAX_BUFFERS];
   for (uint32_t i = 0; i < editor->sketch->buffer_count; i++)
      sizes[i] = gn_draft_buffer_size(editor->draft, i);
   for (uint32_t wanted = gn_between(&editor->random, 2, MAX_INPUTS); inputs->count >= wanted;)
      gn_erase(inputs, gn_below(&editor->random, inputs->count));
   add_input(editor, sizes);
}

/* Low ones are the hard ones, and 0 stands for none. */
static uint32_t random_option(gn_random *random, uint32_t number)
{
   uint32_t most = gn_step_max_option(number);
   if (most == 0 || gn_chance(random, 25))
      return 0;
   return gn_between(random, 1, gn_chance(random, 60) ? (most + 2) / 3 : most);
}

static gn_step random_step(gn_random *random)
{
   uint32_t number;
   do
      number = gn_below(random, gn_step_number_limit());
   while (!gn_step_name(number));
   return (gn_step){number, random_option(random, number)};
}

static void insert_step(gn_editor *editor)
{
   gn_case *settings = editor->draft->settings;
   gn_schedule *schedule = &settings->schedule;
   gn_step step = random_step(&editor->random);
   uint32_t position = gn_below(&editor->random, schedule->count + 1);
   gn_push(settings, schedule, step);
   for (uint32_t i = schedule->count - 1; i > position; i--)
      schedule->items[i] = schedule->items[i - 1];
   schedule->items[position] = step;
}

void gn_make_schedule(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_case *settings = editor->draft->settings;
   gn_schedule usual = gn_default_schedule(settings);
   settings->schedule.count = 0;
   gn_foreach(step, &usual) {
      uint32_t number = step->number;
      if (gn_step_pass(number) == &gn_pass_structurize && gn_chance(random, 20))
         number = gn_pass_step(&gn_pass_structurize_dispatch).number;
      if (gn_chance(random, 75))
         gn_push(settings, &settings->schedule, (gn_step){number, random_option(random, number)});
   }
   for (uint32_t left = gn_below(random, 4); left || settings->schedule.count == 0;
        left -= left > 0)
      insert_step(editor);
}

void gn_change_schedule(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_schedule *schedule = &editor->draft->settings->schedule;
   uint32_t position = gn_below(random, schedule->count);
   if (gn_chance(random, 40)) {
      gn_foreach(step, schedule)
         step->option = random_option(random, step->number);
   } else if (schedule->count > 1 && gn_chance(random, 25)) {
      gn_swap_with_any(random, schedule, position, 0);
   } else if (schedule->count > gn_between(random, 1, MAX_STEPS - 1)) {
      gn_erase(schedule, position);
   } else {
      insert_step(editor);
   }
}
