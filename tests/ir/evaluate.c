#include <math.h>

#include "ir/evaluate.h"
#include "tests/support/support.h"

static void halves_round_to_the_nearest_even(void **state)
{
   (void)state;
   for (uint32_t half = 0; half < 0x7c00; half++) {
      double value = gn_float_decode(16, half);
      double above = half == 0x7bff ? 65536 : gn_float_decode(16, half + 1);
      double middle = (value + above) / 2;
      assert_true(above > value);
      assert_int_equal(gn_float_encode(16, -value), half | 0x8000);
      assert_int_equal(gn_float_encode(16, nextafter(middle, 0)), half);
      assert_int_equal(gn_float_encode(16, middle), half + half % 2);
      assert_int_equal(gn_float_encode(16, nextafter(middle, INFINITY)), half + 1);
   }
   assert_true(gn_float_decode(16, 0x3a00) == 0.75 && gn_float_decode(16, 1) == 0x1p-24);
   assert_int_equal(gn_float_encode(16, 1e30), 0x7c00);
}

static uint64_t clamped(int value, int least, int most)
{
   return (uint8_t)GN_MAX(least, GN_MIN(value, most));
}

static void saturation_is_right_for_all_bytes(void **state)
{
   (void)state;
   for (int a = 0; a < 256; a++) {
      for (int b = 0; b < 256; b++) {
         int x = a - (a & 128) * 2, y = b - (b & 128) * 2;
         assert_int_equal(gn_evaluate(GN_OP_IADD_SAT, 8, 8, a, b, 0), clamped(x + y, -128, 127));
         assert_int_equal(gn_evaluate(GN_OP_ISUB_SAT, 8, 8, a, b, 0), clamped(x - y, -128, 127));
         assert_int_equal(gn_evaluate(GN_OP_UADD_SAT, 8, 8, a, b, 0), clamped(a + b, 0, 255));
         assert_int_equal(gn_evaluate(GN_OP_USUB_SAT, 8, 8, a, b, 0), clamped(a - b, 0, 255));
      }
   }
}

static void corners_have_the_documented_results(void **state)
{
   (void)state;
   static const struct {
      gn_op op;
      unsigned bits, source_bits;
      uint64_t a, b, result;
   } corners[] = {
      {GN_OP_SEXT, 64, 1, 1, 0, UINT64_MAX},
      {GN_OP_ZEXT, 8, 32, 0x1234, 0, 0x34},
      {GN_OP_SHL, 16, 16, 1, 17, 2},
      {GN_OP_CLZ, 8, 8, 0, 0, 8},
      {GN_OP_IMUL_HIGH, 32, 32, 0xffffffff, 2, 0xffffffff},
      {GN_OP_FADD, 32, 32, 0xffc00001, 0, 0x7fc00000},
      {GN_OP_FNEG, 32, 32, 0xffc00001, 0, 0x7fc00001},
      {GN_OP_FMIN, 32, 32, 0, 0x80000000, 0x80000000},
      {GN_OP_FMAX, 16, 16, 0x7e01, 0xbc00, 0xbc00},
      {GN_OP_FSAT, 32, 32, 0x7fc00000, 0, 0},
      {GN_OP_FROUND, 16, 16, 0x4100, 0, 0x4000},
      {GN_OP_F2I, 8, 32, 0xff800000, 0, 0x80},
      {GN_OP_F2U, 32, 16, 0x7e00, 0, 0},
      {GN_OP_I2F, 16, 8, 0xff, 0, 0xbc00},
   };
   for (size_t i = 0; i < GN_COUNT_OF(corners); i++)
      assert_int_equal(gn_evaluate(corners[i].op, corners[i].bits, corners[i].source_bits,
                                   corners[i].a, corners[i].b, 0),
                       corners[i].result);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(halves_round_to_the_nearest_even),
      cmocka_unit_test(saturation_is_right_for_all_bytes),
      cmocka_unit_test(corners_have_the_documented_results),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
