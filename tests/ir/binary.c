#include <stdio.h>
#include <string.h>

#include "fuzz/generator/random.h"
#include "ir/formats/binary.h"
#include "tests/support/support.h"

enum {
   MAX_SAMPLE = 1024
};

/* Stored corpora depend on this pair. It may be added to, but never changed. */
static const char frozen_text[] = "shader s\nbuffers 2\nfunction main {\n"
                                  "   register r0 bool\n"
                                  "b0:\n"
                                  "   %k.0 = const i32 0x12345\n"
                                  "   %1 = undef bool\n"
                                  "   write r0, %1\n"
                                  "   jump b2\n"
                                  "b1:\n"
                                  "   store buffer1, %k.0, %3\n"
                                  "   return\n"
                                  "b2:\n"
                                  "   %2 = phi i32 b0: %k.0, b2: %3, b3: %k.0\n"
                                  "   %3 = isub i32 %2, %k.0\n"
                                  "   switch %3, b2, b1, b1\n"
                                  "b3:\n"
                                  "   %4 = read bool r0\n"
                                  "   branch %4, b2, b3\n"
                                  "}\n";
/* clang-format off */
static const uint8_t frozen_bytes[] = {
   'g', 'n', 's', 1,  0,  1, 's',  2,  0, 0, 0,  1,
   0,  0, 0,  1, 0, 1,  4,
   0,  1, 2,        3,  2, 0, 1, 'k', 250, 0x45, 0x23, 0x01,  1, 1, 1,  1, 6, 1, 0, 0,
   0,  0,           1,  0, 8, 1, 2, 0,
   0,  3, 2, 1, 1,  3,  0, 2, 3, 0, 0, 0,  0, 16, 0, 1,  0, 4, 0,
   0,  2, 2, 3,     2,  1, 5, 1, 0,  0, 3, 0,
};
/* clang-format on */

static const char frozen_tree_text[] = "shader \"\"\nstructured function main {\n"
                                       "b0:\n"
                                       "   %0 = const bool true\n"
                                       "   loop {\n"
                                       "   b1:\n"
                                       "      if not %0 {\n"
                                       "         break\n"
                                       "      } else {\n"
                                       "         continue\n"
                                       "      }\n"
                                       "   }\n"
                                       "b2:\n"
                                       "   return\n"
                                       "}\n";
/* clang-format off */
static const uint8_t frozen_tree_bytes[] = {
   'g', 'n', 's', 1,  0,  0,  0,  0, 0, 0,  1,
   2,  0, 0, 0,  11, 0, 5, 0, 2, 7, 3, 8, 4, 6, 0, 9,  3,
   0,  1, 1,     1,  1, 0, 1, 1,
   0,  2, 1, 2,  1,  0, 3, 0,
   0,  0,        0,
};
/* clang-format on */

static gn_bytes encode(gn_context *heap, const gn_shader *shader)
{
   gn_bytes bytes = {0};
   gn_shader_encode(heap, &bytes, shader);
   return bytes;
}

static void assert_encodes_as(gn_context *heap, const gn_shader *shader, const uint8_t *expected,
                              size_t size)
{
   gn_bytes bytes = encode(heap, shader);
   assert_int_equal(bytes.count, size);
   assert_memory_equal(bytes.items, expected, size);
}

static void assert_same_program(gn_context *heap, const char *text, const uint8_t *bytes,
                                size_t size)
{
   assert_prints_as(heap, gn_shader_decode(heap, bytes, size), text);
   assert_encodes_as(heap, shader_from(heap, text), bytes, size);
}

static void stored_bytes_keep_their_meaning(void **state)
{
   assert_same_program(*state, frozen_text, frozen_bytes, sizeof(frozen_bytes));
   assert_same_program(*state, frozen_tree_text, frozen_tree_bytes, sizeof(frozen_tree_bytes));

   /* This pair has every optional field, and is frozen too. */
   size_t size;
   const char *text =
      read_file(*state, source_path(*state, "corpus/formats/declarations.gnarl"), NULL);
   const char *bytes =
      read_file(*state, source_path(*state, "corpus/formats/declarations.raw"), &size);
   assert_same_program(*state, text, (const uint8_t *)bytes, size);
}

static void numbers_of_every_width_read_back(void **state)
{
   for (unsigned width = 0; width < 64; width++) {
      const uint64_t numbers[] = {1ULL << width, UINT64_MAX >> width, 220 + width};
      gn_bytes bytes = {0};
      for (size_t i = 0; i < GN_COUNT_OF(numbers); i++)
         gn_write_number(&(gn_writer){&bytes, *state}, numbers[i]);
      gn_reader reader = gn_reader_start(bytes.items, bytes.count);
      for (size_t i = 0; i < GN_COUNT_OF(numbers); i++)
         assert_int_equal(gn_read_number(&reader), numbers[i]);
      assert_false(gn_has_more(&reader));
   }
}

