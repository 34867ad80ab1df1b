/* Brent's method: the state is remembered whenever the fuel used is a power of two, and compared
 * when the thread next comes to the same block with the same phis. Only a few such returns are
 * compared each time, so the whole state is read a logarithmic number of times.
 *
 * The landmark is forgotten at a barrier, so no other thread has run in between.
 */
#include <xxhash.h>

#include "ir/interpreter/machine.h"

enum {
   RETURNS_COMPARED = 16
};

static uint64_t add_values(uint64_t digest, const value *values, uint32_t count)
{
   for (uint32_t i = 0; i < count; i++)
      digest = XXH64(&values[i].bits, sizeof(gn_lanes), digest + values[i].undefined);
   return digest;
}

static uint64_t add_arrays(uint64_t digest, const array *arrays, uint32_t count)
{
   for (uint32_t i = 0; i < count; i++)
      digest = add_values(digest, arrays[i].elements, arrays[i].count);
   return digest;
}

static uint64_t digest_of(const machine *m)
{
   uint64_t digest = add_arrays(0, m->thread->globals, m->shader->globals.count);

   for (const frame *f = m->thread->top; f; f = f->caller) {
      digest = add_values(XXH64(&f->next, sizeof(const gn_instr *), digest), &f->result, 1);
      digest = add_values(digest, f->values, f->function->index_count);
      digest = add_arrays(digest, f->registers, f->function->register_count);
      digest = add_arrays(digest, f->locals, f->function->locals.count);
   }
   for (uint32_t i = 0; i < m->shader->info->buffer_count; i++) {
      const gn_buffer *buffer = &m->execution->memory.buffers[i];
      digest = XXH64(buffer->words, buffer->count * sizeof(uint32_t), digest);
   }
   return digest;
}

static uint64_t digest_of_phis(const frame *f)
{
   uint64_t digest = 0;

   gn_foreach_phi(phi, f->block)
      digest = add_values(digest, &f->values[phi->index], 1);
   return digest;
}

bool gn_interpret_repeats(machine *m)
{
   const gn_block *block = m->thread->top->block;
   uint64_t used = m->execution->fuel_used;

   if (block == m->landmark.block && digest_of_phis(m->thread->top) == m->landmark.phis &&
       m->landmark.returns++ < RETURNS_COMPARED && digest_of(m) == m->landmark.digest)
      return true;
   if ((used & (used - 1)) == 0)
      m->landmark =
         (landmark){.block = block, .phis = digest_of_phis(m->thread->top), .digest = digest_of(m)};
   return false;
}
