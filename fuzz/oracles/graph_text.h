/* The .cfg format has no writer, and so no round trip to show that it is read right. */
#pragma once

#include "ir/ir.h"

/* Writes the graph as .cfg text, and loads that. On each input that it is given, the program must
 * then store the hash of a plain walk of the graph. Fails with "round-trip/unreadable" or
 * "graph-text/hash". */
void gn_check_graph_text(const gn_graph *graph, gn_context *scratch);
