/* Making and changing a case's inputs and schedule. */
#include "backend/compile.h"
#include "fuzz/enlarge.h"
#include "fuzz/generator/edits.h"
#include "passes/own.h"

enum {
   MAX_INPUTS = 3,
   USUAL_STEPS = 7,
   MAX_STEPS = 12,
   THOROUGH_PERCENT = 25,
   FEWEST_COPIES = 16,  /* that the oracle of scaling looks at */
   FAILURE_PERCENT = 5, /* for each of the two ways */
};

typedef struct {
   uint32_t number, least, most; /* a step, and its option */
   uint32_t steps;               /* how many others it leaves */
   uint32_t one_in;
   uint32_t bulk; /* a bulky program gets only the copies that make this much; or 0 */
} enlargement;

/* A fault that needs some size also shows above it, so sizes are few and far apart. Each row's
 * rarity holds it to a few percent of a campaign's time. */
static const enlargement enlargements[] = {
   {GN_STEP_REPEAT, 24, 56, MAX_STEPS, 500, 2000},  {GN_STEP_NEST, 8, 24, MAX_STEPS, 2000, 2000},
   {GN_STEP_REPEAT, 1024, 1024, 3, 200000, 100000}, {GN_STEP_STRETCH, 33000, 33500, 2, 3500, 0},
   {GN_STEP_STRETCH, 66000, 66500, 2, 25000, 0},
};

void gn_fill_words(gn_editor *editor, uint32_t *words, uint32_t count)
{
   for (uint32_t i = 0; i < count; i++)
      words[i] = gn_random_word(editor);
}

/* The program's buffers keep their sizes, so that its masks still fit. */
static void add_input(gn_editor *editor, const uint32_t *sizes)
{
   gn_case *settings = editor->draft->settings;
   gn_case_add_input(settings);
   for (uint32_t buffer = 0; buffer < editor->sketch->info.buffer_count; buffer++) {
      gn_fill_words(editor, gn_case_add_buffer(settings, buffer, sizes[buffer]), sizes[buffer]);
   }
   uint32_t uniforms = editor->sketch->info.uniform_words;
   if (uniforms)
      gn_fill_words(editor, gn_case_add_uniforms(settings, uniforms), uniforms);
}

void gn_make_inputs(gn_editor *editor)
{
   static const uint32_t usual_sizes[] = {4, 5, 8, 8, 8, 11, 16, 16};
   gn_random *random = &editor->random;
   gn_info *info = &editor->sketch->info;
   uint32_t sizes[GN_MAX_BUFFERS], threads = gn_thread_count(info);
   for (uint32_t i = 0; i < GN_MAX_BUFFERS; i++)
      sizes[i] = gn_one_of(random, usual_sizes);
   if (threads > 1) {
      info->buffer_count = GN_THREADED_BUFFERS;
      sizes[GN_SLICED_BUFFER] = threads * GN_SLICE_WORDS;
      sizes[GN_CONTENDED_BUFFER] = GN_CONTENDED_WORDS;
   } else {
      info->buffer_count = gn_between(random, 1, gn_chance(random, 95) ? 2 : GN_MAX_BUFFERS);
   }
   editor->draft->settings->inputs.count = 0;
   for (uint32_t left = threads > 1 ? 1 : 2 + gn_chance(random, 25); left; left--)
      add_input(editor, sizes);
}

void gn_change_word(gn_editor *editor)
{
   gn_random *random = &editor->random;
   const gn_memory *input = &gn_any_item(random, &editor->draft->settings->inputs);
   const gn_buffer *buffer = &input->buffers[gn_below(random, editor->sketch->info.buffer_count)];
   if (input->uniforms.count && gn_chance(random, 40))
      buffer = &input->uniforms;
   for (uint32_t left = 1 + 2 * gn_few(random); left; left--) {
      uint32_t *word = &buffer->words[gn_below(random, buffer->count)];
      *word = gn_random_word(editor);
   }
}

