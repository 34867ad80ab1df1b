#include "fuzz/reducer/cut.h"

#include <string.h>

#include "fuzz/generator/editor.h"

/* ---- For the edits ---- */

const uint32_t *gn_new_numbers(gn_cut *cut, uint32_t first, uint32_t count)
{
   uint32_t *numbers = gn_array(cut->scratch, uint32_t, count);
   for (uint32_t i = 0, kept = 0; i < count; i++)
      numbers[i] = i >= first && gn_takes(cut) ? GN_NONE : kept++;
   return numbers;
}

uint32_t gn_close_gaps(void *items, uint32_t count, size_t item_size, const uint32_t *numbers)
{
   uint32_t kept = 0;
   for (uint32_t i = 0; i < count; i++) {
      if (numbers[i] != GN_NONE)
         memmove((char *)items + kept++ * item_size, (char *)items + i * item_size, item_size);
   }
   return kept;
}

gn_sketch_instr *gn_zero_word(gn_cut *cut)
{
   if (!cut->zero) {
      cut->zero = gn_sketch_insert(gn_new(cut->scratch, gn_sketch_block), 0, GN_OP_CONST, GN_WORD);
      cut->zero->index = cut->function->instr_count;
      gn_push(cut->scratch, &cut->prologue, cut->zero);
   }
   return cut->zero;
}

gn_sketch_instr **gn_remembered(gn_cut *cut, uint64_t key)
{
   uint32_t *place = gn_map_slot(cut->memo, key);
   if (*place == GN_NONE) {
      *place = cut->remembered.count;
      gn_push(cut->scratch, &cut->remembered, NULL);
   }
   return &cut->remembered.items[*place];
}

/* ---- Edits of instructions ---- */

static void follow_heirs(const gn_cut *cut, gn_sketch_instr *instr)
{
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      gn_sketch_operand *operand = &instr->operands[i];
      const gn_sketch_operand *heir = &cut->fates[operand->value->index].heir;
      if (!heir->value)
         continue;
      uint8_t swizzle = 0;
      for (unsigned lane = 0; lane < GN_MAX_LANES; lane++)
         swizzle |= gn_sketch_route(
            lane, gn_sketch_lane(heir->swizzle, gn_sketch_lane(operand->swizzle, lane)));
      operand->value = heir->value;
      operand->swizzle = swizzle;
   }
}

/* A store can take any integer, so it goes along with a change of its value's type. */
static void fit_store(gn_sketch_instr *store)
{
   gn_type type = gn_sketch_result_type(store->operands[1].value);
   if (gn_type_is_in(type, GN_WIDTHS_INT))
      store->any = type;
}

static void meet_fates(gn_cut *cut, gn_sketch_block *block)
{
   gn_sketch_instrs kept = block->index == 0 ? cut->prologue : (gn_sketch_instrs){0};
   gn_foreach_sketch_instr(instr, block) {
      if (cut->fates[instr->index].leaves)
         continue;
      if (instr->op == GN_OP_PHI)
         follow_heirs(cut, instr);
      if (instr->op == GN_OP_STORE)
         fit_store(instr);
      gn_push(cut->scratch, &kept, instr);
   }
   block->instrs = kept;
}

static void cut_instrs(gn_cut *cut, gn_cut_instr *edit)
{
   gn_sketch_function *function = cut->function;
   cut->fates = gn_array(cut->scratch, gn_fate, function->instr_count + 1);
   cut->memo = gn_map_create(cut->scratch);
   cut->prologue = (gn_sketch_instrs){0};
   cut->zero = NULL;
   for (uint32_t i = 0; i < function->blocks.count; i++) {
      gn_foreach_sketch_instr(instr, function->blocks.items[function->dominance->preorder[i]]) {
         if (instr->op != GN_OP_PHI)
            follow_heirs(cut, instr);
         edit(cut, instr);
      }
   }
   gn_foreach_sketch_block(block, function)
      meet_fates(cut, block);
}

/* ---- A whole cut ---- */

static gn_buffer copy_buffer(void *owner, gn_buffer buffer)
{
   size_t size = buffer.count * sizeof(*buffer.words);
   return (gn_buffer){gn_copy(owner, GN_KIND_DATA, buffer.words, size), buffer.count};
}

static gn_case *copy_settings(void *owner, const gn_case *original)
{
   const gn_info *info = original->shader->info;
   gn_case *copy = gn_case_create(owner);
   gn_foreach(step, &original->schedule)
      gn_push(copy, &copy->schedule, *step);
   gn_foreach(input, &original->inputs) {
      gn_memory *memory = gn_case_add_input(copy);
      for (uint32_t i = 0; i < info->buffer_count; i++)
         memory->buffers[i] = copy_buffer(copy, input->buffers[i]);
      if (info->uniform_words)
         memory->uniforms = copy_buffer(copy, input->uniforms);
   }
   return copy;
}

static void edit(gn_cut *cut, const gn_cutter *cutter)
{
   if (cutter->on_case)
      cutter->on_case(cut);
   gn_foreach_sketch_function(function, cut->sketch)
   {
      cut->function = function;
      if (cutter->on_function)
         cutter->on_function(cut);
      if (cutter->on_instr)
         cut_instrs(cut, cutter->on_instr);
   }
}

static void tidy_up(gn_cut *cut)
{
   gn_foreach_sketch_function(function, cut->sketch)
   {
      cut->function = function;
      if (function->outline || function->dominance->reachable_count == function->blocks.count)
         continue;
      gn_drop_unreachable_blocks(cut);
      gn_sketch_settle_code(function);
   }
   gn_prune(cut->sketch);
}

gn_case *gn_make_cut(gn_cut *cut, const gn_cutter *cutter, bool tidy)
{
   cut->sketch = gn_sketch_of_shader(cut->scratch, cut->original->shader);
   cut->settings = copy_settings(cut->scratch, cut->original);
   if (cutter) {
      edit(cut, cutter);
      if (cut->places->first >= GN_MIN(cut->places->end, cut->places->count))
         return NULL;
      gn_sketch_settle(cut->sketch);
   }
   if (tidy)
      tidy_up(cut);
   cut->settings->shader = gn_sketch_to_shader(cut->settings, cut->sketch);
   return cut->settings;
}
