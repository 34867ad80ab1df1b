#include "fuzz/case.h"

gn_case *gn_case_create(void *owner)
{
   return gn_new(owner, gn_case);
}

gn_memory *gn_case_add_input(gn_case *fuzz_case)
{
   gn_push(fuzz_case, &fuzz_case->inputs, (gn_memory){0});
   return &gn_last(&fuzz_case->inputs);
}

uint32_t *gn_case_add_buffer(gn_case *fuzz_case, uint32_t buffer, uint32_t count)
{
   uint32_t *words = gn_array(fuzz_case, uint32_t, count);

   gn_last(&fuzz_case->inputs).buffers[buffer] = (gn_buffer){words, count};
   return words;
}

uint32_t *gn_case_add_uniforms(gn_case *fuzz_case, uint32_t count)
{
   uint32_t *words = gn_array(fuzz_case, uint32_t, count);

   gn_last(&fuzz_case->inputs).uniforms = (gn_buffer){words, count};
   return words;
}

/* Enough for a small program to go round its loops a few times, and for a path through a large one
 * to take most of its edges. */
uint64_t gn_fuel_for(const gn_graph *graph)
{
   return 64 + 2 * ((uint64_t)graph->block_count + graph->edge_count);
}

uint64_t gn_fuel_for_shader(const gn_shader *shader)
{
   uint64_t fuel = 0;

   gn_foreach_function(function, shader)
      fuel += gn_fuel_for(function->graph);
   for (unsigned axis = 0; axis < GN_AXES; axis++)
      fuel *= (uint64_t)shader->info->threads[axis] * shader->info->groups[axis];
   return fuel;
}

uint64_t gn_fuel_for_case(const gn_case *fuzz_case)
{
   uint64_t times = 1;

   gn_foreach(step, &fuzz_case->schedule) {
      if (step->number == GN_STEP_FUEL)
         times = 1 + step->option;
   }
   return times * gn_fuel_for_shader(fuzz_case->shader);
}
