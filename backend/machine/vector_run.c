#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "backend/machine/check.h"
#include "backend/machine/floating.h"
#include "backend/machine/vector.h"

enum {
   FUEL = 1 << 24
};

typedef struct {
   const gn_code *code;
   const gn_vector_case *test;
} run;

/* `values` receives the words, and neighbours among them share a region. */
static gn_address_space map_words(gn_context *scratch, const gn_vector_words *words,
                                  uint32_t *values)
{
   GN_VECTOR(gn_region) regions = {0};
   for (uint32_t i = 0; i < words->count; i++) {
      const gn_vector_word *word = &words->items[i];
      if (i == 0 || word->address != word[-1].address + sizeof(uint32_t))
         gn_push(scratch, &regions, (gn_region){.address = word->address, .bytes = &values[i]});
      gn_last(&regions).size += sizeof(uint32_t);
      values[i] = word->word;
   }
   return (gn_address_space){regions.items, regions.count};
}

static bool matches(const gn_vector_word *wanted, uint32_t word)
{
   if (word == wanted->word || !wanted->near)
      return word == wanted->word;
   double got = gn_float_value(32, word), want = gn_float_value(32, wanted->word);
   if (!isfinite(want))
      return isnan(want) && isnan(got);
   return fabs(got - want) <= GN_VECTOR_TOLERANCE * fmax(1, fabs(want));
}

static void compare_memory(gn_context *scratch, const gn_vector_case *test, const uint32_t *values)
{
   uint32_t next = 0;
   for (uint32_t i = 0; i < test->memory.count; i++) {
      const gn_vector_word *wanted = &test->memory.items[i];
      bool listed =
         next < test->expected.count && test->expected.items[next].address == wanted->address;
      if (listed)
         wanted = &test->expected.items[next++];
      if (!matches(wanted, values[i]))
         gn_fail_rule(scratch, "vector/mismatch",
                      "address %" PRIx64 " holds %08x, but line %u %s %08x", wanted->address,
                      values[i], wanted->position.line,
                      !listed        ? "leaves it as"
                      : wanted->near ? "expects about"
                                     : "expects",
                      wanted->word);
   }
}

static void run_case(gn_context *scratch, void *data)
{
   const run *job = data;
   const gn_vector_case *test = job->test;
   uint32_t *values = gn_array(scratch, uint32_t, test->memory.count);
   uint32_t *constants = gn_array(scratch, uint32_t, test->uniform_buffers.count);
   gn_launch launch = {
      .memory = map_words(scratch, &test->memory, values),
      .uniform_buffers = map_words(scratch, &test->uniform_buffers, constants),
      .fuel = FUEL,
      .junk_seed = test->number,
   };
   memcpy(launch.uniforms, test->uniforms, sizeof(launch.uniforms));
   memcpy(launch.groups, job->code->program->groups, sizeof(launch.groups));

   if (!gn_simulate(scratch, job->code, &launch)->finished)
      gn_fail_rule(scratch, "vector/fuel", "the code is still running after %d bundles", FUEL);
   compare_memory(scratch, test, values);
}

void gn_run_vector(void *owner, const gn_test_vector *vector)
{
   gn_code *code = gn_decode(owner, vector->program);
   gn_check_code(code);
   gn_foreach(test, &vector->cases) {
      gn_error error;
      if (gn_try(code, run_case, &(run){code, test}, &error))
         continue;
      if (error.failure == GN_BROKEN_RULE)
         gn_fail_rule(code, error.rule, "case %x: %s", test->number, error.message);
      gn_raise(code, &error);
   }
   gn_free(code);
}
