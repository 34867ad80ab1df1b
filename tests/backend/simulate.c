/* Hand-assembled code: the simulator's faults, and what compilers seldom or never emit. */
#include "backend/machine/simulate.h"

#include "tests/support/assemble.h"
#include "tests/support/support.h"

enum {
   MEMORY = 0x100,
   OUTPUT = MEMORY + GN_QUADWORD,
};

/* Memory starts as a copy of u1, then zeros. */
typedef struct {
   gn_program *program;
   gn_quad u0, u1;
   uint64_t junk_seed;
   gn_quad memory[2];
   gn_simulation *result;
} job;

static void simulate(gn_context *scratch, void *data)
{
   job *run = data;
   run->memory[0] = run->u1;
   gn_region region = {MEMORY, sizeof(run->memory), run->memory};
   gn_launch launch = {
      .uniforms = {run->u0, run->u1},
      .memory = {&region, 1},
      .groups = {1, 1, 1},
      .fuel = 20,
      .junk_seed = run->junk_seed,
      .log_stores = true,
   };
   run->result = gn_simulate(gn_owner_of(run->program), gn_decode(scratch, run->program), &launch);
}

static job run_program(gn_context *heap, gn_program *program, gn_quad u0, gn_quad u1)
{
   job run = {.program = program, .u0 = u0, .u1 = u1};
   must_succeed(heap, simulate, &run);
   return run;
}

#define QUAD(...) ((gn_quad){.words = {__VA_ARGS__}})
#define STORE_A0 NEXT, ACCESS(ST_128, GN_ARGUMENT_A0, OUTPUT)

/* What the parts leave in A0, which starts as u0. */
#define a0_after(u0, u1, ...)                                                                     \
   run_program(*state, ASSEMBLE(*state, MOVE(VADD, A0, U0), NEXT, __VA_ARGS__, STORE_A0), u0, u1) \
      .memory[1]
#define memory_after(u0, u1, access) \
   run_program(*state, ASSEMBLE(*state, MOVE(VADD, A0, U0), NEXT, access), u0, u1).memory[0]
#define assert_quad(quad, ...) \
   assert_memory_equal((quad).words, QUAD(__VA_ARGS__).words, GN_QUADWORD)

typedef struct {
   gn_alu_op op;
   uint32_t a, b, result;
} example;

enum {
   ONE = 0x3F800000,
   TWO = 0x40000000,
   TWO_AND_A_HALF = 0x40200000,
   THREE = 0x40400000,
   TINY = 0x30000000,
   QUIET_NAN = 0x7FC00000,
};
#define MINUS 0x80000000U

static const example examples[] = {
   {GN_ALU_ISHLADD, 5, 3, 13},
   {GN_ALU_ISHLSUB, 5, 3, 7},
   {GN_ALU_IWMUL, 0xFFFF, 0xFFFE, 2},
   {GN_ALU_UWMUL, 0xFFFF, 0xFFFE, 0xFFFD0002},
   {GN_ALU_IUWMUL, 0xFFFF, 0xFFFE, -0xFFFE},
   {GN_ALU_IAVG, INT32_MAX, INT32_MAX - 1, INT32_MAX - 1},
   {GN_ALU_IAVG, -3, 0, -2},
   {GN_ALU_UAVG, UINT32_MAX, 2, MINUS},
   {GN_ALU_IRAVG, -3, 0, -1},
   {GN_ALU_URAVG, UINT32_MAX, 2, MINUS + 1},
   {GN_ALU_ISHLSAT, -3, 30, MINUS},
   {GN_ALU_ISHLSAT, -3, 2, -12},
   {GN_ALU_USHLSAT, 3, 31, UINT32_MAX},
   {GN_ALU_POPCNT, 0xF0F1, 0, 9},
   {GN_ALU_IABSDIFF, MINUS, INT32_MAX, UINT32_MAX},
   {GN_ALU_UABSDIFF, 1, UINT32_MAX, UINT32_MAX - 1},
   {GN_ALU_FADD_RTP, ONE, TINY, ONE + 1},
   {GN_ALU_FADD_RTZ, ONE, MINUS | TINY, ONE - 1},
   {GN_ALU_FADD_RTN, ONE, MINUS | ONE, MINUS},
   {GN_ALU_FMUL_RTP, ONE + 1, ONE + 1, ONE + 3},
   {GN_ALU_FMUL_RTN, 0, ONE, 0},
   {GN_ALU_FMUL_RTZ, 0x7F000000, THREE, 0x7F7FFFFF},
   {GN_ALU_FMIN_NAN, ONE, QUIET_NAN + 1, QUIET_NAN},
   {GN_ALU_FMAX_NAN, ONE, TWO, TWO},
   {GN_ALU_FABSMIN, MINUS | TWO, ONE, ONE},
   {GN_ALU_FABSMAX, MINUS | TWO, ONE, TWO},
   {GN_ALU_FABSMIN_NAN, QUIET_NAN, ONE, QUIET_NAN},
   {GN_ALU_FABSMAX_NAN, QUIET_NAN, ONE, QUIET_NAN},
   {GN_ALU_FROUNDAWAY, TWO_AND_A_HALF, 0, THREE},
   {GN_ALU_F2I_RTE, TWO_AND_A_HALF, 0, 2},
   {GN_ALU_F2I_RTN, MINUS | TWO_AND_A_HALF, 0, -3},
   {GN_ALU_F2I_RTZ, 0xFF000000, 0, MINUS},
   {GN_ALU_F2I_RTZ, QUIET_NAN, 0, 0},
   {GN_ALU_F2U_RTP, TWO_AND_A_HALF, 0, 3},
   {GN_ALU_F2U_RTZ, 0x7F000000, 0, UINT32_MAX},
   {GN_ALU_F2U_RTZ, MINUS | TWO, 0, 0},
   {GN_ALU_I2F_RTZ, INT32_MAX, 0, 0x4EFFFFFF},
   {GN_ALU_I2F_RTN, -0x1000001, 0, 0xCB800001},
   {GN_ALU_U2F_RTP, 0x1000001, 0, 0x4B800001},
   /* The other three lanes hold zeros. */
   {GN_ALU_IALL_ILE, -1, 0, UINT32_MAX},
   {GN_ALU_IALL_ULE, -1, 0, 0},
   {GN_ALU_IALL_NE, 1, 2, 0},
   {GN_ALU_IANY_ULT, 1, 2, UINT32_MAX},
   {GN_ALU_IANY_ILT, 2, -1, 0},
   {GN_ALU_FALL_LE, ONE, TWO, UINT32_MAX},
   {GN_ALU_FALL_LT, ONE, TWO, 0},
   {GN_ALU_FANY_LT, ONE, TWO, UINT32_MAX},
};

