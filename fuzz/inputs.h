/* Inputs for programs that come without any. They depend on the program alone. */
#pragma once

#include "fuzz/case.h"

/* For any shader: mostly small numbers, which make good indices and choices, in buffers that are
 * long enough to be read a word a block until the fuel runs out. Small floats too, if it
 * reads any. */
void gn_add_default_inputs(gn_case *fuzz_case);

/* In blocks, for all threads together. */
#define GN_TRIAL_FUEL (1u << 19)

/* For a real shader, whose case has `default_words` and no input: tries the default inputs on it,
 * and makes their buffers longer if it leaves them every time. Returns the fuel for the longest run
 * that finishes on GN_TRIAL_FUEL, or that if none does. */
uint64_t gn_add_tried_inputs(gn_case *fuzz_case);

/* For the standard body on `graph`: paths to a return, and into the regions that have none, which
 * together take most edges. Linear in the size of the graph. */
void gn_add_path_inputs(gn_case *fuzz_case, const gn_graph *graph, gn_context *scratch);
/* Only the shortest path to a return, if there is one. */
void gn_add_shortest_path_input(gn_case *fuzz_case, const gn_graph *graph, gn_context *scratch);
