/* The machine on seeded nonsense. Most of what this tests is for the sanitizers to see. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/run.h"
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
   for (unsigned flips = below(seed, 3) ? 0 : 1U << below(seed, 10); flips > 0; flips--)
      program->code[below(seed, program->size)] ^= 1U << below(seed, 8);
   if (below(seed, 16) == 0)
      program->size = below(seed, program->size);
   return gn_resize(program, sizeof(gn_program) + program->size);
}

/* The target's heading, and then the code. */
static gn_raw_input input_for(gn_context *heap, const gn_program *program, unsigned short *seed)
{
   const uint32_t words[] = {0x7F800000, 0x80000000, UINT32_MAX, 0};
   const uint8_t setup[] = {program->first_tag,
                            program->work_registers,
                            program->uniform_registers,
                            below(seed, 3),
                            1,
                            below(seed, 3),
                            below(seed, 3),
                            below(seed, 2)};
   uint8_t *bytes = gn_array(heap, uint8_t, GN_QUADWORD + program->size);
   memcpy(bytes, setup, sizeof(setup));
   memcpy(bytes + sizeof(setup), &words[below(seed, 3)], 2 * sizeof(uint32_t));
   memcpy(bytes + GN_QUADWORD, program->code, program->size);
   return (gn_raw_input){.bytes = bytes, .size = GN_QUADWORD + program->size};
}

static void any_bytes_are_safe(void **state)
{
   unsigned short seed[3] = {3};
   unsigned by_acceptance[3] = {0};
   for (unsigned round = 0; round < ROUNDS; round++) {
      gn_raw_input input = input_for(*state, random_program(*state, seed), seed);
      gn_verdict verdict = gn_run_bytes(*state, &gn_target_machine, &input);
      if (verdict.result != GN_PASSED)
         fail_msg("round %u: %s", round, verdict.finding.message);
      by_acceptance[input.accepted]++;
      gn_heap_reset(*state);
   }
   for (unsigned i = 0; i < GN_COUNT_OF(by_acceptance); i++)
      assert_true(by_acceptance[i] >= ROUNDS / 20);
}

static void the_seeds_are_checked_and_run(void **state)
{
   glob_t paths;
   assert_int_equal(glob(source_path(*state, "corpus/machine/*"), 0, NULL, &paths), 0);
   for (size_t i = 0; i < paths.gl_pathc; i++) {
      gn_raw_input input = {0};
      input.bytes = (uint8_t *)read_file(*state, paths.gl_pathv[i], &input.size);
      assert_int_equal(gn_run_bytes(*state, &gn_target_machine, &input).result, GN_PASSED);
      assert_true(input.accepted > 0);
   }
   globfree(&paths);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(any_bytes_are_safe),
      heap_test(the_seeds_are_checked_and_run),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
