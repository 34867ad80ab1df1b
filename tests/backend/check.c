/* Every rule of the checker, broken once. */
#include "backend/machine/check.h"
#include "tests/support/assemble.h"
#include "tests/support/support.h"

static void check(gn_context *scratch, void *program)
{
   gn_check_code(gn_decode(scratch, program));
}

static const char *verdict(gn_context *heap, gn_program *program)
{
   gn_error error;
   return gn_try(heap, check, program, &error) ? "ok" : error.rule;
}

#define assert_program(rule, program) assert_string_equal(verdict(*state, program), rule)
#define assert_code(rule, ...) assert_program(rule, ASSEMBLE(*state, __VA_ARGS__))

/* A scalar move, with 6 bytes of padding; a barrier; a load, with an empty second word. */
static gn_program *sample(gn_context *heap)
{
   return ASSEMBLE(heap, MOVE(SADD, 0, U0), NEXT, BARRIER, NEXT, ACCESS(LD_32, 0, 0));
}

static gn_program *flipped(gn_context *heap, unsigned byte, unsigned bits)
{
   gn_program *program = sample(heap);
   program->code[byte] ^= bits;
   return program;
}

static void program_limits(void **state)
{
   gn_program *program = sample(*state);
   program->work_registers = 8;
   program->uniform_registers = 16;
   program->local_size[1] = 128;
   assert_program("ok", program);
   program->local_size[1] = 129;
   assert_program("program/threads", program);
   program->work_registers = 9;
   assert_program("program/registers", program);

   program = sample(*state);
   program->first_tag = GN_TAG_LDST;
   assert_program("program/first-tag", program);
   program->size -= GN_QUADWORD;
   assert_program("program/padding", program);
   program->size = 0;
   program->first_tag = GN_TAG_STOP;
   assert_program("ok", program);
}

static void bundle_layout(void **state)
{
   assert_program("bundle/tag", flipped(*state, 0, GN_TAG_ALU_1 ^ 2));
   assert_program("bundle/next-tag", flipped(*state, 0, 0x10));
   assert_program("bundle/next-tag", flipped(*state, 32, 0x40));
   assert_program("bundle/size", flipped(*state, 0, 2));
   assert_program("bundle/truncated", flipped(*state, 0, 3));
   assert_program("bundle/control", flipped(*state, 1, 1));
   assert_program("bundle/padding", flipped(*state, 15, 0x80));
   assert_program("bundle/barrier", flipped(*state, 31, 1));
   assert_program("access/reserved", flipped(*state, 47, 1));
}

