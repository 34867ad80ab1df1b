#include "fuzz/oracles/determinism.h"

#include "ir/memory/heap.h"

typedef struct {
   gn_subject *twin;
   gn_step step;
   gn_span program, output;
} second_run;

static void require_same(gn_context *scratch, gn_span first, gn_span second, const char *rule,
                         const char *what)
{
   size_t place = gn_first_difference(first, second);

   if (place != GN_NO_DIFFERENCE)
      gn_fail_rule(scratch, rule,
                   "%s differs from byte %zu on for a fresh copy, with other addresses and other "
                   "bytes in unset memory",
                   what, place);
}

static void repeat_and_compare(gn_context *scratch, void *data)
{
   const second_run *run = data;
   gn_product product = gn_take_step(run->twin, run->step, scratch);

   require_same(scratch, run->output, product.output, "determinism/output", "what the step writes");
   require_same(scratch, run->program, gn_shader_as_bytes(scratch, run->twin->shader),
                "determinism/program", "the program's binary form");
}

void gn_check_determinism(gn_subject twin, gn_step step, const gn_shader *shader,
                          const gn_product *product, gn_context *scratch)
{
   second_run run = {&twin, step, gn_shader_as_bytes(scratch, shader), product->output};
   gn_heap_probe *probe = gn_heap_probe_of(scratch);
   uint8_t usual_fill = probe->fill;
   gn_error error;

   /* Only zero is sure to be false where the usual fill is true. */
   probe->fill = 0;
   probe->descends = true;
   bool same = gn_try(scratch, repeat_and_compare, &run, &error);
   probe->fill = usual_fill;
   probe->descends = false;
   if (!same)
      gn_raise(scratch, &error);
}
