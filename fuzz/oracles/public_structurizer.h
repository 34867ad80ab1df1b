#pragma once

#include "ir/graph.h"
#include "ir/memory/error.h"

/* gn_structurize must give the plan that the pass works from, and refuse the graph once it is
 * malformed. Fails with a rule that begins "public-structurizer/". */
void gn_check_public_structurizer(const gn_graph *graph, gn_context *scratch);
