/* What is unknown outright becomes an undefined value, which the interpreter follows. What is only
 * inexact is tried: the program runs again with such results moved up, down and both ways, and
 * each word must stay as it was, or stay a float that is well within a vector's tolerance.
 */
#include "fuzz/export/portable.h"

#include <math.h>
#include <string.h>

#include "backend/machine/vector.h"
#include "fuzz/export/floats.h"
#include "fuzz/export/races.h"
#include "ir/evaluate.h"

enum {
   TRIALS = 6
};

typedef struct {
   gn_races *races; /* NULL if there is one thread, and in trials */
   gn_float_model floats;
} watch;

static void watch_event(const gn_event *event, void *data)
{
   watch *w = data;
   gn_disturb_floats(&w->floats, event);
   if (w->races)
      gn_record_access(w->races, event);
}

/* The buffers after a run, and the mailbox as one more. */
typedef struct {
   gn_buffer buffers[GN_MAILBOX + 1];
} ending;

gn_buffer gn_final_mailbox(gn_execution *run)
{
   gn_buffer mailbox = {gn_array(run, uint32_t, GN_MAILBOX_WORDS), GN_MAILBOX_WORDS};
   gn_foreach(store, &run->stores) {
      if (store->buffer == GN_MAILBOX)
         mailbox.words[store->index] = store->value;
   }
   return mailbox;
}

static ending ending_of(gn_execution *run)
{
   ending end;
   memcpy(end.buffers, run->memory.buffers, sizeof(run->memory.buffers));
   end.buffers[GN_MAILBOX] = gn_final_mailbox(run);
   return end;
}

static gn_portable_result *stored_words(gn_execution *run, const ending *end)
{
   gn_portable_result *result = gn_new(run, gn_portable_result);
   bool *stored[GN_MAILBOX + 1];
   for (uint32_t buffer = 0; buffer <= GN_MAILBOX; buffer++)
      stored[buffer] = gn_array(run, bool, end->buffers[buffer].count);
   gn_foreach(store, &run->stores)
      stored[store->buffer][store->index] = true;

   for (uint32_t buffer = 0; buffer <= GN_MAILBOX; buffer++) {
      for (uint32_t i = 0; i < end->buffers[buffer].count; i++) {
         if (stored[buffer][i])
            gn_push(result, result,
                    (gn_portable_word){buffer, i, end->buffers[buffer].words[i], false});
      }
   }
   return result;
}

/* A small integer is a denormal, and so near any other. */
static bool is_near(uint32_t word, uint32_t wanted)
{
   double got = gn_float_decode(32, word), want = gn_float_decode(32, wanted);
   return (isnormal((float)got) || isnormal((float)want)) && isfinite(want) &&
          fabs(got - want) <= GN_VECTOR_TOLERANCE / 2 * fmax(1, fabs(want));
}

/* Marks the words that the trial changed a little. False if it changed anything else. */
static bool agrees(gn_portable_result *result, const ending *wanted, gn_execution *trial)
{
   if (trial->outcome != GN_FINISHED)
      return false;

   ending end = ending_of(trial);
   gn_foreach(word, result) {
      uint32_t *got = &end.buffers[word->buffer].words[word->index];
      if (*got != word->value && !is_near(*got, word->value))
         return false;
      word->near |= *got != word->value;
      *got = word->value;
   }
   gn_foreach(store, &trial->stores) {
      if (end.buffers[store->buffer].words[store->index] !=
          wanted->buffers[store->buffer].words[store->index])
         return false;
   }
   return true;
}

gn_portable_result *gn_portable_run(void *owner, const gn_shader *shader, const gn_memory *input,
                                    uint64_t fuel)
{
   gn_context *scratch = gn_context_create(owner);
   watch w = {.races = gn_thread_count(shader->info) > 1 ? gn_races_create(scratch, shader) : NULL};
   gn_execution *run = gn_interpret_watched(scratch, shader, input, fuel, watch_event, &w);
   ending end = ending_of(run);
   gn_portable_result *result = stored_words(run, &end);

   bool portable = run->outcome == GN_FINISHED && !(w.races && gn_has_race(w.races));
   w.races = NULL;
   while (portable && w.floats.met_inexact && ++w.floats.trial <= TRIALS) {
      gn_execution *trial = gn_interpret_watched(scratch, shader, input, fuel, watch_event, &w);
      portable = agrees(result, &end, trial);
      gn_free(trial);
   }

   result = portable ? gn_give(owner, result) : NULL;
   gn_free(scratch);
   return result;
}
