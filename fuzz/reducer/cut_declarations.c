/* Cuts of what a shader declares. */
#include <string.h>

#include "fuzz/reducer/cut.h"

/* `numbers` is by space, and may have NULL. What named an item that has gone names the first. */
static void renumber_names(gn_sketch_function *function, const uint32_t *const *numbers)
{
   gn_foreach_sketch_block(block, function) {
      gn_foreach_sketch_instr(instr, block) {
         const uint32_t *new_numbers = numbers[gn_ops[instr->op].space];
         if (new_numbers)
            instr->immediate =
               new_numbers[instr->immediate] == GN_NONE ? 0 : new_numbers[instr->immediate];
      }
   }
}

static void keep_functions(gn_sketch *sketch, const uint32_t *numbers)
{
   GN_CLOSE_GAPS(&sketch->functions, numbers);
   for (uint32_t i = 0; i < sketch->functions.count; i++)
      sketch->functions.items[i]->number = i;
}

/* The functions ahead of it go. */
void gn_make_main(gn_cut *cut)
{
   gn_sketch *sketch = cut->sketch;
   uint32_t chosen = 0, *numbers = gn_array_of_none(cut->scratch, sketch->functions.count);
   for (uint32_t i = 1; i < sketch->functions.count; i++)
      chosen = gn_takes(cut) ? i : chosen;
   for (uint32_t i = chosen; i < sketch->functions.count; i++)
      numbers[i] = i - chosen;
   keep_functions(sketch, numbers);
   gn_foreach_sketch_function(function, sketch)
      renumber_names(function, (const uint32_t *[GN_SPACE_COUNT]){[GN_SPACE_FUNCTION] = numbers});
}

static const uint32_t *cut_variables(gn_cut *cut, gn_sketch_variables *list)
{
   const uint32_t *numbers = gn_new_numbers(cut, 0, list->count);
   GN_CLOSE_GAPS(list, numbers);
   return numbers;
}

static const uint32_t *cut_buffers(gn_cut *cut)
{
   uint32_t count = cut->sketch->info.buffer_count;
   const uint32_t *numbers = gn_new_numbers(cut, 0, count);
   gn_foreach(input, &cut->settings->inputs)
      cut->sketch->info.buffer_count =
         gn_close_gaps(input->buffers, count, sizeof(gn_buffer), numbers);
   return numbers;
}

void gn_cut_declarations(gn_cut *cut)
{
   gn_sketch *sketch = cut->sketch;
   const uint32_t *numbers[GN_SPACE_COUNT] = {0};
   numbers[GN_SPACE_BUFFER] = cut_buffers(cut);
   numbers[GN_SPACE_GLOBAL] = cut_variables(cut, &sketch->globals);
   numbers[GN_SPACE_FORMAT] = gn_new_numbers(cut, 0, sketch->formats.count);
   GN_CLOSE_GAPS(&sketch->formats, numbers[GN_SPACE_FORMAT]);
   numbers[GN_SPACE_FUNCTION] = gn_new_numbers(cut, 1, sketch->functions.count);
   keep_functions(sketch, numbers[GN_SPACE_FUNCTION]);
   gn_foreach_sketch_function(function, sketch)
   {
      numbers[GN_SPACE_REGISTER] = cut_variables(cut, &function->registers);
      numbers[GN_SPACE_LOCAL] = cut_variables(cut, &function->locals);
      renumber_names(function, numbers);
   }
}

