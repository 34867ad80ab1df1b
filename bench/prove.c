/* Proves `structurize` on each program on stdin, and times the pass alone.
 * Prints a line for each: its name, its blocks, microseconds, and the depth of the result. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/workload.h"
#include "fuzz/load.h"
#include "tests/support/enumerate.h"

static void time_next(gn_context *scratch, gn_loader loader)
{
   gn_loaded loaded;
   if (!gn_load_next(scratch, &loader, &loaded))
      return;
   gn_shader *shader = loaded.fuzz_case->shader;
   double start = nanoseconds();
   gn_run_pass(&gn_pass_structurize, shader, scratch);
   double elapsed = (nanoseconds() - start) / 1e3;
   printf("%s %u %.2f %u\n", shader->info->name, loaded.blocks, elapsed,
          nesting_depth(shader->main));
   gn_free(loaded.fuzz_case);
}

/* The proof adds instructions, so the pass is timed on a copy of its own. */
static void measure_all(gn_context *scratch, void *data)
{
   gn_loader *loader = data;
   for (gn_loaded loaded;; gn_free(loaded.fuzz_case)) {
      time_next(scratch, *loader);
      if (!gn_load_next(scratch, loader, &loaded))
         return;
      prove_structurizer(scratch, loaded.fuzz_case->shader, &gn_pass_structurize);
   }
}

int main(void)
{
   char *text = NULL;
   size_t capacity = 0;
   ssize_t size = getdelim(&text, &capacity, '\0', stdin);
   gn_context *heap = gn_heap_create(GN_HEAP_FAST);
   if (size <= 0 || !heap)
      errx(2, "cannot read programs from stdin");

   gn_loader loader = {.bytes = text, .size = size, .skip_inputs = true};
   gn_error error;
   if (!gn_try(heap, measure_all, &loader, &error))
      errx(1, "after reading %zu programs: %s", loader.count, error.message);
   gn_heap_destroy(heap);
   free(text);
   return 0;
}