static void alu_encodings(void **state)
{
   part add = ALU(VADD, IADD, 0, 1, 2), scalar = ALU(SADD, IADD, 0, 1, 2);
   part half = with(ALU(VADD, FADD, 0, 1, 2), GN_VECTOR_MODE, GN_MODE_16);
   assert_code("ok", scalar, add);
   assert_code("alu/opcode", with(add, GN_VECTOR_OP, 0x3D));
   assert_code("alu/reserved", with(scalar, GN_SCALAR_RESERVED, 1));
   assert_code("alu/reserved", with(scalar, GN_SCALAR_DEST_COMP, 1));
   assert_code("alu/reserved", with(scalar, GN_SCALAR_SRC2, 0x44));
   assert_code("alu/reserved", with(ALU(VADD, IADD, 0, 1, INLINE_ZERO), GN_VECTOR_SRC2, 1));
   assert_code("alu/width", with(add, GN_VECTOR_SHRINK, 3));
   assert_code("alu/width", with(half, GN_VECTOR_SHRINK, GN_SHRINK_LOW));
   assert_code("alu/width", with(half, GN_VECTOR_SRC1, vector_source(0, GN_EXPAND_WIDEN_LOW, 0)));
   assert_code("alu/unit", ALU(VADD, IMUL, 0, 1, 2));
   assert_code("alu/mask", with(add, GN_VECTOR_MASK, 0x07));
   assert_code("alu/one-lane", ALU(VMUL, FDOT4, 0, 1, 2));
   assert_code("alu/one-lane", ALU(LUT, FRCP, 0, 1, INLINE_ZERO));
   assert_code("alu/outmod", with(add, GN_VECTOR_OUTMOD, 0));
   assert_code("alu/modifier", with(add, GN_VECTOR_SRC1, vector_source(1, GN_EXPAND_NONE, 0)));
   assert_code("alu/expand", with(add, GN_VECTOR_SRC1, vector_source(0, GN_EXPAND_SWAP, 0)));
   assert_code("alu/unused-source", ALU(VADD, IMOV, 0, 1, 2));
   assert_code("alu/unused-source", ALU(VADD, CLZ, 0, 1, 2));

   part wide = with(add, GN_VECTOR_MODE, GN_MODE_64);
   assert_code("ok", wide);
   assert_code("alu/inline", with(ALU(VADD, IADD, 0, 1, INLINE_ZERO), GN_VECTOR_MODE, GN_MODE_64));
   assert_code("alu/swizzle", with(wide, GN_VECTOR_SRC1, vector_source(0, GN_EXPAND_NONE, 0)));
   assert_code("alu/swizzle", with(wide, GN_VECTOR_SRC1,
                                   vector_source(0, GN_EXPAND_WIDEN_LOW, GN_SWIZZLE_IDENTITY)));
}

static void registers(void **state)
{
   assert_code("ok", MOVE(VADD, 3, U2));
   assert_code("register/write", MOVE(VADD, 4, 0));
   assert_code("register/write", MOVE(VADD, U0, 0));
   assert_code("register/write", ACCESS(LD_32, T0, 0));
   assert_code("register/read", MOVE(VADD, 0, 4));
   assert_code("register/read", MOVE(VADD, 0, U2 - 1));
   assert_code("register/read", MOVE(VADD, 0, A1));
   assert_code("ok", MOVE(VADD, 0, GN_REG_CONSTANTS), CONSTANTS(0));
   assert_code("register/constants", MOVE(VADD, 0, GN_REG_CONSTANTS));
   assert_code("ok", MOVE(VMUL, T0, 0), MOVE(VADD, 0, T0));
   assert_code("register/pipeline", MOVE(VADD, T0, 0));
   assert_code("register/pipeline", MOVE(VMUL, T0, 0), MOVE(SADD, 0, T0));
   assert_code("register/pipeline", MOVE(VMUL, T0, 0), NEXT, MOVE(VADD, 0, T0));
}

static void stages(void **state)
{
   part yzw = with(MOVE(VMUL, 0, 1), GN_VECTOR_MASK, 0xFC);
   assert_code("ok", yzw, MOVE(SADD, 0, 0));
   assert_code("stage/write-write", MOVE(VMUL, 0, 1), MOVE(SADD, 0, 1));
   assert_code("stage/write-read", MOVE(VMUL, 0, 1), MOVE(SADD, 2, 0));

   /* The widened high half is lanes z and w. */
   part high = with(MOVE(LUT, 1, 0), GN_VECTOR_SRC2,
                    vector_source(0, GN_EXPAND_WIDEN_HIGH, GN_SWIZZLE_IDENTITY));
   assert_code("ok", with(MOVE(VADD, 0, 2), GN_VECTOR_MASK, 0x0F), high);
   assert_code("stage/write-read", with(MOVE(VADD, 0, 2), GN_VECTOR_MASK, 0xC0), high);
}

