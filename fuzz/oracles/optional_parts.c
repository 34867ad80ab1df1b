/* A copy has every optional part of its source, also those that the case itself lacks.
 *
 * Cases come through the reader of the binary form. If that or its writer drops a part altogether,
 * no case has one to lose. So in a thorough case a clone is given them all, and is copied too.
 * The same goes for a number that the writer spoils, and for a list longer than any case has.
 */
#include <string.h>

#include "fuzz/oracles/oracle.h"
#include "fuzz/oracles/transparency.h"

enum {
   LONG_LIST = 260, /* more than a byte counts */
   CASES_PER_LONG_LISTS = 32,
};

static const gn_type wide = {.bits = 64, .lanes = GN_MAX_LANES};

/* Of the numbers that are written together or not at all, `choice` picks one to be unusual. */
static void furnish_info(gn_info *info, uint32_t choice)
{
   uint32_t *usage[] = {&info->usage.buffers_read, &info->usage.buffers_written,
                        &info->usage.features};

   info->label = gn_copy_string(info, GN_KIND_NAME, "L", 1);
   info->uniform_words = GN_MAX(info->uniform_words, 1);
   *usage[choice % GN_COUNT_OF(usage)] |= 1;
   if (gn_thread_count(info) == 1)
      (choice % 2 ? info->threads : info->groups)[choice % GN_AXES] = 2;
}

static gn_variable *add_array(void *owner, gn_variables *list)
{
   gn_variable *array = gn_variable_create(owner, list, wide, "array");

   for (; array->rank < GN_MAX_RANK; array->rank++)
      array->lengths[array->rank] = 1 + array->rank % 2;
   gn_initializer_create(array);
   gn_initial_value(array, gn_element_count(array) - 1)->lanes[wide.lanes - 1] = UINT64_MAX;
   return array;
}

static void add_function(gn_shader *shader)
{
   gn_function *function = gn_function_create(shader, "added");
   const uint32_t no_edges[] = {0, 0};

   function->result = wide;
   gn_variable_create(function, &function->parameters, wide, "parameter");
   add_array(function, &function->locals);
   uint32_t reg = gn_register_create(function, wide);
   function->registers[reg].length = 2;
   gn_function_set_flow(function, gn_graph_create(function, 1, no_edges, no_edges), NULL, NULL);
}

/* Between them they hold every small number, and the neighbours of every power of two. */
static void add_long_lists(gn_shader *shader)
{
   uint32_t words[LONG_LIST];
   char name[LONG_LIST + 1] = {0};
   memset(name, 'n', LONG_LIST);
   gn_variable *array = gn_variable_create(shader, &shader->globals, (gn_type){64, 1}, name);

   array->lengths[array->rank++] = LONG_LIST;
   gn_initializer_create(array);
   for (uint32_t i = 0; i < LONG_LIST; i++) {
      words[i] = i;
      gn_initial_value(array, i)->lanes[0] = (1ULL << i / 3 % 64) + i % 3 - 1;
      gn_register_create(shader->main, GN_WORD);
   }
   if (shader->constant_words < LONG_LIST)
      gn_shader_set_constant_data(shader, words, LONG_LIST);
}

static void furnish_code(gn_function *function)
{
   gn_foreach_block(block, function) {
      block->hint = GN_HINT_COUNT - 1;
      gn_foreach_instr(instr, block) {
         instr->exact = gn_op_is(instr->op, GN_ALU);
         if (instr->op == GN_OP_BRANCH)
            instr->variant = GN_HINT_COUNT - 1;
         if (gn_has_result(instr))
            gn_instr_set_name(instr, "value");
      }
   }
}

static void check(const gn_turn *turn, void *prepared)
{
   (void)prepared;
   if (!turn->thorough || !turn->product.source)
      return;
   gn_subject subject = gn_subject_create(turn->scratch, turn->subject->shader);
   gn_shader *shader = subject.shader;

   furnish_info(shader->info, shader->main->index_count);
   furnish_code(shader->main);
   if (shader->main->index_count % CASES_PER_LONG_LISTS == 0)
      add_long_lists(shader);
   if (!shader->constant_words)
      gn_shader_set_constant_data(shader, &(uint32_t){UINT32_MAX}, 1);
   gn_print_format_create(shader, "format", &wide, 1);
   add_array(shader, &shader->globals)->shared = true;
   add_function(shader);

   gn_portrait before = gn_portray(shader, turn->scratch);
   gn_take_step(&subject, turn->step, turn->scratch);
   gn_check_transparency(before, gn_portray(subject.shader, turn->scratch), turn->scratch);
}

const gn_oracle gn_oracle_optional_parts = {.check = check};
