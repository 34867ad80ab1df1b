/* Each ALU operation, at each width, against the interpreter. Each thread takes its own operands
 * from a table of all pairs of edge values. */
#include <math.h>
#include <string.h>

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "tests/support/compiled.h"

enum {
   EDGES = 28,
   PAIRS = EDGES * EDGES,
   THREADS = PAIRS / GN_MAX_LANES,
   RESULTS = GN_MAX_ARITY, /* the buffer after the operands' */
   FUEL = 4096,
};

/* Which operands are constants, and how the others are read. */
typedef struct {
   unsigned lanes, constants, register_limit, groups;
   uint8_t swizzle[GN_MAX_LANES];
} variant;

typedef struct {
   gn_op op;
   unsigned bits, source_bits;
} signature;

static uint64_t edge_value(unsigned bits, unsigned number)
{
   static const double floats[] = {1,   -1,    0.5,      1.5,       -2.5, 0.1,   255.5,
                                   3e9, 65519, INFINITY, -INFINITY, NAN,  -1e-7, -32769};
   uint64_t sign = (uint64_t)1 << (bits - 1);
   uint64_t integers[] = {
      0,        1,    7,        31,         32,         33,         bits - 1,
      sign - 1, sign, sign + 1, UINT64_MAX, UINT32_MAX, 0x80000000, 0x9E3779B97F4A7C15};

   number %= EDGES;
   if (number < GN_COUNT_OF(integers))
      return integers[number] & gn_lane_mask(bits);
   uint64_t encoding =
      gn_float_encode(bits == 16 ? 16 : 32, floats[number - GN_COUNT_OF(integers)]);
   return (bits == 8 ? encoding >> 22 : encoding << number % 2 * (bits & 64) / 2) &
          gn_lane_mask(bits);
}

static unsigned operand_bits(signature s, unsigned position)
{
   gn_slot slot = gn_ops[s.op].operands[s.op == GN_OP_VEC ? 0 : position];
   return gn_source_widths(slot) ? s.source_bits : gn_slot_type(slot, (gn_type){s.bits, 1}).bits;
}

/* A bool is loaded as a byte. */
static gn_memory table_for(gn_context *heap, signature s)
{
   gn_memory memory = {0};

   for (unsigned buffer = 0; buffer <= RESULTS; buffer++) {
      unsigned bits = buffer < RESULTS ? GN_MAX(operand_bits(s, buffer), 8) : 64;
      uint32_t *words = gn_array(heap, uint32_t, 2 * PAIRS);
      for (unsigned i = 0; i < PAIRS; i++) {
         uint64_t value = edge_value(bits, buffer == 0 ? i : i / EDGES + buffer * i);
         memcpy((char *)words + i * bits / 8, &value, bits / 8);
      }
      memory.buffers[buffer] = (gn_buffer){words, 2 * PAIRS};
   }
   return memory;
}

static gn_instr *operand_for(gn_builder *b, gn_instr *index, unsigned buffer, unsigned bits,
                             bool constant)
{
   gn_type type = {GN_MAX(bits, 8), GN_MAX_LANES};
   gn_lanes lanes;

   for (unsigned lane = 0; lane < GN_MAX_LANES; lane++)
      lanes.lanes[lane] = edge_value(type.bits, b->function->index_count + 5 * lane + bits);
   gn_instr *value = constant ? gn_build_lanes(b, type, &lanes)
                              : gn_build_instr(b, GN_OP_LOAD, type, buffer, &index, 1);
   return bits == 1 ? gn_build(b, GN_OP_ILT, value, gn_build_const(b, type, 5), NULL) : value;
}

static gn_shader *shader_for(gn_context *heap, signature s, const variant *v)
{
   gn_function *function = gn_shader_create(heap, gn_ops[s.op].name, RESULTS + 1)->main;
   gn_function_set_flow(function, gn_graph_create(function, 1, (uint32_t[]){0, 0}, (uint32_t[]){0}),
                        NULL, NULL);
   gn_builder b = gn_at_end(function, function->blocks[0]);
   gn_instr *id = gn_build_instr(&b, GN_OP_GLOBAL_ID, GN_WORD, 0, NULL, 0), *in[GN_MAX_LANES];
   gn_instr *index = gn_build(&b, GN_OP_IMUL, id, gn_build_word(&b, GN_MAX_LANES), NULL);
   bool gathers = s.op == GN_OP_VEC, reduces = gn_op_is(s.op, GN_REDUCES);
   unsigned lanes = GN_MAX(v->lanes, 1u + (gathers || reduces));
   unsigned count = gathers ? lanes : gn_ops[s.op].arity;

   for (unsigned i = 0; i < count; i++)
      in[i] = operand_for(&b, index, i % RESULTS, operand_bits(s, i), v->constants >> i & 1);
   gn_instr *result = gn_build_instr(
      &b, s.op, gn_slot_type(gn_ops[s.op].result, (gn_type){s.bits, lanes}), 0, in, count);
   result->variant = reduces ? lanes : 0;
   for (unsigned i = 0; i < count; i++)
      memcpy(result->operands[i].swizzle, v->swizzle, gn_lanes_read(result, i));
   /* To a word, so that stray bits above a narrow lane show. */
   gn_build_store(&b, RESULTS, index,
                  gn_build_conversion(&b, GN_OP_ZEXT, GN_MAX(result->type.bits, 32), result));
   function->shader->info->threads[0] = EDGES;
   function->shader->info->groups[0] = v->groups;
   return function->shader;
}

static void check_signature(gn_context *heap, signature s)
{
   static const variant variants[] = {
      {4, 0, 16, THREADS / EDGES, {0, 1, 2, 3}},
      {4, 0, 3, 1, {3, 1, 0, 2}},
      {1, 0, 16, 2, {2}},
      {1, 2, 3, 1, {1}},
      {2, 1, 16, 1, {3, 3}},
      {3, 6, 3, 1, {2, 0, 1}},
   };
   gn_memory input = table_for(heap, s);

   for (unsigned i = 0; i < GN_COUNT_OF(variants); i++) {
      gn_shader *shader = shader_for(heap, s, &variants[i]);
      assert_valid(heap, shader);
      gn_program *program = compile_checked(heap, shader, variants[i].register_limit);
      assert_true(assert_same_stores(heap, shader, program, &input, FUEL) > 0);
   }
   gn_heap_reset(heap);
}

static void every_operation_agrees_at_every_width(void **state)
{
   for (gn_op op = 0; op < GN_OP_COUNT; op++) {
      unsigned sources = gn_source_widths(gn_ops[op].operands[0]);
      for (unsigned bits = 1; bits <= 64 && gn_op_is(op, GN_ALU); bits *= 2) {
         for (unsigned from = 1; from <= 64 && bits & gn_ops[op].widths; from *= 2) {
            if (from & (sources ? sources : bits))
               check_signature(*state, (signature){op, bits, from});
         }
      }
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {heap_test(every_operation_agrees_at_every_width)};
   return cmocka_run_group_tests(tests, NULL, NULL);
}
