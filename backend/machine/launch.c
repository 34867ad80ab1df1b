#include "backend/machine/launch.h"

#include "backend/machine/bits.h"

enum {
   BUFFER_SPACING_BITS = 40,
   /* A buffer begins this far below a multiple of 4 GiB, so that most of its addresses need the
    * carry into the upper half. */
   BYTES_BEFORE_CARRY = 16,
   WORD_BYTES = sizeof(uint32_t),
};

uint64_t gn_buffer_address(uint32_t buffer)
{
   return ((uint64_t)(buffer + 1) << BUFFER_SPACING_BITS) - BYTES_BEFORE_CARRY;
}

static gn_address_space map_buffers(void *owner, const gn_program *program, const gn_memory *input)
{
   gn_region *regions = gn_array_unset(owner, gn_region, program->buffer_count + 1);
   uint32_t count = 0;

   for (uint32_t buffer = 0; buffer < program->buffer_count; buffer++) {
      size_t size = (size_t)input->buffers[buffer].count * WORD_BYTES;
      if (size > 0)
         regions[count++] =
            (gn_region){gn_buffer_address(buffer), size,
                        gn_copy(owner, GN_KIND_DATA, input->buffers[buffer].words, size)};
   }
   regions[count++] =
      (gn_region){gn_buffer_address(GN_MAILBOX), (size_t)GN_MAILBOX_WORDS * WORD_BYTES,
                  gn_array(owner, uint32_t, GN_MAILBOX_WORDS)};
   return (gn_address_space){regions, count};
}

static gn_address_space map_uniform_buffers(void *owner, const gn_binding *binding)
{
   gn_region *regions = gn_array_unset(owner, gn_region, GN_UBO_COUNT);

   for (unsigned i = 0; i < GN_UBO_COUNT; i++) {
      gn_buffer buffer = binding->uniform_buffers[i];
      regions[i] =
         (gn_region){gn_ubo_address(i, 0), (size_t)buffer.count * WORD_BYTES, buffer.words};
   }
   return (gn_address_space){regions, GN_UBO_COUNT};
}

gn_launch *gn_prepare_launch(void *owner, const gn_program *program, const gn_memory *input)
{
   gn_launch *launch = gn_new(owner, gn_launch);
   uint64_t addresses[GN_MAILBOX + 1];

   for (uint32_t buffer = 0; buffer <= GN_MAILBOX; buffer++)
      addresses[buffer] = gn_buffer_address(buffer);
   const gn_binding *binding = gn_bind(launch, program, addresses, input->uniforms);

   memcpy(launch->uniforms, binding->registers, sizeof(binding->registers));
   memcpy(launch->groups, program->groups, sizeof(launch->groups));
   launch->memory = map_buffers(launch, program, input);
   launch->uniform_buffers = map_uniform_buffers(launch, binding);
   return launch;
}

gn_store gn_store_to_buffer(const gn_machine_store *store)
{
   uint32_t buffer = (uint32_t)((store->address + BYTES_BEFORE_CARRY) >> BUFFER_SPACING_BITS) - 1;
   uint64_t offset = store->address - gn_buffer_address(buffer);
   unsigned shift = 8 * (offset % WORD_BYTES);

   return (gn_store){buffer, (uint32_t)(offset / WORD_BYTES), store->value << shift,
                     (uint32_t)all_ones(8 * store->size) << shift};
}