static size_t initial_values(const gn_variables *list)
{
   size_t size = list->count;
   gn_foreach(variable, list)
      size += (*variable)->initializer ? gn_element_count(*variable) : 0;
   return size;
}

static size_t size_of(const gn_shader *shader)
{
   size_t size = initial_values(&shader->globals) + shader->constant_words + shader->format_count;
   gn_foreach_function(function, shader) {
      size += function->graph->block_count + function->graph->edge_count;
      size += initial_values(&function->locals) + function->register_count;
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block)
            size += 1 + instr->operand_count;
      }
   }
   return size;
}

static void assert_decodes(gn_context *heap, const uint8_t *bytes, size_t size)
{
   gn_shader *shader = gn_shader_decode(heap, bytes, size);
   assert_valid(heap, shader);
   assert_in_range(size_of(shader), 1, 4 * size + 8);

   gn_bytes canonical = encode(heap, shader);
   assert_same_program(heap, text_of(heap, shader), canonical.items, canonical.count);
   gn_heap_reset(heap);
}

static void any_bytes_give_a_valid_shader(void **state)
{
   gn_random random = {1};
   uint8_t bytes[400];
   assert_decodes(*state, NULL, 0);
   for (unsigned round = 0; round < 3000; round++) {
      /* Small numbers make short lists, and so leave bytes for the later ones. */
      static const uint32_t limits[] = {3, 6, 12, GN_OP_COUNT, 256};
      uint32_t size = gn_below(&random, sizeof(bytes)), limit = gn_one_of(&random, limits);
      for (uint32_t i = 0; i < size; i++)
         bytes[i] = gn_below(&random, gn_chance(&random, 95) ? limit : 256);
      assert_decodes(*state, bytes, size);
   }
}

static void assert_survives_damage(gn_context *heap, const uint8_t *sample, size_t size)
{
   uint8_t bytes[MAX_SAMPLE];
   assert_in_range(size, 1, sizeof(bytes));
   for (size_t place = 0; place < size; place++) {
      assert_decodes(heap, sample, place);
      memcpy(bytes, sample, size);
      for (unsigned byte = 0; byte < 256; byte += byte < 4 || byte > 252 ? 1 : 7 + place % 7) {
         bytes[place] = byte;
         assert_decodes(heap, bytes, size);
      }
   }
}

static void damaged_bytes_give_a_valid_shader(void **state)
{
   assert_survives_damage(*state, frozen_bytes, sizeof(frozen_bytes));
   assert_survives_damage(*state, frozen_tree_bytes, sizeof(frozen_tree_bytes));

   gn_context *other_heap = gn_heap_create(GN_HEAP_CHECKED);
   gn_bytes bytes = encode(other_heap, shader_from(other_heap, every_feature));
   assert_survives_damage(*state, bytes.items, bytes.count);
   gn_heap_destroy(other_heap);
}

static void phis_without_operands_do_not_square_the_size(void **state)
{
   enum {
      COUNT = 200
   };
   const uint8_t start[] = {'g', 'n', 's', 1, [10] = 1, [15] = COUNT + 2, 0, 1, 1, 0, 0, 0, COUNT};
   const uint8_t phi[] = {0, GN_OP_PHI, 0}, predecessor[] = {0, 1, 1, 0};
   uint8_t bytes[sizeof(start) + COUNT * (sizeof(phi) + sizeof(predecessor))];
   uint8_t *end = mempcpy(bytes, start, sizeof(start));
   for (unsigned i = 0; i < COUNT; i++)
      end = mempcpy(end, phi, sizeof(phi));
   for (unsigned i = 0; i < COUNT; i++)
      end = mempcpy(end, predecessor, sizeof(predecessor));
   const gn_graph *graph = gn_shader_decode(*state, bytes, sizeof(bytes))->main->graph;
   assert_int_equal(gn_predecessor_count(graph, 1), COUNT + 1);
   assert_decodes(*state, bytes, sizeof(bytes));
}

static void a_deep_program_survives(void **state)
{
   enum {
      DEPTH = 100000
   };
   char *text = gn_array(*state, char, DEPTH * 32), *end = stpcpy(text, "cfg nest\n0: 1\n");
   for (unsigned i = 1; i < DEPTH; i++)
      end += sprintf(end, "%u: %u %u\n", i, i + 1, i > DEPTH / 2 ? DEPTH - i : DEPTH);
   sprintf(end, "%u:\n", DEPTH);
   gn_shader *shader = shader_from(*state, text);
   gn_bytes bytes = encode(*state, shader);
   assert_string_equal(text_of(*state, gn_shader_decode(*state, bytes.items, bytes.count)),
                       text_of(*state, shader));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(stored_bytes_keep_their_meaning),
      heap_test(numbers_of_every_width_read_back),
      heap_test(any_bytes_give_a_valid_shader),
      heap_test(damaged_bytes_give_a_valid_shader),
      heap_test(phis_without_operands_do_not_square_the_size),
      heap_test(a_deep_program_survives),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
