/* A program's graph, drawn by Graphviz. */
#pragma once

#include "cli/report/html.h"

/* `path` is that of a dot file. If the graph is too large, or Graphviz is missing or fails, the
 * page says so in its place. */
void put_graph(const page *doc, const char *path);
