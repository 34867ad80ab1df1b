#include "fuzz/specimen.h"

#include <string.h>

#include "fuzz/case_bytes.h"

enum {
   KEPT_INPUTS = 2,
   /* In the buffers of an input. The mutator makes up to three, at five bytes a word. */
   MOST_WORDS = 512,
};

static uint32_t stores_on(const gn_case *fuzz_case, const gn_memory *input)
{
   gn_execution *run =
      gn_interpret(fuzz_case->shader, fuzz_case->shader, input, gn_fuel_for_case(fuzz_case));
   uint32_t count = run->outcome == GN_FINISHED ? run->stores.count : 0;

   gn_free(run);
   return count;
}

/* The first that finish and store something, or else the last. */
static void choose_inputs(gn_case *fuzz_case)
{
   gn_inputs chosen = {0};

   gn_foreach(input, &fuzz_case->inputs) {
      if (chosen.count < KEPT_INPUTS && stores_on(fuzz_case, input) > 0)
         gn_push(fuzz_case, &chosen, *input);
   }
   if (chosen.count == 0)
      gn_push(fuzz_case, &chosen, gn_last(&fuzz_case->inputs));
   fuzz_case->inputs = chosen;
}

/* The decoder then wraps every index round to fit. */
static void shorten_buffers(gn_case *fuzz_case)
{
   uint32_t count = fuzz_case->shader->info->buffer_count, most = MOST_WORDS;

   while (most * count > MOST_WORDS)
      most /= 2;
   gn_foreach(input, &fuzz_case->inputs) {
      for (uint32_t i = 0; i < count; i++)
         input->buffers[i].count = GN_MIN(input->buffers[i].count, most);
      input->uniforms.count = GN_MIN(input->uniforms.count, most);
   }
}

gn_bytes gn_make_specimen(void *owner, gn_case *fuzz_case, size_t max_size)
{
   gn_info *info = fuzz_case->shader->info;

   info->label = gn_copy_string(info, GN_KIND_NAME, GN_SPECIMEN_LABEL, strlen(GN_SPECIMEN_LABEL));
   choose_inputs(fuzz_case);
   shorten_buffers(fuzz_case);

   /* What is stored is canonical, which it is once it has been decoded. */
   gn_bytes first = gn_case_encode(fuzz_case, fuzz_case);
   gn_bytes bytes = gn_case_encode(owner, gn_case_decode(fuzz_case, first.items, first.count));
   if (bytes.count > max_size)
      gn_fail(owner, GN_OVER_LIMIT, "it takes %u bytes, and an engine's input may have %zu",
              bytes.count, max_size);
   return bytes;
}
