#include "fuzz/schedule.h"

#include <string.h>
#include <strings.h>

#include "backend/compile.h"
#include "fuzz/enlarge.h"

static const char *const fixed_names[GN_FIRST_PASS_STEP] = {
   [GN_STEP_MIDGARD] = "midgard",
   [GN_STEP_CLONE] = "clone",
   [GN_STEP_TEXT] = "text",
   [GN_STEP_BINARY] = "binary",
   [GN_STEP_BORROW_INFO] = "borrow-info",
   [GN_STEP_THOROUGH] = "thorough",
   [GN_STEP_FAIL_ONCE] = "fail-once",
   [GN_STEP_FAIL_FROM] = "fail-from",
   [GN_STEP_REPEAT] = "repeat",
   [GN_STEP_NEST] = "nest",
   [GN_STEP_STRETCH] = "stretch",
   [GN_STEP_FUEL] = "fuel",
   [GN_STEP_ALLOCATOR] = "allocator",
};

uint32_t gn_step_number_limit(void)
{
   return GN_FIRST_PASS_STEP + gn_pass_count;
}

const gn_pass *gn_step_pass(uint32_t number)
{
   if (number < GN_FIRST_PASS_STEP || number >= gn_step_number_limit())
      return NULL;
   return gn_passes[number - GN_FIRST_PASS_STEP];
}

gn_step gn_pass_step(const gn_pass *pass)
{
   uint32_t number = 0;
   while (gn_passes[number] != pass)
      number++;
   return (gn_step){.number = GN_FIRST_PASS_STEP + number};
}

const char *gn_step_name(uint32_t number)
{
   if (number < GN_FIRST_PASS_STEP)
      return fixed_names[number];
   const gn_pass *pass = gn_step_pass(number);
   return pass ? pass->name : NULL;
}

uint32_t gn_step_named(const char *name, size_t length)
{
   for (uint32_t number = 0; number < gn_step_number_limit(); number++) {
      const char *known = gn_step_name(number);
      if (known && strlen(known) == length && strncasecmp(known, name, length) == 0)
         return number;
   }
   return GN_NONE;
}

uint32_t gn_step_max_option(uint32_t number)
{
   switch (number) {
   case GN_STEP_MIDGARD: return GN_MAX_REGISTER_LIMIT;
   case GN_STEP_ALLOCATOR:
   case GN_STEP_FAIL_ONCE:
   case GN_STEP_FAIL_FROM: return UINT16_MAX;
   case GN_STEP_REPEAT: return 1024;
   case GN_STEP_NEST: return 64;
   case GN_STEP_STRETCH: return GN_MAX_ENLARGED;
   case GN_STEP_FUEL: return UINT16_MAX;
   default: return gn_step_pass(number) == &gn_pass_repair_ssa ? UINT8_MAX : 0;
   }
}

gn_schedule gn_default_schedule(void *owner)
{
   gn_schedule schedule = {0};

   gn_push(owner, &schedule, gn_pass_step(&gn_pass_structurize));
   gn_push(owner, &schedule, gn_pass_step(&gn_pass_cleanup));
   gn_push(owner, &schedule, gn_pass_step(&gn_pass_sweep));
   gn_push(owner, &schedule, (gn_step){.number = GN_STEP_MIDGARD});
   return schedule;
}

uint32_t gn_fuel_factor(const gn_schedule *schedule)
{
   uint32_t more = 0;

   gn_foreach(step, schedule)
      more = step->number == GN_STEP_FUEL ? step->option : more;
   return 1 + more;
}

void gn_schedule_remove(gn_schedule *schedule, uint32_t number)
{
   uint32_t kept = 0;

   gn_foreach(step, schedule) {
      if (step->number != number)
         schedule->items[kept++] = *step;
   }
   schedule->count = kept;
}

uint32_t gn_schedule_require(void *owner, gn_schedule *schedule, uint32_t number, uint32_t before)
{
   for (uint32_t place = before; place-- > 0;) {
      if (schedule->items[place].number == number)
         return place;
   }
   gn_push(owner, schedule, (gn_step){0});
   for (uint32_t place = schedule->count - 1; place > before; place--)
      schedule->items[place] = schedule->items[place - 1];
   schedule->items[before] = (gn_step){.number = number};
   return before;
}