void gn_change_inputs(gn_editor *editor)
{
   gn_inputs *inputs = &editor->draft->settings->inputs;
   uint32_t sizes[GN_MAX_BUFFERS];
   for (uint32_t i = 0; i < editor->sketch->info.buffer_count; i++)
      sizes[i] = gn_draft_buffer_size(editor->draft, i);
   for (uint32_t wanted = gn_between(&editor->random, 2, MAX_INPUTS); inputs->count >= wanted;)
      gn_erase(inputs, gn_below(&editor->random, inputs->count));
   add_input(editor, sizes);
}

/* Low register limits are the hard ones, and 0 stands for none. */
static uint32_t random_option(gn_random *random, uint32_t number)
{
   uint32_t most = gn_step_max_option(number);
   if (gn_step_fails_allocation(number))
      return gn_below(random, most + 1);
   if (most == 0 || gn_chance(random, number == GN_STEP_MIDGARD ? 25 : 35))
      return 0;
   if (number != GN_STEP_MIDGARD)
      return gn_between(random, 1, most);
   return gn_between(random, GN_MIN_REGISTER_LIMIT, gn_chance(random, 60) ? (most + 2) / 3 : most);
}

static void insert_step(gn_editor *editor, uint32_t position, uint32_t number)
{
   gn_case *settings = editor->draft->settings;
   gn_schedule *schedule = &settings->schedule;
   gn_push(settings, schedule, (gn_step){0});
   for (uint32_t i = schedule->count - 1; i > position; i--)
      schedule->items[i] = schedule->items[i - 1];
   schedule->items[position] = (gn_step){number, random_option(&editor->random, number)};
}

static bool is_costly(uint32_t number)
{
   return number == GN_STEP_THOROUGH || gn_step_fails_allocation(number) ||
          gn_step_enlarges(number);
}

/* Not last, where no later step would see what it did. */
static void insert_any_step(gn_editor *editor)
{
   uint32_t number;
   do
      number = gn_below(&editor->random, gn_step_number_limit());
   while (!gn_step_name(number) || is_costly(number) || number == GN_STEP_FUEL);
   insert_step(editor, gn_below(&editor->random, editor->draft->settings->schedule.count), number);
}

static void make_room(gn_editor *editor)
{
   gn_schedule *schedule = &editor->draft->settings->schedule;
   if (schedule->count >= USUAL_STEPS)
      gn_erase(schedule, gn_below(&editor->random, schedule->count));
}

void gn_schedule_first(gn_editor *editor, uint32_t number)
{
   make_room(editor);
   insert_step(editor, 0, number);
}

void gn_schedule_any_first(gn_editor *editor)
{
   uint32_t number;
   do
      number = gn_below(&editor->random, gn_step_number_limit());
   while (!gn_step_pass(number));
   gn_schedule_first(editor, number);
}

void gn_schedule_early(gn_editor *editor, const gn_pass *pass)
{
   gn_schedule *schedule = &editor->draft->settings->schedule;
   uint32_t number = gn_pass_step(pass).number, end = 0;
   gn_schedule_remove(schedule, number);
   make_room(editor);
   while (end + 1 < schedule->count &&
          gn_step_pass(schedule->items[end].number) != &gn_pass_cleanup)
      end++;
   insert_step(editor, gn_below(&editor->random, end + 1), number);
}

void gn_grant_fuel(gn_editor *editor, uint32_t times)
{
   gn_case *settings = editor->draft->settings;
   gn_schedule *schedule = &settings->schedule;
   uint32_t place = gn_schedule_require(settings, schedule, GN_STEP_FUEL, schedule->count);
   schedule->items[place].option = GN_MAX(schedule->items[place].option, times);
}

/* A user's own pass is in every schedule, and now and then it moves. */
static void place_own_pass(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_schedule *schedule = &editor->draft->settings->schedule;
   uint32_t number = gn_pass_step(&gn_pass_own).number, found = 0;
   gn_foreach(step, schedule)
      found += step->number == number;
   if (found && gn_chance(random, 75))
      return;
   gn_schedule_remove(schedule, number);
   for (uint32_t left = gn_between(random, 1, 2); left; left--)
      insert_step(editor, gn_below(random, schedule->count + 1), number);
}

/* Instructions and blocks; and the lanes of variables, each of which may need a phi at each join.
 */
