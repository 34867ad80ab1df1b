#include "backend/program.h"

#include <string.h>

static gn_buffer padded_copy(void *owner, const void *words, uint32_t given, uint32_t count)
{
   gn_buffer buffer = {gn_array(owner, uint32_t, count), count};

   if (given)
      memcpy(buffer.words, words, GN_MIN(given, count) * sizeof(uint32_t));
   return buffer;
}

gn_binding *gn_bind(void *owner, const gn_program *program,
                    const uint64_t addresses[GN_MAILBOX + 1], gn_buffer uniforms)
{
   gn_binding *binding = gn_new(owner, gn_binding);
   uint32_t first = gn_first_uniform_register(program->buffer_count);
   gn_buffer all = padded_copy(binding, uniforms.words, uniforms.count, program->uniform_words);

   for (uint32_t i = 0; i <= program->buffer_count; i++)
      memcpy((char *)binding->registers + i * sizeof(uint64_t),
             &addresses[i < program->buffer_count ? i : GN_MAILBOX], sizeof(uint64_t));
   for (uint32_t i = 0; i < all.count && first + i / GN_LANES < GN_BOUND_REGISTERS; i++)
      binding->registers[first + i / GN_LANES][i % GN_LANES] = all.words[i];

   binding->uniform_buffers[GN_UBO_UNIFORMS] = all;
   binding->uniform_buffers[GN_UBO_CONSTANTS] = padded_copy(
      binding, program->code + program->size, program->constant_words, program->constant_words);
   return binding;
}
