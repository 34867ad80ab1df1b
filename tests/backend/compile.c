/* What the compiler makes of small programs, and of large ones that are built to be awkward. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/machine/decode.h"
#include "ir/builder.h"
#include "tests/support/compiled.h"

enum {
   WORDS = 64,
   FUEL = 4096
};

/* Every buffer begins with `a` and `b`, and goes on with words of its own. */
static gn_memory input_of(gn_context *heap, uint32_t a, uint32_t b)
{
   gn_memory memory = {0};

   for (uint32_t i = 0; i < GN_MAX_BUFFERS; i++) {
      uint32_t *words = gn_array(heap, uint32_t, WORDS);
      for (uint32_t word = 0; word < WORDS; word++)
         words[word] = word == 0 ? a : word == 1 ? b : (i * WORDS + word) * 2654435761u;
      memory.buffers[i] = (gn_buffer){words, WORDS};
   }
   return memory;
}

/* Tries tight limits too, and returns the program for the widest. */
static gn_program *check(gn_context *heap, const gn_shader *shader, uint32_t a, uint32_t b)
{
   static const uint32_t limits[] = {1, 2, 3, 16};
   gn_memory input = input_of(heap, a, b);
   gn_program *program = NULL;

   for (unsigned i = 0; i < GN_COUNT_OF(limits); i++) {
      program = compile_checked(heap, shader, limits[i]);
      assert_in_range(program->work_registers, 0, limits[i]);
      assert_true(assert_same_stores(heap, shader, program, &input, FUEL) > 0);
   }
   return program;
}

/* `body` goes on from a first block that has loaded %a and %b. */
static gn_shader *shader_with(gn_context *heap, const char *body)
{
   char *text;
   assert_true(asprintf(&text,
                        "shader test\nbuffers 8\nfunction main {\nstart:\n"
                        "%%zero = const i32 0\n%%one = const i32 1\n"
                        "%%a = load i32 buffer0, %%zero\n%%b = load i32 buffer0, %%one\n%s\n}",
                        body) > 0);
   gn_shader *shader = shader_from(heap, text);
   free(text);
   return shader;
}

static gn_builder new_shader(gn_context *heap, uint32_t block_count, const uint32_t *first_edge,
                             const uint32_t *targets)
{
   gn_function *function = gn_shader_create(heap, "built", 2)->main;
   gn_function_set_flow(function, gn_graph_create(function, block_count, first_edge, targets), NULL,
                        NULL);
   return gn_at_end(function, function->blocks[0]);
}

static gn_instr *load_word(gn_builder *b, uint32_t index)
{
   return gn_build_load(b, 0, gn_build_word(b, index % WORDS));
}

static void a_program_without_effects_has_no_code(void **state)
{
   gn_program *program = compile_checked(*state, shader_with(*state, "return"), 16);
   assert_int_equal(program->size, 0);
   assert_int_equal(program->first_tag, GN_TAG_STOP);
}

static void an_empty_endless_loop_is_one_jump(void **state)
{
   gn_program *program =
      compile_checked(*state, shader_from(*state, "cfg g\n0: 1\n1: 2\n2: 1"), 16);
   const gn_code *code = gn_decode(*state, program);
   assert_int_equal(code->bundle_count, 1);
   assert_int_equal(code->bundles[0].branch.condition, GN_BRANCH_ALWAYS);
   assert_int_equal(code->bundles[0].branch.target, 0);
}

static uint32_t writes_to(gn_context *heap, const gn_program *program, uint8_t first, uint8_t last)
{
   const gn_code *code = gn_decode(heap, program);
   uint32_t count = 0;

   for (const gn_bundle *at = code->bundles; at < code->bundles + code->bundle_count; at++) {
      for (unsigned i = 0; i < at->alu_count; i++)
         count += at->alus[i].dest >= first && at->alus[i].dest <= last;
   }
   return count;
}