static uint32_t bulk_of(const gn_sketch *sketch)
{
   uint32_t bulk = 0;
   gn_foreach_sketch_function(function, sketch)
   {
      bulk += function->instr_count + function->blocks.count;
      gn_foreach(local, &function->locals)
         bulk += gn_sketch_element_count(local) * local->type.lanes;
      gn_foreach(reg, &function->registers)
         bulk += gn_sketch_element_count(reg) * reg->type.lanes;
   }
   return bulk;
}

static void enlarge(gn_editor *editor, const enlargement *way)
{
   gn_case *settings = editor->draft->settings;
   gn_schedule *schedule = &settings->schedule;
   gn_info *info = &editor->sketch->info;
   for (unsigned axis = 0; axis < GN_AXES; axis++)
      info->threads[axis] = info->groups[axis] = 1;
   settings->inputs.count = 1;
   gn_schedule_remove(schedule, GN_STEP_FUEL);
   /* It gives every block code of its own, and takes ten times as long. */
   gn_schedule_remove(schedule, gn_pass_step(&gn_pass_structurize_dispatch).number);
   while (schedule->count > way->steps)
      gn_erase(schedule, gn_below(&editor->random, schedule->count));
   insert_step(editor, 0, way->number);
   uint32_t drawn = gn_between(&editor->random, way->least, way->most);
   uint32_t enough = way->bulk ? GN_MAX(way->bulk / bulk_of(editor->sketch), FEWEST_COPIES) : drawn;
   schedule->items[0].option = GN_MIN(drawn, enough);
}

static bool maybe_enlarge(gn_editor *editor)
{
   for (size_t i = 0; i < GN_COUNT_OF(enlargements); i++) {
      if (gn_below(&editor->random, enlargements[i].one_in) == 0) {
         enlarge(editor, &enlargements[i]);
         return true;
      }
   }
   return false;
}

void gn_renew_costly_steps(gn_editor *editor)
{
   if (&gn_pass_own)
      place_own_pass(editor);
   gn_random *random = &editor->random;
   gn_schedule *schedule = &editor->draft->settings->schedule;
   for (uint32_t number = 0; number < GN_FIRST_PASS_STEP; number++) {
      if (is_costly(number))
         gn_schedule_remove(schedule, number);
   }
   if (maybe_enlarge(editor))
      return;
   for (uint32_t number = GN_STEP_THOROUGH; number <= GN_STEP_FAIL_FROM; number++) {
      if (gn_chance(random, number == GN_STEP_THOROUGH ? THOROUGH_PERCENT : FAILURE_PERCENT))
         insert_step(editor, gn_below(random, schedule->count), number);
   }
}

void gn_make_schedule(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_schedule *schedule = &editor->draft->settings->schedule;
   gn_schedule usual = gn_default_schedule(editor->draft);
   schedule->count = 0;
   gn_foreach(step, &usual) {
      const gn_pass *pass = gn_step_pass(step->number);
      if (pass == &gn_pass_structurize && gn_chance(random, 20))
         *step = gn_pass_step(&gn_pass_structurize_dispatch);
      /* Cleanup leaves the other passes little to do. */
      if (gn_chance(random, pass == &gn_pass_cleanup ? 45 : 75))
         insert_step(editor, schedule->count, step->number);
   }
   for (uint32_t left = gn_between(random, 1, 4); left; left--)
      insert_any_step(editor);
   /* As a front end would: it lends its record first, and asks for the usage last. */
   if (gn_chance(random, 3)) {
      insert_step(editor, 0, GN_STEP_BORROW_INFO);
      insert_step(editor, schedule->count, gn_pass_step(&gn_pass_gather_info).number);
   }
}

void gn_change_schedule(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_schedule *schedule = &editor->draft->settings->schedule;
   uint32_t position = gn_below(random, schedule->count);
   if (gn_chance(random, 40)) {
      gn_foreach(step, schedule) {
         if (step->number != GN_STEP_FUEL)
            step->option = random_option(random, step->number);
      }
   } else if (schedule->count > 1 && gn_chance(random, 25)) {
      gn_swap_with_any(random, schedule, position, 0);
   } else if (schedule->count > gn_between(random, 1, MAX_STEPS - 1)) {
      gn_erase(schedule, position);
   } else {
      insert_any_step(editor);
   }
}
