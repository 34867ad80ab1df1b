#include "fuzz/engines/sightings.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
   NO_STACK = 0
};

static struct {
   gn_counts *counts;
   const uint8_t *bytes;
   size_t size;
   const char *step;
   uint64_t stack; /* a hash of the top frames, in a report that is being printed */
} running;

static void count_in(gn_histogram histogram, uint32_t bucket)
{
   histogram[GN_MIN(bucket, GN_BUCKETS - 1)]++;
}

static uint32_t bits_of(uint32_t count)
{
   return count ? 32 - (uint32_t)__builtin_clz(count) : 0;
}

void gn_count_shape(gn_counts *counts, const gn_shape *shape)
{
   count_in(counts->by_loop_depth, shape->loop_depth);
   count_in(counts->by_blocks, bits_of(shape->blocks));
   count_in(counts->by_instructions, bits_of(shape->instructions));
   count_in(counts->by_spills, bits_of(shape->spills));
}

/* The file appears whole or not at all. */
static bool hand_over(const char *folder, uint32_t number, const uint8_t *bytes, size_t size)
{
   char draft[PATH_MAX], path[PATH_MAX];
   snprintf(draft, sizeof(draft), "%s/.draft", folder);
   snprintf(path, sizeof(path), "%s/" GN_SIGHTING_PREFIX "%u", folder, number);
   FILE *out = fopen(draft, "we");
   if (!out)
      return false;
   bool whole = fwrite(bytes, 1, size, out) == size;
   return fclose(out) == 0 && whole && rename(draft, path) == 0;
}

bool gn_note_sighting(gn_counts *counts, const gn_finding *finding, const uint8_t *bytes,
                      size_t size)
{
   uint32_t count = counts->sighting_count;
   for (uint32_t i = 0; i < count; i++) {
      if (strcmp(counts->sightings[i].finding.signature, finding->signature) == 0) {
         counts->sightings[i].repeats++;
         return true;
      }
   }
   const char *folder = getenv(GN_FAILURES_VARIABLE);
   if (!folder || count == GN_MAX_SIGHTINGS)
      return false;
   counts->sightings[count].finding = *finding;
   if (!hand_over(folder, count, bytes, size))
      return false;
   counts->sighting_count++;
   return true;
}

void gn_watch_input(gn_counts *counts, const uint8_t *bytes, size_t size)
{
   running.counts = counts;
   running.bytes = bytes;
   running.size = size;
   running.step = "load";
   running.stack = NO_STACK;
}

void gn_watch_step(const char *step, gn_shader *shader, void *data)
{
   (void)shader, (void)data;
   running.step = step;
}

static void sight_crash(const char *summary)
{
   char fault[64] = "", rule[sizeof(fault) + 32];
   sscanf(summary, "SUMMARY: %*s %63s", fault);
   snprintf(rule, sizeof(rule), "sanitizer/%s/%jx", fault, (uintmax_t)running.stack);
   gn_finding finding = gn_make_finding(running.step, rule, summary);
   gn_counts *counts = running.counts;
   if (gn_note_sighting(counts, &finding, running.bytes, running.size))
      counts->recent_crashes[counts->crash_count++ % GN_RECENT_CRASHES] =
         gn_input_hash(running.bytes, running.size);
}

/* The sanitizers call this with all that they print, and a stack in one piece. */
void __sanitizer_on_print(const char *text);
void __sanitizer_on_print(const char *text)
{
   const char *top = strstr(text, " #0 "), *rest = strstr(text, " #3 ");
   if (top && running.stack == NO_STACK)
      running.stack = XXH64(top, rest ? (size_t)(rest - top) : strlen(top), 0);
   /* Where a stack overflows is a matter of chance. */
   if (strstr(text, ": stack-overflow "))
      running.stack = 1;
   if (running.bytes && running.stack != NO_STACK && strncmp(text, "SUMMARY: ", 9) == 0)
      sight_crash(text);
}
