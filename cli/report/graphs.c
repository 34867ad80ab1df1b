#include "cli/report/graphs.h"

#include <string.h>

#include "cli/system/bounded.h"

enum {
   MOST_BYTES = 40000,
   MOST_SECONDS = 20,
};

void put_graph(const page *doc, const char *path)
{
   if (read_file(doc->scratch, path).size > MOST_BYTES) {
      put(doc, "<p class=\"soft\">The graph is too large to draw.</p>\n");
      return;
   }
   strings words = {0};
   add_strings(doc->scratch, &words, (const char *[]){"dot", "-Tsvg", path}, 3);
   bounded_run drawn = run_bounded(doc->scratch, words, MOST_SECONDS);
   const char *svg = strstr(drawn.output.bytes, "<svg ");
   if (drawn.ending == RUN_ENDED && drawn.wait_status == 0 && svg) {
      fprintf(doc->out, "<div class=\"graph\">%s</div>\n", svg);
      return;
   }
   const char *why =
      drawn.ending == RUN_ENDED
         ? text_of(doc->scratch, "%.*s", (int)strcspn(drawn.errors.bytes, "\n"), drawn.errors.bytes)
         : "it took too long";
   note("Graphviz drew no graph: %s", without_controls(doc->scratch, why));
   put(doc, "<p class=\"soft\">Graphviz drew no graph: %s</p>\n", why);
}
