#include "fuzz/reducer/halving.h"

enum {
   /* If that many runs of places all fail, the failure needs the input's bulk, and finer runs
    * would take ever longer to gain ever less. */
   FRUITLESS_RUNS = 128
};

/* From the end, since uses follow what they use, and so that earlier places keep their numbers. */
static gn_answer try_runs(gn_attempt *attempt, uint32_t length, uint32_t *count, void *data)
{
   gn_answer result = GN_DIFFERS;
   for (uint32_t end = *count; end > 0;) {
      gn_places places = {.first = end - GN_MIN(end, length), .end = end};
      gn_answer answer = attempt(&places, data);
      if (answer == GN_STOP_REDUCING)
         return answer;
      if (answer == GN_FAILS_ALIKE) {
         result = answer;
         places.end = places.count = 0;
         attempt(&places, data);
         *count = places.count;
      }
      end = GN_MIN(places.first, *count);
   }
   return result;
}

gn_answer gn_try_by_halves(gn_attempt *attempt, bool singly, void *data)
{
   gn_places none = {0};
   attempt(&none, data);
   uint32_t count = none.count;
   if (singly)
      return count > FRUITLESS_RUNS ? GN_DIFFERS : try_runs(attempt, 1, &count, data);

   gn_answer result = GN_DIFFERS;
   for (uint32_t length = count; length > 0; length = GN_MIN(length / 2, (count + 1) / 2)) {
      gn_answer answer = try_runs(attempt, length, &count, data);
      if (answer == GN_STOP_REDUCING)
         return answer;
      if (answer == GN_FAILS_ALIKE)
         result = answer;
      else if (count / length >= FRUITLESS_RUNS)
         break;
   }
   return result;
}
