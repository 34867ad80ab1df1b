#include "fuzz/oracles/graph_text.h"

#include "fuzz/load.h"
#include "fuzz/round_trip.h"
#include "ir/formats/cfg.h"

enum {
   HASH_FACTOR = 31
};

/* Every third block is listed in its place. The others come late, or leave a gap. */
static uint32_t number_of(const gn_graph *graph, uint32_t block)
{
   return block % 3 == 0 ? block : block % 3 == 1 ? block + 1 : block + graph->block_count + 1;
}

static void print_graph(FILE *out, const void *subject, gn_context *scratch)
{
   const gn_graph *graph = subject;

   (void)scratch;
   fputs("cfg graph\n", out);
   for (uint32_t block = 0; block < graph->block_count; block++) {
      fprintf(out, "%u:", number_of(graph, block));
      gn_foreach_successor(target, graph, block)
         fprintf(out, " %u", number_of(graph, target));
      fputc('\n', out);
   }
}

/* Of at most `steps` blocks. */
static uint32_t hash_of_walk(const gn_graph *graph, gn_buffer choices, uint64_t steps)
{
   uint32_t hash = 0;

   for (uint32_t block = 0, next = 0; steps; steps--) {
      uint32_t count = gn_successor_count(graph, block);
      hash = hash * HASH_FACTOR + number_of(graph, block) + 1;
      if (count == 0)
         break;
      uint32_t choice = count > 1 && next < choices.count ? choices.words[next++] : 0;
      block = gn_successors(graph, block)[GN_MIN(choice, count - 1)];
   }
   return hash;
}

static void load_and_walk(gn_context *scratch, void *data)
{
   const gn_graph *graph = data;
   gn_text text = gn_printed(scratch, print_graph, graph);
   gn_loaded loaded;

   if (!gn_load_next(scratch, &(gn_loader){.bytes = text.chars, .size = text.size}, &loaded))
      gn_fail_rule(scratch, "round-trip/unreadable", "no graph is found in its text");
   gn_foreach(input, &loaded.fuzz_case->inputs) {
      const gn_execution *run =
         gn_interpret(scratch, loaded.fuzz_case->shader, input, gn_fuel_for_case(loaded.fuzz_case));
      if (run->outcome == GN_OUT_OF_FUEL)
         continue;
      uint32_t due = hash_of_walk(graph, input->buffers[GN_CFG_IN], run->fuel_used);
      if (run->stores.count != 1 || run->stores.items[0].value != due)
         gn_fail_rule(scratch, "graph-text/hash", "the program does not store 0x%x, and only that",
                      due);
   }
}

void gn_check_graph_text(const gn_graph *graph, gn_context *scratch)
{
   gn_read_back(scratch, load_and_walk, (void *)graph);
}
