/* Random programs and real graphs, compiled as they are and after the default schedule's passes. */
#include "fuzz/case_bytes.h"
#include "fuzz/generate.h"
#include "fuzz/load.h"
#include "tests/support/compiled.h"

typedef struct {
   uint32_t programs, with_stores, with_spills;
} tally;

static void check_case(gn_context *heap, const gn_case *c, uint32_t limit, tally *total)
{
   gn_program *program = compile_checked(heap, c->shader, limit);
   uint32_t stores = 0;

   gn_foreach(input, &c->inputs)
      stores +=
         assert_same_stores(heap, c->shader, program, input, gn_fuel_for(c->shader->main->graph));
   total->programs++;
   total->with_stores += stores > 0;
   total->with_spills += program->spill_count > 0;
}

static void check_both_forms(gn_context *heap, const gn_case *c, uint32_t limit, tally *total)
{
   gn_schedule schedule = gn_default_schedule(heap);

   check_case(heap, c, limit, total);
   gn_foreach(step, &schedule) {
      if (gn_step_pass(step->number))
         gn_run_pass(gn_step_pass(step->number), c->shader, heap);
   }
   check_case(heap, c, limit, total);
}

static void random_programs_run_alike_under_any_register_limit(void **state)
{
   static const uint32_t limits[] = {1, 2, 2, 3, 4, 16};
   tally total = {0};

   for (uint32_t seed = 0; seed < 3000; seed++) {
      gn_bytes bytes = gn_generate(*state, seed, (gn_block_range){1, 40});
      check_both_forms(*state, gn_case_decode(*state, bytes.items, bytes.count),
                       limits[seed % GN_COUNT_OF(limits)], &total);
      gn_heap_reset(*state);
   }
   assert_true(total.with_stores > total.programs / 2);
   assert_true(total.with_spills > total.programs / 4);
}

static void real_graphs_run_alike(void **state)
{
   static const char *const files[] = {"cfgs/bug-reports.cfg", "cfgs/peer-tests.cfg",
                                       "cfgs/real.cfg"};
   tally total = {0};

   for (unsigned i = 0; i < GN_COUNT_OF(files); i++) {
      gn_loader loader = {0};
      gn_loaded loaded;
      loader.bytes = read_file(*state, shared_path(*state, files[i]), &loader.size);
      gn_context *heap = gn_heap_create(GN_HEAP_FAST);
      for (; gn_load_next(heap, &loader, &loaded); gn_heap_reset(heap))
         check_both_forms(heap, loaded.fuzz_case, loader.count % 4 ? 16 : 1, &total);
      gn_heap_destroy(heap);
   }
   assert_true(total.with_stores > total.programs * 9 / 10);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(random_programs_run_alike_under_any_register_limit),
      heap_test(real_graphs_run_alike),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
