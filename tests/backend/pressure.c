/* Random programs made for the compiler's hard parts: many values live through tangled control
 * flow, chains of constant arithmetic, and accesses at small offsets from a few shared indices. */
#include "fuzz/generator/random.h"
#include "ir/builder.h"
#include "tests/support/compiled.h"

enum {
   MAX_BLOCKS = 14,
   MAX_SUCCESSORS = 4,
   INDEX_REGISTERS = 2, /* the first registers, which hold at most INDEX_MASK */
   INDEX_MASK = 7,
   WORDS = 16,
   FUEL = 200,
};

typedef struct {
   gn_random random;
   gn_builder at;
   uint32_t buffer_count;
} maker;

static uint32_t below(maker *m, uint32_t bound)
{
   return gn_below(&m->random, bound);
}

static gn_instr *constant(maker *m)
{
   return gn_build_word(&m->at, below(m, 8) ? below(m, 4) - 1 : below(m, 80000) - 40000);
}

static gn_instr *variable(maker *m)
{
   return gn_build_read(&m->at, below(m, m->at.function->register_count));
}

static gn_instr *binary(maker *m, gn_op op, gn_instr *a, gn_instr *b)
{
   return gn_build(&m->at, op, a, b, NULL);
}

static gn_instr *leaf(maker *m)
{
   return below(m, 3) ? variable(m) : constant(m);
}

static gn_instr *condition(maker *m)
{
   gn_instr *first = leaf(m), *second = leaf(m);
   return binary(m, GN_OP_IEQ + below(m, GN_OP_ULE - GN_OP_IEQ + 1), first, second);
}

static gn_instr *nearby_index(maker *m)
{
   gn_instr *index = gn_build_read(&m->at, below(m, INDEX_REGISTERS));
   for (uint32_t steps = below(m, 3); steps > 0; steps--)
      index = binary(m, GN_OP_IADD, index, gn_build_word(&m->at, below(m, 4)));
   return index;
}

static gn_instr *changed(maker *m, gn_instr *value)
{
   gn_instr *other;

   switch (below(m, 8)) {
   case 0: return variable(m);
   case 1: other = nearby_index(m); return gn_build_load(&m->at, below(m, m->buffer_count), other);
   case 2: other = leaf(m); return gn_build(&m->at, GN_OP_SELECT, condition(m), other, value);
   case 3: other = leaf(m); return binary(m, below(m, 2) ? GN_OP_XOR : GN_OP_ISUB, other, value);
   case 4: return binary(m, GN_OP_IMUL, value, gn_build_word(&m->at, 3));
   case 5: return binary(m, GN_OP_IMUL, value, constant(m));
   default: return binary(m, GN_OP_IADD, value, constant(m));
   }
}

static void statement(maker *m)
{
   uint32_t reg = below(m, m->at.function->register_count);
   gn_instr *value = below(m, 2) ? gn_build_read(&m->at, reg) : leaf(m);

   for (uint32_t steps = below(m, 4); steps > 0; steps--)
      value = changed(m, value);
   if (below(m, 4) == 0) {
      gn_instr *index = nearby_index(m);
      gn_build_store(&m->at, below(m, m->buffer_count), index, value);
   } else if (reg < INDEX_REGISTERS) {
      gn_build_write(&m->at, reg, binary(m, GN_OP_AND, value, gn_build_word(&m->at, INDEX_MASK)));
   } else {
      gn_build_write(&m->at, reg, value);
   }
}

static void fill_block(maker *m, gn_block *block)
{
   gn_function *function = m->at.function;
   uint32_t successors = gn_successor_count(function->graph, block->index);

   m->at = gn_at_end(function, block);
   for (uint32_t reg = 0; reg < function->register_count; reg++) {
      gn_instr *word = gn_build_word(&m->at, reg % WORDS);
      if (block->index == 0)
         gn_build_write(&m->at, reg, gn_build_load(&m->at, reg / WORDS % m->buffer_count, word));
      if (successors == 0)
         gn_build_store(&m->at, reg / WORDS % m->buffer_count, word, gn_build_read(&m->at, reg));
   }
   for (uint32_t count = below(m, 5); count > 0; count--)
      statement(m);
   if (successors == 2)
      gn_build(&m->at, GN_OP_BRANCH, condition(m), NULL, NULL);
   if (successors > 2)
      gn_build(&m->at, GN_OP_SWITCH, variable(m), NULL, NULL);
}

/* Most edges lead forwards, and only the last block returns. */
static gn_graph *random_graph(maker *m, void *owner)
{
   uint32_t count = 2 + below(m, MAX_BLOCKS - 1), edges = 0;
   uint32_t first_edge[MAX_BLOCKS + 1] = {0}, targets[MAX_BLOCKS * MAX_SUCCESSORS];

   for (uint32_t block = 0; block + 1 < count; block++) {
      for (uint32_t i = 1 + below(m, below(m, 6) ? 2 : MAX_SUCCESSORS); i > 0; i--) {
         uint32_t least = below(m, 6) ? block + 1 : 1;
         targets[edges++] = least + below(m, GN_MIN(count - least, 3));
      }
      first_edge[block + 1] = edges;
   }
   first_edge[count] = edges;
   return gn_graph_create(owner, count, first_edge, targets);
}

static gn_shader *random_shader(maker *m, gn_context *heap)
{
   m->buffer_count = 1 + below(m, GN_MAX_BUFFERS);
   gn_function *function = gn_shader_create(heap, "pressure", m->buffer_count)->main;

   gn_function_set_flow(function, random_graph(m, function), NULL, NULL);
   for (uint32_t count = INDEX_REGISTERS + 1 + below(m, below(m, 8) ? 10 : 120); count > 0; count--)
      gn_register_create(function, GN_WORD);
   m->at.function = function;
   gn_foreach_block(block, function)
      fill_block(m, block);
   return function->shader;
}

static void programs_under_pressure_run_alike(void **state)
{
   enum {
      PROGRAMS = 3000,
      INPUTS = 3
   };
   uint32_t words[GN_MAX_BUFFERS][WORDS], with_stores = 0;
   gn_memory input = {0};

   for (uint32_t seed = 0; seed < PROGRAMS; seed++) {
      maker m = {.random = {seed}};
      gn_shader *shader = random_shader(&m, *state);
      gn_program *program = compile_checked(*state, shader, seed % 2 ? 16 : 1 + below(&m, 4));

      for (uint32_t run = 0; run < INPUTS; run++) {
         for (uint32_t i = 0; i < GN_MAX_BUFFERS * WORDS; i++) {
            words[i / WORDS][i % WORDS] = below(&m, INDEX_MASK + 1);
            input.buffers[i / WORDS] = (gn_buffer){words[i / WORDS], WORDS};
         }
         with_stores += assert_same_stores(*state, shader, program, &input, FUEL) > 0;
      }
      gn_heap_reset(*state);
   }
   assert_true(with_stores > PROGRAMS * INPUTS * 9 / 10);
}

int main(void)
{
   const struct CMUnitTest tests[] = {heap_test(programs_under_pressure_run_alike)};
   return cmocka_run_group_tests(tests, NULL, NULL);
}
