/* The machine on seeded nonsense. Most of what this tests is for the sanitizers to see. */
#include <stdlib.h>
#include <string.h>

#include "backend/machine/check.h"
#include "backend/machine/disassemble.h"
#include "backend/machine/simulate.h"
#include "tests/support/assemble.h"
#include "tests/support/support.h"

enum {
   ROUNDS = 20000,
   MAX_PARTS = 16,
};

static uint64_t random_bits(unsigned short *seed)
{
   uint64_t high = (uint32_t)jrand48(seed);
   return high << 32 | (uint32_t)jrand48(seed);
}

static unsigned below(unsigned short *seed, unsigned limit)
{
   return (unsigned)nrand48(seed) % limit;
}

static part random_alu(unsigned short *seed, gn_unit unit)
{
   gn_alu_op op;
   do
      op = below(seed, 256);
   while (!(gn_alu_ops[op].units >> unit & 1));
   part alu = alu_part(unit, op, below(seed, 2) ? below(seed, 4) : below(seed, GN_REG_COUNT),
                       below(seed, 4), below(seed, 2) ? U0 : below(seed, 2 * INLINE_ZERO));
   if (!gn_units[unit].scalar && below(seed, 2))
      alu.body = random_bits(seed) << GN_VECTOR_OP.width | op;
   return alu;
}

static part random_access(unsigned short *seed)
{
   gn_ldst_op op;
   do
      op = below(seed, 256);
   while (!gn_ldst_ops[op].name);
   part access = access_part(op, below(seed, 2), (int)below(seed, 10) * 8);
   if (below(seed, 2))
      access = with(access, (gn_field){GN_LDST_REG.shift, 4 + below(seed, 48)}, random_bits(seed));
   return access;
}

/* Pure noise would seldom get past the first bundle's control word. */
static gn_program *random_program(gn_context *heap, unsigned short *seed)
{
   part parts[MAX_PARTS];
   size_t count = 0;
   for (unsigned bundles = 1 + below(seed, 3); bundles > 0; bundles--) {
      unsigned kind = below(seed, 8);
      if (kind == 0) {
         parts[count++] = BARRIER;
      } else if (kind < 4) {
         parts[count++] = random_access(seed);
         if (kind == 1)
            parts[count++] = random_access(seed);
      } else {
         parts[count++] = random_alu(seed, below(seed, GN_UNIT_LUT));
         if (kind == 4)
            parts[count++] = random_alu(seed, GN_UNIT_LUT);
         if (kind == 5)
            parts[count++] = branch(below(seed, 4), GN_TAG_ALU_1, (int)below(seed, 4) - 2);
      }
      parts[count++] = NEXT;
   }

   gn_program *program = assemble(heap, parts, count);
   program->local_size[0] += below(seed, 3);
   program->tls_size = program->shared_size = below(seed, 40);
   for (unsigned flips = below(seed, 3) ? 0 : 1U << below(seed, 10); flips > 0; flips--)
      program->code[below(seed, program->size)] ^= 1U << below(seed, 8);
   if (below(seed, 16) == 0)
      program->size = below(seed, program->size);
   return gn_resize(program, sizeof(gn_program) + program->size);
}

static void check(gn_context *scratch, void *code)
{
   (void)scratch;
   gn_check_code(code);
}

static void simulate(gn_context *scratch, void *code)
{
   gn_region region = {0, 64, gn_array(scratch, uint8_t, 64)};
   gn_launch launch = {
      .uniforms = {{.words = {0x7F800000, 0x80000000, UINT32_MAX, 0}}},
      .memory = {&region, 1},
      .uniform_buffers = {&region, 1},
      .groups = {1, 2, 1},
      .fuel = 40,
      .log_stores = true,
   };
   assert_true(gn_simulate(scratch, code, &launch)->fuel_used <= launch.fuel);
}

static void any_bytes_are_safe(void **state)
{
   unsigned short seed[3] = {3};
   unsigned accepted = 0, ran = 0;
   FILE *sink = fopen("/dev/null", "w");
   for (unsigned round = 0; round < ROUNDS; round++) {
      gn_code *code = gn_decode(*state, random_program(*state, seed));
      gn_disassemble(sink, code, "");

      gn_error error;
      bool valid = gn_try(*state, check, code, &error);
      accepted += valid;
      if (gn_try(*state, simulate, code, &error)) {
         ran++;
      } else if (valid) {
         /* Checked code can fault only on its data. */
         assert_memory_equal(error.rule, "simulate/", strlen("simulate/"));
         assert_string_not_equal(error.rule, "simulate/fetch");
      }
      gn_heap_reset(*state);
   }
   fclose(sink);
   assert_in_range(accepted, ROUNDS / 20, ROUNDS - ROUNDS / 20);
   assert_in_range(ran, ROUNDS / 20, ROUNDS - ROUNDS / 20);
}

int main(void)
{
   const struct CMUnitTest tests[] = {heap_test(any_bytes_are_safe)};
   return cmocka_run_group_tests(tests, NULL, NULL);
}