static void conditions(void **state)
{
   part select = ALU(VADD, ICSEL, 0, 1, 2), lanes = ALU(VADD, ICSEL_V, 0, 1, 2);
   part stop_if = branch(GN_BRANCH_IF_TRUE, GN_TAG_STOP, 0);
   assert_code("ok", CONDITION(SADD, 0), select);
   assert_code("ok", MOVE(VMUL, COND, 0), lanes);
   assert_code("ok", CONDITION(SMUL, 0), stop_if);
   assert_code("condition/producer", MOVE(SADD, COND, 0), select);
   assert_code("condition/producer", MOVE(VMUL, COND, 0), select);
   assert_code("condition/producer", with(MOVE(VMUL, COND, 0), GN_VECTOR_MASK, 0x3F), lanes);
   assert_code("condition/producer", CONDITION(SADD, 0), stop_if);
   assert_code("condition/producer", CONDITION(SMUL, 0), NEXT, stop_if);
   assert_code("condition/consumers", CONDITION(SADD, 0), select, CONDITION(SMUL, 1), stop_if);
   assert_code("condition/consumers", CONDITION(SADD, 0), select, ALU(SMUL, ICSEL, 3, 1, 2));
}

static void branches(void **state)
{
   part stop = branch(GN_BRANCH_ALWAYS, GN_TAG_STOP, 0);
   assert_code("ok", compact_jump(GN_TAG_ALU_1, -1));
   assert_code("branch/dest-tag", compact_jump(GN_TAG_STOP, -1));
   assert_code("branch/dest-tag", compact_jump(GN_TAG_ALU_1, 0));
   assert_code("branch/target", compact_jump(GN_TAG_STOP, 1));
   assert_code("branch/target", compact_jump(GN_TAG_ALU_1, -2));
   assert_code("branch/target", compact_jump(GN_TAG_ALU_1, -1), CONSTANTS(1));
   assert_code("branch/count", compact_jump(GN_TAG_STOP, 0), stop);
   assert_code("branch/opcode", with(stop, GN_BRANCH_OP, GN_BRANCH_OP_JUMP));
   assert_code("branch/opcode", with(stop, GN_BRANCH_CALL, 1));
   assert_code("branch/opcode", with(compact_jump(GN_TAG_STOP, 0), GN_JUMP_CALL, 2));
   assert_code("branch/condition", with(stop, GN_BRANCH_CONDITION, 0x00FF));
   assert_code("branch/condition", with(stop, GN_BRANCH_CONDITION, 0));
}

static void accesses(void **state)
{
   part load = ACCESS(LD_32, 0, 0), ubo = ACCESS(LD_UBO_32, A0, 0), store = ACCESS(ST_32, 0, 0);
   assert_code("access/opcode", with(load, GN_LDST_FIELD_OP, 0x98));
   assert_code("access/reserved", with(load, GN_LDST_INDEX_TYPE, 0));
   assert_code("access/reserved", with(ubo, GN_UBO_RESERVED, 1));
   assert_code("access/odd-lane", with(load, GN_LDST_BASE_COMP, 1));
   assert_code("access/shift", with(load, GN_LDST_INDEX_SHIFT, 8));
   assert_code("access/offset", ACCESS(LD_UBO_32, 0, 0x8000));
   assert_code("access/swizzle", with(load, GN_LDST_MASK, 3));
   assert_code("access/data", ACCESS(ST_32, A0, 0));
   assert_code("access/mask", with(ACCESS(ST_8, 0, 0), GN_LDST_MASK, 0xF));
   assert_code("access/mask", with(ACCESS(A_ADD, 0, 0), GN_LDST_MASK, 3));
   assert_code("access/two-accesses", load, store);
   assert_code("ok", store, ubo);
   assert_code("ok", ubo, with(store, GN_LDST_SWIZZLE, 1));
   assert_code("access/dependent", ubo, store);
   assert_code("access/dependent", ubo, based(load, GN_ARGUMENT_A0));
   assert_code("access/dependent", ubo, ACCESS(A_ADD, 0, 0));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(program_limits), heap_test(bundle_layout), heap_test(alu_encodings),
      heap_test(registers),      heap_test(stages),        heap_test(conditions),
      heap_test(branches),       heap_test(accesses),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