static void rare_opcodes(void **state)
{
   for (const example *row = examples; row < examples + GN_COUNT_OF(examples); row++) {
      gn_quad a0 =
         a0_after(QUAD(row->a), QUAD(row->b), alu_part(GN_UNIT_VADD, row->op, A0, U0, U1));
      if (a0.words[0] != row->result)
         fail_msg("%s %x, %x gives %x", gn_alu_ops[row->op].name, row->a, row->b, a0.words[0]);
   }
   assert_quad(a0_after(QUAD(5, 6, 7, 8), QUAD(3, 0, 1, 1), ALU(VADD, CHOOSE, A0, U0, U1)), 8, 5, 6,
               6);
   /* The product's lowest bit survives only if it is not rounded. */
   part fused = with(ALU(LUT, FFMA, A0, U0, U1), GN_VECTOR_MASK, 0x30);
   assert_quad(a0_after(QUAD(ONE + 1, ONE + 1), QUAD(0, 0, MINUS | (ONE + 2)), fused), ONE + 1,
               ONE + 1, 0x28800000);
}

static part move_from(gn_lane_mode mode, unsigned modifier, gn_expand expand)
{
   return with(with(MOVE(VADD, A0, U1), GN_VECTOR_MODE, mode), GN_VECTOR_SRC2,
               vector_source(modifier, expand, GN_SWIZZLE_IDENTITY));
}