static void a_result_goes_through_the_pipeline_straight_to_its_store(void **state)
{
   gn_program *program = check(*state,
                               shader_with(*state, "%x = xor i32 %a, %b\n%y = imul i32 %x, %a\n"
                                                   "store buffer1, %zero, %y\nreturn"),
                               3, 9);
   assert_int_equal(writes_to(*state, program, GN_REG_PIPELINE_0, GN_REG_PIPELINE_1), 1);
   assert_int_equal(writes_to(*state, program, 0, GN_MAX_WORK_REGISTERS - 1), 0);
}

static void neighbouring_accesses_share_an_index_that_wraps(void **state)
{
   gn_program *program =
      check(*state,
            shader_with(*state, "%i = iadd i32 %a, %one\n%j = iadd i32 %i, %one\n"
                                "%x = load i32 buffer0, %j\nstore buffer1, %i, %x\n"
                                "store buffer1, %j, %one\nreturn"),
            0xffffffff, 0);
   /* The index, and the constant that is stored. */
   assert_int_equal(writes_to(*state, program, GN_REG_A1, GN_REG_A1), 2);
}

static void a_choice_of_constants_needs_none_embedded(void **state)
{
   gn_shader *shader = shader_with(
      *state, "%c = ult bool %one, %a\n%nine = const i32 9\n%x = select i32 %c, %nine, %one\n"
              "branch %c, more, end\nmore:\n%y = select i32 %c, %zero, %one\n"
              "%z = select i32 %c, %nine, %zero\nstore buffer1, %y, %z\njump end\n"
              "end:\nstore buffer1, %x, %b\nreturn");

   check(*state, shader, 0, 4);
   const gn_code *code = gn_decode(*state, check(*state, shader, 2, 4));
   uint32_t with_constants = 0;
   for (uint32_t i = 0; i < code->bundle_count; i++)
      with_constants += code->bundles[i].has_constants;
   /* Only the comparison that is kept as a value has a constant first. */
   assert_int_equal(with_constants, 1);
}

static void every_buffer_is_reached(void **state)
{
   gn_program *program =
      check(*state,
            shader_with(*state, "%x = load i32 buffer7, %a\n%y = load i32 buffer2, %b\n"
                                "store buffer3, %a, %x\nstore buffer4, %b, %y\n"
                                "%z = load i32 buffer3, %a\nstore buffer5, %a, %z\n"
                                "store buffer6, %zero, %y\nreturn"),
            7, 9);
   assert_int_equal(program->uniform_registers, 4);
}

static void registers_undef_and_unreachable_blocks_compile(void **state)
{
   gn_shader *shader = shader_from(
      *state, "shader test\nbuffers 2\nfunction main {\nregister r0 i32\n"
              "start:\n%zero = const i32 0\n%a = load i32 buffer0, %zero\n%u = undef i32\n"
              "%c = ine bool %a, %zero\nbranch %c, set, join\n"
              "set:\nwrite r0, %a\n%n = clz i32 %a\njump join\n"
              "lost:\nstore buffer1, %u, %u\njump join\n"
              "join:\n%p = phi i32 start: %u, set: %n, lost: %zero\n%r = read i32 r0\n"
              "%s = select i32 %c, %p, %r\nstore buffer1, %r, %s\nreturn\n}");
   char *before = text_of(*state, shader);

   check(*state, shader, 0, 0);
   check(*state, shader, 7, 0);
   assert_string_equal(text_of(*state, shader), before);
}

