/* Graphviz takes far longer to start than to draw a reduced program, so it gets many at once. */
#include "cli/report/graphs.h"

#include <string.h>

#include "cli/options.h"
#include "cli/system/bounded.h"

enum {
   MOST_BYTES = 40000,
   MOST_SECONDS = 20,
   MOST_AT_ONCE = 32,
};

/* Draws them all in one run, or else returns why not. */
static const char *draw_together(void *owner, drawing **batch, uint32_t count)
{
   strings words = {0};
   add_strings(owner, &words, (const char *[]){"dot", "-Tsvg"}, 2);
   for (uint32_t i = 0; i < count; i++)
      add_strings(owner, &words, &batch[i]->path, 1);
   bounded_run run = run_bounded(owner, words, MOST_SECONDS, DEFAULT_MEGABYTES);
   if (run.ending != RUN_ENDED)
      return "it took too long";

   const char *svgs[MOST_AT_ONCE];
   uint32_t found = 0;
   for (char *start, *end = run.output.bytes;
        (start = strstr(end, "<svg ")) && (end = strstr(start, "</svg>")); found++) {
      if (found < count)
         svgs[found] = gn_copy_string(owner, GN_KIND_STRING, start, end + strlen("</svg>") - start);
   }
   gn_free(run.output.bytes);
   if (run.wait_status != 0 || found != count)
      return text_of(owner, "%.*s", (int)strcspn(run.errors.bytes, "\n"), run.errors.bytes);
   for (uint32_t i = 0; i < count; i++)
      batch[i]->svg = svgs[i];
   return NULL;
}

/* If they fail together each is tried alone, so that one bad graph spoils no other. */
static void draw_batch(void *owner, drawing **batch, uint32_t count)
{
   if (count > 1 && !draw_together(owner, batch, count))
      return;
   for (uint32_t i = 0; i < count; i++) {
      const char *why = draw_together(owner, batch + i, 1);
      if (why) {
         batch[i]->excuse = text_of(owner, "Graphviz drew no graph: %s", why);
         note("%s", without_controls(owner, batch[i]->excuse));
      }
   }
}

void draw_graphs(void *owner, drawing *drawings, uint32_t count)
{
   drawing *batch[MOST_AT_ONCE];
   uint32_t waiting = 0;
   for (drawing *graph = drawings; graph < drawings + count; graph++) {
      if (!exists(graph->path))
         continue;
      contents source = read_file(owner, graph->path);
      gn_free(source.bytes);
      if (source.size > MOST_BYTES)
         graph->excuse = "The graph is too large to draw.";
      else
         batch[waiting++] = graph;
      if (waiting == MOST_AT_ONCE) {
         draw_batch(owner, batch, waiting);
         waiting = 0;
      }
   }
   draw_batch(owner, batch, waiting);
}

void put_drawing(const page *doc, const drawing *graph)
{
   if (graph->svg)
      fprintf(doc->out, "<div class=\"graph\">%s</div>\n", graph->svg);
   else if (graph->excuse)
      put(doc, "<p class=\"soft\">%s</p>\n", graph->excuse);
}