static void other_widths(void **state)
{
   gn_quad zero = QUAD(0), u1 = QUAD(0x80020001, 0x00040003, 0x04030201, 0x080706F5);
   part bytes = with(ALU(VADD, IADD, A0, U0, U1), GN_VECTOR_MODE, GN_MODE_8);
   assert_quad(a0_after(QUAD(0x80FF00FF), u1, with(bytes, GN_VECTOR_MASK, 3)), 0x00010000);
   assert_quad(a0_after(zero, u1, move_from(GN_MODE_16, 0, GN_EXPAND_SWAP)), 0x04030201, 0x080706F5,
               0x80020001, 0x00040003);
   assert_quad(
      a0_after(zero, u1, move_from(GN_MODE_16, GN_MOD_SIGN_EXTEND, GN_EXPAND_WIDEN_HIGH_SWAP)),
      0x0006FFF5, 0x00080007, 0x00020001, 0x00040003);
   assert_quad(a0_after(zero, u1, move_from(GN_MODE_32, GN_MOD_REPLICATE, GN_EXPAND_WIDEN_LOW)),
               0x00010001, 0x80028002, 0x00030003, 0x00040004);
   assert_quad(a0_after(zero, u1, move_from(GN_MODE_32, GN_MOD_SHIFT_UP, GN_EXPAND_WIDEN_LOW)),
               0x00010000, 0x80020000, 0x00030000, 0x00040000);

   gn_quad large = QUAD(0x12345, -0x12345, 0x9000, -1);
   part narrow = with(MOVE(VADD, A0, U1), GN_VECTOR_SHRINK, GN_SHRINK_HIGH);
   assert_quad(a0_after(zero, large, with(narrow, GN_VECTOR_OUTMOD, GN_OUTMOD_SATURATE_SIGNED)), 0,
               0, 0x80007FFF, 0xFFFF7FFF);
   assert_quad(a0_after(zero, large, with(narrow, GN_VECTOR_OUTMOD, GN_OUTMOD_SATURATE_UNSIGNED)),
               0, 0, 0xFFFFFFFF, 0xFFFF9000);

   part upward = with(ALU(VADD, FMOV_RTP, A0, GN_REG_UNUSED, U1), GN_VECTOR_SHRINK, GN_SHRINK_LOW);
   assert_quad(a0_after(zero, QUAD(ONE + 1, MINUS | (ONE + 1)), upward), 0xBC003C01);
   part clamped =
      with(ALU(VADD, FMOV, A0, GN_REG_UNUSED, U1), GN_VECTOR_OUTMOD, GN_OUTMOD_SIGNED_UNIT);
   assert_quad(a0_after(zero, QUAD(QUIET_NAN, TWO, TINY), clamped), MINUS | ONE, ONE, TINY);
}

static void rare_accesses(void **state)
{
   gn_quad zero = QUAD(0), data = QUAD(0x83828180, 0x07060504, 0x0B0A0908, 0x0F0E0D0C);
   assert_quad(a0_after(zero, data, ACCESS(LD_S8, A0, MEMORY + 1)), 0xFFFFFF81);
   assert_quad(a0_after(zero, data, ACCESS(LD_S16, A0, MEMORY + 2)), 0xFFFF8382);
   assert_quad(a0_after(zero, data, ACCESS(LD_U16, A0, MEMORY + 2)), 0x8382);
   assert_quad(a0_after(zero, data, ACCESS(LD_32_SWAP2, A0, MEMORY)), 0x82838081);
   assert_quad(a0_after(zero, data, ACCESS(LD_64_SWAP8, A0, MEMORY)), 0x04050607, 0x80818283);
   assert_quad(a0_after(QUAD(0, 1), zero, based(ACCESS(LEA, A0, -4), GN_ARGUMENT_A0)), -4, 0);
   assert_quad(memory_after(data, zero, ACCESS(ST_64_SWAP4, 0, MEMORY)), 0x80818283, 0x04050607);
   assert_quad(memory_after(data, zero, with(ACCESS(ST_32, 0, MEMORY), GN_LDST_MASK, 0xD)),
               0x83820080);
   assert_quad(memory_after(QUAD(1), QUAD(-1, 5), ACCESS(A_ADD_64, 0, MEMORY)), 0, 6);
   assert_quad(a0_after(QUAD(1), QUAD(-1, 5), ACCESS(A_ADD_64, A0, MEMORY)), -1, 5);
   assert_quad(memory_after(QUAD(1), QUAD(0xFF000000), ACCESS(A_ADD_BE, 0, MEMORY)), 0x00010000);
}

static void units_of_a_stage_run_in_parallel(void **state)
{
   assert_quad(
      a0_after(QUAD(1), QUAD(2), MOVE(VMUL, 0, U0), NEXT, MOVE(VMUL, 0, U1), MOVE(SADD, A0, 0)), 1);
   assert_quad(
      a0_after(QUAD(1), QUAD(2), MOVE(VMUL, 0, U0), NEXT, MOVE(VMUL, 0, U1), MOVE(SMUL, A0, 0)), 2);
}

static void assert_junk(gn_context *heap, gn_program *program)
{
   program->tls_size = GN_QUADWORD;
   job first = {.program = program}, again = first, other = {.program = program, .junk_seed = 1};
   must_succeed(heap, simulate, &first);
   must_succeed(heap, simulate, &again);
   must_succeed(heap, simulate, &other);
   assert_memory_equal(first.memory, again.memory, sizeof(first.memory));
   assert_memory_not_equal(first.memory, other.memory, sizeof(first.memory));
}

static void unset_state_is_junk(void **state)
{
   assert_junk(*state, ASSEMBLE(*state, MOVE(VADD, A0, 0), STORE_A0));
   assert_junk(*state, ASSEMBLE(*state, MOVE(VMUL, T0, U0), NEXT, MOVE(VADD, A0, T0), STORE_A0));
   assert_junk(*state,
               ASSEMBLE(*state, based(ACCESS(LD_128, A0, 0), GN_ARGUMENT_STORAGE), STORE_A0));
}

