/* The mutator, as the shared object that afl-fuzz loads. */
#include <stdlib.h>

#include "fuzz/engines/protocol.h"
#include "fuzz/mutate.h"
#include "ir/memory/heap.h"

enum {
   MUTATIONS_PER_VISIT = 64
};

typedef struct {
   gn_context *heap;
   uint64_t next_seed;
} mutator;

void *afl_custom_init(void *afl, unsigned seed)
{
   (void)afl;
   mutator *state = malloc(sizeof(mutator));
   /* afl-fuzz does not check the result. */
   if (!state || !(state->heap = gn_heap_create(GN_HEAP_FAST)))
      abort();
   state->next_seed = (uint64_t)seed << 32;
   return state;
}

/* Left to itself, afl-fuzz gives a small, fast case tens of thousands of mutations in a row, and a
 * short campaign never gets to the next one. */
unsigned afl_custom_fuzz_count(void *data, const uint8_t *bytes, size_t size)
{
   (void)data;
   (void)bytes;
   (void)size;
   return MUTATIONS_PER_VISIT;
}

/* The result stays until the next call. */
size_t afl_custom_fuzz(void *data, const uint8_t *bytes, size_t size, uint8_t **out,
                       const uint8_t *donor, size_t donor_size, size_t max_size)
{
   mutator *state = data;
   gn_heap_reset(state->heap);
   gn_mutation mutation = {
      bytes, size, donor, donor_size, GN_MIN(max_size, GN_MAX_INPUT_SIZE), state->next_seed++,
   };
   gn_bytes result = gn_mutate(state->heap, &mutation);
   *out = result.items;
   return result.count;
}

void afl_custom_deinit(void *data)
{
   gn_heap_destroy(((mutator *)data)->heap);
   free(data);
}
