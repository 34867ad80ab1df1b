#include "fuzz/oracles/determinism.h"

#include "ir/memory/heap.h"

typedef struct {
   gn_subject *twin;
   gn_step step;
   gn_portrait program;
   gn_span output;
} second_run;

#define FOR_A_FRESH_COPY "for a fresh copy, with other addresses and other bytes in unset memory"

static void repeat_and_compare(gn_context *scratch, void *data)
{
   const second_run *run = data;
   gn_product product = gn_take_step(run->twin, run->step, scratch);
   size_t place = gn_first_difference(run->output, product.output);

   if (place != GN_NO_DIFFERENCE)
      gn_fail_rule(scratch, "determinism/output",
                   "what the step writes differs from byte %zu on " FOR_A_FRESH_COPY, place);
   const char *part = gn_differing_part(run->program, gn_portray(run->twin->shader, scratch));
   if (part)
      gn_fail_rule(scratch, "determinism/program", "the program's %s differ " FOR_A_FRESH_COPY,
                   part);
}

void gn_check_determinism(gn_subject twin, gn_step step, gn_portrait program,
                          const gn_product *product, gn_context *scratch)
{
   second_run run = {&twin, step, program, product->output};
   gn_heap_probe *probe = gn_heap_probe_of(scratch);
   uint8_t usual_fill = probe->fill;
   gn_error error;

   /* Only zero is sure to be false where the usual fill is true. */
   probe->fill = 0;
   probe->descends = probe->cramped = true;
   bool same = gn_try(scratch, repeat_and_compare, &run, &error);
   probe->fill = usual_fill;
   probe->descends = probe->cramped = false;
   if (!same)
      gn_raise(scratch, &error);
}