static void endless_code_logs_its_global_stores(void **state)
{
   gn_program *program = ASSEMBLE(*state, MOVE(VADD, A0, U0), NEXT, ACCESS(ST_64, 0, MEMORY), NEXT,
                                  based(ACCESS(ST_32, 0, 0), GN_ARGUMENT_STORAGE), NEXT,
                                  compact_jump(GN_TAG_ALU_1, -4));
   program->tls_size = 4;
   gn_simulation *result = run_program(*state, program, QUAD(7, 8), QUAD(0)).result;
   assert_false(result->finished);
   assert_int_equal(result->fuel_used, 20);
   assert_int_equal(result->stores.count, 10);
   for (uint32_t i = 0; i < result->stores.count; i++) {
      gn_machine_store expected = {MEMORY + 4 * (i % 2), 7 + i % 2, 4};
      assert_memory_equal(&result->stores.items[i], &expected, sizeof(expected));
   }
}

static void local_storage_avoids_mapped_memory(void **state)
{
   gn_program *program = ASSEMBLE(*state, based(ACCESS(MOV, A0, 0), GN_ARGUMENT_STORAGE), STORE_A0);
   uint64_t usual = run_program(*state, program, QUAD(0), QUAD(0)).memory[1].halves[0];
   gn_quad output, unused;
   gn_region regions[] = {{OUTPUT, GN_QUADWORD, &output}, {usual, GN_QUADWORD, &unused}};
   gn_launch launch = {.memory = {regions, 2}, .groups = {1, 1, 1}, .fuel = 2};
   assert_true(gn_simulate(*state, gn_decode(*state, program), &launch)->finished);
   assert_true(output.halves[0] >= usual + GN_QUADWORD);
}

static const char *fault_of(gn_context *heap, gn_program *program)
{
   program->tls_size = 4;
   program->local_size[0] = 2;
   return must_fail(heap, simulate, &(job){.program = program, .u0 = QUAD(1)}).rule;
}

#define assert_fault(rule, ...) \
   assert_string_equal(fault_of(*state, ASSEMBLE(*state, __VA_ARGS__)), rule)

static void faults(void **state)
{
   part stop_if = branch(GN_BRANCH_IF_TRUE, GN_TAG_STOP, 1);
   assert_fault("simulate/unmapped", ACCESS(LD_32, 0, MEMORY - 4));
   assert_fault("simulate/unmapped", ACCESS(ST_128, 0, OUTPUT + 4));
   assert_fault("simulate/unmapped", ACCESS(LD_UBO_32, 0, MEMORY));
   assert_fault("simulate/unmapped", based(ACCESS(ST_32, 0, 4), GN_ARGUMENT_STORAGE));
   assert_fault("simulate/misaligned", ACCESS(LD_32, 0, MEMORY + 2));
   assert_fault("simulate/misaligned", ACCESS(A_OR_64, 0, MEMORY + 4));
   assert_fault("simulate/condition", CONDITION(SMUL, U0), stop_if);
   assert_fault("simulate/condition", CONDITION(SADD, U0), ALU(VADD, ICSEL, 0, 1, 2));
   assert_fault("simulate/condition", CONDITION(SMUL, U1), NEXT, stop_if);
   assert_fault("simulate/fetch", compact_jump(GN_TAG_LDST, -1));
   assert_fault("simulate/fetch", compact_jump(GN_TAG_ALU_1, 9));
   assert_fault("simulate/trap", ACCESS(TRAP, 0, 0));
   assert_fault("alu/opcode", with(MOVE(VADD, 0, 0), GN_VECTOR_OP, 0));
   assert_fault("simulate/barrier", based(ACCESS(MOV, 0, 0), GN_ARGUMENT_LOCAL_ID), NEXT,
                with(ALU(SMUL, IEQ, COND, 0, INLINE_ZERO), GN_SCALAR_DEST_COMP, 2 * GN_LANE_W),
                stop_if, NEXT, BARRIER);

   job greedy = {.program = ASSEMBLE(*state, BARRIER)};
   greedy.program->tls_size = UINT32_MAX;
   assert_int_equal(must_fail(*state, simulate, &greedy).failure, GN_OVER_LIMIT);
   greedy.program->local_size[2] = GN_MAX_CORE_THREADS + 1;
   assert_string_equal(must_fail(*state, simulate, &greedy).rule, "program/threads");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(rare_opcodes),
      heap_test(other_widths),
      heap_test(rare_accesses),
      heap_test(units_of_a_stage_run_in_parallel),
      heap_test(unset_state_is_junk),
      heap_test(endless_code_logs_its_global_stores),
      heap_test(local_storage_avoids_mapped_memory),
      heap_test(faults),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
