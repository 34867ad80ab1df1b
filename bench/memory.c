/* Measures the allocator and the sweep. Prints a name and a figure on each line: the least
 * nanoseconds of several runs for a node or a live instruction, or bytes for an instruction. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/workload.h"
#include "fuzz/oracles/inventory.h"
#include "ir/memory/node.h"
#include "passes/pass.h"

enum {
   RUNS = 5,
   BATCHES = 500,
   BATCH_NODES = 1000,
   NODE_BYTES = sizeof(gn_instr) + sizeof(gn_use),
   SAMPLE_PIECES = 100,
};

static void malloc_batch(gn_context *unused)
{
   (void)unused;
   void *volatile nodes[BATCH_NODES];
   for (unsigned i = 0; i < BATCH_NODES; i++)
      nodes[i] = malloc(NODE_BYTES);
   for (unsigned i = 0; i < BATCH_NODES; i++)
      free(nodes[i]);
}

static void tree_batch(gn_context *scratch)
{
   gn_context *owner = gn_context_create(scratch);
   for (unsigned i = 0; i < BATCH_NODES; i++)
      gn_alloc_unset(owner, GN_KIND_DATA, NODE_BYTES);
   gn_free(owner);
}

static double time_batches(void (*batch)(gn_context *), gn_context *scratch)
{
   double least = INFINITY;
   for (unsigned run = 0; run < RUNS; run++) {
      double start = nanoseconds();
      for (unsigned i = 0; i < BATCHES; i++)
         batch(scratch);
      least = fmin(least, nanoseconds() - start);
   }
   return least / BATCHES / BATCH_NODES;
}

static void time_allocation(gn_context *scratch, void *data)
{
   (void)data;
   printf("malloc %.2f\n", time_batches(malloc_batch, scratch));
   printf("allocation %.2f\n", time_batches(tree_batch, scratch));
}

/* It owns all that the passes removed. */
static gn_shader *littered_workload(uint32_t pieces, gn_context *scratch)
{
   gn_shader *shader = workload_create(scratch, pieces, scratch);
   gn_run_pass(&gn_pass_structurize, shader, scratch);
   gn_run_pass(&gn_pass_cleanup, shader, scratch);
   return shader;
}

typedef struct {
   uint32_t instructions; /* about how many are to be live */
   double littered, clean;
} sweep_times;

static double time_sweep(gn_shader *shader, gn_context *scratch)
{
   double start = nanoseconds();
   gn_run_pass(&gn_pass_sweep, shader, scratch);
   double elapsed = nanoseconds() - start;
   return elapsed / count_instructions(shader);
}

static void time_sweeps(gn_context *scratch, void *data)
{
   sweep_times *times = data;
   uint32_t sample = count_instructions(littered_workload(SAMPLE_PIECES, scratch));
   gn_shader *shader = littered_workload(times->instructions * SAMPLE_PIECES / sample, scratch);
   times->littered = fmin(times->littered, time_sweep(shader, scratch));
   times->clean = fmin(times->clean, time_sweep(shader, scratch));
}

/* Of all that the shader owns, headers included: blocks, the graph and variables count too. */
static void weigh_instructions(gn_context *scratch, void *data)
{
   (void)data;
   gn_shader *shader = workload_create(scratch, SAMPLE_PIECES, scratch);
   size_t bytes = 0;
   gn_inventory *inventory = gn_take_inventory(scratch, shader);
   gn_foreach(owned, inventory)
      bytes += sizeof(gn_node) + gn_words_for(owned->size) * GN_WORD_BYTES;
   printf("bytes %.1f\n", (double)bytes / count_instructions(shader));
}

int main(void)
{
   run_in_heap(GN_HEAP_FAST, time_allocation, NULL);
   sweep_times sizes[] = {{9000, INFINITY, INFINITY}, {93000, INFINITY, INFINITY}};
   for (sweep_times *times = sizes; times < sizes + GN_COUNT_OF(sizes); times++) {
      for (unsigned run = 0; run < RUNS; run++)
         run_in_heap(GN_HEAP_FAST, time_sweeps, times);
      printf("littered-%u %.2f\n", times->instructions, times->littered);
      printf("clean-%u %.2f\n", times->instructions, times->clean);
   }
   run_in_heap(GN_HEAP_FAST, weigh_instructions, NULL);
   return 0;
}
