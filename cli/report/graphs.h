/* Programs' graphs, drawn by Graphviz. */
#pragma once

#include "cli/report/html.h"

typedef struct {
   const char *path; /* of a dot file, which need not exist */
   const char *svg;
   const char *excuse; /* if the graph is too large, or Graphviz is missing or fails */
} drawing;

/* Gives each drawing whose file exists an `svg` or an `excuse`. */
void draw_graphs(void *owner, drawing *drawings, uint32_t count);

void put_drawing(const page *doc, const drawing *graph);
