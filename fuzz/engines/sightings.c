#include "fuzz/engines/sightings.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
