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

/* The graph with the standard body. The result is `scratch`'s. */
gn_shader *shader_of_graph(gn_context *scratch, gn_graph *graph);

/* Runs a structurizing pass, the validator and the edge proof, and fails as they do. */
void prove_structurizer(gn_context *scratch, gn_shader *shader, const gn_pass *pass);

/* Does so with each structurizer on a graph. If one fails, writes the graph and why to stderr. */
bool prove_both_structurizers(gn_context *scratch, gn_graph *graph);

/* How deeply a structured function's ifs and loops nest. */
uint32_t nesting_depth(const gn_function *function);
