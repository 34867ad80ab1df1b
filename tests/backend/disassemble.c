#include "backend/machine/disassemble.h"

#include <stdlib.h>

#include "tests/support/assemble.h"
#include "tests/support/support.h"

static void assert_lists_as(gn_context *heap, const gn_program *program, const char *expected)
{
   char *text;
   size_t size;
   FILE *out = open_memstream(&text, &size);
   gn_disassemble(out, gn_decode(heap, program), "# ");
   fclose(out);
   assert_string_equal(text, expected);
   free(text);
}

static void arithmetic(void **state)
{
   part product = with(ALU(VMUL, FMUL, T0, U0, GN_REG_CONSTANTS), GN_VECTOR_SRC1,
                       vector_source(GN_MOD_ABS | GN_MOD_NEGATE, GN_EXPAND_NONE, 0x1B));
   part high =
      with(with(ALU(VMUL, IMUL, A1, 0, 1), GN_VECTOR_MODE, GN_MODE_64), GN_VECTOR_MASK, 0x0F);
   high = with(with(high, GN_VECTOR_SHRINK, GN_SHRINK_LOW), GN_VECTOR_OUTMOD, GN_OUTMOD_KEEP_HIGH);
   high = with(high, GN_VECTOR_SRC2, vector_source(GN_MOD_ZERO_EXTEND, GN_EXPAND_WIDEN_HIGH, 0xEE));
   assert_lists_as(*state,
                   ASSEMBLE(*state, product, CONDITION(SMUL, T0),
                            branch(GN_BRANCH_IF_FALSE, GN_TAG_ALU_1, 0), CONSTANTS(1, 2), NEXT,
                            high, ALU(SADD, IADD, 0, 1, INLINE_ZERO + 31), NEXT,
                            compact_jump(GN_TAG_STOP, 0)),
                   "# @0      vmul fmul t0.xyzw, -|u0.wzyx|, k.xyzw\n"
                   "#         smul imov cond.w, t0.x\n"
                   "#         brx  if !cond.w goto @3\n"
                   "#              k = 0x1, 0x2, 0x0, 0x0\n"
                   "# @3      vmul imul.64 a1.low.x.keep_high, r0.x, r1.high.y.zext\n"
                   "#         sadd iadd r0.x, r1.x, -2048\n"
                   "# @5      brc  stop\n");
}

static void memory(void **state)
{
   part indexed =
      with(with(based(ACCESS(LD_64, 1, -8), GN_ARGUMENT_A0), GN_LDST_INDEX_REG, GN_ARGUMENT_A1),
           GN_LDST_INDEX_SHIFT, 2);
   assert_lists_as(*state,
                   ASSEMBLE(*state, indexed, ACCESS(LD_UBO_32, A0, 16), NEXT,
                            with(ACCESS(ST_128, 1, 0), GN_LDST_MASK, 7), NEXT, ACCESS(A_ADD, 2, 4),
                            NEXT, BARRIER, NEXT, access_part(1, 0, 0)),
                   "# @0      ldst ld_64 r1.xy, [a0.xy + a1.x * 4 - 0x8].xy\n"
                   "#         ldst ld_ubo_32 a0.x, ubo0[0x10]\n"
                   "# @1      ldst st_128 [0x0], a1.xyzw, bytes 0xfff\n"
                   "# @2      ldst a_add r2.x, [0x4], a0.x\n"
                   "# @3           barrier\n"
                   "# @4      bad  a load/store opcode has no known meaning: "
                   "150100c8793900003000000000000000\n");
}

int main(void)
{
   const struct CMUnitTest tests[] = {heap_test(arithmetic), heap_test(memory)};
   return cmocka_run_group_tests(tests, NULL, NULL);
}
