#include "fuzz/engines/harness.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/case_bytes.h"
#include "fuzz/engines/protocol.h"
#include "fuzz/engines/sightings.h"
#include "fuzz/engines/unchecked.h"
#include "fuzz/engines/watchdog.h"
#include "ir/memory/heap.h"

/* The runtimes of AddressSanitizer and MemorySanitizer have it, and UBSan's does not. */
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

enum {
   EXIT_BROKEN_SETUP = 2,
   LEAK_REPEATS = 4,
   /* In blocks and instructions, beyond one for each byte. A case that enlarges itself further is
    * kept out of the corpus, where it would be run again at every start. */
   LARGEST_KEPT = 256,
};

static gn_context *heap;
static bool unchecked;
static gn_counts private_counts, *counts = &private_counts;

static gn_counts *map_counts(const char *path)
{
   int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
   /* Unlike a sparse file, an allocated one cannot kill its writers when the disk fills. */
   if (file < 0 || (errno = posix_fallocate(file, 0, sizeof(gn_counts))) != 0)
      err(EXIT_BROKEN_SETUP, "%s=%s", GN_COUNTS_VARIABLE, path);
   void *mapped = mmap(NULL, sizeof(gn_counts), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
   if (mapped == MAP_FAILED)
      err(EXIT_BROKEN_SETUP, "%s=%s", GN_COUNTS_VARIABLE, path);
   close(file);
   return mapped;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the engines fix the signature. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
   (void)argc;
   (void)argv;
   const char *path = getenv(GN_COUNTS_VARIABLE);
   if (path)
      counts = map_counts(path);
   unchecked = getenv(GN_NO_ORACLES_VARIABLE) != NULL;
   if (unchecked)
      warnx("%s is set, so only the sanitizers check anything", GN_NO_ORACLES_VARIABLE);
   heap = gn_heap_create(GN_HEAP_CHECKED);
   if (!heap)
      errx(EXIT_BROKEN_SETUP, "out of memory");
   gn_start_watchdog();
   return 0;
}

static void count_case(const gn_verdict *verdict)
{
   counts->cases++;
   counts->irreducible += verdict->shape.irreducible;
   counts->blocks += verdict->shape.blocks;
   counts->instructions += verdict->shape.instructions;
   counts->out_of_fuel += verdict->out_of_fuel > 0;
   counts->no_verdict += verdict->executions_checked == 0;
   gn_count_shape(counts, &verdict->shape);
}

static gn_verdict run(const uint8_t *bytes, size_t size)
{
   if (gn_harness_target->take_bytes)
      return gn_run_bytes(heap, gn_harness_target, &(gn_raw_input){.bytes = bytes, .size = size});
   const gn_case *fuzz_case = gn_case_decode(heap, bytes, size);
   gn_run_options options = {
      .target = gn_harness_target, .on_step = gn_watch_step, .on_work = gn_watch_work};
   return unchecked ? gn_run_unchecked(heap, fuzz_case, gn_harness_target)
                    : gn_run_case(heap, fuzz_case, &options);
}

/* Beside what the heap keeps for the next input. */
static size_t allocated_bytes(void)
{
   return __sanitizer_get_current_allocated_bytes
             ? __sanitizer_get_current_allocated_bytes() - gn_heap_reserved_bytes(heap)
             : 0;
}

/* Returns whether malloc has more memory out afterwards. */
static bool run_and_reset(const uint8_t *bytes, size_t size, gn_verdict *verdict)
{
   size_t before = allocated_bytes();
   *verdict = run(bytes, size);
   gn_heap_reset(heap);
   return allocated_bytes() > before;
}

/* AFL++ never asks LeakSanitizer. The C library's buffers also stay, but they do not grow again
 * for the same input. */
static gn_verdict run_counting_leaks(const uint8_t *bytes, size_t size)
{
   gn_verdict verdict;
   bool grew = run_and_reset(bytes, size, &verdict);
   /* A thread of libFuzzer's allocates too, now and then. */
   for (int i = 0; i < LEAK_REPEATS && grew && !unchecked && verdict.result != GN_FOUND; i++)
      grew = run_and_reset(bytes, size, &verdict);
   if (grew && !unchecked && verdict.result != GN_FOUND) {
      verdict.result = GN_FOUND;
      verdict.finding =
         gn_make_finding("end", "sanitizer/leak", "each run loses memory of malloc's");
   }
   return verdict;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
   counts->executions++;
   gn_watch_input(counts, bytes, size);
   gn_verdict verdict = run_counting_leaks(bytes, size);
   gn_watch_input(counts, NULL, 0);
   if (!gn_harness_target->take_bytes) {
      count_case(&verdict);
      if (verdict.shape.blocks + verdict.shape.instructions > LARGEST_KEPT + size)
         gn_harness_hide_coverage();
      else
         gn_harness_feed_back(&verdict.shape);
   }
   counts->rejected += verdict.result == GN_REFUSED;
   if (verdict.result == GN_FOUND && !gn_note_sighting(counts, &verdict.finding, bytes, size)) {
      fprintf(stderr, GN_FINDING_PREFIX "%s\n%s\n", verdict.finding.signature,
              verdict.finding.message);
      abort();
   }
   return 0;
}
