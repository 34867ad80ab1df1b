/* Proves both structurizers on every graph of a size, on all cores.
 * Prints how many graphs there are, and how many of them are irreducible. */
#include "tests/support/enumerate.h"

#include <err.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "ir/memory/heap.h"

enum {
   BATCH = 1024
};

/* Every worker lists all the graphs, which is cheap, and proves the batches that it claims. */
typedef struct {
   pthread_t thread;
   uint32_t blocks;
   atomic_uint_fast64_t *unclaimed;
   uint64_t seen, batch_end;
   uint64_t proved, irreducible;
} worker;

static void visit(gn_context *scratch, gn_graph *graph, void *data)
{
   worker *self = data;
   if (self->seen == self->batch_end)
      self->batch_end = atomic_fetch_add(self->unclaimed, BATCH) + BATCH;
   if (self->seen++ < self->batch_end - BATCH)
      return;
   if (!prove_both_structurizers(scratch, graph))
      exit(1);
   self->proved++;
   self->irreducible += gn_is_irreducible(graph, gn_dominance_create(scratch, graph));
}

static void *work(void *data)
{
   worker *self = data;
   gn_context *heap = gn_heap_create(GN_HEAP_FAST);
   if (!heap)
      errx(2, "out of memory");
   enumerate_graphs(heap, self->blocks, visit, self);
   gn_heap_destroy(heap);
   return NULL;
}

int main(int argc, char **argv)
{
   long blocks = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
   if (blocks < 1 || blocks > MAX_ENUMERATED_BLOCKS)
      errx(2, "usage: enumerate BLOCKS, from 1 to %d", MAX_ENUMERATED_BLOCKS);
   cpu_set_t cores;
   if (sched_getaffinity(0, sizeof(cores), &cores) != 0)
      err(2, "cannot count the cores");

   static worker workers[CPU_SETSIZE];
   static atomic_uint_fast64_t unclaimed;
   for (int i = 0; i < CPU_COUNT(&cores); i++) {
      workers[i] = (worker){.blocks = blocks, .unclaimed = &unclaimed};
      if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
         errx(2, "cannot start a thread");
   }
   uint64_t proved = 0, irreducible = 0;
   for (int i = 0; i < CPU_COUNT(&cores); i++) {
      pthread_join(workers[i].thread, NULL);
      proved += workers[i].proved;
      irreducible += workers[i].irreducible;
   }
   printf("%" PRIu64 " %" PRIu64 "\n", proved, irreducible);
   return 0;
}
