/* Calls gn_structurize on a random graph, as a compiler with an IR of its own would. No command
 * goes through that function. */
#include <err.h>
#include <stdlib.h>

#include "fuzz/generator/random.h"
#include "passes/structurizer/structure.h"

enum {
   REACH = 8 /* of a jump, in blocks */
};

int main(int argc, char **argv)
{
   long blocks = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
   if (blocks < 1)
      errx(2, "usage: library BLOCKS SEED");
   gn_random random = {strtoull(argv[2], NULL, 10)};
   uint32_t *first_edge = calloc(blocks + 1, sizeof(uint32_t));
   uint32_t *targets = calloc(2 * blocks, sizeof(uint32_t)), edges = 0;
   if (!first_edge || !targets)
      errx(2, "out of memory");
   for (long block = 0; block + 1 < blocks; block++) {
      long other = block - REACH + gn_between(&random, 0, 2 * REACH);
      targets[edges++] = block + 1;
      if (other > 0 && other < blocks)
         targets[edges++] = other;
      first_edge[block + 1] = edges;
   }
   first_edge[blocks] = edges;

   const char *cause;
   gn_structure *structure = gn_structurize(blocks, first_edge, targets, &cause);
   if (!structure)
      errx(1, "%s", cause);
   gn_structure_free(structure);
   free(first_edge);
   free(targets);
   return 0;
}
