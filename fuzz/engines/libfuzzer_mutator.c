/* The mutator, for libFuzzer. Once these exist it uses no mutation of its own. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/mutate.h"
#include "ir/memory/heap.h"

static size_t mutate_into(uint8_t *out, const gn_mutation *mutation)
{
   /* The mutator is built without the sanitizers, so they would not look at its nodes anyway. */
   static gn_context *heap;
   if (!heap && !(heap = gn_heap_create(GN_HEAP_ALWAYS_FAST)))
      abort();
   gn_bytes bytes = gn_mutate(heap, mutation);
   memcpy(out, bytes.items, bytes.count);
   gn_heap_reset(heap);
   return bytes.count;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed)
{
   return mutate_into(bytes, &(gn_mutation){bytes, size, NULL, 0, max_size, seed});
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t max_size, unsigned seed)
{
   return mutate_into(out, &(gn_mutation){bytes, size, donor, donor_size, max_size, seed});
}
