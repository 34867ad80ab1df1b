/* The simulator's rounding, against the host's own in each of its modes. */
#include <fenv.h>
#include <math.h>
#include <stdlib.h>

#include "backend/machine/floating.h"
#include "tests/support/support.h"

static const int host_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

typedef union {
   float value;
   uint32_t bits;
} single;

typedef union {
   double value;
   uint64_t bits;
} twice;

/* Few set bits and near exponents make ties and cancellations common. */
static uint32_t draw(unsigned short *seed)
{
   uint32_t bits = (uint32_t)jrand48(seed);
   switch (nrand48(seed) % 4) {
   case 0: return bits;
   case 1: return bits & 0xFF800001;
   case 2: return (bits & 0x81FFFFFF) | 0x3E000000;
   default: return (bits & 0x8F800803) | 0x30000000;
   }
}

static uint32_t canonical(float value)
{
   return isnan(value) ? 0x7FC00000 : (single){value}.bits;
}

/* `volatile` keeps the host's arithmetic between the changes of mode. */
static void singles_round_as_on_the_host(void **state)
{
   (void)state;
   unsigned short seed[3] = {1};
   for (unsigned i = 0; i < 200000; i++) {
      gn_rounding rounding = i % 4;
      volatile single a = {.bits = draw(seed)}, b = {.bits = draw(seed)}, c = {.bits = draw(seed)};
      fesetround(host_modes[rounding]);
      volatile float sum = a.value + b.value, product = a.value * b.value;
      volatile float fused = fmaf(a.value, b.value, c.value), whole = (float)(int32_t)a.bits;
      fesetround(FE_TONEAREST);

      assert_int_equal(gn_float_operation(GN_ALU_FADD + rounding, 32, a.bits, b.bits),
                       canonical(sum));
      assert_int_equal(gn_float_operation(GN_ALU_FMUL + rounding, 32, a.bits, b.bits),
                       canonical(product));
      assert_int_equal(gn_float_fused(32, a.value, b.value, c.value, rounding), canonical(fused));
      assert_int_equal(gn_float_operation(GN_ALU_I2F + rounding, 32, a.bits, 0), canonical(whole));
      assert_int_equal(gn_float_operation(GN_ALU_FRCP, 32, a.bits, 0), canonical(1 / a.value));
   }
}

static void doubles_round_as_on_the_host(void **state)
{
   (void)state;
   unsigned short seed[3] = {2};
   for (unsigned i = 0; i < 50000; i++) {
      gn_rounding rounding = i % 4;
      volatile twice a = {ldexp((int32_t)draw(seed) / 3.0, (int)(nrand48(seed) % 600))};
      volatile twice b = {ldexp((int32_t)draw(seed) / 7.0, (int)(nrand48(seed) % 600))};
      /* Converted directly, clang makes -0 of 0 when it rounds down. */
      volatile long double integer = a.bits;
      fesetround(host_modes[rounding]);
      volatile twice sum = {a.value + b.value}, product = {a.value * b.value},
                     whole = {(double)integer};
      fesetround(FE_TONEAREST);

      assert_int_equal(gn_float_operation(GN_ALU_FADD + rounding, 64, a.bits, b.bits), sum.bits);
      assert_int_equal(gn_float_operation(GN_ALU_FMUL + rounding, 64, a.bits, b.bits),
                       product.bits);
      assert_int_equal(gn_float_operation(GN_ALU_U2F + rounding, 64, a.bits, 0), whole.bits);
   }
}

static void halves_round_to_even(void **state)
{
   (void)state;
   enum {
      HALF_INFINITY = 0x7C00
   };
   assert_true(gn_float_value(16, 1) == 0x1p-24 && gn_float_value(16, HALF_INFINITY - 1) == 65504);
   for (uint64_t half = 0; half < HALF_INFINITY - 1; half++) {
      double value = gn_float_value(16, half), next = gn_float_value(16, half + 1);
      assert_int_equal(gn_float_bits(16, -value), half | 0x8000);
      assert_int_equal(gn_float_bits(16, (value + next) / 2), half + half % 2);
   }
   assert_int_equal(gn_float_bits(16, 65519), HALF_INFINITY - 1);
   assert_int_equal(gn_float_bits(16, 65520), HALF_INFINITY);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(singles_round_as_on_the_host),
      cmocka_unit_test(doubles_round_as_on_the_host),
      cmocka_unit_test(halves_round_to_even),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
