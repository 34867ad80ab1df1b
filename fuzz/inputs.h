/* Inputs for programs that come without any. They depend on the program alone. */
#pragma once

#include "fuzz/case.h"

/* For any shader: mostly small numbers, which make good indices and choices, in buffers that are
 * long enough to be read a word a block until the fuel runs out. Small floats too, if it
 * reads any. */
void gn_add_default_inputs(gn_case *fuzz_case);

/* The most fuel that a real shader gets for one input: enough for some millions of instructions. */
uint64_t gn_trial_fuel(const gn_shader *shader);
/* For such a shader, whose case has `default_words` and no input: adds the default inputs, last
 * first, and fewer if it runs long. Their buffers grow if it leaves them and never finishes.
 * Returns the fuel of the longest run that finishes, or the trial fuel if none does. */
uint64_t gn_add_tried_inputs(gn_case *fuzz_case);

/* For the standard body on `graph`: paths to a return, and into the regions that have none, which
 * together take most edges. Linear in the size of the graph. */
void gn_add_path_inputs(gn_case *fuzz_case, const gn_graph *graph, gn_context *scratch);
/* Only the shortest path to a return, if there is one. */
void gn_add_shortest_path_input(gn_case *fuzz_case, const gn_graph *graph, gn_context *scratch);