/* A loop that runs three times, and each time gives phi i the value of phi i + step. */
static gn_shader *rotation(gn_context *heap, uint32_t count, uint32_t step)
{
   gn_builder entry = new_shader(heap, 3, (uint32_t[]){0, 1, 3, 3}, (uint32_t[]){1, 1, 2});
   gn_function *function = entry.function;
   gn_builder loop = gn_at_end(function, function->blocks[1]);
   gn_builder exit = gn_at_end(function, function->blocks[2]);
   gn_instr **phis = gn_array(heap, gn_instr *, count);
   gn_instr *index = load_word(&exit, 0);

   for (uint32_t i = 0; i < count; i++)
      phis[i] = gn_build_phi(function, loop.block, GN_WORD);
   for (uint32_t i = 0; i < count; i++) {
      gn_use_set(&phis[i]->operands[0],
                 gn_build(&entry, GN_OP_XOR, load_word(&entry, i), gn_build_word(&entry, i), NULL));
      gn_use_set(&phis[i]->operands[1], phis[(i + step) % count]);
      gn_build_store(&exit, 1, index, phis[i]);
   }
   gn_instr *round = gn_build_phi(function, loop.block, GN_WORD);
   gn_instr *next = gn_build(&loop, GN_OP_IADD, round, gn_build_word(&loop, 1), NULL);
   gn_use_set(&round->operands[0], gn_build_word(&entry, 0));
   gn_use_set(&round->operands[1], next);
   gn_build(&loop, GN_OP_BRANCH, gn_build(&loop, GN_OP_ULT, next, gn_build_word(&loop, 3), NULL),
            NULL, NULL);
   return function->shader;
}

static void cycles_of_phis_rotate_in_registers_and_in_memory(void **state)
{
   for (uint32_t count = 2; count < 80; count += count / 2) {
      for (uint32_t step = 0; step < 4; step++) {
         gn_program *program = check(*state, rotation(*state, count, step), 1, 2);
         assert_true(program->spill_count == 0 || count > 30);
      }
   }
}

static void spills_reach_beyond_the_offset_field(void **state)
{
   gn_program *program = check(*state, rotation(*state, 18000, 7), 1, 2);
   assert_true(program->tls_size > 1u << 17);
}

static void more_values_than_liveness_follows_cross_a_loop(void **state)
{
   gn_program *program = check(*state, rotation(*state, 300, 0), 1, 2);
   assert_in_range(program->spill_count, 300 - 60, 300 - 50);
}

static void a_switch_finds_each_case(void **state)
{
   enum {
      CASES = 40000,
      TARGETS = 90
   };
   char *text;
   size_t size;
   FILE *out = open_memstream(&text, &size);

   fprintf(out, "cfg wide\n0:");
   for (uint32_t i = 0; i < CASES; i++)
      fprintf(out, " %u", 1 + (i - i % 5 / 4) % TARGETS);
   for (uint32_t i = 1; i < TARGETS; i++)
      fprintf(out, "\n%u: %u", i, TARGETS);
   fprintf(out, "\n%u:", TARGETS);
   fclose(out);
   gn_shader *shader = shader_from(*state, text);
   free(text);

   gn_program *program = compile_checked(*state, shader, 16);
   for (uint32_t choice = 0; choice < 2 * CASES; choice += 1 + choice / 3) {
      gn_memory input = input_of(*state, choice, 0);
      assert_int_equal(assert_same_stores(*state, shader, program, &input, FUEL), 1);
   }
}

static void compile_with_17_registers(gn_context *scratch, void *shader)
{
   gn_compile(scratch, shader, &(gn_compile_options){.register_limit = 17}, scratch);
}

static void a_register_limit_out_of_range_is_refused(void **state)
{
   gn_error error = must_fail(*state, compile_with_17_registers, shader_with(*state, "return"));
   assert_int_equal(error.failure, GN_BAD_INPUT);
   assert_non_null(strstr(error.message, "from 1 to 16"));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(a_program_without_effects_has_no_code),
      heap_test(an_empty_endless_loop_is_one_jump),
      heap_test(a_result_goes_through_the_pipeline_straight_to_its_store),
      heap_test(neighbouring_accesses_share_an_index_that_wraps),
      heap_test(a_choice_of_constants_needs_none_embedded),
      heap_test(every_buffer_is_reached),
      heap_test(registers_undef_and_unreachable_blocks_compile),
      heap_test(cycles_of_phis_rotate_in_registers_and_in_memory),
      heap_test(spills_reach_beyond_the_offset_field),
      heap_test(more_values_than_liveness_follows_cross_a_loop),
      heap_test(a_switch_finds_each_case),
      heap_test(a_register_limit_out_of_range_is_refused),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
