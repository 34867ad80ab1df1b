#include "passes/renumber.h"

#include <string.h>

uint32_t *gn_compact(void *owner, void *items, size_t item_size, uint32_t *count, const bool *kept)
{
   uint32_t old_count = *count, *numbers = gn_array_of_none(owner, old_count);
   char *bytes = items;
   *count = 0;
   for (uint32_t i = 0; i < old_count; i++) {
      if (kept[i]) {
         numbers[i] = (*count)++;
         memmove(bytes + numbers[i] * item_size, bytes + i * item_size, item_size);
      }
   }
   /* No pointer to what was dropped may stay in the spare room. */
   if (*count < old_count)
      memset(bytes + *count * item_size, 0, (old_count - *count) * item_size);
   return numbers;
}

void gn_renumber(gn_function *function, gn_space space, const uint32_t *numbers)
{
   gn_foreach_block(block, function) {
      gn_foreach_instr_safe(instr, block) {
         if (gn_ops[instr->op].space != space)
            continue;
         if (numbers[instr->immediate] == GN_NONE)
            gn_instr_remove(instr);
         else
            instr->immediate = numbers[instr->immediate];
      }
   }
}

bool gn_keep_registers(gn_function *function, const bool *kept, gn_context *scratch)
{
   uint32_t count = function->register_count;
   const uint32_t *numbers = gn_compact(scratch, function->registers, sizeof(gn_register),
                                        &function->register_count, kept);
   if (function->register_count == count)
      return false;
   if (!function->register_count)
      function->registers = NULL;
   gn_renumber(function, GN_SPACE_REGISTER, numbers);
   return true;
}