/* Of functions and of formats, with the operands that were passed for them. */
void gn_cut_parameters(gn_cut *cut)
{
   gn_sketch *sketch = cut->sketch;
   const uint32_t **of_call = gn_array(cut->scratch, const uint32_t *, sketch->functions.count);
   const uint32_t **of_print = gn_array(cut->scratch, const uint32_t *, sketch->formats.count);
   for (uint32_t i = 0; i < sketch->formats.count; i++)
      of_print[i] = cut_variables(cut, &sketch->formats.items[i].arguments);
   gn_foreach_sketch_function(function, sketch) of_call[function->number] =
      cut_variables(cut, &function->parameters);

   gn_foreach_sketch_function(function, sketch)
   {
      renumber_names(function, (const uint32_t *[GN_SPACE_COUNT]){[GN_SPACE_PARAMETER] =
                                                                     of_call[function->number]});
      gn_foreach_sketch_block(block, function) {
         gn_foreach_sketch_instr(instr, block) {
            if (instr->op == GN_OP_CALL || instr->op == GN_OP_PRINT)
               gn_close_gaps(instr->operands, instr->operand_count, sizeof(gn_sketch_operand),
                             (instr->op == GN_OP_CALL ? of_call : of_print)[instr->immediate]);
         }
      }
   }
}

/* `plain` may be NULL. */
static const char *plain_name(gn_cut *cut, const char *name, const char *plain)
{
   return name && (!plain || strlen(name) > strlen(plain)) && gn_takes(cut) ? plain : name;
}

static void simplify_variables(gn_cut *cut, gn_sketch_variables *list)
{
   gn_foreach(variable, list) {
      variable->name = plain_name(cut, variable->name, NULL);
      if (variable->initial.count && gn_takes(cut))
         variable->initial.count = 0;
      if (variable->shared && gn_takes(cut))
         variable->shared = false;
      if (variable->type.lanes > 1 && gn_takes(cut))
         variable->type.lanes = 1;
      for (uint32_t axis = 0; axis < variable->rank; axis++) {
         if (variable->lengths[axis] > 1 && gn_takes(cut))
            variable->lengths[axis] = (variable->lengths[axis] + 1) / 2;
      }
      if (variable->rank && gn_takes(cut))
         variable->rank--;
      gn_foreach(lane, &variable->initial) {
         if (*lane && gn_takes(cut))
            *lane = 0;
      }
   }
}

void gn_simplify_declarations(gn_cut *cut)
{
   gn_sketch *sketch = cut->sketch;
   gn_info *info = &sketch->info;
   info->name = (char *)plain_name(cut, info->name, "small");
   info->label = (char *)plain_name(cut, info->label, NULL);
   if (memcmp(&info->usage, &(gn_usage){0}, sizeof(gn_usage)) != 0 && gn_takes(cut))
      info->usage = (gn_usage){0};
   gn_foreach(format, &sketch->formats)
      format->text = plain_name(cut, format->text, "x");
   simplify_variables(cut, &sketch->globals);
   gn_foreach_sketch_function(function, sketch)
   {
      if (function->number > 0)
         function->name = plain_name(cut, function->name, "f");
      if (function->result.bits && gn_takes(cut))
         function->result = GN_VOID;
      simplify_variables(cut, &function->parameters);
      simplify_variables(cut, &function->locals);
      simplify_variables(cut, &function->registers);
   }
}

void gn_cut_threads(gn_cut *cut)
{
   gn_info *info = &cut->sketch->info;
   for (unsigned axis = 0; axis < GN_AXES; axis++) {
      info->threads[axis] = 1 + (uint32_t)gn_lowered(cut, info->threads[axis] - 1);
      info->groups[axis] = 1 + (uint32_t)gn_lowered(cut, info->groups[axis] - 1);
   }
}

/* Constant data, and how many uniforms there are. */
void gn_cut_data(gn_cut *cut)
{
   gn_info *info = &cut->sketch->info;
   GN_CLOSE_GAPS(&cut->sketch->data, gn_new_numbers(cut, 0, cut->sketch->data.count));
   const uint32_t *numbers = gn_new_numbers(cut, 0, info->uniform_words);
   uint32_t count = info->uniform_words;
   for (uint32_t i = 0; i < count; i++)
      info->uniform_words -= numbers[i] == GN_NONE;
   gn_foreach(input, &cut->settings->inputs) {
      gn_buffer *uniforms = &input->uniforms;
      uniforms->count =
         gn_close_gaps(uniforms->words, GN_MIN(uniforms->count, count), sizeof(uint32_t), numbers);
   }
}
