/* For inputs of no known structure: takes bytes out, and makes the others zero. */
#include <string.h>

#include "fuzz/reducer/halving.h"

typedef struct {
   gn_bytes_test *test;
   void *data;
   uint8_t *best, *candidate;
   size_t size;
   bool deletes; /* or else zeroes */
} byte_reducer;

static gn_answer attempt(gn_places *places, void *data)
{
   byte_reducer *state = data;
   size_t size = 0;
   for (size_t i = 0; i < state->size; i++) {
      uint8_t byte = state->best[i];
      bool taken = (state->deletes || byte) && gn_take_place(places);
      if (!taken || !state->deletes)
         state->candidate[size++] = taken ? 0 : byte;
   }
   if (places->first >= GN_MIN(places->end, places->count))
      return GN_DIFFERS;

   gn_answer answer = state->test((gn_span){state->candidate, size}, state->data);
   if (answer == GN_FAILS_ALIKE)
      memcpy(state->best, state->candidate, state->size = size);
   return answer;
}

void gn_reduce_bytes(gn_span failing, gn_bytes_test *test, void *data, gn_context *scratch)
{
   byte_reducer state = {
      .test = test,
      .data = data,
      .best = gn_copy(scratch, GN_KIND_DATA, failing.bytes, failing.size),
      .candidate = gn_array(scratch, uint8_t, failing.size),
      .size = failing.size,
   };
   /* Until each of the two has had a turn in vain. */
   for (unsigned in_vain = 0; in_vain < 2;) {
      state.deletes = !state.deletes;
      gn_answer answer = gn_try_by_halves(attempt, false, &state);
      if (answer == GN_STOP_REDUCING)
         return;
      in_vain = answer == GN_FAILS_ALIKE ? 0 : in_vain + 1;
   }
}
