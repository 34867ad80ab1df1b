#include <xxhash.h>

#include "fuzz/inputs.h"

enum {
   MIN_WORDS = 256
};

/* One input for each: its words are random, and have no bits but these. */
static const uint32_t masks[] = {0, 1, 1, 1, 3, 3, 15, UINT32_MAX};

void gn_add_default_inputs(gn_case *fuzz_case)
{
   const gn_shader *shader = fuzz_case->shader;
   uint32_t size = GN_MAX((uint32_t)gn_fuel_for(shader->main->graph), MIN_WORDS);
   uint64_t counter = 0;

   for (size_t input = 0; input < GN_COUNT_OF(masks); input++) {
      gn_case_add_input(fuzz_case);
      for (uint32_t buffer = 0; buffer < shader->info->buffer_count; buffer++) {
         uint32_t *words = gn_case_add_buffer(fuzz_case, buffer, size);
         for (uint32_t i = 0; i < size; i++)
            words[i] = (uint32_t)XXH3_64bits_withSeed("", 0, counter++) & masks[input];
      }
   }
}
