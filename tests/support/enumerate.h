/* Every small graph, and the check that a structurizer must pass on each. */
#pragma once

#include "passes/pass.h"

#define MAX_ENUMERATED_BLOCKS 8

/* `scratch` owns the graph, and is freed after the call. */
typedef void graph_visitor(gn_context *scratch, gn_graph *graph, void *data);

/* Visits, once up to renaming, each graph of `block_count` blocks that are all reachable and have
 * at most two ordered successors. Repeats, self loops and edges to the entry are included.
 * Returns how many there are. */
uint64_t enumerate_graphs(void *owner, uint32_t block_count, graph_visitor *visit, void *data);

/* Gives a graph the standard body and runs a structurizing pass, the validator and the edge proof.
 * Fails as they do. The result is `scratch`'s. */
gn_shader *prove_structurizer(gn_context *scratch, gn_graph *graph, const gn_pass *pass);
