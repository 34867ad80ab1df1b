#include <string.h>

#include "ir/validate.h"
#include "tests/support/support.h"

static const char diamond[] = "shader s\nbuffers 1\nstructured function main {\n"
                              "b0:\n %zero = const i32 0\n %flag = const bool true\n"
                              " if %flag {\n"
                              "b1:\n %sum = iadd i32 %zero, %zero\n"
                              " }\n"
                              "b2:\n %merged = phi i32 b0: %zero, b1: %sum\n"
                              " store buffer0, %zero, %merged\n return\n}";

static void validate(gn_context *scratch, void *shader)
{
   gn_validate(shader, scratch, NULL);
}

#define ASSERT_BREAKS(expected_rule, ...)                                                        \
   do {                                                                                          \
      gn_shader *shader = shader_from(*state, diamond);                                          \
      gn_block **blocks = shader->main->blocks;                                                  \
      __attribute__((unused)) gn_instr *zero = blocks[0]->first, *sum = blocks[1]->first,        \
                                       *merged = blocks[2]->first, *store = blocks[2]->last;     \
      __VA_ARGS__;                                                                               \
      assert_string_equal(must_fail(*state, validate, shader).rule, "validator/" expected_rule); \
   } while (0)

static void broken_structure_is_named(void **state)
{
   ASSERT_BREAKS("info", shader->info->name = NULL);
   ASSERT_BREAKS("function", shader->main->shader = NULL);
   ASSERT_BREAKS("outline", shader->main->outline->marks[1] = GN_MARK_IF_NOT);
   ASSERT_BREAKS("outline", shader->main->outline->count--);
   ASSERT_BREAKS("block-index", blocks[1]->index = 2);
   ASSERT_BREAKS("list", store->previous = NULL);
   ASSERT_BREAKS("index", sum->index = zero->index);
   ASSERT_BREAKS("exit", gn_instr_remove(blocks[0]->last));
   ASSERT_BREAKS("phi-place", gn_instr_remove(store); gn_instr_insert(store, blocks[2], merged));
}

static void broken_instructions_are_named(void **state)
{
   ASSERT_BREAKS("arity", merged->operand_count = 1);
   ASSERT_BREAKS("type", sum->type = GN_BOOL);
   ASSERT_BREAKS("type", gn_use_set(&sum->operands[0], zero->next));
   ASSERT_BREAKS("name", gn_instr_set_name(store, "nothing"));
   ASSERT_BREAKS("constant", memset(zero + 1, 1, sizeof(uint64_t)));
   ASSERT_BREAKS("immediate", store->immediate = 1);
}

static void broken_operands_are_named(void **state)
{
   ASSERT_BREAKS("operand", gn_instr_remove(sum));
   ASSERT_BREAKS("use-list", sum->uses = NULL);
   ASSERT_BREAKS("use-list", store->operands[1].value = zero);
   ASSERT_BREAKS("dominance", gn_use_set(&store->operands[1], sum));
   ASSERT_BREAKS("dominance", gn_use_set(&merged->operands[0], sum));
}

#define ASSERT_DECLARATION_BREAKS(expected_rule, ...)                                            \
   do {                                                                                          \
      gn_shader *shader = shader_from(*state, every_feature);                                    \
      __VA_ARGS__;                                                                               \
      assert_string_equal(must_fail(*state, validate, shader).rule, "validator/" expected_rule); \
   } while (0)

static void broken_declarations_are_named(void **state)
{
   ASSERT_DECLARATION_BREAKS("info", shader->info->threads[2] = 0);
   ASSERT_DECLARATION_BREAKS("data", shader->constant_data = NULL);
   ASSERT_DECLARATION_BREAKS("format", shader->formats[0]->arguments[1].bits = 7);
   ASSERT_DECLARATION_BREAKS("variable", shader->globals.items[0]->lengths[1] = 3);
   ASSERT_DECLARATION_BREAKS("variable",
                             gn_initial_value(shader->globals.items[0], 3)->lanes[0] = 256);
   ASSERT_DECLARATION_BREAKS("variable", shader->main->locals.items[0]->shared = true);
   ASSERT_DECLARATION_BREAKS("immediate", shader->globals.items[1]->shared = false);
   ASSERT_DECLARATION_BREAKS("type", shader->functions[1]->result = GN_BOOL);
   ASSERT_DECLARATION_BREAKS("variant", shader->main->blocks[0]->first->exact = true);
   ASSERT_DECLARATION_BREAKS("swizzle", shader->main->blocks[0]->last->operands[0].swizzle[0] = 1);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(broken_structure_is_named),
      heap_test(broken_instructions_are_named),
      heap_test(broken_operands_are_named),
      heap_test(broken_declarations_are_named),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
